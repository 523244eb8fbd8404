package override

import (
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Exempter is a plugin that implements --hold, by telling deploy tools to ignore fields.
type Exempter interface {
	// Exempt adds to the change the writes that place the hold if c.Lasts, and else those that release it if c.Ends.
	Exempt(s *framework.Snapshot, h Holding, c *framework.Change)
	// Exemptions reads from the cluster the edits that were made for the hold.
	Exemptions(s *framework.Snapshot, h Holding) []Exemption
}

// Holding names the objects and fields that one --hold covers.
type Holding struct {
	// Object is what the user named. Edits are noted under its name, and found from it and from the objects of Fields.
	Object framework.Object
	// Target is nil where Object is no workload.
	Target *framework.Target
	// Count says that the change writes the target's count.
	Count bool
	// Fields are the others that may be written, each with the value that the change leaves it with.
	Fields []framework.FieldWrite
}

// Exemption is one object that was edited for a hold. After says what the edit does, such as "ignoring".
type Exemption struct {
	api.ChangedField
	// Lost says that someone has taken the edit away. It is false where the object could not be read.
	Lost bool
}

// Amendment is an edit of an object that many commands share, such as an Argo CD Application. It is a function of the
// object, so after a conflict it is applied again without a new plan. Set and Guards are unused.
type Amendment struct {
	framework.FieldWrite
	// Do edits the decoded object, and Undo reverses that. Both are idempotent.
	Do, Undo func(content map[string]any) error
	// Seen says whether the object's controller has observed the edit. It is nil where there is nothing to wait for.
	Seen func(content map[string]any) bool
	// Optional lets the plan go on when the edit cannot be made.
	Optional bool
}

// HoldFields places or releases a hold on fields of an object that is no workload, such as spec.suspend of a CronJob.
// Of the change it reads Request, Lasts and Ends, and adds to Save, Forget, Findings, Notes and Also.
func HoldFields(s *framework.Snapshot, write framework.FieldWrite, c *framework.Change) {
	exempt(s, Holding{Object: write.Object, Fields: []framework.FieldWrite{write}}, c)
}

// holdWorkload is [HoldFields] for the fields that a move writes.
func holdWorkload(s *framework.Snapshot, t *framework.Target, c *framework.Change, fields []Field) {
	h := Holding{Object: t.Count.Object, Target: t}
	for _, f := range fields {
		if f.Setting == Count {
			h.Count = true
		} else {
			h.Fields = append(h.Fields, f.write())
		}
	}
	exempt(s, h, c)
}

func exempt(s *framework.Snapshot, h Holding, c *framework.Change) {
	if !c.Lasts && !c.Ends {
		return
	}
	for _, exempter := range framework.Implementing[Exempter](s) {
		exempter.Exempt(s, h, c)
	}
}

// exemptions collects the Exemptions of every [Exempter].
func exemptions(s *framework.Snapshot, h Holding) (all []Exemption) {
	for _, exempter := range framework.Implementing[Exempter](s) {
		all = append(all, exempter.Exemptions(s, h)...)
	}
	return all
}

// HoldingOf names a workload and its autoscalers, from which the edits of its hold are found.
func HoldingOf(s *framework.Snapshot, t *framework.Target) Holding {
	h := Holding{Object: t.Count.Object, Target: t}
	eachScaler(s, t, func(_ *System, a Scaler) { h.Fields = append(h.Fields, framework.FieldWrite{Object: a.Object}) })
	return h
}

func eachScaler(s *framework.Snapshot, t *framework.Target, visit func(*System, Scaler)) {
	workload, scalable := RefOf(t)
	if !scalable {
		return
	}
	for _, sys := range Systems(s) {
		scalers, _ := sys.Scalers(s, t.Ref.Namespace, workload)
		for _, a := range scalers {
			visit(sys, a)
		}
	}
}

// Edited returns the autoscalers that a change edits, or for a nil change those that have a hold.
func Edited(s *framework.Snapshot, t *framework.Target, c *framework.Change) (scalers []framework.Object) {
	switch {
	case c == nil && t.Autoscaler() != nil && !Untouched(s, t.Ref.Namespace):
		eachScaler(s, t, func(sys *System, a Scaler) {
			if sys.Held(s, t, a) != nil {
				scalers = append(scalers, a.Object)
			}
		})
	case c != nil && !c.Ends:
		for _, edit := range c.Edits {
			scalers = append(scalers, edit.Object)
		}
	}
	return scalers
}

// HoldCommand returns the `scale --hold` command that keeps the change, or for a nil change the present count.
func HoldCommand(s *framework.Snapshot, t *framework.Target, c *framework.Change) string {
	count, hold := c.Count(t), Hold{}
	switch {
	case c != nil && c.Request.Action == framework.ActionSet:
		count = c.Request.Count
		hold = Hold{Count: count, Mode: c.Request.Hold, Min: limitOf(c.Request.Min), Max: limitOf(c.Request.Max)}
	case c != nil && c.Request.Action == framework.ActionBound:
		hold = Hold{Min: limitOf(c.Request.Min), Max: limitOf(c.Request.Max)}
	case count > 0:
		eachScaler(s, t, func(sys *System, a Scaler) {
			if held := sys.Held(s, t, a); held != nil && held.Hold.hasBounds() {
				hold = held.Hold
			}
		})
	}
	// --hold sets a floor by itself.
	flags := slices.DeleteFunc(hold.flags(), func(flag string) bool { return flag == "--autoscaler=floor" })
	switch setsCount := c != nil && c.Request.Action == framework.ActionSet; {
	case count == 0:
		flags = []string{"--stop"}
	case hold.Mode == "" && (setsCount || len(flags) == 0):
		flags = slices.Insert(flags, 0, fmt.Sprintf("--replicas=%d", count))
	}
	return s.Styrmin("scale", t, append(flags, "--hold")...)
}

// CodeWillRevert is the code of the error that --hold resolves.
const CodeWillRevert = "GITOPS_WILL_REVERT"

// LeftOver is the audit of a ledger entry whose object is gone.
func LeftOver(s *framework.Snapshot, namespace, key string, stamp framework.Stamp, ref Ref) []framework.Audited {
	a := &auditor{s: s}
	a.workload(namespace, key, stamp, ref, "", nil)
	return a.found
}
