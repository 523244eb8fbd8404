package plan_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

func TestInfoAfterAWaitDoesNotHideAWarning(t *testing.T) {
	planner := plan.New(framework.Snapshot{}, snapshot.NewStore(snapshot.NewManifests(nil)))
	before := []api.Finding{{Code: "X", Severity: api.SeverityWarning, Message: "about the change"}}
	after := []api.Finding{{Code: "X", Severity: api.SeverityInfo, Message: "about the state"}}
	if diff := cmp.Diff(before, planner.CarryOver(plan.Review{Checked: before, After: after, Waited: true})); diff != "" {
		t.Error(diff)
	}
}
