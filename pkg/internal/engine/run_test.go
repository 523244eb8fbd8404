package engine

import (
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

func TestAPanicAfterAWriteIsIncomplete(t *testing.T) {
	r := &run{report: api.ReplicaReport{Written: api.WrittenYes}}
	guard([]*run{r}, func() { panic("boom") })
	if r.report.Outcome != api.OutcomeIncomplete || r.report.Written != api.WrittenYes || r.report.Message != "internal error: boom" {
		t.Errorf("got %+v", r.report)
	}
}

func TestTheGravestOutcomeDecides(t *testing.T) {
	// From the mildest up, each must win over all before it.
	order := []api.Outcome{
		api.OutcomeSkipped, api.OutcomeScaled, api.OutcomeRefused, api.OutcomeFailed,
		api.OutcomeNotReached, api.OutcomeOverwritten, api.OutcomeIncomplete, api.OutcomeInterrupted,
	}
	var reports []api.ReplicaReport
	for _, outcome := range order {
		reports = append(reports, api.ReplicaReport{Outcome: outcome})
		if got := gravest(reports); got != outcome {
			t.Errorf("got %s, want %s", got, outcome)
		}
	}
}

func TestAFailureBesideAWriteIsIncomplete(t *testing.T) {
	for written, want := range map[api.WriteState]api.Outcome{api.WrittenYes: api.OutcomeIncomplete, api.WrittenNo: api.OutcomeFailed} {
		b := batch{wrap: newResult, runs: []*run{
			{report: api.ReplicaReport{Outcome: api.OutcomeFailed, Written: api.WrittenNo}},
			{report: api.ReplicaReport{Outcome: api.OutcomeScaled, Written: written}},
		}}
		if got := b.result().Outcome; got != want {
			t.Errorf("written %s: got %s, want %s", written, got, want)
		}
	}
}
