package e2e

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestWatchSaysWhenItHasLostTheCluster(t *testing.T) {
	t.Parallel()
	for cause, fault := range map[string]faultproxy.Fault{
		"cannot reach":  faultproxy.Drop,
		"log in again":  faultproxy.Status(http.StatusUnauthorized),
		"does not give": faultproxy.Status(http.StatusForbidden),
	} {
		t.Run(cause, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				h.Apply(harness.Deployment("web", 1))
				h.WaitRollout("deploy/web")
				proxy := faultProxy(h)
				watch := h.WithServer(proxy.URL).StartStyrmin("get deploy -w").WaitFor("1/1")
				proxy.Inject(func(faultproxy.Request) faultproxy.Fault { return fault })
				proxy.Cut()
				watch.WaitFor("may be out of date").WaitFor(cause)
				h.Kubectl("scale deploy/web --replicas=2")
				h.WaitRollout("deploy/web")
				h.Eventually("further tries", func() bool { return watchCount(proxy, "GET", "/deployments") > 3 })
				proxy.Inject(nil)
				result := watch.WaitFor("answers again").WaitFor("2/2").Signal(os.Interrupt).Wait().Exits(130)
				result.Expect(strings.Count(result.Stderr, "may be out of date") == 1, "want one warning on stderr")
				result.Expect(!strings.Contains(result.Stdout, "deleted"), "a target that could not be read is called deleted")
			}, harness.LocalOnly)
		})
	}
}

// watchCount counts the requests with a method, or WATCH, whose line has a text.
func watchCount(proxy *faultproxy.Proxy, method, text string) int {
	return len(slices.DeleteFunc(proxy.Seen(), func(request faultproxy.Request) bool {
		return !strings.HasPrefix(request.Line, method) || !strings.Contains(request.Line, text)
	}))
}

func TestWatchPrintsARowOnlyWhenItLooksDifferent(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.WaitRollout("deploy/web")
		watches := []*harness.Process{
			h.StartStyrmin("get deploy -w"),
			h.StartStyrmin("get deploy -w -o wide"),
			h.StartStyrmin("get deploy -w -o custom-columns=NAME:.target.display,COUNT:.source.display"),
		}
		all := func(text string) {
			for _, watch := range watches {
				watch.WaitFor(text)
			}
		}
		all("1 (manifest)")
		// The pods are ready long before they are available, which only the wide table shows.
		h.Kubectl("patch deploy/web -p", `{"spec": {"minReadySeconds": 2}}`)
		h.Kubectl("scale deploy/web --replicas=4")
		h.WaitRollout("deploy/web")
		h.Kubectl("delete deploy/web")
		all("deleted")
		for _, watch := range watches {
			result := watch.Signal(os.Interrupt).Wait()
			var rows []string
			for row := range strings.Lines(result.Stdout) {
				rows = append(rows, strings.Join(strings.Fields(row), " "))
			}
			result.Expect(len(slices.Compact(slices.Clone(rows))) == len(rows), "a row is repeated")
		}
	})
}

func TestWatchEndsTheWatchesThatItNoLongerNeeds(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.WaitRollout("deploy/web")
		h.Kubectl("label deploy/web app.kubernetes.io/managed-by=Helm")
		h.Kubectl("annotate deploy/web meta.helm.sh/release-name=shop meta.helm.sh/release-namespace=" + h.Namespace)
		proxy := faultProxy(h)
		var open atomic.Int32
		proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
			if !request.Watch || !strings.Contains(request.Line, "/secrets") {
				return nil
			}
			return func(w http.ResponseWriter, r *http.Request, act func()) {
				if !strings.Contains(r.Header.Get("Accept"), "as=PartialObjectMetadata") {
					h.Errorf("%s asks for whole Secrets", request)
				}
				open.Add(1)
				defer open.Add(-1)
				proxy.Pass(w, r, act)
			}
		})
		watch := h.WithServer(proxy.URL).StartStyrmin("get deploy -w").WaitFor("1/1")
		h.Eventually("a watch of Helm's releases in place of a poll", func() bool { return open.Load() > 0 })
		h.Kubectl("delete deploy/web")
		watch.WaitFor("deleted")
		h.Eventually("the end of that watch", func() bool { return open.Load() == 0 })
		// After a cut, every watch that is still wanted opens again.
		before := watchCount(proxy, "", "/secrets")
		for range 2 {
			watches := watchCount(proxy, "WATCH", "/deployments")
			proxy.Cut()
			h.Eventually("the next watch", func() bool { return watchCount(proxy, "WATCH", "/deployments") > watches })
		}
		if after := watchCount(proxy, "", "/secrets"); after != before {
			h.Errorf("%d more requests for the releases of a workload that is gone", after-before)
		}
	}, harness.LocalOnly)
}

func TestWatchSeesTheFirstChangeOfANamespace(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		watch := h.StartStyrmin("get -w").WaitFor("1 (manifest)")
		h.Styrmin("scale deploy/web --replicas=3").Exits(0)
		watch.WaitFor("3 (override)")
		h.Styrmin("scale deploy/web --stop").Exits(0)
		watch.WaitFor("stopped")
	})
}
