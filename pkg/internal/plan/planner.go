// Package plan runs the plugins' rules over a snapshot. For a request it returns each target's source, forecast and
// findings, and the writes to make. It does no I/O.
package plan

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// Planner runs the plugins over a snapshot.
type Planner struct {
	// Explain adds the sections of the explain page to each report.
	Explain bool
	// Diff holds two revisions for the explain page to compare, or is nil.
	Diff *[2]int64
	// ChangeCauses keeps the change-cause annotation of each revision. It often quotes
	// a command line, secrets included, so only the verbs that display revisions show it.
	ChangeCauses bool

	snapshot *framework.Snapshot
	store    *snapshot.Store
}

// New returns a planner for a snapshot of the store. The settings' own Store is ignored.
func New(settings framework.Snapshot, store *snapshot.Store) *Planner {
	settings.Store = store
	store.SkipDetail, store.SkipInventory = settings.Wide, !settings.Audit && !settings.Offline
	store.SkipBeyondTable = settings.Wide && settings.Brief
	settings.Plugins = withOverrides(settings.Plugins)
	return &Planner{snapshot: &settings, store: store}
}

// Snapshot returns what the plugins see.
func (p *Planner) Snapshot() *framework.Snapshot { return p.snapshot }

// Store returns the store behind the snapshot.
func (p *Planner) Store() *snapshot.Store { return p.store }

// Prefetch puts the plugins' usual reads into the next round.
func (p *Planner) Prefetch(namespace string) {
	for _, prefetcher := range framework.Implementing[framework.Prefetcher](p.snapshot) {
		p.store.Want(prefetcher.Prefetch(p.snapshot, namespace)...)
	}
}

// Subject is a target that the user asked for, or the reason why it was not found.
type Subject struct {
	Ref api.Target
	// Target is nil when Err or Findings say why.
	Target   *framework.Target
	Err      error
	Findings []api.Finding
	Notes    []string
	// Complete says that no read was pending while the target was made, so a later round would make the same one.
	Complete bool

	// standIn is a placeholder for a component that does not exist, so that the plugin's own rules can refuse the
	// request.
	standIn *framework.Target
	// gaps are the reads that were denied or failed while the target was looked up.
	gaps []snapshot.Gap
}

// NewReport returns an empty report on a target.
func NewReport(ref api.Target) api.ReplicaReport {
	return api.ReplicaReport{APIVersion: api.APIVersion, Kind: api.KindReport, Target: ref, Findings: []api.Finding{}}
}

// Failure returns the report on a subject that has no target.
func (s Subject) Failure() api.ReplicaReport {
	report := NewReport(s.Ref)
	report.Findings = append(report.Findings, s.Findings...)
	report.Outcome = api.OutcomeRefused
	if s.Err != nil {
		report.Outcome, report.Message = api.OutcomeFailed, s.Err.Error()
	}
	return report
}
