package plan_test

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// describeAmendment leaves out the note of the holds, and the double quotes.
func describeAmendment(amendment override.Amendment) string {
	before, err := runtime.DefaultUnstructuredConverter.ToUnstructured(amendment.Object)
	after := runtime.DeepCopyJSON(before)
	if err == nil {
		err = amendment.Do(after)
	}
	if err != nil {
		return err.Error()
	}
	words := []string{"amend", framework.RefOf(amendment.Object).Display}
	for _, op := range override.GuardedPatch(before, after) {
		if op.Op != "test" && op.Path != "/metadata/annotations" && !strings.HasSuffix(op.Path, "kubectl-styrmin~1holds") {
			words = append(words, op.Path+"="+strings.NewReplacer(`\"`, "", `"`, "").Replace(asJSON(op.Value)))
		}
	}
	return strings.Join(words, " ")
}
