package apps

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var ruleEmptyCount = framework.Rule{
	Code: "REPLICAS_EMPTY", Severity: api.SeverityWarning,
	Meaning: "A manifest has `replicas:` with no value, as a chart renders it when the value is missing. " +
		"That is not the same as leaving the line out: a deploy may clear the count, which then falls to 1.",
	Advice: "Give the count a value, or leave the whole line out.",
}

func checkEmptyCount(s *framework.Snapshot, w *workload) []api.Finding {
	document := s.DocumentOf(w.Object)
	if document == nil || s.Origin(w.Object) != framework.Manifest {
		return nil
	}
	if value, found, _ := unstructured.NestedFieldNoCopy(document.Content.Object, "spec", "replicas"); !found || value != nil {
		return nil
	}
	finding := ruleEmptyCount.Raise("give it a value, or leave the whole line out",
		"spec.replicas is there but empty, so a deploy may clear the count, which then falls to 1")
	return []api.Finding{s.Place(w.Object, finding, "spec", "replicas")}
}
