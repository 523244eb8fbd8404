package histories

// The rules that can decide one of our commands.
const (
	ruleOverride      = "count: an override"
	ruleAutoscaled    = "count: under an autoscaler, no override"
	ruleOutOfBounds   = "count: refused outside the bounds"
	ruleStop          = "stop: remembers the count"
	ruleSecondStop    = "stop: after a wake, remembers the larger count"
	ruleStartOverride = "start: a standing override"
	ruleStartDeclared = "start: what is declared now"
	ruleStartAtStop   = "start: the count at the stop"
	ruleStartBounds   = "start: stays within the bounds"
	ruleStartRunning  = "start: never lowers a running count"
	ruleStartRestored = "start: after a restore"
	ruleStartNothing  = "start: no stop of that kind"
	ruleClearDeclared = "clear: what is declared now"
	ruleClearBefore   = "clear: the value before the first override"
	ruleClearBounds   = "clear: the bounds too"
	ruleClearByHand   = "clear: leaves a bound that was changed by hand"
	ruleClearStopped  = "clear: beneath a stop"
	ruleClearNothing  = "clear: no override, so no change of count"
	ruleFloor         = "floor"
	rulePin           = "pin"
)

// replacedByHand reports whether a person has replaced the value on record.
func (t *transition) replacedByHand(f *field) bool {
	return f.recorded() && f.live != f.wrote && (f.writer == byHand || f.writer == byAutoscaler && t.either())
}

// declared returns what the source declares now, as far as the cluster can tell.
func (t *transition) declared(f *field) int {
	if t.tool == kubectlServerSide && f.hidden {
		return t.oneOf(f.declared, f.noted, none)
	}
	return f.declared
}

// wayBack returns the value that --clear gives a field.
func (t *transition) wayBack(f *field) int {
	if declared := t.declared(f); declared != none {
		t.decidedBy(ruleClearDeclared)
		return declared
	}
	t.decidedBy(ruleClearBefore)
	return f.before
}

// setCount is --replicas and --by.
func (t *transition) setCount(count int, all bool) {
	switch live := t.live(); {
	case count == 0:
		t.stopWorkload(all)
	case live.enforce(count) != count:
		t.decidedBy(ruleOutOfBounds)
		t.exit = 2
	case live.autoscaled():
		t.decidedBy(ruleAutoscaled)
		t.setAutoscaledCount(count)
	default:
		t.decidedBy(ruleOverride)
		t.override(count)
	}
}

func (t *transition) override(count int) {
	f := &t.count
	before, records := f.live, count != f.live
	if t.hasStop() {
		before = max(f.live, t.stop.count)
		// Such a count may be no more than a start.
		records = count != before && count != f.live || t.either()
	}
	switch {
	case f.recorded():
		f.wrote = count
	case records:
		f.wrote, f.before = count, before
	}
	f.write(count, byUs)
	t.stop = stop{}
}

func (t *transition) setAutoscaledCount(count int) {
	t.count.write(count, byUs)
	t.stop, t.changed = stop{}, true
	// An override from before the HPA may end here. If it stays, the count is the autoscaler's all the same.
	if t.count.recorded() {
		t.count.writer = byAutoscaler
	}
	t.mayEndOverrideUnderAutoscaler()
}

func (t *transition) mayEndOverrideUnderAutoscaler() {
	if t.count.recorded() && t.live().autoscaled() && t.either() {
		t.count.forget()
	}
}

// stopWorkload is --stop.
func (t *transition) stopWorkload(all bool) {
	f := &t.count
	if f.live == 0 {
		// Naming a workload that --all stopped may take it out of --start --all.
		if t.hasStop() && !all && t.either() {
			t.stop.all = false
		}
		// Stopping the copy from a backup makes the stop its own.
		if t.hasStop() && t.stop.restored && t.either() {
			t.stop.restored = false
		}
		return
	}
	t.decidedBy(ruleStop)
	t.mayEndOverrideUnderAutoscaler()
	next := stop{recorded: true, count: f.live, all: all, overruled: t.replacedByHand(f)}
	// The 1 that a source gets by leaving the count out may pass for a declared one.
	declared := f.live == t.declared(f) || f.declared == none && f.live == 1 && f.writer == byDeploy && t.either()
	next.ofDeclared = declared && (!t.live().autoscaled() || t.either())
	if t.hasStop() {
		next = t.secondStop(next)
	}
	t.stop = next
	f.write(0, byUs)
}

func (t *transition) secondStop(next stop) stop {
	t.decidedBy(ruleSecondStop)
	first := t.stop
	if first.count > next.count || first.count == next.count && t.either() {
		// If the source has come to declare less, the first count may or may not follow it.
		next.ofDeclared = first.ofDeclared && (t.count.declared >= first.count || t.either())
		next.count = first.count
	}
	// Waking a workload with fewer pods need not count as replacing its override.
	if t.count.live < t.count.wrote && next.overruled != first.overruled {
		next.overruled = t.either()
	}
	if next.all != first.all {
		next.all = t.either()
	}
	return next
}

// start is --start.
func (t *transition) start(all bool) {
	if !t.hasStop() || all && !t.stop.all {
		t.decidedBy(ruleStartNothing)
		if !all && t.count.live == 0 {
			t.startWithoutStop()
		}
		return
	}
	f := &t.count
	t.mayEndOverrideUnderAutoscaler()
	count := t.countAtStart()
	if bounded := t.live().enforce(count); bounded != count {
		t.decidedBy(ruleStartBounds)
		count = bounded
	}
	if f.live > count {
		t.decidedBy(ruleStartRunning)
	}
	if f.live < count {
		f.write(count, byUs)
		if f.recorded() && count != f.wrote {
			f.writer = byHand
		}
	}
	if t.stop.overruled && t.either() {
		f.forget()
	}
	t.stop = stop{}
	f.ours = f.ours && f.live == f.wrote
}

// startWithoutStop is --start by name on a workload that someone else took to 0. It needs a count from somewhere.
func (t *transition) startWithoutStop() {
	f := &t.count
	count := t.oneOf(t.declared(f), f.wrote, t.min.live)
	if count <= 0 {
		t.exit = 1
		return
	}
	f.write(t.live().enforce(count), byUs)
	f.ours = f.live == f.wrote
	if f.recorded() && f.live != f.wrote && t.either() {
		f.writer = byHand
	}
}

func (t *transition) countAtStart() int {
	f := &t.count
	if t.stop.restored {
		t.decidedBy(ruleStartRestored)
		if t.declared(f) == 0 {
			return 0
		}
	}
	if f.live > 0 && t.replacedByHand(f) && t.either() {
		t.stop.overruled = true
	}
	if f.recorded() && !t.stop.overruled {
		t.decidedBy(ruleStartOverride)
		return f.wrote
	}
	if declared := t.declared(f); t.stop.ofDeclared && declared != none {
		t.decidedBy(ruleStartDeclared)
		return declared
	}
	t.decidedBy(ruleStartAtStop)
	return t.stop.count
}

// clear is --clear.
func (t *transition) clear() {
	if t.hasHold() {
		t.clearBounds()
	}
	t.forgetHold()
	t.changed = false

	f := &t.count
	t.mayEndOverrideUnderAutoscaler()
	switch {
	case !f.recorded():
		t.decidedBy(ruleClearNothing)
	case t.hasStop() && f.live == f.wrote && t.either():
		// A workload that runs its override cannot be told from one whose --start was killed.
		t.stop = stop{}
		f.write(t.live().enforce(t.wayBack(f)), byUs)
	case t.hasStop():
		t.decidedBy(ruleClearStopped)
		t.stop.count, t.stop.ofDeclared, t.stop.overruled = f.before, true, false
		if declared := t.declared(f); declared != none {
			// If the source stops declaring a count before the start, either is a fair one to return to.
			t.stop.count = t.oneOf(declared, f.before)
		}
	default:
		f.write(t.live().enforce(t.wayBack(f)), byUs)
	}
	f.forget()
	f.write(t.live().enforce(f.live), byUs)
	f.ours = f.ours && t.hasStop()
}

func (t *transition) clearBounds() {
	t.decidedBy(ruleClearBounds)
	back := func(f *field) int {
		switch {
		case !f.recorded(), f.unchanged && f.live == f.wrote && t.either():
			return f.live
		case t.replacedByHand(f):
			t.decidedBy(ruleClearByHand)
			return f.live
		}
		return t.wayBack(f)
	}
	least, most := t.inOrder(back(&t.min), back(&t.max))
	t.min.write(least, byUs)
	t.max.write(most, byUs)
	t.min.ours, t.max.ours = false, false
}

// inOrder returns bounds that the API server accepts. Where they cross, one has to give way.
func (t *transition) inOrder(least, most int) (int, int) {
	switch {
	case least <= most:
		return least, most
	case t.either():
		return least, t.oneOf(least, max(least, t.max.live))
	default:
		return t.oneOf(most, min(most, t.min.live)), most
	}
}

// ownBound returns a bound as it would be without our floor or pin.
func (t *transition) ownBound(f *field) int {
	if !f.recorded() && f.writer == byDeploy && f.declared != none {
		// They differ after a rollback to what post-render wrote for an earlier hold.
		return t.oneOf(f.live, f.declared)
	}
	if !f.recorded() || t.replacedByHand(f) {
		return f.live
	}
	declared := t.declared(f)
	switch {
	case declared == none:
		return f.before
	case f.theirs:
		return t.oneOf(declared, f.before)
	}
	return declared
}

// holdBound records and writes one bound of a floor or pin.
func (t *transition) holdBound(f *field, value int) {
	if !f.recorded() || t.replacedByHand(f) && t.either() {
		f.before, f.unchanged = f.live, true
	}
	f.wrote, f.unchanged = value, f.unchanged && f.live == value
	f.write(value, byUs)
}

// raiseBound holds a bound at the value, or gives it back if its own value is enough.
func (t *transition) raiseBound(f *field, own, value int) {
	if own < value {
		t.holdBound(f, value)
		return
	}
	// A floor that had to write the bound may go on answering for it.
	if own != f.live && t.either() {
		t.holdBound(f, own)
		return
	}
	f.write(own, byUs)
	f.forget()
	f.ours = false
}

// floor is --autoscaler=floor. It replaces an earlier floor or pin.
func (t *transition) floor(count int) {
	t.decidedBy(ruleFloor)
	if !t.hasHold() {
		t.forgetHold()
	}
	ownMin, ownMax := t.inOrder(t.ownBound(&t.min), t.ownBound(&t.max))
	t.raiseBound(&t.min, ownMin, count)
	// A floor never lowers a running count, not even one that an earlier pin made room for.
	t.raiseBound(&t.max, ownMax, max(count, t.count.live))
	t.pinned, t.newHPA = false, false
	if t.hasStop() && t.either() {
		count = max(count, t.stop.count)
	}
	t.setAutoscaledCount(t.live().enforce(max(count, t.count.live)))
}

// pin is --autoscaler=pin.
func (t *transition) pin(count int) {
	t.decidedBy(rulePin)
	if !t.hasHold() {
		t.forgetHold()
	}
	t.holdBound(&t.min, count)
	t.holdBound(&t.max, count)
	t.pinned, t.newHPA = true, false
	if t.min.unchanged && t.max.unchanged && t.either() {
		t.forgetHold()
	}
	t.setAutoscaledCount(count)
}
