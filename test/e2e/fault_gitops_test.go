package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// gitopsFaults is a workload under an app of apps, with a proxy before the API server.
type gitopsFaults struct {
	apps  gitopsApps
	proxy *faultproxy.Proxy
}

func newGitopsFaults(h *harness.H) gitopsFaults {
	g := gitopsFaults{newGitopsApps(h), faultProxy(h)}
	g.apps.deploy(h, "web")
	h.WaitRollout("deploy/web")
	faultRun(h.WithServer(g.proxy.URL), "get").Exits(0)
	// This makes the ledger's ConfigMaps, so that every later command sends the same writes.
	faultRun(h, gitopsHold).Exits(0)
	g.restore(h)
	return g
}

// restore proves that there is a way back.
func (g gitopsFaults) restore(spaces ...*harness.H) {
	for _, h := range spaces {
		faultRun(h, gitopsRelease).Exits(0)
		if count := (faultScenario{}).state(h).count; count != 2 || strings.Contains(faultLedger(h), "exempt_") {
			h.Fatalf("the release left a count of %d, and the ledger %s", count, faultLedger(h))
		}
	}
	g.apps.wantPristine()
}

func (g gitopsFaults) prepare(h *harness.H, command string) {
	if command == gitopsRelease {
		faultRun(h, gitopsHold).Exits(0)
	}
}

func (g gitopsFaults) requests(h *harness.H, command string) []faultproxy.Request {
	g.prepare(h, command)
	g.proxy.Inject(nil)
	faultRun(h.WithServer(g.proxy.URL), command).Exits(0)
	requests := g.proxy.Seen()
	g.restore(h)
	return requests
}

var gitopsCommands = map[string]string{"hold": gitopsHold, "release": gitopsRelease}

func TestFaultMatrixUnderGitops(t *testing.T) {
	t.Parallel()
	for name, command := range gitopsCommands {
		t.Run(name, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				g := newGitopsFaults(h)
				requests := g.requests(h, command)
				slices.SortStableFunc(requests, func(a, b faultproxy.Request) int { return strings.Compare(a.Line, b.Line) })
				for _, c := range faultCases(requests) {
					h.Sub(fmt.Sprintf("%s %s %s", strings.ReplaceAll(c.request.String(), "/", " "), c.kind, c.reach), func(h *harness.H) {
						g.try(h, command, c)
					})
				}
			}, harness.LocalOnly)
		})
	}
}

func (g gitopsFaults) try(h *harness.H, command string, c faultCase) {
	home := *g.apps.H
	home.T, g.apps.H = h.T, &home
	defer g.restore(h)
	g.prepare(h, command)
	all := func() string { return fmt.Sprint(faultScenario{}.state(h), g.apps.state(), faultLedger(h)) }
	before, started, hit := all(), make(chan *harness.Process, 1), false
	g.proxy.Inject(c.pick(func() { (<-started).Signal(os.Kill) }, &hit))
	process := faultStart(h.WithServer(g.proxy.URL), command+" -o json")
	started <- process
	result := process.Wait()
	g.proxy.Inject(nil)
	result.Expect(hit || !c.request.Write, "the fault was never injected")

	done := func() bool {
		child, _ := g.apps.holds(h.Namespace, "web")
		count := faultScenario{}.state(h).count
		return command == gitopsHold && count == 5 && child || command == gitopsRelease && count == 2 && g.apps.state() == g.apps.pristine
	}
	child, parent := g.apps.holds(h.Namespace, "web")
	result.Expect(child || faultScenario{}.state(h).count == 2, "the count stands without its hold")
	result.Expect(parent || !child, "the Application is edited, and its parent is not")
	switch result.ExitCode {
	case -1:
	case 0:
		result.Expect(done(), "it says written, and the state is %s", all())
	case 1, 2:
		result.Expect(all() == before, "it says that nothing was written, and the state went from %s to %s", before, all())
	default:
		result.Exits(5).Matches(`"written": "(YES|PARTLY|UNKNOWN)"`)
	}
	result.Expect(c.reach != faultOnce || result.ExitCode <= 0, "one passing fault was not absorbed")
	// A hold that was killed is given up at once, and any other command is run again.
	if command == gitopsRelease || result.ExitCode != -1 {
		faultRun(h, command).Exits(0)
		result.Expect(done(), "the same command led to %s", all())
	}
}

// The first command is held before each of its writes to an Application or a count, while the second runs.
func TestFaultOverlapUnderGitops(t *testing.T) {
	t.Parallel()
	for firstName, first := range gitopsCommands {
		for secondName, second := range gitopsCommands {
			t.Run(firstName+" and "+secondName, func(t *testing.T) {
				harness.Run(t, func(h *harness.H) {
					g, other := newGitopsFaults(h), h.NewNamespace()
					g.apps.deploy(other, "web")
					for _, request := range g.requests(h, first) {
						if !request.Write || strings.Contains(request.Line, "/configmaps") && os.Getenv("STYRMIN_TEST_FAULTS") != "all" {
							continue
						}
						g.overlap(h, other, first, second, request)
						g.overlap(h, h, first, second, request)
					}
				}, harness.LocalOnly)
			})
		}
	}
}

func (g gitopsFaults) overlap(h, other *harness.H, first, second string, at faultproxy.Request) {
	g.prepare(h, first)
	if other != h {
		g.prepare(other, second)
	}
	reached, resume := make(chan struct{}), make(chan struct{})
	g.proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
		if request != at {
			return nil
		}
		return faultproxy.Following(func() { close(reached); <-resume }, g.proxy.Pass)
	})
	process := faultStart(h.WithServer(g.proxy.URL), first)
	h.Eventually("the command to reach "+at.String(), func() bool {
		select {
		case <-reached:
			return true
		default:
			return false
		}
	})
	between := faultRun(other, second)
	close(resume)
	between.Exits(0)
	result := process.Wait()
	if other != h || first == second {
		result.Exits(0)
		for space, command := range map[*harness.H]string{h: first, other: second} {
			child, parent := g.apps.holds(space.Namespace, "web")
			result.Expect(child == (command == gitopsHold) && (parent || !child), "with the other command before %s, the Applications are\n%s", at, g.apps.state())
		}
	}
	g.restore(h, other)
}
