package e2e

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const podDenied = "POD_ADMISSION_DENIED"

func TestAdmissionRefusalsComeTrue(t *testing.T) {
	withAccount := func(pod *corev1.PodTemplateSpec) { pod.Spec.ServiceAccountName = "web" }
	for says, forbid := range map[string]string{
		"PodSecurity": "label namespace/NS pod-security.kubernetes.io/enforce=restricted",
		"ccount":      "delete serviceaccount web",
	} {
		t.Run(says, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				h.Kubectl("create serviceaccount web")
				h.Apply(harness.Deployment("web", 2, withAccount))
				h.WaitRollout("deploy/web")
				// A level that only warns must not bring the dry run's warnings to the user.
				h.Kubectl("label namespace", h.Namespace, "pod-security.kubernetes.io/warn=restricted")
				h.Styrmin("scale deploy/web --replicas=3 --dry-run=server").Exits(0).Lacks(podDenied, "PodSecurity")
				h.Kubectl(strings.Replace(forbid, "NS", h.Namespace, 1))

				h.Until(func() error { return h.Styrmin("explain deploy/web --replicas=3").Has(podDenied) })
				viewer := h.AsBuiltIn("view")
				viewer.Styrmin("explain deploy/web --replicas=3 -o json").HasFinding(podDenied, says).Lacks("create pods")
				viewer.Styrmin("check --fail-on=warning -o json").Exits(2).HasFinding(podDenied, says)
				h.Styrmin("scale deploy/web --replicas=1 -o json").Exits(0).LacksFinding(podDenied)
				h.Styrmin("scale deploy/web --stop -o json").Exits(0).HasFinding(podDenied, "cannot come back", says)

				h.Styrmin("scale deploy/web --start --wait=false").Exits(0)
				h.WaitField("deploy/web", `.status.conditions[?(@.type=="ReplicaFailure")].status`, "True")
				h.WaitPods("app=web", 0, "Ready")
			})
		})
	}
}

// enforce binds a policy to the test's namespace, and returns once a kubectl command is refused by it.
func enforce(h *harness.H, resource, expression, probe string) {
	if !strings.Contains(h.Kubectl("api-resources --api-group=admissionregistration.k8s.io -o name").Stdout, "validatingadmissionpolicies") {
		h.Skip("this Kubernetes has no ValidatingAdmissionPolicy")
	}
	h.Apply(fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: %[1]s}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [%[2]s]}],
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}},
  validations: [{expression: %[3]q, message: against the rules}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: %[1]s},
  spec: {policyName: %[1]s, validationActions: [Deny]}}`, h.Namespace, resource, expression))
	h.Cleanup(func() { h.Kubectl("delete validatingadmissionpolicybinding,validatingadmissionpolicy " + h.Namespace) })
	h.Until(func() error { return h.TryKubectl(probe + " --dry-run=server").StderrHas("against the rules") })
}

const podProbe = "run probe --image=" + harness.NextImage

func TestAPolicyOnPodsComesTrue(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.StatefulSet("db", 1, harness.WithImage(harness.NextImage)), harness.Deployment("web", 1))
		h.WaitRollout("sts/db", "deploy/web")
		enforce(h, "pods", "!object.spec.containers[0].image.endsWith('3.9')", podProbe)

		h.Styrmin("scale deploy/web --replicas=2 -o json").Exits(0).Healthy()
		h.AsBuiltIn("edit").Styrmin("explain sts/db --replicas=2").Contains("info: " + podDenied)
		h.Styrmin("scale sts/db --replicas=2 --wait=false").Exits(0).StderrContains("warning: "+podDenied, "against the rules")
		h.Until(func() error { return h.Styrmin("get sts/db").Has("REPLICA_FAILURE") })
	})
}

func TestAPolicyThatSparesTheControllerRaisesNoAlarm(t *testing.T) {
	// The test bed's controllers act as its administrator, so the people here are other users.
	const controller = "!request.userInfo.username.matches('^(user|edit)-')"
	for name, expression := range map[string]string{
		"any pod of a person":     controller,
		"some pods of a person":   controller + " || !object.spec.containers[0].image.endsWith('3.9')",
		"a pod that has no owner": "has(object.metadata.ownerReferences)",
	} {
		t.Run(name, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				h.Apply(harness.Deployment("web", 1, harness.WithImage(harness.NextImage)))
				h.WaitRollout("deploy/web")
				reader := h.AsClusterUser(nil, []rbacv1.PolicyRule{harness.Rule("*", "*", "*")})
				enforce(reader, "pods", expression, podProbe)
				reader.Styrmin("scale deploy/web --replicas=2 -o json").Exits(0).Healthy().LacksFinding(podDenied)
				h.AsBuiltIn("edit").Styrmin("scale deploy/web --replicas=3 -o json").Exits(0).Healthy().Outcome(api.OutcomeScaled)
			})
		})
	}
}

func TestAPolicyOnTheCountRejectsLaterEdits(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2))
		enforce(h, "deployments", "object.spec.replicas <= 5", "create deployment probe --replicas=6 --image="+harness.Image)
		h.Styrmin("scale deploy/web --replicas=5 -o json").Exits(0).LacksFinding("ADMISSION_DENIED")
		h.Kubectl("annotate deploy/web note=fine")
		h.Styrmin("scale deploy --all --replicas=8 --dry-run=server").Exits(0).StderrContains("warning: ADMISSION_DENIED")
		h.Styrmin("scale deploy/web --replicas=8").Exits(0).StderrContains("warning: ADMISSION_DENIED", "against the rules")
		h.TryKubectl("rollout restart deploy/web").Exits(1).StderrContains("against the rules")
	})
}

// injectSidecars serves, on loopback, a webhook that gives each new pod of the namespace a container of 400m.
func injectSidecars(h *harness.H) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if json.NewDecoder(r.Body).Decode(&review) != nil {
			return
		}
		patch := `[{"op": "add", "path": "/spec/containers/-", "value": {"name": "proxy", "image": "proxy", "resources": {"requests": {"cpu": "400m"}}}}]`
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true, Patch: []byte(patch), PatchType: new(admissionv1.PatchTypeJSONPatch)}
		if err := json.NewEncoder(w).Encode(review); err != nil {
			h.Log(err)
		}
	}))
	h.Cleanup(server.Close)
	authority := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	h.Apply(fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: %[1]s},
  webhooks: [{name: mesh.testbed.example, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "%[2]s", caBundle: %[3]s},
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}},
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]}`, h.Namespace, server.URL, authority))
	h.Cleanup(func() { h.Kubectl("delete mutatingwebhookconfiguration " + h.Namespace) })
	h.Until(func() error { return h.Kubectl(podProbe + " --dry-run=server -o yaml").Has("proxy") })
}

func TestQuotaIsChargedForThePodAsAdmissionLeavesIt(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		injectSidecars(h)
		h.Apply(harness.Deployment("web", 0, harness.Requests("100m", "16Mi")), roomQuota("1"))
		h.WaitField("quota/compute", `.status.used.requests\.cpu`, "0")
		h.Styrmin("scale deploy/web --replicas=3 -o json").Exits(2).HasFinding("QUOTA_EXCEEDED", "2 of 3", "takes 500m")
		h.Styrmin("scale deploy/web --replicas=3 --wait=false --allow=QUOTA_EXCEEDED").Exits(0)
		h.WaitField("deploy/web", `.status.conditions[?(@.type=="ReplicaFailure")].status`, "True")
		h.WaitPods("app=web", 2, "Ready")
	}, harness.LocalOnly)
}
