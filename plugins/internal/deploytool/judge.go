package deploytool

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/verdict"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

// Outcome is what a tool does about a field.
type Outcome struct {
	Verdict         api.Verdict
	Message, Remedy string
	// Rule is the finding to raise, or nil.
	Rule *framework.Rule
	// Imminent says that the tool acts within seconds, which makes a write pointless.
	Imminent bool
	// Echoes says that the tool copies the live value into what it applies, which then says nothing about its source.
	Echoes bool
	// Period is how often the tool applies its source, where it does so on a schedule.
	Period time.Duration
}

// Holds is the outcome of a field that the tool leaves alone.
func Holds(format string, args ...any) Outcome {
	return Outcome{Verdict: api.VerdictHolds, Message: fmt.Sprintf(format, args...)}
}

// Ignores is the outcome of a field that the tool is configured to ignore.
func Ignores(format string, args ...any) Outcome {
	outcome := Holds(format, args...)
	outcome.Echoes = true
	return outcome
}

// Unsure is the outcome when the cluster does not show what the tool will do.
func Unsure(remedy, format string, args ...any) Outcome {
	return Outcome{Verdict: api.VerdictUnknown, Remedy: remedy, Message: fmt.Sprintf(format, args...)}
}

// Undoes is the outcome of a field that the tool puts back, or fails on. Each remedy is a line, unless it is "".
func Undoes(verdict api.Verdict, rule *framework.Rule, message string, remedies ...string) Outcome {
	return Outcome{Verdict: verdict, Rule: rule, Message: message, Remedy: strings.Join(without(remedies, ""), "\n")}
}

// IfDeclared turns an outcome into an unsure one, for when it is not known whether the source declares the field.
func (o Outcome) IfDeclared(source string, f Field) Outcome {
	effect := strings.Replace(o.Message, source, "it", 1)
	return Unsure(o.Remedy, "nothing shows whether %s declares %s; if it does, %s", source, f, effect)
}

// clockSkew is how far the clock that stamped a write may be from the tool's.
const clockSkew = time.Minute

// WrittenBefore says whether the field surely had its value at that time.
func (f Field) WrittenBefore(moment time.Time) bool {
	return !f.Changed && !f.Since.IsZero() && f.Since.Add(clockSkew).Before(moment)
}

// MergePatch returns the kubectl command that patches a tool's own object. It sets --field-manager because Flux, which
// often applies that object, removes the fields that kubectl's default manager adds.
func MergePatch(s *framework.Snapshot, namespace, object, patch string) string {
	return s.Kubectl(namespace, "patch", object, "--type=merge", "--field-manager="+framework.FieldManager, "-p", patch)
}

// judgement is the forecast for one field under one deployer.
type judgement struct {
	// untried says that no apply has run since the autoscaler wrote the count, so a fight would not show yet.
	untried bool
	Outcome
	field    Field
	declared Declaration
	by       string
	// contested says that the source has, or may have, another value.
	contested bool
}

// judgements judges the count, and the held settings of its autoscaler if the tool may revert them.
func (tool Tool) judgements(s *framework.Snapshot, t *framework.Target, c *framework.Change) []judgement {
	var all []judgement
	if hold := tool.judgeHold(s, t, c); hold != nil {
		all = append(all, *hold)
	}
	if !tool.HasClaimOn(t) {
		return all
	}
	if deployer := tool.deployerOf(s, t.Count.Object); deployer != nil {
		all = append(all, tool.judge(s, t, deployer, countField(s, t, c).withHold(s, t, c)))
	}
	return all
}

func (tool Tool) judgeHold(s *framework.Snapshot, t *framework.Target, c *framework.Change) *judgement {
	var worst *judgement
	for _, f := range tool.heldFields(s, t, c) {
		deployer := tool.deployerOf(s, f.Object)
		if deployer == nil {
			continue
		}
		j := tool.judge(s, t, deployer, f.withHold(s, t, c))
		if j.Verdict != api.VerdictHolds && (worst == nil || verdict.Worse(j.Verdict, worst.Verdict)) {
			worst = &j
		}
	}
	return worst
}

// withHold fills in whether the change, which may be nil, exempts the field, and the command that would.
func (f Field) withHold(s *framework.Snapshot, t *framework.Target, c *framework.Change) Field {
	f.Exempt = f.PlacedBy(c)
	if c == nil || !c.Request.Lasting {
		f.hold = func() string { return override.HoldCommand(s, t, c) }
	}
	return f
}

// judge forecasts what the deployer does to a field. t is nil for an object that is no workload.
func (tool Tool) judge(s *framework.Snapshot, t *framework.Target, deployer Deployer, f Field) judgement {
	d, since := tool.declaration(s, t, deployer, f)
	f.Since, f.Required = since, true
	if f.Autoscaled {
		lenient := *s
		lenient.Store = lenientStore{s.Store}
		s = &lenient
	}
	name := deployer.Identity().Name
	j := judgement{field: f, declared: d, by: name}
	switch {
	case d.State == Omitted:
		j.Outcome = Holds("%s does not declare %s, and leaves it alone", name, f)
	case d.State == Declared && d.Value == f.Value:
		j.Outcome = Holds("%s declares %s too", name, f.Value)
	case !f.Changed && d.accountsFor(f):
		j.Outcome = Holds("%s set %s", name, f)
	default:
		j.Outcome, j.contested = deployer.Acts(s, f, d), true
		if !d.Known() && j.Verdict != api.VerdictHolds {
			// Ask again with Required set, so that a failed read is now reported.
			deployer.Declares(s, f)
			j.untried = f.Autoscaled && !f.Changed && overwrittenSince(s, t, d.applied, j.Period)
			j.Outcome = j.IfDeclared(name, f)
		}
	}
	return j
}

// overwrittenSince says that an HPA has written the count since the last apply, which was less than one period ago. The
// HPA's write hides whether the manifest declares a count, and only the next apply shows whether the two fight.
func overwrittenSince(s *framework.Snapshot, t *framework.Target, applied time.Time, period time.Duration) bool {
	if t == nil || !applied.Add(period).After(s.Now) {
		return false
	}
	hpas, _ := autoscaling.HPAs.Of(s, t)
	return slices.ContainsFunc(hpas, func(h *autoscaling.HPA) bool {
		return h.Status.LastScaleTime != nil && !h.Status.LastScaleTime.Time.Before(applied)
	})
}

// lenientStore makes every read optional, except under `check`. It is for an autoscaled count, whose verdict does not
// depend on these reads.
type lenientStore struct{ framework.Store }

func (l lenientStore) Objects(q framework.Query) ([]framework.Object, framework.Read) {
	strict := q
	strict.Inventory, q.Optional = true, true
	l.Store.Objects(strict)
	return l.Store.Objects(q)
}

func (l lenientStore) Remember(key any, build func() any) any {
	type lenientKey struct{ key any }
	return l.Store.Remember(lenientKey{key}, build)
}

// declaration asks the deployer, then the ledger. It also returns when the live value was written, if that is known.
func (tool Tool) declaration(s *framework.Snapshot, t *framework.Target, deployer Deployer, f Field) (Declaration, time.Time) {
	d := deployer.Declares(s, f)
	if t == nil {
		return d, time.Time{}
	}
	if earlier, hidden := d.beforeHold(f, entryOf(s, t).field(f.Object, f.Path)); hidden {
		return earlier, time.Time{}
	}
	if d.State != Unknown && !d.presumed {
		return d, time.Time{}
	}
	var since time.Time
	for _, owner := range f.Owners {
		if owner.Time != nil && owner.Time.After(since) {
			since = *owner.Time
		}
	}
	notes, at := override.Recall(s, t, tool.Plugin)
	i := slices.IndexFunc(notes, func(n override.Recalled) bool { return n.IsOn(f.Object, f.Path) })
	if i < 0 || d.presumed && notes[i].Wrote != f.Live {
		return d, since
	}
	recalled := Declaration{Applier: d.Applier}
	if notes[i].Wrote == f.Live && f.lastWrittenByUs() {
		since = at
		// An apply since then would own the field if it declared it.
		if !since.IsZero() && since.Add(clockSkew).Before(d.applied) {
			recalled.State, recalled.Evidence, recalled.LostOnWrite = Omitted, "managed fields", true
			return recalled, since
		}
	}
	if declared := notes[i].Declared; declared != nil {
		recalled.Evidence, recalled.LostOnWrite, recalled.Recalled = "what the ledger noted before the last write", true, true
		recalled.State, recalled.Value = Declared, *declared
		if *declared == "" {
			recalled.State = Omitted
		}
	}
	return recalled, since
}

// heldFields returns the settings of the target's autoscaler that a floor, pin or pause is about to change, or has changed.
func (tool Tool) heldFields(s *framework.Snapshot, t *framework.Target, c *framework.Change) (fields []Field) {
	switch {
	case c != nil && (c.Request.Action == framework.ActionClear || c.Request.Action == framework.ActionStart):
	case c != nil && len(c.Edits) > 0:
		for _, edit := range c.Edits {
			for _, set := range edit.Set {
				fields = append(fields, settingField(s, edit.Object, set.Path, text(set.Value)))
			}
		}
	case t.Claim(api.SourceAutoscaler) != nil:
		notes, _ := override.Recall(s, t, tool.Plugin)
		for _, n := range notes {
			if !n.Hold {
				continue
			}
			objects, _ := s.Objects(framework.Query{Kind: schema.ParseGroupKind(n.Kind), Namespace: t.Ref.Namespace, Name: n.Name, Optional: true})
			for _, object := range objects {
				if f := settingField(s, object, n.Path, n.Wrote); n.IsOn(object, n.Path) && !f.Changed {
					fields = append(fields, f)
				}
			}
		}
	}
	return fields
}
