package e2e

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func appsPool(name, spec string) string {
	return fmt.Sprintf("apiVersion: testbed.example/v1\nkind: Pool\nmetadata: {name: %s}\nspec: %s\n", name, spec)
}

func TestAppsCustomResourceIsJudgedByItsPods(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		// The test plays the controller, through a Deployment that the Pool owns.
		h.Apply(appsPool("blue", "{}"))
		h.SetStatus("pool/blue", "{selector: app=workers}")
		workers := harness.Deployment("workers", 0)
		workers.OwnerReferences = []metav1.OwnerReference{{
			APIVersion: "testbed.example/v1", Kind: "Pool", Name: "blue", UID: types.UID(h.Field("pool/blue", ".metadata.uid")), Controller: new(true),
		}}
		h.Apply(workers)
		h.Styrmin("get").Exits(0).Matches(`pool.testbed/blue +not set`).Lacks("deployment/workers")

		h.Styrmin("scale pool/blue --replicas=2 --wait=false").Exits(0)
		h.WaitField("pool/blue", ".spec.workers.count", "2")
		h.SetStatus("pool/blue", "{workers: 2}")
		h.Styrmin("scale pool/blue --replicas=2 --timeout=1s").Exits(3).StderrContains("ready 0/2")
		waiting := h.StartStyrmin("scale pool/blue --replicas=2 -o json").WaitFor("ready 0/2")
		h.Kubectl("scale deploy/workers --replicas=2")
		waiting.Wait().Exits(0).Healthy()

		h.Styrmin("explain pod/" + h.Pods("app=workers")[0].Name).Exits(0).Contains("belongs to pool.testbed/blue and runs revision 1")
		refusal := h.Styrmin("scale deploy/workers --replicas=3 -o json").Exits(2).Finding("OWNED_BY_CONTROLLER")
		h.Shell(appsCommandOf(refusal.Remedy) + " --wait=false").Exits(0)
		h.WaitField("pool/blue", ".spec.workers.count", "3")
	})
}

func TestAppsCustomResourceSchema(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(appsPool("blue", "{workers: {count: 2}}"))
		h.Styrmin("scale pool/blue --replicas=21 --dry-run=client -o json").Exits(2).HasFinding("INVALID_REPLICA_COUNT", "at most 20")
		h.Styrmin("scale pool/blue --replicas=13 -o json").Exits(2).HasFinding("INVALID_REPLICA_COUNT", "must not be 13")
		waiting := h.StartStyrmin("scale pool/blue --replicas=20").WaitFor("0/20")
		h.SetStatus("pool/blue", "{workers: 20}")
		waiting.Wait().Exits(0)
	})
}

func TestAppsCustomResourceWithoutItsDefinition(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(appsPool("blue", "{workers: {count: 2}}"), appsPool("fresh", "{}"))
		user := h.AsUser(harness.Rule("get,list", "testbed.example", "pools"), harness.Rule("get,patch", "testbed.example", "pools/scale"))
		user.Styrmin("get pools").Exits(0).Matches(`blue +2 \(manifest\)`).Matches(`fresh +not set`)
		user.Styrmin("scale pools blue fresh --replicas=3 --wait=false -o json").Exits(0).
			HasFinding("NOT_CHECKED", "patch pools.testbed.example").LacksFinding("ADMISSION_DENIED")
		h.WaitField("pool/blue", ".spec.workers.count", "3")
		h.WaitField("pool/fresh", ".spec.workers.count", "3")
	})
}

// appsAdmitFive is a validating webhook that allows a Pool at most five workers.
func appsAdmitFive(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	var pool struct {
		Spec struct{ Workers struct{ Count int } }
	}
	if json.NewDecoder(r.Body).Decode(&review) != nil || json.Unmarshal(review.Request.Object.Raw, &pool) != nil {
		http.Error(w, "not a review of a Pool", http.StatusBadRequest)
		return
	}
	count := pool.Spec.Workers.Count
	review.Response = &admissionv1.AdmissionResponse{
		UID: review.Request.UID, Allowed: count <= 5,
		Result: &metav1.Status{Code: http.StatusForbidden, Message: fmt.Sprintf("the licence covers 5 workers, not %d", count)},
	}
	_ = json.NewEncoder(w).Encode(review)
}

func TestAppsWebhookIsAsked(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		var down atomic.Bool
		webhook := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if down.Load() {
				panic(http.ErrAbortHandler)
			}
			appsAdmitFive(w, r)
		}))
		h.Cleanup(webhook.Close)
		authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: webhook.Certificate().Raw})
		h.Apply(appsPool("blue", "{workers: {count: 2}}"), fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: %[1]s}
webhooks:
- name: licence.testbed.example
  clientConfig: {url: %[2]q, caBundle: %[3]s}
  namespaceSelector: {matchLabels: {%[4]s: %[1]s}}
  rules: [{operations: [UPDATE], apiGroups: [testbed.example], apiVersions: [v1], resources: [pools]}]
  sideEffects: None
  admissionReviewVersions: [v1]
`, h.Namespace, webhook.URL, base64.StdEncoding.EncodeToString(authority), corev1.LabelMetadataName))
		h.Cleanup(func() { h.Kubectl("delete validatingwebhookconfiguration", h.Namespace) })
		h.Until(func() error {
			return h.TryKubectl("patch pool/blue --dry-run=server --type=merge -p", `{"spec": {"workers": {"count": 6}}}`).StderrHas("licence")
		})
		scale := func(args string) *harness.Result { return h.Styrmin("scale pool/blue --wait=false -o json " + args) }

		scale("--replicas=6").Exits(2).HasFinding("ADMISSION_DENIED", "covers 5 workers, not 6")
		h.WaitField("pool/blue", ".spec.workers.count", "2")
		scale("--replicas=6 --dry-run=client").Exits(0).Outcome(api.OutcomeDryRun)
		scale("--replicas=5").Exits(0).Healthy()

		// kubectl goes past the webhook. From there a step back is allowed, and a step further is not.
		h.Kubectl("scale pool/blue --replicas=9")
		scale("--replicas=10").Exits(2).HasFinding("ADMISSION_DENIED")
		scale("--replicas=7").Exits(0).HasFinding("ADMISSION_DENIED", "rejected as well")

		down.Store(true)
		scale("--replicas=8").Exits(0).HasFinding("NOT_CHECKED", "failed calling webhook").LacksFinding("ADMISSION_DENIED")
	}, harness.LocalOnly)
}
