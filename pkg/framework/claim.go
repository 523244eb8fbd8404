package framework

import (
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Claim describes how one source, such as an HPA or a Helm release, sets or limits the count of a target.
//
// Among the claims that are InForce, the type decides, in this order: OWNER, AUTOSCALER, OVERRIDE, DRIVER_DEFAULT,
// GITOPS, CHART, MANIFEST, MANUAL, UNKNOWN.
type Claim struct {
	Type api.SourceType
	// Name is the source itself, such as "hpa/search" or "Helm release shop".
	Name string
	// Display is the whole REPLICAS cell when this claim decides.
	Display string
	// Detail says in a few words what the source does, for the explain page.
	Detail string
	// InForce says that the source accounts for the present count. A chart
	// whose count was replaced by hand still has a claim, but not in force.
	InForce bool
	// Declares says that the source sets a count when it next acts.
	Declares bool
	// Count is the count that the source asks for, where that is known.
	Count *int32
	// Base is the count that --by starts from, if the source stores new counts instead of scaling the target.
	Base *int32
	// Bounds is set for an autoscaler, or a policy, that moves the count by itself.
	Bounds *Bounds
	// Covers says that the source is itself a target, such as an operator's resource. A listing shows it instead of
	// this one.
	Covers bool
	// Supersedes names the plugins whose system this source drives, as Argo CD drives Helm. Their claims, checks and
	// forecasts are left out for this target.
	Supersedes []string
	// Replaced is set on an override that recorded what it took the place of.
	Replaced *Replaced
	// Plugin is set by the engine to the name of the plugin that made the claim.
	Plugin string
}

// Replaced is the count and its field managers from before an override. The override's write removed them from
// managedFields.
type Replaced struct {
	Count   int32
	Writers []api.Writer
	// At is when the override was last written.
	At time.Time
}

// Bounds is the range inside which an autoscaler moves a count.
type Bounds struct {
	Min, Max int32
	// Managers are the field managers under which it writes.
	Managers []string
}

// Contains says whether the count lies inside the bounds.
func (b *Bounds) Contains(count int32) bool { return b != nil && b.Min <= count && count <= b.Max }

// Claim returns the first claim of the given type, or nil.
func (t *Target) Claim(source api.SourceType) *Claim {
	for i := range t.Claims {
		if t.Claims[i].Type == source {
			return &t.Claims[i]
		}
	}
	return nil
}

// Autoscaler returns the first claim that moves the count by itself, and so has Bounds, or nil.
func (t *Target) Autoscaler() *Claim {
	for i := range t.Claims {
		if t.Claims[i].Bounds != nil {
			return &t.Claims[i]
		}
	}
	return nil
}
