package histories

import (
	"fmt"
	"slices"
	"strconv"
)

// none stands for a count or bound that is absent.
const none = -1

// values are the count of a workload and the bounds of its HPA, in the cluster or in a manifest.
type values struct{ count, min, max int }

func (v values) autoscaled() bool { return v.max != none }

// enforce returns what an HPA with no metrics makes of a count. It is off at 0.
func (v values) enforce(count int) int {
	if !v.autoscaled() || count == 0 {
		return count
	}
	return min(max(count, v.min), v.max)
}

func (v values) String() string {
	text := "no count"
	if v.count != none {
		text = strconv.Itoa(v.count)
	}
	if v.autoscaled() {
		text += fmt.Sprintf(" (%d-%d)", v.min, v.max)
	}
	return text
}

type writer int

const (
	byDeploy writer = iota
	byUs
	byHand
	byAutoscaler
)

// field is what the model knows of a count or a bound.
type field struct {
	live int
	// writer changed the live value last.
	writer writer
	// declared is the value in the manifest or chart that was deployed last.
	declared int
	// wrote is the value of our override, floor or pin, and before is what the first of them replaced.
	wrote, before int
	// unchanged marks a bound that already had the value of our pin.
	unchanged bool

	// ours and theirs say that a server-side apply may conflict: with us, or with a person or the autoscaler.
	ours, theirs bool
	// kubectl's server-side apply keeps no copy of the manifest, so the declared value is hidden once someone
	// else takes the field. noted is the last declared value that one of our commands could see.
	hidden bool
	noted  int
}

func newField(live, declared int) field {
	return field{live: live, declared: declared, wrote: none, before: none, noted: none}
}

func (f *field) recorded() bool { return f.wrote != none }

func (f *field) forget() { f.wrote, f.before, f.unchanged = none, none, false }

func (f *field) write(value int, by writer) {
	if value == f.live {
		return
	}
	f.live, f.writer, f.ours = value, by, by == byUs
	switch by {
	case byDeploy:
		f.theirs = false
	case byHand, byAutoscaler:
		f.theirs, f.hidden = true, true
	case byUs:
		if !f.hidden {
			f.noted = f.declared
		}
	}
}

// stop is a stop on record.
type stop struct {
	recorded bool
	count    int
	// ofDeclared says that the stop interrupted the declared count.
	ofDeclared bool
	// overruled says that someone had replaced the override by hand.
	overruled bool
	all       bool
	// restored says that the workload has had a new UID since.
	restored bool
}

// workload is one state that a Deployment, its HPA and our records of them may be in.
type workload struct {
	count, min, max field
	stop            stop
	pinned          bool
	// changed says that we have set the count under an autoscaler, and not cleared it.
	changed bool
	// newHPA says that the HPA has had a new UID since the floor or pin.
	newHPA bool
}

func newWorkload(live, declared values) workload {
	return workload{
		count: newField(live.count, declared.count),
		min:   newField(live.min, declared.min),
		max:   newField(live.max, declared.max),
	}
}

func (w *workload) live() values { return values{w.count.live, w.min.live, w.max.live} }

func (w *workload) bounds() []*field { return []*field{&w.min, &w.max} }

// hasStop reports whether a stop applies, even if someone has woken the workload.
func (w *workload) hasStop() bool { return w.stop.recorded && (!w.stop.restored || w.count.live == 0) }

// hasHold reports whether a floor or pin applies. On a new HPA that takes the very values that we wrote.
func (w *workload) hasHold() bool {
	differs := func(f *field) bool { return f.recorded() && f.live != f.wrote }
	return w.live().autoscaled() && (w.min.recorded() || w.max.recorded()) &&
		(!w.newHPA || !slices.ContainsFunc(w.bounds(), differs))
}

func (w *workload) forgetHold() {
	w.min.forget()
	w.max.forget()
	w.pinned, w.newHPA = false, false
}

// transition is one way in which a step may go for one workload.
type transition struct {
	workload
	tool tool
	// rules name what decided the result.
	rules []string
	exit  int
	// written is the count before the HPA's controller has acted.
	written int
	// mayConflict says that a server-side apply has a fair reason to fail.
	mayConflict bool
	// changesOurValue says that a server-side apply changes a value that we wrote last.
	changesOurValue bool
	// mayAddCount says that post-render has a reason to add a count that the chart leaves out.
	mayAddCount bool

	// choices are the answers that oneOf gives, and widths how many options each question had.
	choices, widths []int
}

func (t *transition) decidedBy(rule string) { t.rules = append(t.rules, rule) }

// oneOf is for where more than one result is right. [explore] runs the step once for each.
func (t *transition) oneOf(options ...int) int {
	asked := len(t.widths)
	t.widths = append(t.widths, len(options))
	if asked == len(t.choices) {
		t.choices = append(t.choices, 0)
	}
	return options[t.choices[asked]]
}

func (t *transition) either() bool { return t.oneOf(0, 1) == 1 }

// explore returns every way in which a step may go from any of the states.
func explore(states []workload, deployer tool, step func(*transition)) []transition {
	var all []transition
	for _, state := range states {
		for choices := []int{}; choices != nil; {
			t := transition{workload: state, tool: deployer, choices: choices}
			step(&t)
			t.settle(state.live())
			all = append(all, t)
			choices = nextChoices(t.choices, t.widths)
		}
	}
	return all
}

func nextChoices(choices, widths []int) []int {
	for i, choice := range slices.Backward(choices) {
		if choice+1 < widths[i] {
			return append(slices.Clone(choices[:i]), choice+1)
		}
	}
	return nil
}

// settle lets the HPA's controller act, and lets records that no longer apply be dropped.
func (t *transition) settle(before values) {
	t.written = t.count.live
	now := t.live()
	// The controller may also run between a step's write of the count and its write of the bounds.
	if early := before.enforce(now.count); early != now.count && now.count != before.count &&
		(now.min != before.min || now.max != before.max) && t.either() {
		t.count.write(early, byAutoscaler)
	}
	if now.enforce(before.count) != before.count {
		t.count.theirs, t.count.hidden = true, true
	}
	t.count.write(now.enforce(t.count.live), byAutoscaler)

	if t.stop.recorded && !t.hasStop() && t.either() {
		t.stop = stop{}
	}
	if t.newHPA && !t.hasHold() && t.either() {
		t.forgetHold()
	}
}
