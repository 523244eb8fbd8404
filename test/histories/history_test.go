package histories

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// app is one Deployment of a history, with its HPA.
type app struct {
	name string
	// live is what the cluster had after the last step.
	live values
	// states are all that the model still holds possible.
	states []workload
	// revisions are the deploys so far.
	revisions []revision
}

func (a *app) deployed() revision { return a.revisions[len(a.revisions)-1] }

// history is one seeded sequence of steps, in a namespace of its own.
type history struct {
	h      *harness.H
	seed   uint64
	random *rand.Rand
	tool   tool
	// pods says that the Deployments run pods, which our commands then wait for.
	pods  bool
	apps  []*app
	tally *tally
	// script is the history so far, as commands.
	script []string
	// last is the result of the last command.
	last *harness.Result
}

func runHistory(h *harness.H, seed uint64, steps int, tally *tally) {
	y := &history{
		h: h, seed: seed, random: rand.New(rand.NewPCG(seed, 0)), tally: tally,
		tool: tools[seed%uint64(len(tools))], pods: seed%11 == 0,
		apps: []*app{{name: "api"}, {name: "web"}},
	}
	defer func() {
		if h.Failed() {
			h.Logf("STYRMIN_TEST_SEED=%d runs this history again. In test/histories/testdata:\n%s",
				seed, strings.Join(y.script, "\n"))
		}
	}()
	tally.add("histories", string(y.tool))
	y.install()
	for range steps {
		y.step()
	}
}

func (y *history) mismatch(format string, args ...any) {
	y.h.Fatalf("mismatch: %s\n%s", fmt.Sprintf(format, args...), y.last)
}

var needsQuotes = regexp.MustCompile(`\S*[{"]\S*`)

func (y *history) note(command string) {
	y.script = append(y.script, needsQuotes.ReplaceAllString(command, "'$0'"))
}

// predict returns, for each app, every way in which a step may go.
func (y *history) predict(apps []*app, model func(*app, *transition)) map[*app][]transition {
	predictions := map[*app][]transition{}
	for _, a := range y.apps {
		predictions[a] = explore(a.states, y.tool, func(t *transition) {
			if slices.Contains(apps, a) {
				model(a, t)
			}
		})
	}
	return predictions
}

// verify holds the cluster against the predictions, and keeps the states that agree with it.
func (y *history) verify(predictions map[*app][]transition) {
	live := y.observe(y.controllerMayLag(predictions))
	var shown []string
	for _, a := range y.apps {
		shown = append(shown, fmt.Sprint(a.name, " ", live[a.name]))
	}
	y.script[len(y.script)-1] += "  # " + strings.Join(shown, ", ")

	for _, a := range y.apps {
		allowed := map[string]bool{}
		var agreeing []transition
		for _, t := range predictions[a] {
			allowed[t.live().String()] = true
			if t.live() == live[a.name] {
				agreeing = append(agreeing, t)
			}
		}
		if len(agreeing) == 0 {
			y.mismatch("%s went from %s to %s, want %s %q", a.name, a.live, live[a.name],
				strings.Join(slices.Sorted(maps.Keys(allowed)), " or "), predictions[a][0].rules)
		}
		y.tally.add("rules", slices.Compact(slices.Sorted(slices.Values(agreeing[0].rules)))...)
		if len(allowed) > 1 {
			y.tally.add("rules", "(more than one result was right)")
		}
		a.live, a.states, predictions[a] = live[a.name], distinctStates(agreeing), agreeing
	}
}

func distinctStates(transitions []transition) []workload {
	var states []workload
	for _, t := range transitions {
		if !slices.Contains(states, t.workload) {
			states = append(states, t.workload)
		}
	}
	return states
}

// controllerMayLag reports whether the step may write a count that the earlier bounds exclude, and move them.
func (y *history) controllerMayLag(predictions map[*app][]transition) bool {
	return slices.ContainsFunc(y.apps, func(a *app) bool {
		return slices.ContainsFunc(predictions[a], func(t transition) bool {
			old := a.live.enforce(t.written)
			return old != t.written && t.live().enforce(old) != t.live().enforce(t.written)
		})
	})
}

// byHand runs kubectl on one app.
func (y *history) byHand(a *app, line string, model func(*transition)) {
	predictions := y.predict([]*app{a}, func(_ *app, t *transition) { model(t) })
	y.note("kubectl " + line)
	y.last = y.h.Kubectl(line)
	y.verify(predictions)
}

// scale runs one of our commands on one app, or on all.
func (y *history) scale(apps []*app, flags string, model func(*transition)) {
	line := "scale deploy/" + apps[0].name + " " + flags
	if len(apps) > 1 {
		line = "scale deploy --all " + flags
		if slices.Contains([]string{"--stop", "--start", "--clear"}, flags) {
			line = "scale --all " + flags
		}
	}
	if !y.pods {
		line += " --wait=false"
	}
	asJSON := y.oneIn(2)
	if asJSON {
		line += " -o json"
	}
	predictions := y.predict(apps, func(_ *app, t *transition) { model(t) })
	y.note("kubectl styrmin " + line)
	y.last = y.h.Styrmin(line)

	before := map[*app]int{}
	for _, a := range apps {
		before[a] = a.live.count
	}
	y.verify(y.withExitCode(apps, predictions))
	for _, a := range apps {
		if y.last.ExitCode != 0 {
			continue
		}
		if asJSON {
			y.verifyReport(a, len(apps) > 1, before[a], predictions[a])
		} else {
			y.verifyText(a, before[a], predictions[a])
		}
	}
}

// withExitCode keeps the predictions that agree with the exit code. One refusal leaves every target as it was.
func (y *history) withExitCode(apps []*app, predictions map[*app][]transition) map[*app][]transition {
	refused := func(a *app) bool { return predictions[a][0].exit == 2 }
	if len(apps) > 1 && slices.ContainsFunc(apps, refused) {
		predictions = y.predict(apps, func(_ *app, t *transition) { t.exit = 2 })
	}
	for _, a := range apps {
		want := predictions[a][0]
		predictions[a] = slices.DeleteFunc(predictions[a], func(t transition) bool { return t.exit != y.last.ExitCode })
		if len(predictions[a]) == 0 {
			y.mismatch("the exit code is %d, want %d %q", y.last.ExitCode, want.exit, want.rules)
		}
	}
	return predictions
}

// verifyPrinted holds a printed count against those that the cluster had after the write, or has now.
func (y *history) verifyPrinted(a *app, printed int, transitions []transition) {
	y.tally.add("rules", "output: a printed count is one that the cluster has")
	if printed != a.live.count && !slices.ContainsFunc(transitions, func(t transition) bool { return t.written == printed }) {
		y.mismatch("it printed %d for %s, which has %s", printed, a.name, a.live)
	}
}

func (y *history) verifyReport(a *app, inList bool, before int, transitions []transition) {
	var report api.ReplicaReport
	if inList {
		report = y.last.Item(a.name)
	} else {
		report = y.last.Report()
	}
	if previous := report.Replicas.Previous; previous != nil && int(*previous) != before {
		y.verifyPrinted(a, int(*previous), transitions) // the HPA may have reached the count first
	}
	if desired := report.Replicas.Desired; desired != nil {
		y.verifyPrinted(a, int(*desired), transitions)
	}
	// A floor asks for its count or more.
	if requested := report.Replicas.Requested; requested != nil && !slices.Contains(transitions[0].rules, ruleFloor) {
		y.verifyPrinted(a, int(*requested), transitions)
	}
	idle := report.Outcome == api.OutcomeUnchanged || report.Outcome == api.OutcomeSkipped
	if idle && a.live.count != before {
		y.mismatch("the outcome is %s, and %s went from %d to %s", report.Outcome, a.name, before, a.live)
	}
}

func (y *history) verifyText(a *app, before int, transitions []transition) {
	headline := regexp.MustCompile(`(?m)^(?:\S+ \S+ )?deployment/` + a.name + `\b(?:[^\d\n]*(?:\d+ → | at )| {2,})(\d+)\b`)
	match := headline.FindStringSubmatch(y.last.Stdout)
	if match == nil {
		if a.live.count != before {
			y.mismatch("it printed no count, and %s went from %d to %s", a.name, before, a.live)
		}
		return
	}
	printed, err := strconv.Atoi(match[1])
	y.h.Must(err)
	y.verifyPrinted(a, printed, transitions)
}
