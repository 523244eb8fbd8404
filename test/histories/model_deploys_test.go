package histories

// The rules that can decide a deploy.
const (
	ruleRenderStop     = "post-render: a stop stands"
	ruleRenderWoken    = "post-render: a stopped workload that runs again keeps its count"
	ruleRenderStands   = "post-render: a count, floor or pin stands"
	ruleRenderByHand   = "post-render: a value set by hand stays"
	ruleRenderLowered  = "post-render: a value that a deploy lowered returns to the record"
	ruleRenderRaised   = "post-render: a value that a deploy raised stays"
	ruleRenderScaled   = "post-render: leaves the count to an autoscaler"
	ruleRenderNoRecord = "post-render: no record, so the chart's count"
)

// revision is a manifest as its author wrote it, and as the tool applied it: after post-render, if that ran.
type revision struct{ declared, applied values }

// deploy is an apply, an upgrade or a rollback that sends the values as they are.
func (t *transition) deploy(last, next revision) {
	t.apply(last, next, false)
}

// deployPostRendered is an upgrade through the post-renderer.
func (t *transition) deployPostRendered(last revision, chart values) {
	next := revision{declared: chart, applied: chart}
	next.applied.count = t.renderCount(last, chart)
	if chart.autoscaled() && t.hasHold() {
		next.applied.min, next.applied.max = t.renderBounds(chart)
	}
	t.mayAddCount = next.applied.count != none
	t.apply(last, next, true)
}

func (t *transition) apply(last, next revision, postRendered bool) {
	count := next.applied.count
	switch {
	case count != none:
	case last.applied.count == none:
		count = t.count.live
	case t.tool.serverSide():
		// The field is removed, and so falls to 1, only if the tool was its one owner.
		count = t.oneOf(1, t.count.live)
	default:
		count = 1
	}
	t.applyField(&t.count, count, next.declared.count, postRendered, next.applied.count != none)

	if next.applied.autoscaled() != t.live().autoscaled() {
		t.replaceHPA(next)
	} else if next.applied.autoscaled() {
		t.applyField(&t.min, next.applied.min, next.declared.min, postRendered, true)
		t.applyField(&t.max, next.applied.max, next.declared.max, postRendered, true)
	}
}

func (t *transition) applyField(f *field, value, declared int, postRendered, sent bool) {
	if sent && value != f.live && t.tool.serverSide() {
		t.mayConflict = t.mayConflict || f.theirs || f.ours && !postRendered
		t.changesOurValue = t.changesOurValue || f.writer == byUs
	}
	f.hidden = declared == none && (f.hidden || f.declared != none)
	f.declared = declared
	f.write(value, byDeploy)
}

// replaceHPA creates or deletes the HPA. Our record of the old one stays.
func (t *transition) replaceHPA(next revision) {
	fresh := newWorkload(next.applied, next.declared)
	fresh.min.wrote, fresh.min.before = t.min.wrote, t.min.before
	fresh.max.wrote, fresh.max.before = t.max.wrote, t.max.before
	t.min, t.max = fresh.min, fresh.max
	t.newHPA = t.min.recorded() || t.max.recorded()
}

// renderCount returns the count that Helm must be given, or none.
func (t *transition) renderCount(last revision, chart values) int {
	f := &t.count
	count := t.countThatStands(chart)
	leftAlone := chart.count == none && last.applied.count == none
	// Two rules meet where a deploy lowered a count that this one would leave alone.
	if leftAlone && (count == f.live || t.either()) {
		return none
	}
	return count
}

func (t *transition) countThatStands(chart values) int {
	f := &t.count
	switch {
	case t.hasStop() && f.live == 0:
		t.decidedBy(ruleRenderStop)
		return 0
	// An HPA that this upgrade deletes may or may not count.
	case chart.autoscaled(), t.live().autoscaled() && t.either():
		t.decidedBy(ruleRenderScaled)
		// A chart's count must not undercut a floor or pin, or take pods from a workload that runs again.
		stands := t.hasStop() || t.hasHold() && t.live().enforce(chart.count) != chart.count
		if chart.count != none && (stands || (t.changed || f.recorded() || t.min.recorded() || t.max.recorded()) && t.either()) {
			return f.live
		}
		return chart.count
	// Two rules meet where a deploy woke the workload with less than its override.
	case t.hasStop() && (!f.recorded() || t.either()):
		t.decidedBy(ruleRenderWoken)
		return f.live
	case f.recorded():
		return t.valueThatStands(f)
	}
	t.decidedBy(ruleRenderNoRecord)
	return chart.count
}

func (t *transition) valueThatStands(f *field) int {
	switch {
	case f.live == f.wrote:
		t.decidedBy(ruleRenderStands)
	case t.replacedByHand(f):
		t.decidedBy(ruleRenderByHand)
	case f.live > f.wrote:
		t.decidedBy(ruleRenderRaised)
	default:
		t.decidedBy(ruleRenderLowered)
		return f.wrote
	}
	return f.live
}

func (t *transition) renderBounds(chart values) (int, int) {
	render := func(f *field, declared int) int {
		if !f.recorded() {
			// A bound that the floor never needed is the chart's, unless a person has changed it.
			if f.writer == byHand {
				return t.oneOf(declared, f.live)
			}
			return declared
		}
		value := t.valueThatStands(f)
		// A floor also stands under a chart that asks for more, or for less than an earlier chart did.
		if !t.pinned && max(declared, f.wrote) != value && f.writer != byHand && t.either() {
			return max(declared, f.wrote)
		}
		f.unchanged = f.unchanged && value == declared
		return value
	}
	least, most := render(&t.min, chart.min), render(&t.max, chart.max)
	if least > most && !t.max.recorded() && most == chart.max {
		// The floor needs a higher maximum than the chart's, which --clear then has to give back.
		t.max.wrote, t.max.before = least, chart.max
		return least, least
	}
	return t.inOrder(least, most)
}

// restore creates the objects again with new UIDs, as a restore from backup does.
func (t *transition) restore() {
	t.stop.restored = t.stop.recorded
	t.newHPA = t.min.recorded() || t.max.recorded()
	// A plain override does not apply to the new workload. One beneath a stop may come back with the stop.
	if !t.hasStop() || t.either() {
		t.count.forget()
	}
	// The backup brings back our field manager, for which no record may answer any more.
	for _, f := range []*field{&t.count, &t.min, &t.max} {
		f.theirs = f.theirs || f.ours && !t.hasStop() && (f == &t.count || !t.hasHold())
	}
}
