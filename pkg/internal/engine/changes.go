package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/spelling"
)

// ChangeFilter picks among the changes of a target. The zero value takes all.
type ChangeFilter struct {
	Name    string
	Expired bool
}

func (f ChangeFilter) rejects(change api.Change, now time.Time) bool {
	expired := change.Expires != nil && !now.Before(*change.Expires)
	return (f.Name != "" && change.Name != f.Name) || (f.Expired && !expired)
}

// Changes reports on the targets that have changes.
func (e *Engine) Changes(ctx context.Context, targets Targets, filter ChangeFilter) Result {
	targets.Changed = len(targets.Names) == 0 && targets.Labels == ""
	targets.CronJobs = NamedCronJobs
	if len(targets.Names) == 0 && !targets.Changed {
		targets.CronJobs = SuspendedCronJobs
	}
	if filter.Name != "" {
		targets.changeNames = []string{filter.Name}
	}
	var reports []api.ReplicaReport
	g, err := e.survey(ctx, targets, func(g *gathered) {
		reports = nil
		now := g.planner.Snapshot().Now
		for _, subject := range g.subjects {
			report := g.planner.ChangesOf(subject)
			report.Changes = slices.DeleteFunc(report.Changes, func(change api.Change) bool { return filter.rejects(change, now) })
			if len(report.Changes) > 0 || report.Outcome != "" || len(report.Findings) > 0 {
				reports = append(reports, report)
			}
		}
	})
	// A lookup error fails the command only if it is the sole subject. Otherwise it gets a row.
	if err == nil && len(g.subjects) == 1 {
		err = g.ledgerLookupError(targets)
	}
	var result Result
	if err != nil {
		result = Failure(ctx, targets, err)
	} else {
		result = g.result(targets, reports)
	}
	result.Single = false
	return result
}

// ledgerLookupError returns the first error from finding the changed targets through the ledger.
func (g *gathered) ledgerLookupError(targets Targets) error {
	for _, subject := range g.subjects {
		if targets.Changed && subject.Err != nil {
			return subject.Err
		}
	}
	return nil
}

// Undo takes changes back, on the targets that are named or else on all that have them.
func (e *Engine) Undo(ctx context.Context, targets Targets, request plan.Request, options WriteOptions) Result {
	w := e.newWriter(ctx, options)
	targets.Changed, request.Action = len(targets.Names) == 0, framework.ActionClear
	targets.CronJobs, targets.changeNames = NamedCronJobs, request.Undo
	var set plan.Set
	var idle string
	var unknown error
	g, err := e.gather(ctx, targets, func(g *gathered) {
		idle, unknown = e.explainMissingChanges(g, request)
		if targets.Changed {
			g.subjects = slices.DeleteFunc(g.subjects, func(s plan.Subject) bool {
				return s.Target != nil && !g.planner.HasChangeToUndo(request, s.Target)
			})
		}
		set = g.planner.MakeUndo(g.subjects, request, e.everythingIn(targets, g.planner))
		g.planner.TidyLedger(set.Plans)
	})
	if err == nil {
		err = cmp.Or(g.ledgerLookupError(targets), e.missingNamespace(ctx, targets, g.subjects), unknown)
	}
	var result Result
	switch {
	case err != nil:
		result = Unwritten(ctx, targets, err)
	case len(set.Plans) == 0:
		result = newResult(nil)
		result.Outcome, result.Written, result.Message = api.OutcomeUnchanged, api.WrittenNo, idle
	default:
		result = e.newBatch(g, targets, request, set).carryOut(ctx, w)
	}
	result.Single = false
	return result
}

// explainMissingChanges returns the message to print if an undo finds nothing to do, or an error for an unknown change
// name.
func (e *Engine) explainMissingChanges(g *gathered, request plan.Request) (string, error) {
	if request.Expired {
		return "no change has expired", nil
	}
	var clauses []string
	for _, name := range request.Undo {
		stands := slices.ContainsFunc(g.subjects, func(s plan.Subject) bool {
			return s.Target != nil && override.StackOf(g.planner.Snapshot(), s.Target).Has(name)
		})
		var ended bool
		for _, namespace := range e.namespaces {
			stored, past := override.Known(g.planner.Snapshot(), namespace, name)
			stands, ended = stands || stored, ended || past
		}
		switch {
		case ended:
			clauses = append(clauses, fmt.Sprintf("change %s has been taken back already", name))
		case stands:
			clauses = append(clauses, fmt.Sprintf("the targets of change %s no longer exist", name))
		default:
			if hint := g.changeHint(name); hint != "" {
				return "", fmt.Errorf("no change is named %s here%s", name, hint)
			}
			return "", fmt.Errorf("no change is named %s here; %s", name,
				framework.Remedy("to list those of every namespace", g.planner.Snapshot().Kubectl("", "styrmin", "changes", "-A")))
		}
	}
	return strings.Join(clauses, "; "), nil
}

// changeHint suggests the change that a mistyped name meant.
func (g *gathered) changeHint(typed string) string {
	var names []string
	for _, subject := range g.subjects {
		if subject.Target == nil {
			continue
		}
		for _, change := range override.ChangesOf(g.planner.Snapshot(), subject.Target) {
			names = append(names, change.Name)
		}
	}
	return spelling.Hint(typed, "", names)
}

// undoOverall returns one command that undoes everything the batch changed, or "" if it changed nothing.
func (b *batch) undoOverall(reports []api.ReplicaReport) string {
	var undo string
	for _, report := range reports {
		if undo != "" && report.Undo != "" && report.Undo != undo {
			return b.planner.Snapshot().Kubectl("", "styrmin", "undo", report.Change, b.engine.spanFlag)
		}
		if report.Undo != "" {
			undo = report.Undo
		}
	}
	return undo
}
