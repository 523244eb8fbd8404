package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// Get reports on the present state of the targets.
func (e *Engine) Get(ctx context.Context, targets Targets) Result {
	result, _ := e.get(ctx, targets)
	return result
}

func (e *Engine) get(ctx context.Context, targets Targets) (Result, *gathered) {
	var reports []api.ReplicaReport
	targets.mainCount = targets.Named()
	g, err := e.survey(ctx, targets, func(g *gathered) { reports = g.assess() })
	if err == nil && e.NeedsNamespace {
		err = e.missingNamespace(ctx, targets, g.subjects)
	}
	if err != nil {
		return Failure(ctx, targets, err), nil
	}
	return g.result(targets, reports), g
}

// assess reports on the subjects. A few unhealthy ones need further rounds of reads, so it keeps the reports that are final.
func (g *gathered) assess() []api.ReplicaReport {
	reports, pending := make([]api.ReplicaReport, len(g.subjects)), make([]bool, len(g.subjects))
	final := make(map[api.Target]*api.ReplicaReport, len(g.final))
	for _, report := range g.final {
		final[report.Target] = report
	}
	open := make([]int, 0, len(g.subjects))
	for i, subject := range g.subjects {
		if earlier := final[subject.Ref]; earlier != nil {
			reports[i] = *earlier
		} else {
			open = append(open, i)
		}
	}
	shares := g.divide(open)
	g.planner.InShares(len(shares), func(share int, planner *plan.Planner) {
		for _, i := range shares[share] {
			pending[i] = planner.Store().Observe(func() { reports[i] = assessOne(planner, g.subjects[i]) }).Pending
		}
	})
	g.final = make([]*api.ReplicaReport, 0, len(g.subjects))
	for i, subject := range g.subjects {
		if subject.Complete && !pending[i] {
			g.final = append(g.final, &reports[i])
		}
	}
	return reports
}

// divide deals out subjects by their index. A namespace stays in one share, because the rules index its objects.
func (g *gathered) divide(subjects []int) [][]int {
	shares, shareOf := make([][]int, g.planner.Shares(len(subjects))), map[string]int{}
	for _, i := range subjects {
		share := 0
		// Any other target may read through the planner that made it.
		if t := g.subjects[i].Target; t != nil && t.Ref.APIVersion == "apps/v1" && t.Ref.Component == "" {
			if _, dealt := shareOf[t.Ref.Namespace]; !dealt {
				shareOf[t.Ref.Namespace] = shortest(shares)
			}
			share = shareOf[t.Ref.Namespace]
		}
		shares[share] = append(shares[share], i)
	}
	return shares
}

func shortest(shares [][]int) (index int) {
	for i, share := range shares {
		if len(share) < len(shares[index]) {
			index = i
		}
	}
	return index
}

func assessOne(planner *plan.Planner, subject plan.Subject) api.ReplicaReport {
	report := planner.Assess(subject)
	// Only a write can be refused. For a read, a component that does not exist is not found.
	if report.Outcome == api.OutcomeRefused {
		report.Outcome, report.Message = api.OutcomeFailed, report.Findings[0].Message
	}
	return report
}

// rejudgeInterval is how often rows are judged without news, since findings also come with age.
// What cannot be watched is read again as often.
const rejudgeInterval = 5 * time.Second

// WatchOutput is where [Engine.Watch] sends what it sees.
type WatchOutput struct {
	// Show gets the first result, and then the reports whose Row has changed.
	Show func(Result) error
	Row  func(api.ReplicaReport) string
	// Stale gets the cause when the rows can no longer be kept up to date, and nil when they are again.
	Stale func(cause error) error
}

// Watch is [Engine.Get], and then shows each report again when it changes, until ctx ends or the output fails.
func (e *Engine) Watch(ctx context.Context, targets Targets, output WatchOutput) error {
	first, g := e.get(ctx, targets)
	if err := output.Show(first); err != nil || g == nil {
		return err
	}
	shown := map[api.Target]string{}
	changes(shown, first.Items, output.Row)
	view := e.follow(ctx, g.planner)
	view.pollInterval = rejudgeInterval
	defer view.stop()
	for {
		var reports []api.ReplicaReport
		wasStale := view.stale != nil
		err := view.settle(ctx, func() {
			g.final = nil
			g.reselect()
			reports = g.assess()
		})
		if err != nil {
			return err
		}
		if changed := changes(shown, reports, output.Row); len(changed) > 0 {
			result := newResult(changed)
			result.Outcome, result.Single = "", first.Single
			err = output.Show(result)
		}
		if err == nil && wasStale != (view.stale != nil) {
			err = output.Stale(view.stale)
		}
		if err != nil || !view.await(ctx, rejudgeInterval) {
			return cmp.Or(err, context.Cause(ctx))
		}
	}
}

// changes returns the reports whose row differs from the one that was shown, and one for each target that is gone.
func changes(shown map[api.Target]string, reports []api.ReplicaReport, rowOf func(api.ReplicaReport) string) []api.ReplicaReport {
	var changed []api.ReplicaReport
	present := map[api.Target]bool{}
	for _, report := range reports {
		if report.Outcome != "" {
			continue
		}
		present[report.Target] = true
		if row := rowOf(report); shown[report.Target] != row {
			shown[report.Target] = row
			changed = append(changed, report)
		}
	}
	for ref := range shown {
		if !present[ref] {
			delete(shown, ref)
			gone := plan.NewReport(ref)
			gone.Source = &api.Source{Type: api.SourceUnknown, Display: "deleted"}
			changed = append(changed, gone)
		}
	}
	return changed
}
