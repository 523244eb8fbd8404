package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/catalog"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// CronJobs says which CronJobs are targets of a command. They have no count, so for most commands none is.
type CronJobs int

// The choices, each of which includes those before it.
const (
	NoCronJobs CronJobs = iota
	// NamedCronJobs are those that the arguments name, by name or by kind.
	NamedCronJobs
	// SuspendedCronJobs adds to a listing those that we suspended.
	SuspendedCronJobs
	// AllCronJobs adds every one to a listing.
	AllCronJobs
)

// suspendable returns the item for a kind that a stop suspends, if the command takes such targets.
func (t Targets) suspendable(kind framework.APIKind, name string, s *framework.Snapshot) []plan.Item {
	for _, suspender := range framework.Implementing[override.Suspender](s) {
		if t.CronJobs != NoCronJobs && suspender.Suspends() == kind.GroupKind() {
			return []plan.Item{{Kind: kind, Suspender: suspender, Namespace: t.scope(), Name: name}}
		}
	}
	return nil
}

// listedCronJobs returns the CronJob items to add when the targets are listed and not named.
func (t Targets) listedCronJobs(s *framework.Snapshot) (items []plan.Item) {
	for _, suspender := range framework.Implementing[override.Suspender](s) {
		if kind, served := s.APIKind(suspender.Suspends()); served && t.listed() && t.CronJobs >= SuspendedCronJobs {
			items = append(items, plan.Item{
				Kind: kind, Suspender: suspender, Namespace: t.scope(), OnlySuspended: t.CronJobs != AllCronJobs,
			})
		}
	}
	return items
}

// everythingIn gives the selection of all that is scalable in a namespace. For named targets it selects nothing.
func (e *Engine) everythingIn(targets Targets, planner *plan.Planner) func(namespace string) plan.Selection {
	return func(namespace string) plan.Selection {
		if targets.Named() {
			return plan.Selection{}
		}
		items := Targets{Namespace: namespace}.everything(e.Client.Catalog(), planner.Snapshot())
		return plan.Selection{Items: items, Everything: true}
	}
}

// exclusions resolves --exclude in each of the namespaces.
func (t Targets) exclusions(namespaces []string, kinds *catalog.Catalog, planner *plan.Planner) ([]plan.Exclusion, error) {
	exclusions := make([]plan.Exclusion, len(t.Exclude))
	t.Labels, t.CronJobs = "", NamedCronJobs
	for i, name := range t.Exclude {
		exclusions[i].Name = name.Word + "/" + name.Name
		for _, t.Namespace = range namespaces {
			items, err := t.itemsOf(name, kinds, planner)
			if err != nil {
				return nil, fmt.Errorf("--exclude: %w", err)
			}
			exclusions[i].Items = append(exclusions[i].Items, items...)
		}
	}
	return exclusions, nil
}

// reportStillRunning ends the result of `--stop --all` with what still runs. It reads the pods afresh.
func (b *batch) reportStillRunning(ctx context.Context, result *Result) {
	stopsAll := b.request.All && b.request.Action == framework.ActionStop
	if !stopsAll || b.set.HeldBack != "" || ctx.Err() != nil {
		return
	}
	plans := make([]*plan.Plan, len(b.runs))
	for i, r := range b.runs {
		plans[i] = r.plan
	}
	var findings []api.Finding
	var err error
	planner := b.engine.planner()
	panicked := snapshot.Recovered(func() {
		err = planner.Store().Settle(ctx, func() { findings = planner.StillRunning(b.engine.namespaces, plans, result.Items) })
	})()
	if err = cmp.Or(err, panicked); err != nil {
		findings = []api.Finding{framework.RuleNotChecked.Raise("run the command again", "could not see what still runs: %v", err)}
	}
	result.Findings = plan.Tidy(append(result.Findings, findings...))
	i := slices.IndexFunc(findings, func(finding api.Finding) bool { return finding.Severity != api.SeverityInfo })
	alreadyFailed := slices.Index(outcomeOrder, result.Outcome) <= slices.Index(outcomeOrder, api.OutcomeRefused)
	if !b.request.Strict || i < 0 || alreadyFailed {
		return
	}
	result.Outcome, result.Message = api.OutcomeNotReached, "--strict: not everything is stopped"
	if findings[i].Code == framework.RuleNotChecked.Code {
		result.Message = "--strict: it is not known whether everything is stopped"
	}
}
