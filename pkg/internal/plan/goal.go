package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Goal is what a wait expects of one workload.
type Goal struct {
	Target *framework.Target
	framework.Goal
	// Bounds, where set, is the range in which an autoscaler may move the count.
	Bounds *framework.Bounds
	// Open accepts whatever count another system sets.
	Open bool
	// Awaited says that another system has yet to set the count, so a different count does not mean that ours was
	// overwritten.
	Awaited bool
	// Edits are those made to the autoscaler before the count was written.
	Edits []framework.FieldWrite
	// unmoved says that the workload had the count already.
	unmoved bool
	// lastScale is the HPA's lastScaleTime when the plan was made.
	lastScale time.Time
}

// Delegated says that another system sets one of the plan's counts.
func (plan *Plan) Delegated() bool {
	return slices.ContainsFunc(plan.Goals, func(goal Goal) bool { return goal.Awaited || goal.Open })
}

// StoresOnly says that the plan's count is kept for later, and that no workload gets it now.
func (plan *Plan) StoresOnly() bool {
	counts := plan.Report.Replicas
	return len(plan.Goals) == 0 && counts.Requested != nil && !ptr.Equal(counts.Requested, counts.Previous)
}

func newGoal(t *framework.Target, change *framework.Change, open bool) Goal {
	goal := Goal{
		Target:  t,
		Goal:    framework.Goal{Count: change.To, Raised: change.Grows()},
		Bounds:  change.Bounds,
		Open:    open,
		Awaited: change.Delegated,
		Edits:   change.Edits,
		unmoved: change.From == change.To,
	}
	if goal.Bounds == nil {
		goal.Bounds = boundsOf(t)
	}
	if change.AtLeast {
		goal.Count, goal.AtLeast = change.Request.Count, true
	}
	// If --allow let a count outside the bounds through, the autoscaler's correction has to be reported as OVERWRITTEN.
	if !goal.Bounds.Contains(goal.Count) && len(change.Edits) == 0 {
		goal.Bounds = nil
	}
	return goal
}

// Standing is the state of a workload during a wait, compared with its goal.
type Standing struct {
	framework.Progress
	// Set says that the workload's spec has the goal's count, whether or not the pods are ready.
	Set bool
	// Outcome is set when the count was overwritten or the workload deleted. Message says how.
	Outcome api.Outcome
	Message string
	// By is who overwrote the count.
	By string
	// Unclaimed says that Outcome is provisional: the autoscaler may have set the count and not updated its status yet.
	Unclaimed bool
	// Note says that an autoscaler has moved the count.
	Note string
	// Err is set when the workload could not be read.
	Err error
	// Unchecked says what could not be read to judge the count.
	Unchecked []api.Finding
}

// StandingOf compares a goal with the snapshot.
func (p *Planner) StandingOf(goal Goal) Standing {
	t, read := p.findAgain(goal.Target)
	switch {
	case !read.Known():
		return Standing{Err: read.Err}
	case t == nil || t.Object.GetDeletionTimestamp() != nil:
		return Standing{Outcome: api.OutcomeOverwritten, Message: fmt.Sprintf("%s was deleted", goal.Target)}
	case t.Object.GetUID() != goal.Target.Object.GetUID():
		message := fmt.Sprintf("%s was deleted and created again, with %s replicas", t, countCell(t))
		return Standing{Outcome: api.OutcomeOverwritten, Message: message, By: managers(t.Writers())}
	}
	var standing Standing
	aim := goal.Goal
	switch desired := t.Desired(); {
	case aim.MetBy(desired):
		standing.Set = true
	case goal.Open:
		aim.Count = desired
	case goal.Awaited:
		standing.Status = fmt.Sprintf("waiting for the count to be set, now %d", desired)
		return standing
	case p.movedByAutoscaler(t, goal):
		standing.Note = fmt.Sprintf("the autoscaler moved %s to %d, inside its bounds of %d-%d", t, desired, goal.Bounds.Min, goal.Bounds.Max)
		aim = framework.Goal{Count: desired}
	case p.autoscalerLags(t, goal):
		standing.Status = fmt.Sprintf("waiting for the autoscaler to act on its new settings, now %d", desired)
		return standing
	default:
		return overwritten(t, goal)
	}
	trace := p.store.Observe(func() { standing.Progress = p.progress(t, aim, goal.unmoved) })
	standing.Unchecked = p.GapFindings(trace.Gaps)
	// A forbidden read will not succeed later, so the status alone decides. A failed read may, so keep waiting.
	for _, gap := range trace.Gaps {
		if gap.State == framework.Failed {
			standing.Done, standing.Err = false, gap.Err
		}
	}
	return standing
}

func overwritten(t *framework.Target, goal Goal) Standing {
	standing := Standing{Outcome: api.OutcomeOverwritten, By: managers(t.Writers())}
	standing.Status = fmt.Sprintf("the count is now %d", t.Desired())
	standing.Message = fmt.Sprintf("%s was set to %d after it was scaled to %d", t, t.Desired(), goal.Count)
	if len(t.Writers()) == 0 {
		standing.Message += "; the object does not record by whom"
		standing.Unclaimed = goal.Bounds.Contains(t.Desired())
	}
	return standing
}

func (p *Planner) progress(t *framework.Target, aim framework.Goal, unmoved bool) framework.Progress {
	progress := t.Kind.Progress(p.snapshot, t, aim)
	if !progress.Done && unmoved && aim.Count > 0 && p.grewPastTerminating(t) {
		aim.Raised = true
		progress = t.Kind.Progress(p.snapshot, t, aim)
	}
	if aim.Updated {
		progress = p.awaitRollouts(t, progress)
	}
	// A floor is reached at its own count, but the status line shows the pods against the workload's higher count.
	if aim.AtLeast && t.Desired() > aim.Count {
		aim.Count = t.Desired()
		progress.Status = t.Kind.Progress(p.snapshot, t, aim).Status
	}
	return progress
}

// grewPastTerminating says whether a pod was created after the last deletion began. The terminating pods are then not
// from a scale-down to the present count, so a repeated scale-up does not wait for them.
func (p *Planner) grewPastTerminating(t *framework.Target) bool {
	var created, deleted time.Time
	pods, _ := t.Kind.Pods(p.snapshot, t)
	for _, pod := range pods {
		if pod.DeletionTimestamp == nil {
			created = later(created, pod.CreationTimestamp.Time)
			continue
		}
		grace := time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second
		deleted = later(deleted, pod.DeletionTimestamp.Add(-grace))
	}
	return !deleted.IsZero() && created.After(deleted)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func managers(writers []api.Writer) string {
	var names []string
	for _, writer := range writers {
		names = append(names, writer.Manager)
	}
	return strings.Join(slices.Compact(names), ", ")
}
