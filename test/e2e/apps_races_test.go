package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// appsBeforeEachWrite returns a handle whose writes of a scale subresource are each
// preceded by a patch of deployment/web, unless the function returns "" for that attempt.
func appsBeforeEachWrite(h *harness.H, patchFor func(attempt int32) string, subresource ...string) *harness.H {
	server, err := url.Parse(h.Config.Host)
	h.Must(err)
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.Transport, err = rest.TransportFor(h.Config)
	h.Must(err)
	var attempts atomic.Int32
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && strings.HasSuffix(r.URL.Path, "/scale") && !r.URL.Query().Has("dryRun") {
			if patch := patchFor(attempts.Add(1)); patch != "" {
				_, err := h.Client.AppsV1().Deployments(h.Namespace).Patch(r.Context(), "web", types.MergePatchType, []byte(patch),
					metav1.PatchOptions{FieldManager: "kubectl-patch"}, subresource...)
				if err != nil {
					h.Error(err)
				}
			}
		}
		proxy.ServeHTTP(w, r)
	}))
	h.Cleanup(front.Close)
	return h.WithServer(front.URL)
}

func appsOnce(patch string) func(int32) string {
	return func(attempt int32) string {
		if attempt > 1 {
			return ""
		}
		return patch
	}
}

func TestAppsStatusChurnDoesNotFailAWrite(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.WaitRollout("deploy/web")
		churning := appsBeforeEachWrite(h, func(attempt int32) string {
			if attempt > 8 {
				return ""
			}
			return fmt.Sprintf(`{"status": {"collisionCount": %d}}`, attempt)
		}, "status")
		churning.Styrmin("scale deploy/web --current-replicas=1 --replicas=2 -o json").Exits(0).Outcome(api.OutcomeScaled)
		h.WantReplicas("deploy/web", 2)
	})
}

func TestAppsAWriteInBetweenIsCheckedAgain(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 8, harness.Unschedulable))
		h.WaitPods("app=web", 8, "Unschedulable")
		const toOne, toThree = `{"spec": {"replicas": 1}}`, `{"spec": {"replicas": 3}}`

		// 8 to 60 passes, but 1 to 60 does not.
		appsBeforeEachWrite(h, appsOnce(toOne)).Styrmin("scale deploy/web --replicas=60 -o json").Exits(2).HasFinding("LARGE_CHANGE")
		h.WantReplicas("deploy/web", 1)
		h.Styrmin("get deploy/web -o json").Source(api.SourceManual).LacksFinding("OVERRIDE_DRIFT")

		appsBeforeEachWrite(h, appsOnce(toThree)).Styrmin("scale deploy/web --current-replicas=1 --replicas=2").Exits(1)
		h.WantReplicas("deploy/web", 3)

		result := appsBeforeEachWrite(h, appsOnce(toOne)).Styrmin("scale deploy/web --replicas=2 --wait=false -o json").Exits(0)
		result.Expect(*result.Report().Replicas.Previous == 1, "the report does not show the count that was replaced")
	})
}

func TestAppsOverwrittenNamesTheWriter(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 0, harness.Unschedulable), harness.Deployment("api", 1))
		waiting := h.StartStyrmin("scale deploy/web --replicas=2 -o json").WaitFor("ready 0/2")
		h.Kubectl("patch deploy/web --field-manager=night-shift -p", `{"spec": {"replicas": 1}}`)
		result := waiting.Wait().Exits(4).Outcome(api.OutcomeOverwritten)
		result.Expect(result.Report().OverwrittenBy == "night-shift", "the writer is not named")

		verifying := h.StartStyrmin("scale deploy/api --replicas=2 --verify-for=1h")
		h.WaitField("deploy/api", ".status.availableReplicas", "2")
		h.Kubectl("scale deploy/api --replicas=1")
		verifying.Wait().Exits(4).StderrContains("changed by kubectl")
	})
}
