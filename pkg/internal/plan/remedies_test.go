package plan

import (
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

func TestARefusalKeepsOnlyTheRemediesThatDifferFromIt(t *testing.T) {
	const (
		same  = "to keep 9:  kubectl styrmin scale deployment/web --hold --replicas=9 -n shop"
		other = "to pin 9:  kubectl styrmin scale deployment/web --replicas=9 --autoscaler=pin -n shop"
	)
	refused := &Plan{
		Subject: Subject{Target: &framework.Target{Ref: api.Target{Namespace: "shop", Display: "deployment/web"}}},
		Request: Request{Request: framework.Request{Action: framework.ActionSet, Count: 9, Lasting: true}},
		Report:  api.ReplicaReport{Findings: []api.Finding{{Remedy: same + "\n" + other}}},
	}
	(&Planner{snapshot: &framework.Snapshot{}}).dropAdviceToRepeat(refused)
	if got := refused.Report.Findings[0].Remedy; got != other {
		t.Errorf("got %q", got)
	}
}
