package framework

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Plugin is all that is known about one system.
type Plugin interface {
	// Name is the name of the plugin's folder.
	Name() string
	// Rules lists every finding code that the plugin owns.
	Rules() []Rule
}

// Prefetcher names reads that the plugin makes for nearly every target, so
// that they are fetched together with the targets and cost no round trip.
type Prefetcher interface {
	// Prefetch is given "" for all namespaces.
	Prefetch(s *Snapshot, namespace string) []Query
}

// Source finds what sets or limits a count. t.Claims holds the claims of the plugins that are listed before it.
type Source interface {
	Claims(s *Snapshot, t *Target) []Claim
}

// Checker raises findings. With a nil change it judges the present state.
// With a change it judges the state that would result, and raises an error
// only for what the change makes worse, never when c.From equals c.To.
type Checker interface {
	Check(s *Snapshot, t *Target, c *Change) []api.Finding
}

// Forecaster predicts what its system does to the count: c.To, or the present
// one when c is nil. It returns nil if its system plays no part. The least
// favourable forecast wins: REVERTS, UNKNOWN, AUTOSCALED, UNTIL_NEXT_DEPLOY, HOLDS.
type Forecaster interface {
	Forecast(s *Snapshot, t *Target, c *Change) *api.Forecast
}

// Explainer adds sections to the explain page. The change is nil without --replicas.
type Explainer interface {
	Explain(s *Snapshot, t *Target, c *Change) []api.Section
}

// Auditor raises findings for `check` on things that are not targets, such as
// an autoscaler whose target is missing.
type Auditor interface {
	// Audit is given "" for all namespaces.
	Audit(s *Snapshot, namespace string) []Audited
}

// Audited is a thing that is not a target, with its findings.
type Audited struct {
	Ref api.Target
	// Object is nil for a thing that only the ledger knows.
	Object   Object
	Findings []api.Finding
}

// Implementing returns the plugins that implement the interface T, in list order.
func Implementing[T any](s *Snapshot) []T {
	var found []T
	for _, plugin := range s.Plugins {
		if match, ok := plugin.(T); ok {
			found = append(found, match)
		}
	}
	return found
}
