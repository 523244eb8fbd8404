package override

import (
	"fmt"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// report says what becomes of one autoscaler. Recorded says that any of its settings is ours afterwards.
func (e *enforcement) report(a Scaler, own, wanted Values, recorded bool) {
	name, was, hold := e.name(a.Object.GetName()), e.Hold, e.next.Hold
	undo := framework.Remedy("to return it to "+e.Span(own), e.s.Styrmin("scale", e.t, "--clear"))
	asked := holdOf(e.c.Request).bounds()
	var note string
	switch mode := e.c.Request.Hold; {
	case Stops(e.c.Request):
		note = name + " is paused at 0 until --start"
	case asked && !recorded:
		note = fmt.Sprintf("%s allows %s with its own settings, so there is nothing to undo later", name, e.Span(wanted))
	case mode == framework.HoldPin:
		note = fmt.Sprintf("%s is pinned at %d; %s", name, hold.Count, undo)
	case mode == framework.HoldFloor:
		note = fmt.Sprintf("%s: %s → %s, a floor of %d; %s", name, e.Span(own), e.Span(wanted), hold.Count, undo)
		e.c.Findings = append(e.c.Findings, e.checkHeadroom(e.s, e.t, name, hold, wanted)...)
	case asked:
		note = fmt.Sprintf("%s allows %s; %s", name, e.Span(wanted), undo)
		e.c.Findings = append(e.c.Findings, e.checkHeadroom(e.s, e.t, name, hold, wanted)...)
	case hold.bounds() && was.unpaused() != hold.unpaused():
		note = fmt.Sprintf("%s has a %s again, and allows %s", name, hold.unpaused(), e.Span(wanted))
	case was.bounds() && !hold.bounds():
		note = fmt.Sprintf("the %s is released, and %s allows %s", was.noun(), name, e.Span(wanted))
	case was.Paused && !hold.Paused:
		note = name + " is resumed"
	default:
		return
	}
	e.c.Notes = append(e.c.Notes, note)
}

// reportChanged names a setting that someone has changed by hand since we wrote it. Own is its value without us.
func (e *enforcement) reportChanged(f Field, own *int32) {
	left := e.left(f)
	if same(f.Live, left) || same(f.Live, f.Before) || !same(f.Live, own) || deployWrote(e.s, e.t, f, nil) {
		return
	}
	fate := "it is left alone"
	if !givesBack(e.c.Request) {
		fate = "that is what it returns to later"
	}
	e.c.Findings = append(e.c.Findings, ruleSettingChanged.Raise(e.review(f.Name),
		"someone has changed %s from %s to %s, so %s; at first it had %s",
		e.name(f.Name), e.spell(f.Setting, left), e.spell(f.Setting, f.Live), fate, e.spell(f.Setting, f.Before)))
}

// reportStrays names recorded autoscalers that no longer act on the workload. Nothing is written to those.
func (e *enforcement) reportStrays() {
	for i, f := range e.Fields {
		if f.Object == nil && (i == 0 || e.Fields[i-1].UID != f.UID) {
			e.c.Findings = append(e.c.Findings, ruleSettingChanged.Raise(e.review(f.Name),
				"%s was deleted or no longer scales %s, so it is left alone; at first it had %s",
				e.name(f.Name), e.workload, e.earlier(e.fieldsOf(f.UID))))
		}
	}
}

func (e *enforcement) review(autoscaler string) string {
	return framework.Remedy("to review its settings", e.s.Kubectl(e.t.Ref.Namespace, "edit", e.name(autoscaler)))
}

// earlier spells the settings from before a hold, such as "minReplicas 2, maxReplicas 8".
func (y *System) earlier(fields []Field) string {
	var words []string
	for _, f := range fields {
		words = append(words, y.spell(f.Setting, f.Before))
	}
	return strings.Join(words, ", ")
}
