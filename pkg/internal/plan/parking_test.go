package plan_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// closeBatch plans a case's request for every Deployment, and returns what the command ends with once the plans are written.
func (c ruleCase) closeBatch(planner *plan.Planner) api.ReplicaReport {
	kind, _ := planner.Snapshot().APIKind(schema.GroupKind{Group: "apps", Kind: "Deployment"})
	subjects, _ := planner.Select(plan.Selection{Items: []plan.Item{{Kind: kind, Namespace: caseNamespace}}})
	set := planner.MakeAll(subjects, c.request())
	var reports []api.ReplicaReport
	for _, made := range set.Plans {
		report := made.Report
		report.Outcome = cmp.Or(report.Outcome, api.OutcomeWritten)
		reports = append(reports, report)
	}
	return api.ReplicaReport{Findings: planner.StillRunning([]string{caseNamespace}, set.Plans, reports)}
}

func TestParseOrder(t *testing.T) {
	for text, problem := range map[string]string{
		"kind": "", "recorded": "", "tier=web": "", "example.com/tier=web,db": "", "kind=a,b": "",
		"": "give kind", "Kind": "give kind", "tier": "give kind",
		"=web": "not the key", "a b=web": "not the key",
		"tier=": "not the value", "tier=web,": "not the value", "tier=a=b": "not the value", "tier=web, db": "not the value",
		"tier=web,db,web":                        "twice",
		"tier=" + strings.Repeat("abcdefg,", 30): "longer than",
	} {
		order, err := plan.ParseOrder(text)
		switch {
		case problem == "" && (err != nil || order.String() != text):
			t.Errorf("%q gives %q, %v", text, order, err)
		case problem != "" && (err == nil || !strings.Contains(err.Error(), problem)):
			t.Errorf("%q gives %v, want %q", text, err, problem)
		}
	}
}

func TestWavesRunForwardsForAStopAndBackwardsForAStart(t *testing.T) {
	numbers := map[string]int32{"db": 7, "web": 1, "cron": 0, "api": 1, "queue": 3}
	planOf := func(name string) *plan.Plan { return &plan.Plan{Wave: framework.Wave{Number: numbers[name]}} }
	for _, c := range []struct {
		action      framework.Action
		order, want string
	}{
		{framework.ActionStop, "kind", "cron | web api | queue | db"},
		{framework.ActionStart, "recorded", "db | queue | web api | cron"},
		{framework.ActionStart, "", "db web cron api queue"},
	} {
		request := plan.Request{Request: framework.Request{Action: c.action}}
		request.Order, _ = plan.ParseOrder(c.order)
		var got []string
		for wave := range slices.Values(plan.Waves(request, strings.Fields("db web cron api queue"), planOf)) {
			got = append(got, strings.Join(wave, " "))
		}
		if strings.Join(got, " | ") != c.want {
			t.Errorf("%s --order=%s runs %q, want %s", c.action, c.order, got, c.want)
		}
	}
}
