package dynamo

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

const plannerName = "Dynamo's Planner"

// planner returns the running component that scales this one, or nil. It scales a graph's prefill and decode workers.
func (j judge) planner() *component {
	if j.component == nil || framework.KindOf(j.owner) != graphKind || !j.isPrefillOrDecode() {
		return nil
	}
	for _, other := range framework.As[graph](j.Snapshot, j.owner).components() {
		if other.componentType() == "planner" && other.replicas() > 0 {
			return other
		}
	}
	return nil
}

func (m *component) isPrefillOrDecode() bool {
	return slices.Contains([]string{"prefill", "decode"}, cmp.Or(m.SubComponentType, m.componentType()))
}

func (j judge) plannerClaims() []framework.Claim {
	if j.planner() == nil {
		return nil
	}
	return []framework.Claim{{
		Type: api.SourceAutoscaler, Name: plannerName, Display: fmt.Sprintf("%d (planner)", j.Target.Desired()),
		Detail: "sets the count from the graph's load", InForce: true,
	}}
}

func (j judge) plannerForecast() *api.Forecast {
	planner := j.planner()
	if planner == nil {
		return nil
	}
	forecast := &api.Forecast{
		Verdict: api.VerdictAutoscaled, By: plannerName,
		Message: fmt.Sprintf("%s (component %s) sets the count of %s from the load, at each of its adjustments", plannerName, planner.Name, j.Name),
	}
	if j.Change.Moves() {
		forecast.Remedy = framework.Remedy("to keep a count, stop the Planner first",
			j.Snapshot.Styrmin("scale", componentTarget(j.owner, planner.Name), "--stop"))
	}
	return forecast
}

func (j judge) plannerManaged() []api.Finding {
	forecast := j.plannerForecast()
	if forecast == nil || !j.Change.Moves() || !autoscaling.ByHand(j.Change) {
		return nil
	}
	return []api.Finding{rulePlannerManaged.Raise(forecast.Remedy, "%s", forecast.Message)}
}
