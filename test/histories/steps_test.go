package histories

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
)

// highest bounds the counts that the generator picks. It is low so that values often coincide.
const highest = 7

// stepKind makes one random step, and reports false if the history has no place for it now.
type stepKind struct {
	name   string
	weight int
	take   func(*history) bool
}

var stepKinds = []stepKind{
	{"--replicas", 10, (*history).replicas},
	{"--by", 4, (*history).by},
	{"--stop", 8, func(y *history) bool { return y.stop(false) }},
	{"--start", 9, func(y *history) bool { return y.start(false) }},
	{"--clear", 10, func(y *history) bool { return y.clear(false) }},
	{"floor", 8, func(y *history) bool { return y.hold("floor", false) }},
	{"pin", 6, func(y *history) bool { return y.hold("pin", false) }},
	{"--replicas --all", 2, (*history).replicasOfAll},
	{"--by --all", 1, (*history).byOfAll},
	{"--stop --all", 3, func(y *history) bool { return y.stop(true) }},
	{"--start --all", 4, func(y *history) bool { return y.start(true) }},
	{"--clear --all", 3, func(y *history) bool { return y.clear(true) }},
	{"floor --all", 2, func(y *history) bool { return y.hold("floor", true) }},
	{"pin --all", 2, func(y *history) bool { return y.hold("pin", true) }},
	{"kubectl scale", 7, (*history).scaleByHand},
	{"kubectl patch hpa", 5, (*history).editBoundByHand},
	{"kubectl apply", 16, (*history).kubectlApply},
	{"helm upgrade", 7, func(y *history) bool { return y.helmUpgrade(false) }},
	{"helm upgrade --post-renderer", 16, func(y *history) bool { return y.helmUpgrade(true) }},
	{"helm rollback", 4, (*history).helmRollback},
	{"restore from backup", 2, (*history).restore},
}

// step takes one random step and holds the cluster against the model.
func (y *history) step() {
	var deck []stepKind
	for _, kind := range stepKinds {
		deck = append(deck, slices.Repeat([]stepKind{kind}, kind.weight)...)
	}
	for {
		if kind := pick(y.random, deck); kind.take(y) {
			y.tally.add("steps", kind.name)
			return
		}
	}
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (y *history) oneIn(n int) bool { return y.random.IntN(n) == 0 }

func (y *history) between(least, most int) int { return least + y.random.IntN(most-least+1) }

// targets picks the apps of a command. It prefers web, so that steps pile up on one workload.
func (y *history) targets(all bool) []*app {
	switch {
	case all:
		return y.apps
	case y.oneIn(4):
		return y.apps[:1]
	}
	return y.apps[1:]
}

func (y *history) replicas() bool {
	apps, count := y.targets(false), y.between(1, highest)
	switch live := apps[0].live; {
	case y.oneIn(12):
		count = 0
	case live.autoscaled() && !y.oneIn(4):
		count = y.between(live.min, live.max)
	}
	y.scale(apps, fmt.Sprint("--replicas=", count), func(t *transition) { t.setCount(count, false) })
	return true
}

func (y *history) replicasOfAll() bool {
	count := y.between(1, highest)
	y.scale(y.apps, fmt.Sprint("--replicas=", count), func(t *transition) { t.setCount(count, true) })
	return true
}

func (y *history) by() bool { return y.move(y.targets(false), pick(y.random, []int{-2, -1, 1, 2})) }

func (y *history) byOfAll() bool { return y.move(y.apps, 1) }

func (y *history) move(apps []*app, by int) bool {
	if apps[0].live.count+by < 0 {
		return false
	}
	y.scale(apps, fmt.Sprint("--by=", by), func(t *transition) { t.setCount(t.count.live+by, len(apps) > 1) })
	return true
}

func (y *history) stop(all bool) bool {
	apps := y.targets(all)
	if apps[0].live.count == 0 && !y.oneIn(4) {
		return false
	}
	y.scale(apps, "--stop", func(t *transition) { t.stopWorkload(all) })
	return true
}

func (y *history) start(all bool) bool {
	apps := y.targets(all)
	if !slices.ContainsFunc(apps, func(a *app) bool { return a.states[0].stop.recorded }) && !y.oneIn(8) {
		return false
	}
	y.scale(apps, "--start", func(t *transition) { t.start(all) })
	return true
}

func (y *history) clear(all bool) bool {
	apps := y.targets(all)
	recorded := func(a *app) bool { return a.states[0].count.recorded() || a.states[0].hasHold() }
	if !slices.ContainsFunc(apps, recorded) && !y.oneIn(5) {
		return false
	}
	y.scale(apps, "--clear", (*transition).clear)
	return true
}

func (y *history) hold(mode string, all bool) bool {
	apps, count := y.targets(all), y.between(1, highest)
	if slices.ContainsFunc(apps, func(a *app) bool { return !a.live.autoscaled() }) {
		return false
	}
	model := map[string]func(*transition, int){"floor": (*transition).floor, "pin": (*transition).pin}[mode]
	y.scale(apps, fmt.Sprintf("--replicas=%d --autoscaler=%s", count, mode), func(t *transition) { model(t, count) })
	return true
}

func (y *history) scaleByHand() bool {
	a, count := y.targets(false)[0], y.between(0, highest)
	if count == a.live.count || count == 0 && !y.oneIn(3) {
		return false
	}
	y.byHand(a, fmt.Sprintf("scale deploy/%s --replicas=%d", a.name, count), func(t *transition) {
		t.count.write(count, byHand)
	})
	return true
}

func (y *history) editBoundByHand() bool {
	a := y.targets(false)[0]
	if !a.live.autoscaled() {
		return false
	}
	next := a.live
	var path string
	if y.oneIn(2) {
		next.min = y.between(1, next.max)
		path = `"minReplicas":` + strconv.Itoa(next.min)
	} else {
		next.max = y.between(next.min, max(next.min, highest+1))
		path = `"maxReplicas":` + strconv.Itoa(next.max)
	}
	if next == a.live {
		return false
	}
	y.byHand(a, fmt.Sprintf(`patch hpa/%s -p {"spec":{%s}}`, a.name, path), func(t *transition) {
		t.min.write(next.min, byHand)
		t.max.write(next.max, byHand)
	})
	return true
}

// firstChart returns what a history's first manifest declares for one app.
func (y *history) firstChart() values {
	chart := values{y.between(1, 4), none, none}
	if y.oneIn(2) {
		chart = y.withHPA(chart)
	} else if y.oneIn(6) {
		chart.count = none
	}
	return chart
}

// withHPA gives a chart new bounds. Most such charts rightly leave the count out.
func (y *history) withHPA(chart values) values {
	chart.min = y.between(1, 4)
	chart.max = y.between(chart.min, highest+1)
	if chart.count == 0 || !y.oneIn(3) {
		chart.count = none
	}
	return chart
}

// nextChart returns a chart that is the same, or that changes, gains or loses its count, its HPA or its bounds.
func (y *history) nextChart(chart values) values {
	switch roll := y.random.IntN(20); {
	case roll < 7:
	case roll < 14 && chart.autoscaled() && !y.oneIn(5), roll == 14:
		return y.withHPA(chart)
	case roll < 17:
		chart.count = y.between(1, highest)
	case roll == 17:
		chart.count = none
	case chart.autoscaled():
		return values{pick(y.random, []int{none, 2, 3, 5}), none, none}
	case y.oneIn(3):
		chart.count = 0
	}
	return chart
}
