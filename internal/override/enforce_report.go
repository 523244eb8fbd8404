package override

import (
	"fmt"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// report adds a note on what the change does to one autoscaler. recorded says that the ledger will hold any of its
// settings.
func (e *enforcement) report(a Scaler, own, wanted Values, recorded bool) {
	name, was, hold := e.name(a.Object.GetName()), e.Hold, e.next.Hold
	undo := framework.Remedy("to return it to "+e.Span(own), e.s.Styrmin("scale", e.t, "--clear"))
	asked := holdOf(e.c.Request).hasBounds()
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
	case hold.hasBounds() && was.unpaused() != hold.unpaused():
		note = fmt.Sprintf("%s has a %s again, and allows %s", name, hold.unpaused(), e.Span(wanted))
	case was.hasBounds() && !hold.hasBounds():
		note = fmt.Sprintf("the %s is released, and %s allows %s", was.noun(), name, e.Span(wanted))
	case was.Paused && !hold.Paused:
		note = name + " is resumed"
	default:
		return
	}
	e.c.Notes = append(e.c.Notes, note)
}

// reportChanged warns of a setting that someone has edited since we wrote it. own is its value without the hold.
func (e *enforcement) reportChanged(f Field, own *int32) {
	left := e.lastWritten(f)
	if same(f.Live, left) || same(f.Live, f.Before) || !same(f.Live, own) || deployWrote(e.s, e.t, f, nil) {
		return
	}
	fate := "it is left alone"
	if !clearsOrStarts(e.c.Request) {
		fate = "that is what it returns to later"
	}
	e.c.Findings = append(e.c.Findings, ruleSettingChanged.Raise(e.review(f.Name),
		"someone has changed %s from %s to %s, so %s; at first it had %s",
		e.name(f.Name), e.format(f.Setting, left), e.format(f.Setting, f.Live), fate, e.format(f.Setting, f.Before)))
}

// reportDetached warns of recorded autoscalers that were deleted or scale something else now. They are not written.
func (e *enforcement) reportDetached() {
	for i, f := range e.Fields {
		if f.Object == nil && (i == 0 || e.Fields[i-1].UID != f.UID) {
			e.c.Findings = append(e.c.Findings, ruleSettingChanged.Raise(e.review(f.Name),
				"%s was deleted or no longer scales %s, so it is left alone; at first it had %s",
				e.name(f.Name), e.workload, e.formatBefore(e.fieldsOf(f.UID))))
		}
	}
}

func (e *enforcement) review(autoscaler string) string {
	return framework.Remedy("to review its settings", e.s.Kubectl(e.t.Ref.Namespace, "edit", e.name(autoscaler)))
}

// formatBefore lists the settings from before a hold, such as "minReplicas 2, maxReplicas 8".
func (sys *System) formatBefore(fields []Field) string {
	var words []string
	for _, f := range fields {
		words = append(words, sys.format(f.Setting, f.Before))
	}
	return strings.Join(words, ", ")
}
