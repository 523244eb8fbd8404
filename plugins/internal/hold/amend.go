package hold

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

// amendment works out what one change means for the autoscalers of one system.
type amendment struct {
	*System
	s *framework.Snapshot
	t *framework.Target
	c *framework.Change

	workload    autoscaling.Ref
	autoscalers []Autoscaler
	// stored is nil where the ledger has no entry.
	stored     *entry
	was, wants intent
}

// Hold implements [framework.Holder].
func (y *System) Hold(s *framework.Snapshot, t *framework.Target, c *framework.Change) {
	workload, scalable := autoscaling.Workload(t)
	if !scalable {
		return
	}
	autoscalers, found := y.Find(s, t.Ref.Namespace, workload)
	if y.releases(c) && (!found.Known() || len(autoscalers) > 0) && c.Err == nil {
		c.Err = y.unreleasable(s, t.Ref.Namespace, workload, found)
	}
	if !found.Known() || len(autoscalers) == 0 && c.Request.Action != framework.ActionClear {
		return
	}
	stored, read := framework.Stored[entry](s, t.Ref.Namespace, y.key(workload))
	a := amendment{System: y, s: s, t: t, c: c, workload: workload, autoscalers: autoscalers, stored: stored}
	c.Held = c.Held || c.Request.Hold != "" && len(autoscalers) > 0
	if refusal := a.refusal(read); refusal != nil {
		c.Findings = append(c.Findings, *refusal)
		return
	}
	if slices.ContainsFunc(autoscalers, a.recorded) {
		a.was = stored.intent
	}
	a.wants = a.intent()
	if read.Known() && (a.changesBounds() || a.changesPause()) && !a.goesWithoutPause() {
		a.amend()
	}
}

// goesWithoutPause lets a user who may only scale set a count of 0. Unlike --stop, that promises no pause.
func (a amendment) goesWithoutPause() bool {
	if request := a.c.Request; request.Action != framework.ActionSet || request.Count > 0 || request.Hold != "" || a.was.Stopped {
		return false
	}
	namespace := a.t.Ref.Namespace
	writes := []framework.Query{{Kind: schema.GroupKind{Kind: "ConfigMap"}, Name: framework.LedgerPage(a.key(a.workload))}}
	for _, autoscaler := range a.autoscalers {
		writes = append(writes, framework.Query{Kind: a.Kind, Name: autoscaler.Object.GetName()})
	}
	var denied error
	for _, write := range writes {
		write.Namespace, write.DryRunPatch, write.Optional = namespace, "{}", true
		if _, read := a.s.Objects(write); read.State == framework.Denied {
			denied = cmp.Or(denied, read.Err)
		}
	}
	if denied != nil {
		a.c.Notes = append(a.c.Notes, fmt.Sprintf("%s is not paused: %v", a.names(), denied))
	}
	return denied != nil
}

// releases says that the request promises to undo whatever hold this system has.
func (y *System) releases(c *framework.Change) bool {
	action := c.Request.Action
	return action == framework.ActionClear || action == framework.ActionStart && y.Paths[Paused] != nil
}

// unreleasable says why a hold may be left in place, so that the request must not be called done.
func (y *System) unreleasable(s *framework.Snapshot, namespace string, workload autoscaling.Ref, found framework.Read) error {
	stored, read := framework.Stored[entry](s, namespace, y.key(workload))
	switch {
	case read.Err != nil:
		return fmt.Errorf("cannot tell whether its %s is held: %w", y.Word, read.Err)
	case stored != nil && found.Err != nil:
		return fmt.Errorf("its %s is held, and cannot be read to release it: %w", y.Word, found.Err)
	}
	return nil
}

func (a amendment) recorded(autoscaler Autoscaler) bool {
	_, found := a.recordOf(a.stored, autoscaler)
	return found
}

func (a amendment) refusal(ledger framework.Read) *api.Finding {
	request := a.c.Request
	switch {
	case request.Hold == framework.HoldFloor && request.Count == 0:
		return new(framework.RuleInvalidCount.Raise(framework.Remedy("to run no pods", a.s.Styrmin("scale", a.t, "--stop")),
			"a floor of 0 keeps nothing running"))
	case !ledger.Known() && (request.Hold != "" || request.Action == framework.ActionStop && a.pauses()):
		finding := framework.RuleNotRecorded.Raise("get access to the ledger's ConfigMaps, or edit the autoscaler itself",
			"the settings of %s have to be recorded first, and the ledger could not be read: %v", a.names(), ledger.Err)
		finding.Severity = api.SeverityError
		return &finding
	}
	return nil
}

func (a amendment) names() string {
	var names []string
	for _, autoscaler := range a.autoscalers {
		names = append(names, a.name(autoscaler.Object.GetName()))
	}
	return strings.Join(names, " and ")
}

func (a amendment) stops() bool {
	request := a.c.Request
	return request.Action == framework.ActionStop || request.Action == framework.ActionSet && request.Count == 0
}

func (a amendment) resumes() bool { return a.c.Request.Action == framework.ActionStart || a.c.To > 0 }

func (a amendment) intent() intent {
	in, request := a.was, a.c.Request
	switch {
	case request.Hold != "" && request.Count > 0:
		in.Mode, in.Count = request.Hold, request.Count
	case request.Action == framework.ActionClear:
		in.Mode, in.Count = "", 0
	}
	switch {
	case a.stops():
		in.Stopped = a.pauses()
	case a.resumes():
		in.Stopped = false
	}
	return in
}

// changesBounds says that the request is about a floor or pin. Any other leaves one as it finds it.
func (a amendment) changesBounds() bool {
	request := a.c.Request
	return request.Hold != "" && request.Count > 0 || request.Action == framework.ActionClear && a.stored != nil
}

func (a amendment) changesPause() bool {
	if a.stops() {
		return a.pauses()
	}
	return a.resumes() && (a.was.Stopped || slices.ContainsFunc(a.autoscalers, a.stillPaused))
}

// stillPaused says that a command was killed after it recorded the end of a stop, and before it resumed the autoscaler.
func (a amendment) stillPaused(autoscaler Autoscaler) bool {
	r, _ := a.recordOf(a.stored, autoscaler)
	pause := r.Settings[Paused]
	ending := a.c.Request.Action == framework.ActionStart || same(pause.From, new(int32(0)))
	return ending && !same(pause.From, pause.To) && r.unwritten(autoscaler.Values)
}

func (a amendment) amend() {
	next := &entry{Kind: a.workload.Kind.String(), Name: a.workload.Name, intent: a.wants}
	edits := len(a.c.Edits)
	for _, autoscaler := range a.autoscalers {
		if r := a.amendOne(autoscaler); len(r.Settings) > 0 {
			next.Autoscalers = append(next.Autoscalers, r)
		}
	}
	a.reportStrays()
	a.moveCount()

	write := framework.LedgerWrite{Namespace: a.t.Ref.Namespace, Key: a.key(a.workload)}
	switch {
	case a.wants == intent{} || len(next.Autoscalers) == 0:
		if a.stored != nil {
			a.c.Forget = append(a.c.Forget, write)
		}
	case len(a.c.Edits) > edits || a.wants != a.was:
		write.Entry = next
		a.c.Save = append(a.c.Save, write)
	}
}

// amendOne adds the edit of one autoscaler to the change, and returns its new record.
func (a amendment) amendOne(autoscaler Autoscaler) record {
	old, _ := a.recordOf(a.stored, autoscaler)
	live, own := autoscaler.Values, old.ownValues(autoscaler.Values)
	wanted := a.wanted(old, live, own)

	next := record{Name: old.Name, UID: old.UID, Settings: map[Setting]move{}}
	for _, setting := range settings {
		m := move{Before: own.get(setting), From: live.get(setting), To: wanted.get(setting)}
		earlier, recorded := old.Settings[setting]
		switch {
		case recorded && !a.touches(setting):
			held := old.held(setting, live)
			next.Settings[setting] = move{Before: earlier.Before, From: held, To: held}
		case !same(m.From, m.To) || !same(m.Before, m.To):
			next.Settings[setting] = m
		}
	}
	if same(next.Settings[Paused].From, new(Unreadable)) {
		a.c.Findings = append(a.c.Findings, a.unreadable(old.Name))
	}
	edit := a.edit(autoscaler, wanted, a.workload.Name)
	if len(edit.Set) > 0 {
		a.c.Edits = append(a.c.Edits, edit)
	}
	a.narrow(a.Bounds(wanted))
	a.reportChanged(old, live)
	a.c.Notes = append(a.c.Notes, a.note(old.Name, own, wanted, len(next.Settings) > 0)...)
	return next
}

// touches says whether a setting is written. With no floor or pin left, that includes what a killed release has yet to restore.
func (a amendment) touches(setting Setting) bool {
	return setting == Paused || a.changesBounds() || a.wants.Mode == ""
}

func (a amendment) wanted(r record, live, own Values) Values {
	wanted := a.want(own, a.wants, min(a.c.From, a.Bounds(live).Max))
	keepBounds := !a.touches(Min)
	if !keepBounds && !a.consistent(wanted) && !maps.Equal(wanted, live) {
		a.c.Findings = append(a.c.Findings, a.inconsistent(r, live))
		keepBounds = true
	}
	if keepBounds {
		paused := wanted.get(Paused)
		wanted = maps.Clone(live)
		wanted.Set(Paused, paused)
	}
	return wanted
}

// narrow keeps the change's bounds inside those of every autoscaler.
func (a amendment) narrow(bounds *framework.Bounds) {
	if other := a.c.Bounds; other != nil {
		bounds.Min, bounds.Max = max(bounds.Min, other.Min), min(bounds.Max, other.Max)
		bounds.Managers = slices.Concat(bounds.Managers, other.Managers)
	}
	a.c.Bounds = bounds
}

// moveCount writes the count that the autoscaler would set at once anyway, so that the checks and the wait see it.
func (a amendment) moveCount() {
	c := a.c
	if c.To == 0 || c.Bounds == nil {
		return
	}
	c.AtLeast = c.Request.Hold == framework.HoldFloor
	if c.Delegated || c.Request.Action == framework.ActionSet && !c.AtLeast {
		return
	}
	if c.AtLeast {
		c.To = max(c.To, c.From, c.Bounds.Min)
		return
	}
	if inside := min(max(c.To, c.Bounds.Min), c.Bounds.Max); inside != c.To {
		c.Notes = append(c.Notes, fmt.Sprintf("%d is outside the bounds of %s, so the count goes to %d", c.To, a.names(), inside))
		c.To, c.Restores = inside, true
	}
}

func (a amendment) note(autoscaler string, own, wanted Values, recorded bool) []string {
	name := a.name(autoscaler)
	undo := func() string {
		return "; " + framework.Remedy("to return it to "+a.Span(own), a.s.Styrmin("scale", a.t, "--clear"))
	}
	switch hold := a.c.Request.Hold; {
	case a.stops():
		return []string{name + " is paused at 0 until --start"}
	case hold != "" && !recorded:
		return []string{fmt.Sprintf("%s keeps %d with its own settings, so there is nothing to undo later", name, a.wants.Count)}
	case hold == framework.HoldPin:
		return []string{fmt.Sprintf("%s is pinned at %d", name, a.wants.Count) + undo()}
	case hold == framework.HoldFloor:
		return []string{fmt.Sprintf("%s has a floor of %d and allows %s", name, a.wants.Count, a.Span(wanted)) + undo()}
	case a.was.Mode != a.wants.Mode:
		return []string{fmt.Sprintf("the %s is released, and %s allows %s", a.was.Mode, name, a.Span(wanted))}
	case a.was.Stopped && !a.wants.Stopped:
		return []string{name + " is resumed"}
	}
	return nil
}
