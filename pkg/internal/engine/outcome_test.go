package engine

import (
	"context"
	"testing"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

const (
	no, yes, partly, unknown = api.WrittenNo, api.WrittenYes, api.WrittenPartly, api.WrittenUnknown
	failed, refused, skipped = api.OutcomeFailed, api.OutcomeRefused, api.OutcomeSkipped
)

func TestOutcome(t *testing.T) {
	for _, c := range []struct {
		facts
		want api.Outcome
	}{
		{facts{written: yes, reached: true}, api.OutcomeScaled},
		{facts{written: yes}, api.OutcomeWritten},
		{facts{written: no}, api.OutcomeUnchanged},
		{facts{written: no, reached: true}, api.OutcomeUnchanged},
		{facts{written: no, dryRun: true}, api.OutcomeDryRun},
		{facts{written: no, dryRun: true, ended: refused}, refused},
		{facts{written: no, dryRun: true, ended: api.OutcomeOverwritten}, api.OutcomeOverwritten},
		{facts{written: no, ended: failed}, failed},
		{facts{written: no, ended: skipped}, skipped},
		{facts{written: no, ended: api.OutcomeNotReached}, api.OutcomeNotReached},
		{facts{written: yes, ended: api.OutcomeNotReached}, api.OutcomeNotReached},
		{facts{written: yes, ended: api.OutcomeOverwritten}, api.OutcomeOverwritten},
		{facts{written: yes, ended: failed}, api.OutcomeIncomplete},
		{facts{written: partly, ended: refused}, api.OutcomeIncomplete},
		{facts{written: partly, ended: skipped}, api.OutcomeIncomplete},
		{facts{written: unknown, ended: failed}, api.OutcomeIncomplete},
		{facts{written: no, signalled: true}, api.OutcomeInterrupted},
		{facts{written: unknown, signalled: true, ended: failed}, api.OutcomeInterrupted},
		{facts{written: yes, signalled: true, ended: api.OutcomeNotReached}, api.OutcomeInterrupted},
		{facts{written: yes, signalled: true, reached: true}, api.OutcomeScaled},
		{facts{written: yes, signalled: true, ended: api.OutcomeOverwritten}, api.OutcomeOverwritten},
		{facts{written: no, signalled: true, ended: refused}, refused},
	} {
		if got := outcome(c.facts); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.facts, got, c.want)
		}
	}
}

func TestTheResultOfSeveralTargets(t *testing.T) {
	scaled := facts{written: yes, reached: true}
	for name, c := range map[string]struct {
		runs    []facts
		want    api.Outcome
		written api.WriteState
	}{
		"a failure alone":          {[]facts{{written: no, ended: failed}, {written: no}}, failed, no},
		"a failure beside a write": {[]facts{{written: no, ended: failed}, scaled}, api.OutcomeIncomplete, partly},
		"a refusal beside a write": {[]facts{{written: no, ended: refused}, scaled}, api.OutcomeIncomplete, partly},
		"a skip beside a write":    {[]facts{{written: no, ended: skipped}, scaled}, api.OutcomeScaled, yes},
		"stored beside scaled":     {[]facts{{written: yes}, scaled}, api.OutcomeScaled, yes},
		"a doubt":                  {[]facts{{written: unknown, ended: failed}, {written: no}}, api.OutcomeIncomplete, unknown},
		"overwritten beside late": {
			[]facts{{written: yes, ended: api.OutcomeNotReached}, {written: yes, ended: api.OutcomeOverwritten}},
			api.OutcomeOverwritten, yes,
		},
	} {
		b := batch{wrap: newResult}
		for _, f := range c.runs {
			b.runs = append(b.runs, &run{facts: f, plan: &plan.Plan{}})
		}
		if got := b.result(t.Context(), WriteOptions{}); got.Outcome != c.want || got.Written != c.written {
			t.Errorf("%s: got %s and written %s, want %s and %s", name, got.Outcome, got.Written, c.want, c.written)
		}
	}
}

func TestAPanicIsNeverNothingWritten(t *testing.T) {
	r := &run{facts: facts{written: no}, plan: &plan.Plan{}}
	recoverFor([]*run{r}, func() { panic("boom") })
	if got := r.finalReport("", nil); got.Outcome != api.OutcomeIncomplete || got.Written != unknown || got.Message != "internal error: boom" {
		t.Errorf("got %+v", got)
	}
}

func TestAPanicWhileAskingWhoWeAreGivesTheFallback(t *testing.T) {
	clientless := &Engine{}
	if got := clientless.newWriter(context.Background(), WriteOptions{FallbackAuthor: "me"}).author(); got != "me" {
		t.Errorf("got %q", got)
	}
}

func TestFreshReadsThatFailAreSpacedOut(t *testing.T) {
	start := time.Now()
	pacer, reads := readPacer{deadline: start.Add(5 * time.Minute)}, 0
	for now := start; now.Before(pacer.deadline); now = now.Add(tickInterval) {
		if pacer.allow(now) {
			reads++
		}
	}
	if reads < 10 || reads > 30 || !pacer.allow(pacer.deadline) {
		t.Errorf("%d fresh reads in five minutes, or none at the deadline", reads)
	}
}
