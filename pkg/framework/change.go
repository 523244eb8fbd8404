package framework

import (
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Action is what a request asks for.
type Action string

// The actions of a request. The engine turns --by into ActionSet, once.
const (
	ActionSet   Action = "set"
	ActionClear Action = "clear"
	ActionStop  Action = "stop"
	ActionStart Action = "start"
	ActionApply Action = "apply"
	// ActionBound sets an autoscaler's bounds, and moves the count only as far as they demand.
	ActionBound Action = "bound"
)

// HoldMode is how an autoscaler is made to keep a count.
type HoldMode string

// The values of --autoscaler.
const (
	HoldFloor HoldMode = "floor"
	HoldPin   HoldMode = "pin"
)

// Request is what the user asked for.
type Request struct {
	Action Action
	// Count is the count of ActionSet. It is never negative.
	Count int32
	// Hold is "" without --autoscaler.
	Hold HoldMode
	// Lasting is --hold: no autoscaler or GitOps tool may revert the count. If the target has an autoscaler,
	// [Request.Hold] is set too.
	Lasting bool
	// Change and Reason are --change and --reason. Without --change, the name is generated.
	Change, Reason string
	// Named says that the user gave --change. ExpiresIn is --expires-in, or 0.
	Named     bool
	ExpiresIn time.Duration
	// Min and Max are the autoscaler's new bounds, or nil.
	Min, Max *int32
	// Undo names the changes to revert. Action is then the clear, start or stop that has the same effect on the pods.
	Undo []string
	// Limit is nil without --limit.
	Limit *int32
	// All is set by --all, and Selected by --all or a selector: the user did not name the target.
	All, Selected bool
	// Wave is recorded with a stop.
	Wave Wave
	// Allow holds the codes of --allow. The engine applies it to findings; a
	// plugin reads it only where an allowed error changes what is written.
	Allow []string
}

// Decision is what a request will do to one target. Its writes run in this order: Save, then each move's autoscaler
// edits and count, then Forget.
type Decision struct {
	// Moves are the workloads to check, scale and wait for: the target itself, or its members.
	Moves []Move
	// Requested is the count for the report, where it is not that of the first move.
	Requested *int32
	// Restores says that the count is one that was recorded or declared before.
	Restores bool
	// Save records the values that the moves overwrite. Forget deletes the records that are obsolete after the moves.
	Save, Forget []Write
	// Delegated says that a write in Save makes another system set the counts, so the engine only waits for them.
	Delegated bool
	Findings  []api.Finding
	Notes     []string
	// Wave is the wave in which the target was stopped, if it is stopped.
	Wave Wave
	// Also describes, for the report, writes that belong to no move.
	Also []api.ChangedField
	// Skip says why a target that the user did not name is skipped.
	Skip string
	// Err says why the request cannot be carried out, where no finding does.
	Err error
}

// Move brings one workload to a count.
type Move struct {
	Target *Target
	// To is ignored when Open is set.
	To int32
	// Open says that another system picks the count, so the wait is for whatever it sets.
	Open bool
}

// Change is one move, as the rules see it.
type Change struct {
	Request  Request
	From, To int32
	// Restores and Delegated are those of the [Decision].
	Restores, Delegated bool

	// Lasts says that a --hold is in effect after the change, from this request or an earlier one.
	// Ends says that the request reverts something, so holds that are no longer needed are released.
	Lasts, Ends bool

	// A [Holder] may set To and the fields below.

	// Held says that the autoscaler's floor or pin for Request.Hold has been planned.
	Held bool
	// AtLeast says that the change is done at Request.Count or more.
	AtLeast bool
	// Bounds are the autoscaler's once the edits are made.
	Bounds *Bounds
	// The writes run in this order: Save, Edits, the count, Forget.
	Save     []Write
	Edits    []FieldWrite
	Forget   []Write
	Findings []api.Finding
	Notes    []string
	// Also describes the writes besides the count, for the report.
	Also []api.ChangedField
	// Err says why the change cannot be carried out, where no finding does.
	Err error
}

// Count returns the count that a rule should check: c.To, or the target's present count if c is nil.
func (c *Change) Count(t *Target) int32 {
	if c == nil {
		return t.Desired()
	}
	return c.To
}

// Moves says whether there is a change, and it is to another count.
func (c *Change) Moves() bool { return c != nil && c.To != c.From }

// Grows says whether there is a change, and it raises the count.
func (c *Change) Grows() bool { return c != nil && c.To > c.From }

// Shrinks says whether there is a change, and it lowers the count.
func (c *Change) Shrinks() bool { return c != nil && c.To < c.From }

// Application is the plan of `apply`. Nothing is written unless every part passes its checks.
type Application struct {
	// Save runs before any part.
	Save  []Write
	Parts []Part
}

// Part is one row of an [Application]: a component, or something with no moves that is only stored.
type Part struct {
	Target   *Target
	Decision Decision
	// Changed says that Save stores something new for this part.
	Changed bool
}

// Override is a count that `post-render` puts in place of the one that Helm rendered.
type Override struct {
	Count int32
	// Path leads to the count in the rendered object.
	Path []string
	// Reason says where the count comes from, such as "override".
	Reason string
	// Also holds the overrides of the object's other components.
	Also []Override
}
