package e2e

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// faultParkingScenarios have a CronJob in place of an HPA. The state's max is 1 while it may start Jobs.
func faultParkingScenarios() []faultScenario {
	const stop, start = "scale --stop --all --cronjobs", "scale --start --all"
	running, suspended, parked := faultState{count: 2, max: 1}, faultState{count: 2}, faultState{}
	return []faultScenario{
		{
			name: "park in waves", cronJob: true, command: stop + " --order=kind --timeout=4s", again: stop,
			before: running, after: parked, undo: []faultUndo{{start, running}},
		},
		{
			name: "resume", cronJob: true, prelude: []string{"scale cronjob/report --stop"}, command: "scale cronjob/report --start --wait=false",
			before: suspended, after: running,
		},
	}
}

func (s faultScenario) resetCronJob(h *harness.H) {
	if s.cronJob {
		_, err := h.Client.BatchV1().CronJobs(h.Namespace).Patch(h.Context(), "report", types.MergePatchType,
			[]byte(`{"spec": {"suspend": false}}`), metav1.PatchOptions{FieldManager: "kubectl"})
		h.Must(err)
	}
}

func (s faultScenario) withCronJob(h *harness.H, state faultState) faultState {
	if s.cronJob {
		job, err := h.Client.BatchV1().CronJobs(h.Namespace).Get(h.Context(), "report", metav1.GetOptions{})
		if h.Must(err); !*job.Spec.Suspend {
			state.max = 1
		}
	}
	return state
}

// The first command is held, or killed, before each of its writes while the second runs. No order may strand the CronJob.
func TestParkingCommandsOnACronJobOverlap(t *testing.T) {
	const stop, start = "scale cronjob/report --stop --wait=false", "scale cronjob/report --start --wait=false"
	for _, pair := range [][2]string{{stop, stop}, {stop, start}, {start, stop}, {start, start}} {
		t.Run(strings.Fields(pair[0])[2]+strings.Fields(pair[1])[2], func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				proxy := faultProxy(h)
				s := faultScenario{cronJob: true, command: pair[0]}
				if pair[0] == start {
					s.prelude = []string{stop}
				}
				s.create(h)
				writes := slices.DeleteFunc(s.requests(h, proxy), func(r faultproxy.Request) bool { return !r.Write })
				if len(writes) < 2 {
					h.Fatalf("want a write to the ledger and one to the CronJob, not %v", writes)
				}
				for _, write := range writes {
					for _, kill := range []bool{false, true} {
						h.Sub(fmt.Sprint(strings.ReplaceAll(write.String(), "/", " "), " kill=", kill), func(h *harness.H) {
							s.reset(h)
							overlap(h, proxy, pair, write, kill)
							faultRun(h, start).Exits(0)
							wantSuspended(h, "report", false)
						})
					}
				}
			}, harness.LocalOnly)
		})
	}
}

func overlap(h *harness.H, proxy *faultproxy.Proxy, pair [2]string, at faultproxy.Request, kill bool) {
	held, release := make(chan struct{}), make(chan struct{})
	proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
		if request != at {
			return nil
		}
		return func(w http.ResponseWriter, r *http.Request, act func()) {
			close(held)
			if <-release; !kill {
				// The write lands late, and the command has to look what became of it.
				act()
			}
			faultproxy.Drop(w, r, act)
		}
	})
	defer proxy.Inject(nil)
	first := faultStart(h.WithServer(proxy.URL), pair[0])
	h.Eventually("the write "+at.String(), func() bool {
		select {
		case <-held:
			return true
		default:
			return false
		}
	})
	second := faultRun(h, pair[1])
	if kill {
		first.Signal(os.Kill).Wait()
	}
	close(release)
	if !kill {
		first.Wait()
	}
	second.Exits(0)
}
