package catalog

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"
)

const served = `
- {groupVersion: example.com/v1, resources: [{name: deployments, kind: Deployment}]}
- groupVersion: apps/v1
  resources:
  - {name: deployments, singularName: deployment, shortNames: [deploy], kind: Deployment}
  - {name: deployments/scale, kind: Scale}
- {groupVersion: mysql.cnmsql.co/v1, resources: [{name: clusters, shortNames: [mysql], kind: Cluster}]}
- {groupVersion: mysql.cnmsql.co/v1alpha1, resources: [{name: clusters, kind: Cluster}]}
- {groupVersion: postgresql.cnpg.io/v1, resources: [{name: clusters, kind: Cluster}]}
`

func TestResolve(t *testing.T) {
	var lists []*metav1.APIResourceList
	if err := yaml.Unmarshal([]byte(served), &lists); err != nil {
		t.Fatal(err)
	}
	kinds := New(lists, map[schema.GroupVersion]error{{Group: "metrics.k8s.io", Version: "v1beta1"}: nil})
	for word, want := range map[string]string{
		"deploy":                            "apps/v1",
		"Deployment":                        "apps/v1",
		"deployments.v1.apps":               "apps/v1",
		"deployment.example":                "example.com/v1",
		"mysql":                             "mysql.cnmsql.co/v1,",
		"cluster.mysql":                     "mysql.cnmsql.co/v1,",
		"clusters.v1alpha1.mysql.cnmsql.co": "mysql.cnmsql.co/v1alpha1",
		"cluster":                           "ambiguous: write clusters.mysql.cnmsql.co or clusters.postgresql.cnpg.io",
		"scale":                             "doesn't have a resource type",
		"cluster.my":                        "doesn't have a resource type",
		"clusters.v9.mysql.cnmsql.co":       "does not answer (metrics.k8s.io)",
	} {
		kind, err := kinds.Resolve(word)
		got := kind.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
}
