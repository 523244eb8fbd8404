package argocd

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

const (
	ignoreAnnotation = "argocd.argoproj.io/ignore-differences"
	customizations   = "resource.customizations"
)

// ignoreRule is an entry of ignoreDifferences. Group and Kind are globs, so no group is the core group.
type ignoreRule struct {
	Group                 string   `json:"group"`
	Kind                  string   `json:"kind"`
	Name                  string   `json:"name"`
	Namespace             string   `json:"namespace"`
	JSONPointers          []string `json:"jsonPointers"`
	JQPathExpressions     []string `json:"jqPathExpressions"`
	ManagedFieldsManagers []string `json:"managedFieldsManagers"`
}

// ignoring says whether Argo CD ignores a field. Its zero value is a sure no.
type ignoring struct {
	surely bool
	// doubt ends a sentence after "unless".
	doubt string
}

func (a ignoring) or(b ignoring) ignoring {
	if a.surely || b.surely {
		return ignoring{surely: true}
	}
	return ignoring{doubt: cmp.Or(a.doubt, b.doubt)}
}

// ignoredBy checks the Application's rules, the object's annotation and argocd-cm. It reads argocd-cm only if it has
// to.
func ignoredBy(s *framework.Snapshot, app *application, f deploytool.Field) ignoring {
	result := ignoredUnder(app.Spec.IgnoreDifferences, f)
	var own ignoreRule
	if yaml.Unmarshal([]byte(f.Object.GetAnnotations()[ignoreAnnotation]), &own) == nil && covers(own.JSONPointers, f) {
		result = result.or(ignoring{doubt: "it is a release that honours the annotation " + ignoreAnnotation + ", which 3.5 and older do not"})
	}
	if result.surely {
		return result
	}
	rules, known := systemRules(s, cmp.Or(app.Status.ControllerNamespace, app.Namespace), f.Required)
	if !known {
		return result.or(ignoring{doubt: "argocd-cm, which could not be read, ignores the field"})
	}
	return result.or(ignoredUnder(rules, f))
}

// missingGroupHint points at a rule that would ignore the field if it named the object's API group, or returns "".
func missingGroupHint(app *application, f deploytool.Field) string {
	group := framework.KindOf(f.Object).Group
	for _, rule := range app.Spec.IgnoreDifferences {
		if rule.Group != "" {
			continue
		}
		if rule.Group = group; ignoredUnder([]ignoreRule{rule}, f).surely {
			return fmt.Sprintf("its ignoreDifferences rule for %s has no group, so it misses: add group: %s", rule.Kind, group)
		}
	}
	return ""
}

// covers leaves out the empty pointer, which Argo CD cannot remove.
func covers(pointers []string, f deploytool.Field) bool {
	return f.Under(slices.DeleteFunc(slices.Clone(pointers), func(pointer string) bool { return pointer == "" }))
}

func ignoredUnder(rules []ignoreRule, f deploytool.Field) ignoring {
	var result ignoring
	kind := framework.KindOf(f.Object)
	for _, rule := range rules {
		nameMatches := rule.Name == "" || rule.Name == f.Object.GetName()
		namespaceMatches := rule.Namespace == "" || rule.Namespace == f.Object.GetNamespace()
		if nameMatches && namespaceMatches && matchesGlob(rule.Group, kind.Group) && matchesGlob(rule.Kind, kind.Kind) {
			result = result.or(rule.ignores(f))
		}
	}
	return result
}

func (r ignoreRule) ignores(f deploytool.Field) ignoring {
	trusted := slices.ContainsFunc(f.Owners, func(owner api.Writer) bool { return slices.Contains(r.ManagedFieldsManagers, owner.Manager) })
	result := ignoring{surely: trusted || covers(r.JSONPointers, f)}
	for _, expression := range r.JQPathExpressions {
		result = result.or(jqIgnores(expression, f.Path))
	}
	return result
}

var alternatives = regexp.MustCompile(`\{([^{}]*)\}`)

// matchesGlob adds {a,b} and [!a], which Argo CD's globs have, to those of package path.
func matchesGlob(pattern, value string) bool {
	const maxGroups = 4
	if group := alternatives.FindStringSubmatchIndex(pattern); group != nil && strings.Count(pattern, "{") <= maxGroups {
		return slices.ContainsFunc(strings.Split(pattern[group[2]:group[3]], ","), func(choice string) bool {
			return matchesGlob(pattern[:group[0]]+choice+pattern[group[1]:], value)
		})
	}
	matched, err := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), value)
	return matched && err == nil
}

// jqStep matches .name, ."name", ["name"] and [0], each with an optional question mark.
var jqStep = regexp.MustCompile(`^(?:\.([A-Za-z_]\w*)|\."([^"\\]*)"|\.?\["([^"\\]*)"\]|\.?\[(\d+)\])\??`)

// jqIgnores understands a plain path, and any expression that starts with a path which leads elsewhere.
func jqIgnores(expression string, field []string) ignoring {
	rest, strays := strings.TrimSpace(expression), false
	depth := 0
	for step := jqStep.FindStringSubmatch(rest); step != nil; step = jqStep.FindStringSubmatch(rest) {
		strays = strays || depth >= len(field) || field[depth] != cmp.Or(step[1:]...)
		rest, depth = rest[len(step[0]):], depth+1
	}
	// A comma or an alternative before the first pipe starts over from the top of the object.
	head, _, _ := strings.Cut(rest, "|")
	switch {
	case rest == "" && depth > 0:
		return ignoring{surely: !strays}
	case strays && !strings.Contains(head, ",") && !strings.Contains(head, "//"):
		return ignoring{}
	}
	return ignoring{doubt: fmt.Sprintf("the jq expression %q ignores the field", expression)}
}

// systemRules returns the rules of argocd-cm. A ConfigMap that does not exist has none.
func systemRules(s *framework.Snapshot, namespace string, required bool) (rules []ignoreRule, known bool) {
	settings, read := framework.Get[corev1.ConfigMap](s, framework.Query{
		Kind: schema.GroupKind{Kind: "ConfigMap"}, Namespace: namespace, Name: "argocd-cm", Optional: !required,
	})
	if settings == nil {
		return nil, read.Known()
	}
	parsed := framework.Memo(s, settings, func() *[]ignoreRule { return parseSettings(settings.Data) })
	if parsed == nil {
		return nil, false
	}
	return *parsed, true
}

// parseSettings returns nil for settings that Argo CD cannot read either. A key for one kind replaces that kind's entry
// in the older resource.customizations key.
func parseSettings(data map[string]string) *[]ignoreRule {
	var older map[string]struct {
		IgnoreDifferences string `json:"ignoreDifferences"`
	}
	if yaml.Unmarshal([]byte(data[customizations]), &older) != nil {
		return nil
	}
	texts := map[string]string{}
	for kind, entry := range older {
		texts[kind] = entry.IgnoreDifferences
	}
	for key, text := range data {
		if kind, found := strings.CutPrefix(key, customizations+".ignoreDifferences."); found {
			if kind == "all" {
				kind = "*_*"
			}
			texts[strings.Replace(kind, "_", "/", 1)] = text
		}
	}
	var rules []ignoreRule
	for kind, text := range texts {
		var rule ignoreRule
		if yaml.Unmarshal([]byte(text), &rule) != nil {
			return nil
		}
		group, name := path.Split(kind)
		rule.Group, rule.Kind, rule.Name, rule.Namespace = strings.TrimSuffix(group, "/"), name, "", ""
		rules = append(rules, rule)
	}
	slices.SortFunc(rules, func(a, b ignoreRule) int { return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind)) })
	return &rules
}
