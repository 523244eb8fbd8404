package catalog

import (
	"strings"
	"testing"

	discoveryv2 "k8s.io/api/apidiscovery/v2"
	"sigs.k8s.io/yaml"
)

const served = `
items:
- metadata: {name: example.com}
  versions: [{version: v1, resources: [{resource: deployments, responseKind: {kind: Deployment}}]}]
- metadata: {name: apps}
  versions: [{version: v1, resources: [{resource: deployments, singularResource: deployment, shortNames: [deploy], responseKind: {kind: Deployment}}]}]
- metadata: {name: mysql.cnmsql.co}
  versions:
  - {version: v1, resources: [{resource: clusters, shortNames: [mysql], responseKind: {kind: Cluster}}]}
  - {version: v1alpha1, resources: [{resource: clusters, responseKind: {kind: Cluster}}]}
- metadata: {name: postgresql.cnpg.io}
  versions: [{version: v1, resources: [{resource: clusters, responseKind: {kind: Cluster}}]}]
- metadata: {name: metrics.k8s.io}
  versions: [{version: v1beta1, freshness: Stale}]
`

func TestResolve(t *testing.T) {
	var document discoveryv2.APIGroupDiscoveryList
	if err := yaml.Unmarshal([]byte(served), &document); err != nil {
		t.Fatal(err)
	}
	var kinds Catalog
	kinds.Add(&document)
	for word, want := range map[string]string{
		"deploy":                            "apps/v1",
		"Deployment":                        "apps/v1",
		"deployments.v1.apps":               "apps/v1",
		"deployment.example":                "example.com/v1",
		"mysql":                             "mysql.cnmsql.co/v1,",
		"cluster.mysql":                     "mysql.cnmsql.co/v1,",
		"clusters.v1alpha1.mysql.cnmsql.co": "mysql.cnmsql.co/v1alpha1",
		"cluster":                           "ambiguous: write clusters.mysql.cnmsql.co or clusters.postgresql.cnpg.io",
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
