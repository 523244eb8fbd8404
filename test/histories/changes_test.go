package histories

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// The HPA's own bounds. Every count of these histories fits under the maximum.
const ownMin, ownMax = 2, 8

// TestHistoriesOfChanges stacks named changes on one workload, and takes them back in any order.
// It takes a tenth of the steps of TestHistories.
func TestHistoriesOfChanges(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		first, steps := seedAndSteps(h)
		eachHistory(h, first, max(steps/10, min(steps, 4*stepsPerHistory)), func(h *harness.H, seed uint64, steps int) {
			y := &stackHistory{h: h, random: rand.New(rand.NewPCG(seed, 1)), autoscaled: seed%3 == 0, declared: 3, live: 3}
			defer func() {
				if h.Failed() {
					h.Logf("STYRMIN_TEST_SEED=%d runs this history again:\n%s", seed, strings.Join(y.script, "\n"))
				}
			}()
			y.install()
			for taken := 0; taken < steps; {
				if y.step() {
					y.verify()
					taken++
				}
			}
		})
	}, harness.LocalOnly)
}

// command is one that made a change.
type command struct {
	name string
	// kind is "count", "stop", "floor", "pin", "min" or "max".
	kind  string
	value int
	// was is the count from before the command, or from before those under it that have ended.
	was int
}

// standing is what commands come to when they are run in order, with nothing before them.
type standing struct {
	count, min, max int
	stopped         bool
}

func replay(commands []command) standing {
	s := standing{count: none, min: ownMin, max: ownMax}
	ceiling, pinned := ownMax, false
	for _, c := range commands {
		switch c.kind {
		case "stop":
			s.stopped = true
		case "count":
			s.count, s.stopped = c.value, false
		case "floor":
			s.min, s.max, s.stopped, pinned = max(ownMin, c.value), ceiling, false, false
		case "pin":
			s.min, s.max, s.stopped, pinned, ceiling = c.value, c.value, false, true, ownMax
		case "min":
			s.min, s.max, pinned = c.value, ceiling, false
		case "max":
			if s.max, ceiling = c.value, c.value; pinned {
				s.min, pinned = ownMin, false
			}
		}
	}
	return s
}

// stackHistory is one seeded sequence on deploy/web.
type stackHistory struct {
	h          *harness.H
	random     *rand.Rand
	autoscaled bool
	// declared is the manifest's count, and live the one that a plain workload must have.
	declared, live int
	commands       []command
	script         []string
}

func (y *stackHistory) install() {
	if y.apply(); y.autoscaled {
		y.h.Apply(harness.HPA("web", ownMin, ownMax))
	}
}

func (y *stackHistory) apply() {
	web := harness.Deployment("web", int32(y.declared), harness.CPURequest)
	web.Spec.Paused = true
	y.script = append(y.script, fmt.Sprint("kubectl apply with a count of ", y.declared))
	y.h.WithStdin(y.h.YAML(web)).Kubectl("apply --validate=false -f -")
	y.live = y.declared
}

func (y *stackHistory) run(line string) *harness.Result {
	y.script = append(y.script, "kubectl styrmin "+line)
	return y.h.Styrmin(line + " --wait=false -o json").Exits(0)
}

// wanted is the count of a plain workload that nobody else has touched.
func (y *stackHistory) wanted() int {
	switch s := replay(y.commands); {
	case s.stopped:
		return 0
	case s.count != none:
		return s.count
	}
	return y.declared
}

// step takes one random step, and reports false if the history has no place for it now.
// What --stop, --start and --clear make of a count that someone else has set is the subject of TestHistories.
func (y *stackHistory) step() bool {
	name, value := fmt.Sprint("change-", y.random.IntN(4)), 1+y.random.IntN(ownMax)
	s, drifted := replay(y.commands), !y.autoscaled && y.live != y.wanted()
	switch roll := y.random.IntN(20); {
	case drifted && s.count == none:
		y.apply()
	case roll < 6:
		return y.undo(name)
	case len(y.commands) == 10:
		return false
	case roll < 8 && !drifted:
		y.change(command{name: name, kind: "stop"}, "--stop")
	case roll == 8 && s.stopped:
		y.run("scale deploy/web --start")
		y.end(func(c command) bool { return c.kind == "stop" })
		y.live = y.wanted()
	case roll == 9 && !drifted:
		y.run("scale deploy/web --clear")
		y.end(func(c command) bool { return c.kind != "stop" || !s.stopped })
		y.live = y.wanted()
	case roll < 10:
		return false
	case y.autoscaled:
		y.bound(name, value)
	case roll < 15:
		y.change(command{name: name, kind: "count", value: value}, fmt.Sprint("--replicas=", value))
	case roll < 18:
		return y.double(name)
	case s.stopped || s.count == none:
		return false
	case roll == 18:
		y.script = append(y.script, fmt.Sprint("kubectl scale deploy/web --replicas=", value))
		y.h.Kubectl(fmt.Sprint("scale deploy/web --replicas=", value))
		y.live = value
	default:
		y.declared = value
		y.apply()
	}
	return true
}

func (y *stackHistory) change(c command, flags string) {
	y.run(fmt.Sprintf("scale deploy/web %s --change=%s", flags, c.name))
	c.was = y.live
	y.commands = append(y.commands, c)
	y.live = y.wanted()
}

func (y *stackHistory) bound(name string, value int) {
	switch kind := pick(y.random, []string{"floor", "pin", "min", "max"}); kind {
	case "max":
		y.change(command{name: name, kind: kind, value: ownMax + value}, fmt.Sprint("--max=", ownMax+value))
	case "min":
		y.change(command{name: name, kind: kind, value: value}, fmt.Sprint("--min=", value))
	default:
		y.change(command{name: name, kind: kind, value: value}, fmt.Sprintf("--replicas=%d --autoscaler=%s", value, kind))
	}
}

// double counts from before the change, if the workload has it.
func (y *stackHistory) double(name string) bool {
	from := y.live
	if i := slices.IndexFunc(y.commands, func(c command) bool { return c.name == name }); i >= 0 {
		from = y.commands[i].was
	}
	if y.live == 0 || from == 0 || from > ownMax {
		return false
	}
	y.change(command{name: name, kind: "count", value: 2 * from}, "--times=2")
	return true
}

// end drops commands. The next one that stays inherits the way back.
func (y *stackHistory) end(ends func(command) bool) {
	var rest []command
	inherited := none
	for _, c := range y.commands {
		if inherited != none {
			c.was = inherited
		}
		if inherited = none; ends(c) {
			inherited = c.was
		} else {
			rest = append(rest, c)
		}
	}
	y.commands = rest
}

func (y *stackHistory) undo(name string) bool {
	named := func(c command) bool { return c.name == name }
	if !slices.ContainsFunc(y.commands, named) {
		return false
	}
	ours := y.autoscaled || y.live == y.wanted()
	result := y.run("undo " + name)
	if y.end(named); ours {
		y.live = y.wanted()
		result.LacksFinding("UNDO_LEFT_FIELD")
	}
	return true
}

func (y *stackHistory) verify() {
	h, want := y.h, replay(y.commands)
	scale, err := h.Client.AppsV1().Deployments(h.Namespace).GetScale(h.Context(), "web", metav1.GetOptions{})
	h.Must(err)
	count := int(scale.Spec.Replicas)
	if y.autoscaled {
		hpa, err := h.Client.AutoscalingV2().HorizontalPodAutoscalers(h.Namespace).Get(h.Context(), "web", metav1.GetOptions{})
		h.Must(err)
		if got := (standing{none, int(*hpa.Spec.MinReplicas), int(hpa.Spec.MaxReplicas), count == 0}); got != want {
			h.Fatalf("mismatch: the cluster has %+v with a count of %d, want %+v", got, count, want)
		}
	} else if count != y.live {
		h.Fatalf("mismatch: the count is %d, want %d", count, y.live)
	}
	y.verifyListing()
}

func (y *stackHistory) verifyListing() {
	var listed, made []string
	var lost bool
	result := y.h.Styrmin("changes -o json").Exits(0)
	for _, report := range result.List().Items {
		for _, change := range report.Changes {
			listed, lost = append(listed, change.Name), lost || change.State == api.ChangeLost
		}
	}
	for _, c := range y.commands {
		made = append(made, c.name)
	}
	slices.Sort(listed)
	slices.Sort(made)
	drifted := !y.autoscaled && len(made) > 0 && y.live != y.wanted()
	if !slices.Equal(listed, slices.Compact(made)) || lost != drifted {
		y.h.Fatalf("mismatch: want the changes %q, and one of them lost: %t\n%s", slices.Compact(made), drifted, result)
	}
}
