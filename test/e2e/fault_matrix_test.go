package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// faultReach says how long a fault lasts.
type faultReach string

const (
	// faultOnce hits one request, which a retry should absorb.
	faultOnce faultReach = "once"
	// faultRepeated also hits every retry of that request.
	faultRepeated faultReach = "repeated"
	// faultOutage also drops every later request, so that the plugin cannot look at what happened.
	faultOutage faultReach = "outage"
)

type faultCase struct {
	request faultproxy.Request
	kind    string
	reach   faultReach
}

// faultSlice is how many cases of each scenario, on writes and on reads, run unless STYRMIN_TEST_FAULTS=all.
const faultSliceWrites, faultSliceReads = 6, 2

func TestFaultMatrix(t *testing.T) {
	t.Parallel()
	for _, scenario := range slices.Concat(faultScenarios(), faultParkingScenarios()) {
		t.Run(scenario.name, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				proxy := faultProxy(h)
				scenario.create(h)
				cases := faultCases(scenario.requests(h, proxy))
				for _, c := range cases {
					h.Sub(fmt.Sprintf("%s %s %s", strings.ReplaceAll(c.request.String(), "/", " "), c.kind, c.reach), func(h *harness.H) {
						scenario.try(h, proxy, c)
					})
				}
				h.Logf("fault cases of %s: %d", scenario.name, len(cases))
			}, harness.LocalOnly)
		})
	}
}

func faultProxy(h *harness.H) *faultproxy.Proxy {
	proxy, err := faultproxy.Start(h.Config)
	h.Must(err)
	h.Cleanup(proxy.Close)
	return proxy
}

// faultStart runs the plugin's binary directly: with a thousand cases, kubectl's own start-up would double the time.
func faultStart(h *harness.H, command string) *harness.Process {
	return h.Start(h.Plugin(), strings.Fields(command)...)
}

func faultRun(h *harness.H, command string) *harness.Result { return faultStart(h, command).Wait() }

// requests runs the command without a fault, to learn what it asks of the server.
func (s faultScenario) requests(h *harness.H, proxy *faultproxy.Proxy) []faultproxy.Request {
	proxied := h.WithServer(proxy.URL)
	faultRun(proxied, "get").Exits(0)
	s.reset(h)
	proxy.Inject(nil)
	faultRun(proxied, s.command+" --timeout=3m").Exits(0)
	requests := proxy.Seen()
	slices.SortStableFunc(requests, func(a, b faultproxy.Request) int { return cmp.Compare(a.Line, b.Line) })
	return requests
}

func faultCases(requests []faultproxy.Request) []faultCase {
	var writes, reads []faultCase
	for _, request := range requests {
		for _, kind := range []string{"500", "429", "drop-before", "drop-after"} {
			if request.Write {
				writes = append(writes, faultCase{request, kind, faultOnce}, faultCase{request, kind, faultRepeated}, faultCase{request, kind, faultOutage})
			} else if kind != "drop-after" || !request.Watch {
				reads = append(reads, faultCase{request, kind, faultRepeated})
			}
		}
		if request.Write {
			writes = append(writes, faultCase{request, "kill-before", faultOnce}, faultCase{request, "kill-after", faultOnce})
		} else {
			reads = append(reads, faultCase{request, "kill-before", faultOnce})
		}
	}
	if os.Getenv("STYRMIN_TEST_FAULTS") == "all" {
		return append(writes, reads...)
	}
	random := rand.New(rand.NewPCG(1, uint64(len(writes))))
	for _, cases := range [][]faultCase{writes, reads} {
		random.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	}
	return slices.Concat(writes[:faultSliceWrites], reads[:faultSliceReads])
}

// pick injects the case's fault, and sets hit when it has.
func (c faultCase) pick(kill func(), hit *bool) func(faultproxy.Request) faultproxy.Fault {
	fault := map[string]faultproxy.Fault{
		"500":         faultproxy.Status(http.StatusInternalServerError),
		"429":         faultproxy.Status(http.StatusTooManyRequests),
		"drop-before": faultproxy.Drop,
		"drop-after":  faultproxy.After(faultproxy.Drop),
		"kill-before": faultproxy.Following(kill, faultproxy.Drop),
		"kill-after":  faultproxy.After(faultproxy.Following(kill, faultproxy.Drop)),
	}[c.kind]
	return func(request faultproxy.Request) faultproxy.Fault {
		switch {
		case *hit && c.reach == faultOutage:
			return faultproxy.Drop
		case request == c.request, *hit && c.reach == faultRepeated && request.Line == c.request.Line:
			*hit = true
			return fault
		default:
			return nil
		}
	}
}

func (s faultScenario) try(h *harness.H, proxy *faultproxy.Proxy, c faultCase) {
	s.reset(h)
	ledgerBefore := faultLedger(h)
	started, hit := make(chan *harness.Process, 1), false
	proxy.Inject(c.pick(func() { (<-started).Signal(os.Kill) }, &hit))
	process := faultStart(h.WithServer(proxy.URL), s.command+" -o json")
	started <- process
	result := process.Wait()
	proxy.Inject(nil)
	// Which reads a command makes depends on the pods at that moment. Its writes do not.
	result.Expect(hit || !c.request.Write, "the fault was never injected")
	if !hit {
		h.Skip("this run did not make the request")
	}

	s.verifyTruth(h, result, ledgerBefore)
	result.Expect(c.reach != faultOnce || result.ExitCode <= 0 || result.ExitCode == 3, "one passing fault was not absorbed")
	faultRun(h, "get").Exits(0).Lacks("DAMAGED")
	faultRun(h, cmp.Or(s.again, s.command)+" --wait=false").Exits(0)
	result.Expect(s.state(h) == s.after, "the same command led to %+v, want %+v", s.state(h), s.after)
	// The command said that it would not remember, so there is nothing to return to.
	if result.ExitCode >= 0 && strings.Contains(result.Stdout, "NOT_RECORDED") && s.name == "scale" {
		return
	}
	for _, undo := range s.undo {
		faultRun(h, undo.command+" --wait=false").Exits(0)
		result.Expect(s.state(h) == undo.state, "%q led to %+v, want %+v", undo.command, s.state(h), undo.state)
	}
}

// verifyTruth holds the exit code and the report against the cluster.
func (s faultScenario) verifyTruth(h *harness.H, result *harness.Result, ledgerBefore string) {
	now := s.state(h)
	// The real HPA may act on bounds that were in place for a moment, or that were written without the count.
	countUntouched := now.count == s.before.count || s.autoscaled && faultCountIsTheHPAs(h)
	untouched := countUntouched && now.min == s.before.min && now.max == s.before.max
	result.Expect(now.count == s.before.count || now.count == s.after.count, "the count is %d, which nobody asked for", now.count)
	switch result.ExitCode {
	case -1:
		return
	case 0, 3:
		result.Expect(now == s.after, "it says written, and the state is %+v", now)
	case 1, 2:
		result.Expect(untouched, "it says that nothing was written, and the state is %+v", now)
		result.Expect(faultLedger(h) == ledgerBefore, "it says that nothing was written, and the ledger went from %s to %s", ledgerBefore, faultLedger(h))
	case 5:
		result.Matches(`"written": "(YES|PARTLY|UNKNOWN)"`)
		result.Expect(!strings.Contains(result.Stderr, "the count was not written") || countUntouched, "the count was written")
		result.Expect(!strings.Contains(result.Stderr, "the count was written") || now.count == s.after.count, "the count was not written")
	default:
		result.Expect(false, "no fault should give this exit code")
	}
	outcomes := map[int][]api.Outcome{
		0: {api.OutcomeScaled, api.OutcomeWritten}, 1: {api.OutcomeFailed}, 2: {api.OutcomeRefused},
		3: {api.OutcomeNotReached}, 5: {api.OutcomeIncomplete},
	}
	var report struct{ Outcome api.Outcome }
	result.Decode(&report)
	result.Expect(slices.Contains(outcomes[result.ExitCode], report.Outcome), "the outcome does not go with the exit code")
	result.Expect(result.ExitCode == 0 || result.Stderr != "", "it failed without a message")
}

// faultCountIsTheHPAs reports whether the HPA controller, and nobody since, wrote the count of deploy/web.
func faultCountIsTheHPAs(h *harness.H) bool {
	web, err := h.Client.AppsV1().Deployments(h.Namespace).Get(h.Context(), "web", metav1.GetOptions{})
	h.Must(err)
	return slices.ContainsFunc(web.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == "kube-controller-manager" && entry.Subresource == "scale"
	})
}
