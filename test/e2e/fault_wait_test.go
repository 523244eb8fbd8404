package e2e

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// faultHeldScaleDown starts a scale-down that cannot finish before h.ReleasePods.
func faultHeldScaleDown(h, as *harness.H) *harness.Process {
	h.Apply(harness.Deployment("web", 3, harness.StuckTerminating))
	h.WaitRollout("deploy/web")
	return as.StartStyrmin("scale deploy/web --replicas=1 -o json").WaitFor("terminating")
}

func TestFaultWatchesThatFail(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]faultproxy.Fault{
		"expired": faultproxy.Expired, "dropped": faultproxy.Drop, "forbidden": faultproxy.Status(http.StatusForbidden),
	} {
		t.Run(name, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				proxy := faultProxy(h)
				proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
					if request.Watch {
						return fault
					}
					return nil
				})
				scale := faultHeldScaleDown(h, h.WithServer(proxy.URL))
				h.Eventually("a second try at a watch", func() bool { return faultWatched(proxy, 2) })
				h.ReleasePods()
				scale.Wait().Exits(0).Outcome(api.OutcomeScaled)
			}, harness.LocalOnly)
		})
	}
}

func faultWatched(proxy *faultproxy.Proxy, times int) bool {
	return slices.ContainsFunc(proxy.Seen(), func(request faultproxy.Request) bool {
		return request.Watch && strings.Contains(request.Line, "/pods") && request.Nth == times
	})
}

func TestFaultWatchIsCut(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		proxy := faultProxy(h)
		scale := faultHeldScaleDown(h, h.WithServer(proxy.URL))
		h.Eventually("the watch", func() bool { return faultWatched(proxy, 1) })
		proxy.Cut()
		h.ReleasePods()
		scale.Wait().Exits(0).Outcome(api.OutcomeScaled)
	}, harness.LocalOnly)
}

func TestFaultAPIServerRestartsDuringAWait(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		scale := faultHeldScaleDown(h, h)
		h.RestartAPIServer()
		h.ReleasePods()
		scale.Wait().Exits(0).Outcome(api.OutcomeScaled)
		// The controllers reconnect at their own pace, and the next test needs them.
		h.Styrmin("scale deploy/web --replicas=2").Exits(0)
	}, harness.Alone, harness.LocalOnly)
}

func TestFaultClusterIsGoneWhenTheWaitEnds(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		proxy := faultProxy(h)
		written := false
		proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
			if written {
				return faultproxy.Drop
			}
			written = strings.HasSuffix(request.Line, "/scale")
			return nil
		})
		h.Apply(harness.Deployment("web", 1))
		result := h.WithServer(proxy.URL).Styrmin("scale deploy/web --replicas=2 --timeout=2s -o json").Exits(5)
		result.StderrContains("not known whether the count was reached").Expect(result.Report().Written == api.WrittenYes, "the write is not reported")
	}, harness.LocalOnly)
}

func TestFaultTargetIsDeletedDuringAWait(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		scale := faultHeldScaleDown(h, h)
		h.Kubectl("delete deploy/web --wait=false")
		scale.Wait().Exits(4).StderrContains("deployment/web was deleted")
	})
}

func TestFaultTargetIsRecreatedDuringAWait(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		scale := faultHeldScaleDown(h, h)
		// Stopped, the plugin cannot see the moment without a target. The new one has the very count that it waits for.
		scale.Signal(syscall.SIGSTOP)
		h.Kubectl("delete deploy/web --wait=false")
		h.Apply(harness.Deployment("web", 1))
		h.ReleasePods()
		h.WaitRollout("deploy/web")
		scale.Signal(syscall.SIGCONT).Wait().Exits(4).StderrContains("was deleted")
		h.Styrmin("get deploy/web").Exits(0).Lacks("override")
	})
}

func TestFaultSignalsDuringAWait(t *testing.T) {
	t.Parallel()
	for code, signal := range map[int]os.Signal{130: os.Interrupt, 143: syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				result := faultHeldScaleDown(h, h).Signal(signal).Wait().Exits(code).Outcome(api.OutcomeInterrupted)
				result.StderrContains("was written").Expect(result.Report().Written == api.WrittenYes, "the write is not reported")
				h.WantReplicas("deploy/web", 1)
			})
		})
	}
}

func TestFaultServerThatHangs(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		proxy := faultProxy(h)
		proxied := h.WithServer(proxy.URL)
		hangOn := func(suffix string) {
			proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
				if strings.HasSuffix(request.Line, suffix) {
					return faultproxy.Hang
				}
				return nil
			})
		}
		seen := func(suffix string) func() bool {
			return func() bool {
				return slices.ContainsFunc(proxy.Seen(), func(r faultproxy.Request) bool { return strings.HasSuffix(r.Line, suffix) })
			}
		}

		hangOn("")
		proxied.Styrmin("get --request-timeout=1s").Exits(1).StderrContains("did not answer in time")

		hangOn("/deployments/web")
		scale := proxied.StartStyrmin("scale deploy/web --replicas=2 -o json")
		h.Eventually("the read", seen("/deployments/web"))
		result := scale.Signal(os.Interrupt).Wait().Exits(130)
		result.Expect(result.Report().Written == api.WrittenNo, "nothing was written")

		hangOn("/scale")
		scale = proxied.StartStyrmin("scale deploy/web --replicas=2 -o json")
		h.Eventually("the write", seen("/scale"))
		result = scale.Signal(os.Interrupt).Wait().Exits(130).StderrContains("may have been written")
		result.Expect(result.Report().Written == api.WrittenUnknown, "the write may yet land")
	}, harness.LocalOnly)
}

func TestFaultSomeoneWritesBetweenTheCheckAndTheWrite(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2))
		proxy := faultProxy(h)
		racing := func(from int32, count, command string) *harness.Result {
			h.Kubectl("delete configmap -l kubectl-styrmin/ledger")
			h.Apply(harness.Deployment("web", from))
			proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
				if !request.Write || !strings.HasSuffix(request.Line, "/scale") || request.Nth > 1 {
					return nil
				}
				return faultproxy.Following(func() {
					patch := []byte(`{"spec": {"replicas": ` + count + `}}`)
					if _, err := h.Client.AppsV1().Deployments(h.Namespace).Patch(h.Context(), "web", types.MergePatchType, patch, metav1.PatchOptions{}); err != nil {
						h.Error(err)
					}
				}, proxy.Pass)
			})
			return h.WithServer(proxy.URL).Styrmin("scale deploy/web --wait=false " + command)
		}

		racing(2, "3", "--by=3").Exits(0).Contains("3 → 5", "set to 3 meanwhile")
		racing(2, "9", "--by=3").Exits(1).StderrContains("someone else set 9")
		racing(2, "5", "--replicas=5 --current-replicas=2").Exits(1).StderrContains("expected 2")
		racing(9, "1", "--replicas=60").Exits(2).StderrContains("LARGE_CHANGE", "1 to 60")
		h.WantReplicas("deploy/web", 1)
		if entries := faultLedger(h); entries != "map[]" {
			h.Errorf("a refused write left %s", entries)
		}
	}, harness.LocalOnly)
}

func TestFaultBrokenAggregatedAPI(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		// The service does not exist, so the API server has no address to dial.
		h.Apply(harness.Deployment("web", 1), `
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.broken.example.com}
spec:
  group: broken.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {namespace: default, name: missing}`)
		h.Until(func() error { return h.Styrmin("get widgets").Exits(1).StderrHas("broken.example.com") })
		h.Styrmin("scale deploy/web --replicas=2").Exits(0)
		h.Styrmin("get -o json").Exits(0).Healthy()
	}, harness.Alone)
}
