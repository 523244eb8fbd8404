package plan

import (
	"fmt"
	"slices"
	"strings"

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
	// Awaited says that another system has yet to set the count, so a different one is no overwrite.
	Awaited bool
	// Edits are those made to the autoscaler before the count was written.
	Edits []framework.FieldWrite
}

func newGoal(t *framework.Target, change *framework.Change, open bool) Goal {
	goal := Goal{Target: t, Goal: framework.Goal{Count: change.To, Raised: change.Grows()}, Bounds: change.Bounds, Open: open, Awaited: change.Delegated}
	goal.Edits = change.Edits
	if goal.Bounds == nil {
		goal.Bounds = boundsOf(t)
	}
	if change.AtLeast {
		goal.Count, goal.AtLeast = change.Request.Count, true
	}
	// A count that was allowed outside the bounds is overwritten when the autoscaler pulls it back in.
	if !goal.Bounds.Contains(goal.Count) && len(change.Edits) == 0 {
		goal.Bounds = nil
	}
	return goal
}

// Standing is where a workload stands against its goal.
type Standing struct {
	framework.Progress
	// Set says that the workload has the goal's count, reached or not.
	Set bool
	// Outcome is set when the count is gone, and Message says how.
	Outcome api.Outcome
	Message string
	// By is who overwrote the count.
	By string
	// Note says that an autoscaler has moved the count.
	Note string
	// Err is set when the workload could not be read.
	Err error
	// Unchecked says what could not be read to judge the count.
	Unchecked []api.Finding
}

// Stand judges a goal against the snapshot.
func (p *Planner) Stand(goal Goal) Standing {
	t, read := p.relocate(goal.Target)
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
	case desired == aim.Count || (aim.AtLeast && desired > aim.Count):
		standing.Set = true
	case goal.Open:
		aim.Count = desired
	case goal.Awaited:
		standing.Status = fmt.Sprintf("waiting for the count to be set, now %d", desired)
		return standing
	case autoscaled(t, goal.Bounds):
		standing.Note = fmt.Sprintf("the autoscaler moved %s to %d, inside its bounds of %d-%d", t, desired, goal.Bounds.Min, goal.Bounds.Max)
		aim = framework.Goal{Count: desired}
	case p.lagging(t, goal):
		standing.Status = fmt.Sprintf("waiting for the autoscaler to act on its new settings, now %d", desired)
		return standing
	default:
		message := fmt.Sprintf("%s was set to %d after it was scaled to %d", t, desired, aim.Count)
		if len(t.Writers()) == 0 {
			message += "; the object does not record by whom"
		}
		return Standing{Outcome: api.OutcomeOverwritten, Message: message, By: managers(t.Writers())}
	}
	trace := p.store.Observe(func() { standing.Progress = t.Kind.Progress(p.snapshot, t, aim) })
	standing.Unchecked = p.GapFindings(trace.Gaps)
	// Status is enough for a user who may never read more. A read that only failed is worth waiting for.
	for _, gap := range trace.Gaps {
		if gap.State == framework.Failed {
			standing.Done, standing.Err = false, gap.Err
		}
	}
	return standing
}

// autoscaled says whether the present count is the autoscaler's own move.
func autoscaled(t *framework.Target, bounds *framework.Bounds) bool {
	if !bounds.Contains(t.Desired()) {
		return false
	}
	writers := t.Writers()
	return len(writers) == 0 || len(bounds.Managers) == 0 ||
		slices.ContainsFunc(writers, func(writer api.Writer) bool { return slices.Contains(bounds.Managers, writer.Manager) })
}

func managers(writers []api.Writer) string {
	var names []string
	for _, writer := range writers {
		names = append(names, writer.Manager)
	}
	return strings.Join(slices.Compact(names), ", ")
}
