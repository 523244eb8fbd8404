package argocd

import "testing"

func TestJQIgnores(t *testing.T) {
	const yes, no, doubt = "yes", "no", "doubt"
	for expression, want := range map[string]string{
		`.spec.replicas`:       yes,
		` .spec.replicas? `:    yes,
		`.spec`:                yes,
		`.spec["replicas"]`:    yes,
		`."spec".["replicas"]`: yes,
		`.spec.replicasMax`:    no,
		`.spec.replicas.x`:     no,
		`.spec.template.spec.containers[] | select(.name == "a", .name == "b")`: no,
		`.metadata.labels, .spec.replicas`:                                      doubt,
		`.metadata.missing // .spec.replicas`:                                   doubt,
		`.spec | .replicas`:                                                     doubt,
		`.spec[]`:                                                               doubt,
		`select(.kind == "Deployment") | .spec.replicas`:                        doubt,
		``: doubt,
	} {
		got, result := no, jqIgnores(expression, []string{"spec", "replicas"})
		if result.surely {
			got = yes
		} else if result.doubt != "" {
			got = doubt
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
}

func TestMatchesGlob(t *testing.T) {
	for pattern, want := range map[string]bool{
		"Deployment": true, "*": true, "De?loy*": true, "{Job,Deployment}": true, "{D,S}{epl,x}*": true, "[!S]*": true,
		"": false, "deployment": false, "{Job,Pod}": false, "[!D]*": false, "[": false,
	} {
		if got := matchesGlob(pattern, "Deployment"); got != want {
			t.Errorf("%q: got %t", pattern, got)
		}
	}
}
