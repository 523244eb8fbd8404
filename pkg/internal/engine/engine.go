// Package engine carries out the commands: it gathers a snapshot, has it
// planned, makes the writes, and waits. It holds no rule and prints nothing.
package engine

import (
	"context"
	"slices"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// Engine runs one command.
type Engine struct {
	// Client is nil for a command that needs no cluster.
	Client *cluster.Client
	// Settings are those of every snapshot. The engine sets Store, Now and Wide.
	Settings framework.Snapshot
	// NoAdmission leaves server dry runs out of the checks.
	NoAdmission bool
	// NeedsNamespace makes a listing fail in a namespace that does not exist, where kubectl would find nothing.
	NeedsNamespace bool
	// Explain adds the sections of the explain page to the reports.
	Explain bool
	// Diff holds the revisions of --diff, or is nil.
	Diff *[2]int64

	changeCauses bool
	// namespaces are those that the targets were looked for in. One that is "" stands for all.
	namespaces []string
	// spanFlag makes a suggested command cover them all.
	spanFlag string
}

// Result is the one value that a command renders.
type Result struct {
	api.ReplicaReportList
	// Single says that exactly one target was named, so that its report stands alone.
	Single bool
	// Request is set by the verbs that write.
	Request plan.Request
	// Broken are the documents that `check` could not read. Message names the first of them.
	Broken []*manifest.DocumentError
}

func newResult(items []api.ReplicaReport) Result {
	if items == nil {
		items = []api.ReplicaReport{}
	}
	return Result{ReplicaReportList: api.ReplicaReportList{
		APIVersion: api.APIVersion, Kind: api.KindReportList, Items: items, Outcome: gravest(items),
	}}
}

// Failure is the result of a command that failed before it had any target.
func Failure(ctx context.Context, targets Targets, err error) Result {
	result := newResult(nil)
	result.Outcome, result.Message = api.OutcomeFailed, err.Error()
	if cause := context.Cause(ctx); cause != nil {
		result.Outcome, result.Message = api.OutcomeInterrupted, cause.Error()
	}
	if ref, single := targets.single(); single {
		report := plan.NewReport(ref)
		report.Outcome, report.Message, result.Message = result.Outcome, result.Message, ""
		result.Items, result.Single = []api.ReplicaReport{report}, true
	}
	return result
}

// outcomeOrder is the order in which outcomes decide the exit code.
var outcomeOrder = []api.Outcome{
	api.OutcomeInterrupted, api.OutcomeIncomplete, api.OutcomeOverwritten, api.OutcomeNotReached, api.OutcomeFailed, api.OutcomeRefused,
	api.OutcomeDryRun, api.OutcomeScaled, api.OutcomeReached, api.OutcomeWritten, api.OutcomeUnchanged, api.OutcomeSkipped,
}

func gravest(reports []api.ReplicaReport) api.Outcome {
	for _, outcome := range outcomeOrder {
		if slices.ContainsFunc(reports, func(report api.ReplicaReport) bool { return report.Outcome == outcome }) {
			return outcome
		}
	}
	return ""
}

func (e *Engine) reader() cluster.Reader {
	return cluster.Reader{Client: e.Client, Lean: e.Settings.Wide, NoAdmission: e.NoAdmission}
}

// planner returns a planner on a new, empty snapshot of the cluster.
func (e *Engine) planner() *plan.Planner { return e.plannerOn(e.reader()) }

// prefetch queues the plugins' usual reads, and has the plugins prepare while those are made.
func prefetch(planner *plan.Planner, namespace string) {
	for _, preparer := range framework.Implementing[extension.Preparer](planner.Snapshot()) {
		// A failure comes again in the rule that needs the result.
		go func() { _ = snapshot.Recovered(preparer.Prepare)() }()
	}
	planner.Prefetch(namespace)
}

func (e *Engine) plannerOn(source snapshot.Source) *plan.Planner {
	settings := e.Settings
	settings.Now = time.Now()
	_, settings.Offline = source.(*snapshot.Manifests)
	planner := plan.New(settings, snapshot.NewStore(source))
	planner.Explain, planner.Diff, planner.ChangeCauses = e.Explain, e.Diff, e.Explain || e.changeCauses
	return planner
}

// gathered is a settled snapshot with the subjects that were asked for.
type gathered struct {
	planner    *plan.Planner
	selection  plan.Selection
	subjects   []plan.Subject
	gaps       []snapshot.Gap
	exclusions []plan.Exclusion
	// final holds the reports of the last round that needed no further read.
	final []*api.ReplicaReport
}

// survey is [Engine.gather] for a verb that only reports. Unless the targets were named, it skips reads for detail.
func (e *Engine) survey(ctx context.Context, targets Targets, evaluate func(*gathered)) (*gathered, error) {
	e.Settings.Wide = targets.listed() && !e.Explain
	e.changeCauses = !e.Settings.Audit
	return e.gather(ctx, targets, evaluate)
}

// gather reads the targets, and all that evaluate needs for them.
func (e *Engine) gather(ctx context.Context, targets Targets, evaluate func(*gathered)) (*gathered, error) {
	g := &gathered{}
	err := e.Client.Discover(ctx, func() (err error) {
		g.planner, g.final = e.planner(), nil
		if err = e.selectAcross(ctx, targets, g); err != nil {
			return err
		}
		return g.planner.Store().Settle(ctx, func() {
			g.reselect()
			evaluate(g)
		})
	})
	if err == nil {
		err = g.planner.Unlistable(g.selection)
	}
	return g, err
}

func (g *gathered) reselect() { g.subjects, g.gaps = g.planner.Select(g.selection) }

// result wraps the reports on the subjects.
func (g *gathered) result(targets Targets, reports []api.ReplicaReport) Result {
	result := newResult(reports)
	if len(g.gaps) > 0 {
		result.Findings = g.planner.GapFindings(g.gaps)
	}
	_, named := targets.single()
	result.Single = named && len(reports) == 1 && (targets.Component != "" || !hasComponents(g.subjects[0]))
	return result
}

// hasComponents says that the subject is one of the components of what was named.
func hasComponents(subject plan.Subject) bool { return subject.Ref.Component != "" }
