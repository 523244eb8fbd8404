package override

import (
	"errors"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var errNothingToStart = errors.New("no stop is recorded and no higher count is declared")

// State is what [Next] needs to know of a workload as it is now.
type State struct {
	// Count is nil where none is known. Unset says that the object holds none, although Count may show a default.
	Count *int32
	Unset bool
	// Source is where Count came from, and Deployed says that a deploy wrote it.
	Source   api.SourceType
	Deployed bool
	// Declared is the deploy tool or manifest that declares a known count. Autoscaler and Owner set it by themselves.
	Declared, Autoscaler, Owner *framework.Claim
	// Undo is set for a request that takes changes back.
	Undo *Undo
	// Restored says that the workload was created again after its stop was recorded.
	Restored bool
	// Configuration is set for a workload of a component.
	Configuration *Configuration
}

// Configuration is the count that a Styrmin component sets after the request. Unlike the override of a plain workload,
// it may be a driver's default, and a new count does not end its stop.
type Configuration struct {
	// Count is nil where the chart decides.
	Count *int32
	// Overridden says that the request brings a new override.
	Overridden bool
}

// declaringSources are the sources that declare a count, strongest first.
var declaringSources = []api.SourceType{api.SourceGitOps, api.SourceChart, api.SourceManifest}

// StateOf reads the state of a workload from its claims.
func StateOf(s *framework.Snapshot, t *framework.Target, r framework.Request) State {
	claim := func(matches func(framework.Claim) bool, sources ...api.SourceType) *framework.Claim {
		for _, source := range sources {
			i := slices.IndexFunc(t.Claims, func(c framework.Claim) bool { return c.Type == source && matches(c) })
			if i >= 0 {
				return &t.Claims[i]
			}
		}
		return nil
	}
	inForce := func(c framework.Claim) bool { return c.InForce }
	state := State{
		Count: t.Replicas.Desired, Unset: t.Count.Unset, Autoscaler: Autoscaler(t), Owner: claim(inForce, api.SourceOwner),
		Declared: claim(func(c framework.Claim) bool { return c.Declares && c.Count != nil }, declaringSources...),
		Deployed: deployWrote(s, t, CountOf(t), nil), Undo: UndoOf(s, t, r),
	}
	sources := slices.Concat([]api.SourceType{api.SourceAutoscaler}, declaringSources, []api.SourceType{api.SourceManual})
	if present := claim(inForce, sources...); present != nil {
		state.Source = present.Type
	}
	return state
}

// Autoscaler returns the claim of whatever moves the target's count by itself, even while it is paused, or nil.
func Autoscaler(t *framework.Target) *framework.Claim {
	if claim := t.Autoscaler(); claim != nil {
		return claim
	}
	// Skip one that declares counts, such as a schedule: it leaves the count alone between its runs.
	if i := slices.IndexFunc(t.Claims, func(c framework.Claim) bool { return c.Type == api.SourceAutoscaler && !c.Declares }); i >= 0 {
		return &t.Claims[i]
	}
	return nil
}

// idle says that the autoscaler may scale to zero by itself, so a count of 0 is no stop.
func (s State) idle() bool { return s.Autoscaler != nil && s.Autoscaler.Bounds.Contains(0) }

// SkipReason says why a --stop or --start of many targets skips this one, or returns "".
func SkipReason(s *framework.Snapshot, t *framework.Target, r framework.Request, stop *Stop, running bool) string {
	stops, starts := r.Action == framework.ActionStop, r.Action == framework.ActionStart
	switch {
	case starts && r.Selected && stop == nil && running:
		return "it is not stopped"
	case starts && r.Selected && stop == nil:
		return "it is not stopped by us, though it is at 0"
	case starts && r.All && !stop.All:
		return stoppedByName(s, t) + "; " + framework.Remedy("to start it", s.Styrmin("scale", t, "--start"))
	case stops && r.All && stop != nil && !stop.All && !running:
		return stoppedByName(s, t) + ", so --start --all will leave it stopped"
	}
	return ""
}

func stoppedByName(s *framework.Snapshot, t *framework.Target) string {
	if t.Count != nil {
		if w := overriddenWorkload(s, t); w != nil && Authorship(s, w.Stamp) != "" {
			return "stopped by name (" + strings.TrimSpace(Authorship(s, w.Stamp)) + ")"
		}
	}
	return "stopped by name"
}
