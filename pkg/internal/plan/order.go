package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// The values of --order that name no label.
const (
	OrderKind     = "kind"
	OrderRecorded = "recorded"
)

// longestOrder limits the length of --order, because every stop's ledger entry stores it.
const longestOrder = 200

// Order is the value of --order. The zero value is no order.
type Order struct {
	text string
	// key and values are those of an order by label.
	key    string
	values []string
}

// ParseOrder reads "kind", "recorded" or "KEY=V1,V2".
func ParseOrder(text string) (Order, error) {
	if text == OrderKind || text == OrderRecorded {
		return Order{text: text}, nil
	}
	key, list, found := strings.Cut(text, "=")
	switch {
	case len(text) > longestOrder:
		return Order{}, fmt.Errorf("it is longer than %d characters", longestOrder)
	case !found:
		return Order{}, errors.New("give kind, KEY=V1,V2 or recorded")
	case len(validation.IsQualifiedName(key)) > 0:
		return Order{}, fmt.Errorf("%q is not the key of a label", key)
	}
	values := strings.Split(list, ",")
	for i, value := range values {
		if value == "" || len(validation.IsValidLabelValue(value)) > 0 {
			return Order{}, fmt.Errorf("%q is not the value of a label", value)
		}
		if slices.Contains(values[:i], value) {
			return Order{}, fmt.Errorf("it lists %q twice", value)
		}
	}
	return Order{text: text, key: key, values: values}, nil
}

func (o Order) String() string { return o.text }

var statelessKinds = []schema.GroupKind{
	{Group: "apps", Kind: "Deployment"}, {Group: "apps", Kind: "ReplicaSet"}, {Kind: "ReplicationController"},
	{Group: "argoproj.io", Kind: "Rollout"},
}

// numberOf returns the wave of a workload, or 0 where its label has a value that the order does not list.
func (o Order) numberOf(workload framework.Object) int32 {
	if o.text == OrderKind {
		if slices.Contains(statelessKinds, framework.KindOf(workload)) {
			return 1
		}
		return 2
	}
	value, labelled := workload.GetLabels()[o.key]
	if !labelled {
		return 1
	}
	if i := slices.Index(o.values, value); i >= 0 {
		return int32(i) + 2 //nolint:gosec // An order is short.
	}
	return 0
}

// makeInWave is [Planner.Make] that also records the wave of a stop. It plans twice, since the first plan tells which
// workloads move. A component's workloads are written together, so they all take the latest of their waves.
func (p *Planner) makeInWave(subject Subject, request Request) *Plan {
	if request.Order.text == "" || request.Action != framework.ActionStop {
		return p.Make(subject, request)
	}
	request.Wave = framework.Wave{Order: request.Order.text}
	made := p.Make(subject, request)
	if len(made.Goals) == 0 {
		return made
	}
	for _, goal := range made.Goals {
		request.Wave.Number = max(request.Wave.Number, request.Order.numberOf(goal.Target.Object))
	}
	made = p.Make(subject, request)
	made.Wave = request.Wave
	return made
}

// CheckOrder rejects an order by label if no workload has the label, or one has a value that is not listed. A typo
// would otherwise stop a database in the first wave.
func CheckOrder(order Order, plans []*Plan) error {
	if order.key == "" {
		return nil
	}
	var stopping, labelled bool
	for _, plan := range plans {
		for _, goal := range plan.Goals {
			value, found := goal.Target.Object.GetLabels()[order.key]
			if order.numberOf(goal.Target.Object) == 0 {
				return fmt.Errorf("--order does not list %s=%s, which %s has: add it where it belongs", order.key, value, goal.Target)
			}
			stopping, labelled = true, labelled || found
		}
	}
	if stopping && !labelled {
		return fmt.Errorf("--order: none of the workloads has the label %s", order.key)
	}
	return nil
}

// awaitEarlierWaves makes a start also wait for running workloads whose wave starts before a stopped one's. A start
// that timed out in a wave has already deleted that wave's stop records, and a rerun must still wait for that wave.
func (p *Planner) awaitEarlierWaves(plans []*Plan, request Request) {
	if request.Order.text != OrderRecorded && !request.Undoes() {
		return
	}
	first := map[string]framework.Wave{}
	for _, plan := range plans {
		namespace := plan.Subject.Ref.Namespace
		if plan.Report.Outcome == "" && plan.Wave.Order != "" && plan.Wave.Number >= first[namespace].Number {
			first[namespace] = plan.Wave
		}
	}
	for _, plan := range plans {
		t, next := plan.Subject.Target, first[plan.Subject.Ref.Namespace]
		order, err := ParseOrder(next.Order)
		if err != nil || !plan.skipsRunningWorkload() {
			continue
		}
		if number := order.numberOf(t.Object); number > next.Number {
			plan.Wave = framework.Wave{Number: number, Order: next.Order}
			plan.Report.Outcome, plan.Report.Message, plan.Report.Replicas.Requested = "", "", t.Replicas.Desired
			plan.Goals = []Goal{newGoal(t, &framework.Change{From: t.Desired(), To: t.Desired()}, false)}
		}
	}
}

// skipsRunningWorkload says whether the plan writes nothing to a running workload that a stop would have included.
func (plan *Plan) skipsRunningWorkload() bool {
	t, outcome := plan.Subject.Target, plan.Report.Outcome
	if t == nil || t.Count == nil || t.Desired() <= 0 {
		return false
	}
	if plan.excluded || annotatedExcluded(t.Object) {
		return false
	}
	unblocked := outcome == "" || outcome == api.OutcomeSkipped
	return unblocked && len(plan.Steps) == 0 && plan.Wave.Order == ""
}

// MakeUndo is [Planner.MakeAll] for an undo. An undo that timed out in a wave has already removed the change from that
// wave's workloads. A rerun finds them among all workloads of the namespace, and waits for them again.
func (p *Planner) MakeUndo(subjects []Subject, request Request, everything func(namespace string) Selection) Set {
	set := p.MakeAll(subjects, request)
	names := map[string][]string{}
	for _, plan := range set.Plans {
		if namespace := plan.Subject.Ref.Namespace; plan.Wave.Order != "" {
			names[namespace] = append(names[namespace], plan.Request.Undo...)
		}
	}
	var undone []Subject
	for _, namespace := range slices.Sorted(maps.Keys(names)) {
		all, _ := p.Select(everything(namespace))
		for _, subject := range all {
			// A user's profile that fails on an object leaves a subject with no target.
			if subject.Target == nil || p.HasChangeToUndo(request, subject.Target) {
				continue
			}
			if slices.ContainsFunc(names[namespace], override.StackOf(p.snapshot, subject.Target).Ended) {
				undone = append(undone, subject)
			}
		}
	}
	if len(undone) == 0 {
		return set
	}
	return p.MakeAll(slices.Concat(subjects, undone), request)
}

// Waves groups items by the wave of their plan, in the order in which the waves run. An undo uses the recorded waves.
// An item with no wave, such as a CronJob, stops first and starts last.
func Waves[T any](request Request, items []T, planOf func(T) *Plan) [][]T {
	if request.Order.text == "" && !request.Undoes() {
		return [][]T{items}
	}
	number := func(item T) int32 { return planOf(item).Wave.Number }
	var waves [][]T
	byWave := func(a, b T) int { return cmp.Compare(number(a), number(b)) }
	for _, item := range slices.SortedStableFunc(slices.Values(items), byWave) {
		if len(waves) == 0 || number(waves[len(waves)-1][0]) != number(item) {
			waves = append(waves, nil)
		}
		waves[len(waves)-1] = append(waves[len(waves)-1], item)
	}
	if request.Action != framework.ActionStop {
		slices.Reverse(waves)
	}
	return waves
}
