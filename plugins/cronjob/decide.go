package cronjob

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

func (p plugin) Decide(s *framework.Snapshot, t *framework.Target, r framework.Request) *framework.Decision {
	if t.Kind != p {
		return nil
	}
	switch j := load(s, t); {
	case r.Action == framework.ActionStop:
		return j.suspend(s, r)
	case !j.read.Known():
		return &framework.Decision{Err: fmt.Errorf("it is not known whether we suspended %s: %w", t, j.read.Err)}
	case r.Action == framework.ActionStart:
		return j.resume(s, r)
	case j.entry != nil:
		return withHold(&framework.Decision{Notes: []string{"it stays suspended for another change"}}, j.hold(s, r, true))
	default:
		return &framework.Decision{Notes: []string{"it is not suspended by us"}}
	}
}

// noChange writes nothing. It skips a CronJob that a selector picked, and adds a note for one that the user named.
func noChange(r framework.Request, reason string) *framework.Decision {
	if r.Selected {
		return &framework.Decision{Skip: reason}
	}
	return &framework.Decision{Notes: []string{reason}}
}

func (j *cronJob) suspend(s *framework.Snapshot, r framework.Request) *framework.Decision {
	object := j.target.Object
	next := entry{Name: object.GetName(), UID: object.GetUID(), Generation: object.GetGeneration(), All: r.All, Order: r.Wave.Order}
	switch owner := metav1.GetControllerOfNoCopy(object); {
	case owner != nil && r.All && !j.suspended:
		return noChange(r, fmt.Sprintf("it is controlled by %s/%s", strings.ToLower(owner.Kind), owner.Name))
	case j.ours(s) && r.All && !j.entry.All:
		return noChange(r, "it was suspended singly, so --start --all will leave it suspended")
	case j.ours(s):
		next.Generation, next.Declared = j.entry.Generation, j.entry.Declared
		next.Order = cmp.Or(next.Order, j.entry.Order)
	case j.suspended:
		return noChange(r, "it is suspended already, so --start will leave it suspended")
	default:
		if m := j.manifest(s); m.Known() {
			next.Declared = new(m.State != deploytool.Omitted)
		}
	}
	decision := &framework.Decision{}
	decision.Save, decision.Forget = j.slot.Writes(s, override.Update[entry]{During: &next, After: &next, Fields: j.slotFields(j.suspended, true)})
	if !j.suspended {
		// The write goes first in Forget, so that it runs after the entry of the change, which is saved after Save.
		decision.Forget = slices.Insert(decision.Forget, 0, framework.Write(j.set(true)))
		decision.Also, decision.Notes = []api.ChangedField{j.changed(true)}, []string{"suspended"}
	}
	return withHold(decision, j.hold(s, r, true))
}

func (j *cronJob) resume(s *framework.Snapshot, r framework.Request) *framework.Decision {
	decision, ours := &framework.Decision{}, j.ours(s)
	switch {
	case j.entry == nil:
		return noChange(r, "it is not suspended by us")
	case ours && r.All && !j.entry.All:
		return noChange(r, "it was suspended singly; "+framework.Remedy("to resume it", s.Styrmin("scale", j.target, "--start")))
	case j.suspended && !ours && len(r.Undo) > 0:
		resume := s.Kubectl(j.target.Ref.Namespace, "patch", j.target.Ref.Display, "-p", `{"spec":{"suspend":false}}`)
		decision.Findings = []api.Finding{override.RuleLeftField.Raise(framework.Remedy("to resume it all the same", resume),
			"%s stays suspended, since %s has suspended it too", j.target, j.suspender(s))}
	case j.suspended && !ours:
		decision.Notes = []string{"it stays suspended, since " + j.suspender(s) + " has suspended it too"}
	case !j.suspended:
		decision.Notes = []string{"it is resumed already"}
	}
	decision.Wave.Order = j.entry.Order
	decision.Save, decision.Forget = j.slot.Writes(s, override.Update[entry]{Fields: j.slotFields(j.suspended, j.suspended && !ours)})
	if ours {
		decision.Save = append(decision.Save, j.set(false))
		decision.Also, decision.Notes = []api.ChangedField{j.changed(false)}, []string{"resumed"}
	}
	applied := func(e metav1.ManagedFieldsEntry) bool { return e.Operation == metav1.ManagedFieldsOperationApply }
	if slices.ContainsFunc(j.target.Object.GetManagedFields(), applied) {
		// Otherwise a manifest that suspends it later would conflict with us.
		decision.Forget = append(decision.Forget, override.HandBack{FieldWrite: j.set(false), From: []string{s.Manager(), framework.FieldManager}})
	}
	return withHold(decision, j.hold(s, r, false))
}

// hold makes Argo CD and Flux ignore spec.suspend while a change has --hold, and releases that afterwards.
func (j *cronJob) hold(s *framework.Snapshot, r framework.Request, suspended bool) *framework.Change {
	c := &framework.Change{Request: r, Lasts: suspended && override.StackOf(s, j.target).Lasts(r), Ends: override.Ends(r)}
	override.HoldFields(s, j.set(suspended), c)
	return c
}

func withHold(decision *framework.Decision, hold *framework.Change) *framework.Decision {
	decision.Save, decision.Forget = append(decision.Save, hold.Save...), append(hold.Forget, decision.Forget...)
	decision.Findings = append(decision.Findings, hold.Findings...)
	decision.Also, decision.Notes = append(decision.Also, hold.Also...), append(decision.Notes, hold.Notes...)
	return decision
}

func (j *cronJob) set(suspend bool) framework.FieldWrite {
	return framework.FieldWrite{Object: j.target.Object, Set: []framework.Field{{Path: suspendPath, Value: suspend}}}
}

func (j *cronJob) changed(suspend bool) api.ChangedField {
	return api.ChangedField{
		Object: j.target.Ref.Display, Path: strings.Join(suspendPath, "."),
		Before: new(intstr.FromString(strconv.FormatBool(!suspend))), After: new(intstr.FromString(strconv.FormatBool(suspend))),
	}
}
