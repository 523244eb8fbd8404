package custom

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// definition is what we read of a CustomResourceDefinition.
type definition struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Versions []version `json:"versions"`
	} `json:"spec"`
}

type version struct {
	Name   string `json:"name"`
	Schema struct {
		Root property `json:"openAPIV3Schema"`
	} `json:"schema"`
	Subresources struct {
		Scale struct {
			Spec     string `json:"specReplicasPath"`
			Status   string `json:"statusReplicasPath"`
			Selector string `json:"labelSelectorPath"`
		} `json:"scale"`
	} `json:"subresources"`
}

type property struct {
	Properties       map[string]property `json:"properties"`
	Minimum          *float64            `json:"minimum"`
	Maximum          *float64            `json:"maximum"`
	ExclusiveMinimum bool                `json:"exclusiveMinimum"`
	ExclusiveMaximum bool                `json:"exclusiveMaximum"`
}

func definitionQuery(s *framework.Snapshot, object framework.Object) framework.Query {
	served, _ := s.APIKind(framework.KindOf(object))
	return framework.Query{
		Kind: schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"},
		Name: served.Resource + "." + served.Group,
	}
}

// versionOf returns the object's version of its CRD.
// It is nil if the user may not read the CRD, or the kind comes from an aggregated API.
func versionOf(s *framework.Snapshot, object framework.Object) (*version, framework.Read) {
	query := definitionQuery(s, object)
	query.Optional = true
	crd, read := framework.Get[definition](s, query)
	if crd == nil {
		return nil, read
	}
	for i := range crd.Spec.Versions {
		v := &crd.Spec.Versions[i]
		if v.Name == object.GetObjectKind().GroupVersionKind().Version && v.Subresources.Scale.Spec != "" {
			return v, read
		}
	}
	return nil, read
}

// splitPath splits a path such as ".spec.replicas". It is empty for "".
func splitPath(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '.' })
}

func (p property) at(path ...string) (property, bool) {
	for _, name := range path {
		next, declared := p.Properties[name]
		if !declared {
			return property{}, false
		}
		p = next
	}
	return p, true
}

func checkRange(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	v, _ := versionOf(s, t.Object)
	if v == nil {
		return nil
	}
	field, _ := v.Schema.Root.at(t.Count.Path...)
	limit := field.violatedBy(float64(c.To))
	if limit == "" {
		return nil
	}
	return []api.Finding{framework.RuleInvalidCount.Raise("choose a count that is "+limit,
		"the schema of %s requires %s to be %s, not %d", t.Ref.Kind, strings.Join(t.Count.Path, "."), limit, c.To)}
}

// violatedBy returns the limit that the count breaks, or "".
func (p property) violatedBy(count float64) string {
	switch low, high := p.Minimum, p.Maximum; {
	case low != nil && p.ExclusiveMinimum && count <= *low:
		return fmt.Sprintf("above %.10g", *low)
	case low != nil && count < *low:
		return fmt.Sprintf("at least %.10g", *low)
	case high != nil && p.ExclusiveMaximum && count >= *high:
		return fmt.Sprintf("below %.10g", *high)
	case high != nil && count > *high:
		return fmt.Sprintf("at most %.10g", *high)
	}
	return ""
}
