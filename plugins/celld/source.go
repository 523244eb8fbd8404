package celld

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/child"
)

// parent is the fleet of a workload.
type parent struct {
	child.Parent
	// fleet is nil where it could not be read.
	fleet *fleet
}

// parentOf recognises a fleet's workload by its label. The workload has the fleet's name.
func parentOf(s *framework.Snapshot, t *framework.Target) (parent, bool) {
	if t.Object == nil || (t.Ref.Kind != "Deployment" && t.Ref.Kind != "StatefulSet") {
		return parent{}, false
	}
	uid := t.Object.GetLabels()[fleetLabel]
	if uid == "" {
		return parent{}, false
	}
	f, read := framework.Get[fleet](s, framework.Query{Kind: fleetKind, Namespace: t.Ref.Namespace, Name: t.Ref.Name})
	if read.State == framework.Absent || (f != nil && string(f.UID) != uid) {
		return parent{}, false
	}
	return parent{child.Parent{Name: framework.DisplayName(fleetKind, t.Ref.Name), Listed: f != nil}, f}, true
}

func (p parent) remedy(s *framework.Snapshot, t *framework.Target, c *framework.Change) string {
	purpose, count, least := "to scale its fleet", c.Count(t), int32(1)
	if p.fleet != nil {
		least = max(least, p.fleet.Spec.Placement.AZCount)
	}
	if count < least {
		purpose, count = "to scale its fleet to the fewest that it can have", least
	}
	return framework.Remedy(purpose, s.Kubectl(t.Ref.Namespace, "styrmin", "scale", p.Name, fmt.Sprintf("--replicas=%d", count)))
}

func (p plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	if parent, found := parentOf(s, t); found {
		return []framework.Claim{parent.Claim(t)}
	}
	if j, ours := p.judge(s, t, nil); ours && j.managed() {
		return []framework.Claim{j.policyClaim()}
	}
	return nil
}

func (p plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	if parent, found := parentOf(s, t); found {
		return parent.Forecast(c, parent.remedy(s, t, c))
	}
	if j, ours := p.judge(s, t, c); ours && j.managed() {
		return j.policyForecast()
	}
	return nil
}
