package engine

import (
	"context"
	"errors"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

var (
	errLost      = errors.New("connection reset")
	errForbidden = apierrors.NewForbidden(schema.GroupResource{}, "x", errors.New("no"))
	errTest      = apierrors.NewInvalid(schema.GroupKind{}, "x", nil)
	errImmutable = apierrors.NewInvalid(schema.GroupKind{}, "x", field.ErrorList{field.Forbidden(field.NewPath("data"), "immutable")})
	errTimeout   = apierrors.NewTimeoutError("slow", 0)
)

// script is how the server treats one swap: the errors of its first sends, and what a look then finds.
type script struct {
	errs    []error
	sees    state
	readErr error
	stores  int64
}

// fakeBackend logs the swaps that it accepts. An undo has the name of its step after a minus sign.
type fakeBackend struct {
	scripts map[string]*script
	log     []string
}

type fakeSwap struct {
	*fakeBackend
	name string
}

func (s fakeSwap) String() string { return s.name }
func (s fakeSwap) reversed() swap { return fakeSwap{s.fakeBackend, "-" + s.name} }

func (s fakeSwap) send(context.Context, bool) error {
	if script := s.scripts[s.name]; script != nil && len(script.errs) > 0 {
		err := script.errs[0]
		script.errs = script.errs[1:]
		return err
	}
	s.log = append(s.log, s.name)
	return nil
}

func (s fakeSwap) readState(context.Context) (state, error) {
	return s.scripts[s.name].sees, s.scripts[s.name].readErr
}

func (s fakeSwap) altered() (ours, stored any, altered bool) {
	if script := s.scripts[s.name]; script != nil && script.stores != 0 {
		return 9, script.stores, true
	}
	return nil, nil, false
}

func (b *fakeBackend) swapFor(step plan.Step) (swap, error) {
	switch {
	case step.Entry != nil:
		return fakeSwap{b, step.Entry.Key}, nil
	case step.Count:
		return fakeSwap{b, "count"}, nil
	default:
		return fakeSwap{b, "edit"}, nil
	}
}

func (*fakeBackend) remote(context.Context, *framework.RemoteWrite) framework.RemoteResult {
	return framework.RemoteResult{}
}

func (b *fakeBackend) handBack(ctx context.Context, _ *plan.HandBackStep) (bool, error) {
	err := fakeSwap{b, "handback"}.send(ctx, false)
	return err == nil, err
}

func planOf(names string) *plan.Plan {
	steps := map[string]plan.Step{
		"save":     {Entry: &plan.EntryStep{Key: "save", To: "{}"}},
		"note":     {Entry: &plan.EntryStep{Key: "note", To: "{}", Optional: true}},
		"forget":   {Entry: &plan.EntryStep{Key: "forget"}},
		"edit":     {Fields: &framework.FieldWrite{}},
		"count":    {Scale: &plan.ScaleStep{Object: &appsv1.Deployment{}}, Count: true},
		"handback": {HandBack: &plan.HandBackStep{Then: []plan.Step{{Entry: &plan.EntryStep{Key: "then"}}}}},
	}
	made := &plan.Plan{}
	for name := range strings.FieldsSeq(names) {
		made.Steps = append(made.Steps, steps[name])
	}
	return made
}

func fails(err error, sees state) *script { return &script{errs: []error{err}, sees: sees} }

func TestCommit(t *testing.T) {
	for name, c := range map[string]struct {
		*script
		want swapResult
	}{
		"accepted":                     {&script{}, landed},
		"lost on the way there":        {fails(errLost, stateBefore), landed},
		"lost on the way back":         {fails(errLost, stateAfter), landed},
		"lost, and then overtaken":     {fails(errLost, stateOther), uncertain},
		"lost, and no look":            {&script{errs: []error{errLost}, readErr: errLost}, uncertain},
		"still on its way":             {fails(errTimeout, stateBefore), uncertain},
		"forbidden":                    {fails(errForbidden, stateAfter), rejected},
		"invalid":                      {fails(errImmutable, stateBefore), rejected},
		"someone wrote the same":       {fails(errTest, stateAfter), alreadyDone},
		"someone wrote something else": {fails(errTest, stateOther), conflicted},
		"changed and changed back":     {fails(errTest, stateBefore), landed},
		"never let through":            {&script{errs: []error{errLost, errLost, errLost, errLost}}, rejected},
	} {
		if got, _ := commit(t.Context(), fakeSwap{&fakeBackend{scripts: map[string]*script{"x": c.script}}, "x"}); got != c.want {
			t.Errorf("%s: got fate %d, want %d", name, got, c.want)
		}
	}
}

func TestExecution(t *testing.T) {
	type scripts = map[string]*script
	const stale, written, incomplete = "stale", api.OutcomeWritten, api.OutcomeIncomplete
	conflict := func() *script { return fails(errTest, stateOther) }
	denied := func() *script { return fails(errForbidden, stateBefore) }
	for name, c := range map[string]struct {
		steps string
		scripts
		log     string
		want    api.Outcome
		written api.WriteState
		finding string
	}{
		"all goes well":             {"save edit count forget", nil, "save edit count forget", written, yes, ""},
		"the count is refused":      {"save edit count", scripts{"count": denied()}, "save edit -edit -save", failed, no, ""},
		"the count was changed":     {"save count", scripts{"count": conflict()}, "save -save", stale, no, ""},
		"someone set the same":      {"save count", scripts{"count": fails(errTest, stateAfter)}, "save -save", stale, no, ""},
		"the autoscaler was faster": {"save edit count", scripts{"count": fails(errTest, stateAfter)}, "save edit", written, yes, ""},
		"the count may yet land":    {"save count", scripts{"count": fails(errTimeout, stateBefore)}, "save", incomplete, unknown, ""},
		"an undo is refused": {
			"save edit count", scripts{"count": denied(), "-edit": denied()}, "save edit", incomplete, partly, "",
		},
		"the ledger is forbidden":    {"save count", scripts{"save": denied()}, "", refused, no, "NOT_RECORDED"},
		"the ledger is immutable":    {"save count", scripts{"save": fails(errImmutable, stateBefore)}, "", refused, no, "NOT_RECORDED"},
		"an optional entry":          {"note count", scripts{"note": denied()}, "count", written, yes, "NOT_RECORDED"},
		"the forget is refused":      {"count forget", scripts{"forget": denied()}, "count", incomplete, partly, "NOT_RECORDED"},
		"another took the record":    {"count forget", scripts{"forget": conflict()}, "count", written, yes, ""},
		"another took a hold":        {"edit forget", scripts{"forget": conflict()}, "edit", written, yes, ""},
		"a lone forget conflicts":    {"forget", scripts{"forget": conflict()}, "", stale, no, ""},
		"a late save conflicts":      {"count save", scripts{"save": conflict()}, "count", stale, partly, ""},
		"a webhook alters the count": {"save count forget handback", scripts{"count": {stores: 4}}, "save count", api.OutcomeOverwritten, yes, ""},
		"only a hand-back":           {"handback", nil, "handback then", written, yes, ""},
		"the hand-back is refused":   {"count handback", scripts{"handback": denied()}, "count", written, yes, ""},
		"its delete conflicts":       {"count handback", scripts{"then": conflict()}, "count handback", written, yes, ""},
	} {
		backend := &fakeBackend{scripts: c.scripts}
		x := execute(t.Context(), backend, planOf(c.steps), false)
		got, finding := outcome(facts{ended: x.ended, written: x.written}), ""
		if x.stale {
			got = stale
		}
		for _, f := range x.findings {
			finding += f.Code
		}
		if log := strings.Join(backend.log, " "); log != c.log || got != c.want || x.written != c.written || finding != c.finding {
			t.Errorf("%s: wrote %q and ended %s, %s, %q; want %q, %s, %s, %q",
				name, log, got, x.written, finding, c.log, c.want, c.written, c.finding)
		}
	}
}

func TestANewPlanNeverWritesACountTwice(t *testing.T) {
	r := &run{facts: facts{written: no}}
	r.adopt(nil, planOf("count save"))
	r.recordResult(execute(t.Context(), &fakeBackend{scripts: map[string]*script{"save": fails(errTest, stateOther)}}, r.plan, false))
	if r.adopt(nil, planOf("save")); !r.pending() {
		t.Error("the rest of the plan is not carried out")
	}
	if r.adopt(nil, planOf("save count")); r.pending() || outcome(r.facts) != api.OutcomeOverwritten {
		t.Errorf("a later command's count would be replaced: %+v", r.facts)
	}
}
