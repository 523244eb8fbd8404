package flux

import (
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

type ignoreRule struct {
	Paths  []string `json:"paths"`
	Target selector `json:"target"`
}

// selector picks objects by anchored regular expressions and by label and annotation selectors. An empty field matches
// all.
type selector struct {
	Group              string `json:"group"`
	Version            string `json:"version"`
	Kind               string `json:"kind"`
	Name               string `json:"name"`
	Namespace          string `json:"namespace"`
	LabelSelector      string `json:"labelSelector"`
	AnnotationSelector string `json:"annotationSelector"`
}

func ignores(rules []ignoreRule, f deploytool.Field) bool {
	return slices.ContainsFunc(rules, func(rule ignoreRule) bool { return f.Under(rule.Paths) && rule.Target.matches(f.Object) })
}

func (c selector) matches(object framework.Object) bool {
	kind := object.GetObjectKind().GroupVersionKind()
	return matchesPattern(c.Group, kind.Group) && matchesPattern(c.Version, kind.Version) && matchesPattern(c.Kind, kind.Kind) &&
		matchesPattern(c.Name, object.GetName()) && matchesPattern(c.Namespace, object.GetNamespace()) &&
		selects(c.LabelSelector, object.GetLabels()) && selects(c.AnnotationSelector, object.GetAnnotations())
}

func matchesPattern(pattern, value string) bool {
	if pattern == "" {
		return true
	}
	matched, err := regexp.MatchString("^(?:"+pattern+")$", value)
	return matched && err == nil
}

func selects(expression string, set labels.Set) bool {
	parsed, err := labels.Parse(expression)
	return err == nil && parsed.Matches(set)
}
