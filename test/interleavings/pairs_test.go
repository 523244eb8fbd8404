package interleavings

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// fate is what becomes of the held command once the other has ended.
type fate string

const (
	goesOn      fate = "goes on"
	killed      fate = "is killed"
	killedAfter fate = "is killed after the write"
)

// pair is two commands from one state. The first is held while the second runs.
type pair struct {
	state        string
	held, second command
}

// knownHard are the orders that have lost a count before. Every run has them.
var knownHard = []pair{
	{"plain", stop, start},
	{"plain", stop, toOriginal},
	{"plain", override, giveBack},
	{"stopped", start, stop},
	{"stopped", toOriginal, stop},
	{"stopped", override, start},
	{"stopped over an override", start, giveBack},
	{"under an HPA", pin, giveBack},
	{"under an HPA", floor, giveBack},
	{"pinned", floor, pin},
	{"pinned", giveBack, pin},
	{"doubled over an override", undo, double},
	{"doubled", stop, undo},
	{"a doubled component", stop, undo},
	{"stopped by a change", undo, stop},
	{"an overridden component", stop, giveBack},
}

// seconds returns the commands to run while one is held: all of them, or the hard ones and a seeded few.
func (s state) seconds(held command, random *rand.Rand) []command {
	const oneIn = 90
	return slices.DeleteFunc(slices.Clone(s.commands), func(second command) bool {
		return random.IntN(oneIn) != 0 && !runsAll() && !slices.Contains(knownHard, pair{s.name, held, second})
	})
}

func TestPairs(t *testing.T) {
	var cases atomic.Int64
	t.Cleanup(func() { t.Logf("interleavings: %d cases", cases.Load()) })
	for i, s := range states {
		t.Run(s.name, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				writeManifests(h)
				random := rand.New(rand.NewPCG(1, uint64(i)))
				for _, held := range s.commands {
					cases.Add(int64(s.interleave(h, held, s.seconds(held, random))))
				}
			}, harness.LocalOnly)
		})
	}
}

// interleave runs every case of one held command, and returns their number.
func (s state) interleave(h *harness.H, held command, seconds []command) (cases int) {
	if len(seconds) == 0 {
		return 0
	}
	proxy := startProxy(h)
	defer proxy.Close()
	proxied := h.WithServer(proxy.URL)
	writes := s.writes(h, proxied, proxy, held)
	for _, second := range seconds {
		for n := 1; n <= writes; n++ {
			for _, end := range []fate{goesOn, killed, killedAfter} {
				h.Sub(fmt.Sprintf("%s before write %d, %s, the first %s", held, n, second, end), func(h *harness.H) {
					cases++
					s.try(h, proxy, overlap{held: s.line(held), before: n, second: s.line(second), fate: end})
				})
			}
		}
	}
	return cases
}

func startProxy(h *harness.H) *faultproxy.Proxy {
	proxy, err := faultproxy.Start(h.Config)
	h.Must(err)
	return proxy
}

// writes counts the writes of a command that runs alone.
func (s state) writes(h, proxied *harness.H, proxy *faultproxy.Proxy, c command) int {
	s.arrange(h)
	s.run(proxied, c)
	return len(slices.DeleteFunc(proxy.Seen(), func(request faultproxy.Request) bool { return !request.Write }))
}

func (s state) try(h *harness.H, proxy *faultproxy.Proxy, o overlap) {
	original := s.arrange(h)
	story := o.run(h, proxy)
	story = append(story, "then: "+s.describe(h))

	// --start --all answers for the stops of --stop --all alone.
	restart, stops := start, fmt.Sprintln(s.prelude, o.held, o.second)
	if byAll := strings.Count(stops, string(stopAll)); byAll > 0 && byAll == strings.Count(stops, string(stop)) {
		restart = startAll
	}
	for _, c := range []command{restart, giveBack} {
		result := s.run(h, c)
		story = append(story, result.String())
		if result.ExitCode != 0 {
			h.Fatalf("%s failed:\n%s", c, strings.Join(story, "\n"))
		}
	}

	now := count(h)
	back := now == originalCount || s.autoscaler != nil && originalMin <= now && now <= originalMax
	if !back || s.settings(h) != original {
		h.Fatalf("the original is lost: want count %d, %s\nhave: %s\n%s",
			originalCount, original, s.describe(h), strings.Join(story, "\n"))
	}
}

// overlap is one order of two command lines.
type overlap struct {
	held string
	// before is the number of the write that is held, from 1.
	before int
	second string
	fate   fate
}

// run carries the overlap out, and returns what happened.
func (o overlap) run(h *harness.H, proxy *faultproxy.Proxy) []string {
	reached, resume, started := make(chan struct{}), make(chan struct{}), make(chan *harness.Process, 1)
	kill := faultproxy.Following(func() { (<-started).Signal(os.Kill) }, faultproxy.Drop)
	fault := map[fate]faultproxy.Fault{goesOn: proxy.Pass, killed: kill, killedAfter: faultproxy.After(kill)}[o.fate]
	var writes []string
	proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
		if !request.Write {
			return nil
		}
		if writes = append(writes, request.Line); len(writes) != o.before {
			return nil
		}
		writes[len(writes)-1] += "   <- held here"
		return func(w http.ResponseWriter, r *http.Request, act func()) {
			close(reached)
			<-resume
			fault(w, r, act)
		}
	})

	process, ended := h.WithServer(proxy.URL).StartStyrmin(o.held), make(chan *harness.Result, 1)
	started <- process
	go func() { ended <- process.Wait() }()
	select {
	case <-reached:
	case result := <-ended:
		// The HPA's controller can get to a count first, which saves the command a write.
		h.Logf("it ended before write %d", o.before)
		ended <- result
	}
	second := h.Styrmin(o.second)
	close(resume)
	held := <-ended
	proxy.Inject(nil)
	return []string{"held: " + held.String(), "its writes:\n    " + strings.Join(writes, "\n    "), "meanwhile: " + second.String()}
}
