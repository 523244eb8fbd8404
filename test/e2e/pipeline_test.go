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
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// keepWithinOneAndFour is a mutating webhook on the count of a Scale, and on the bounds of an HPA.
func keepWithinOneAndFour(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	var scale autoscalingv1.Scale
	if json.NewDecoder(r.Body).Decode(&review) != nil || json.Unmarshal(review.Request.Object.Raw, &scale) != nil {
		http.Error(w, "no review", http.StatusBadRequest)
		return
	}
	patch := fmt.Sprintf(`[{"op": "add", "path": "/spec", "value": {"replicas": %d}}]`, min(max(scale.Spec.Replicas, 1), 4))
	if review.Request.SubResource == "" {
		patch = `[{"op": "add", "path": "/spec/minReplicas", "value": 1}, {"op": "add", "path": "/spec/maxReplicas", "value": 4}]`
	}
	review.Response = &admissionv1.AdmissionResponse{
		UID: review.Request.UID, Allowed: true, Patch: []byte(patch), PatchType: new(admissionv1.PatchTypeJSONPatch),
	}
	_ = json.NewEncoder(w).Encode(review)
}

func TestPipelineAWebhookAltersTheCount(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		webhook := httptest.NewTLSServer(http.HandlerFunc(keepWithinOneAndFour))
		h.Cleanup(webhook.Close)
		authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: webhook.Certificate().Raw})
		h.Apply(harness.Deployment("web", 2), harness.Deployment("api", 2), harness.HPA("api", 1, 4), fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: %[1]s}
webhooks:
- name: cap.testbed.example
  clientConfig: {url: %[2]q, caBundle: %[3]s}
  namespaceSelector: {matchLabels: {%[4]s: %[1]s}}
  rules: [{operations: [UPDATE], apiGroups: ["*"], apiVersions: ["*"], resources: [deployments/scale, horizontalpodautoscalers]}]
  sideEffects: None
  admissionReviewVersions: [v1]
`, h.Namespace, webhook.URL, base64.StdEncoding.EncodeToString(authority), corev1.LabelMetadataName))
		h.Cleanup(func() { h.Kubectl("delete mutatingwebhookconfiguration", h.Namespace) })
		h.Until(func() error {
			return h.Kubectl("patch deploy/web --subresource=scale --dry-run=server -o yaml -p", `{"spec": {"replicas": 9}}`).Has("replicas: 4")
		})

		h.Styrmin("scale deploy/web --replicas=9 --dry-run=server").Exits(4).Contains("2 → 4 pods").StderrContains("would store 4")
		h.WantReplicas("deploy/web", 2)
		h.Styrmin("scale deploy/web --replicas=9 --wait=false").Exits(4).Contains("2 → 4 pods").StderrContains("webhook")
		h.WantReplicas("deploy/web", 4)
		stop := h.Styrmin("scale deploy/web --stop -o json").Exits(4).Outcome(api.OutcomeOverwritten)
		stop.Expect(*stop.Report().Replicas.Desired == 1 && stop.Report().Written == api.WrittenYes, "want the stored count, written")
		h.Styrmin("scale deploy/web --replicas=3 --wait=false").Exits(0)
		h.Styrmin("scale deploy/api --replicas=3 --autoscaler=floor --wait=false").Exits(4).StderrContains("stored 1 in place of 3")
	}, harness.LocalOnly)
}

func TestPipelineTheAdviceToWaitAgainScalesNothing(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1, harness.Unschedulable))
		first := h.Styrmin("scale deploy/web --by=2 --timeout=1s -o json").Exits(3).StderrContains("to wait again:").Lacks("the same command")
		h.Shell(first.Report().WaitAgain + " --timeout=1s").Exits(3).Contains("stays at 3 pods (not reached)").Lacks("written")
		h.WantReplicas("deploy/web", 3)
	})
}

func TestPipelineAFloorUnderTheRunningCountCountsThePodsThatRun(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 4), harness.HPA("web", 1, 6))
		h.WaitRollout("deploy/web")
		h.Styrmin("scale deploy/web --replicas=2 --autoscaler=floor").Exits(0).Contains("ready 4/4")
	}, harness.LocalOnly)
}

func TestPipelineANamespaceThatDoesNotExist(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.WriteFile("shop.yaml", faultManifests)
		h.WriteFile("web.yaml", h.YAML(harness.Deployment("web", 1)))
		for _, namespace := range []string{h.Namespace + "-typo", h.Namespace + ",default"} {
			for _, command := range []string{
				"scale --all --start", "scale --all --stop", "scale deploy --all --clear", "scale deploy/web --replicas=1",
				"apply -f shop.yaml", "apply -f shop.yaml --dry-run=client", "check", "explain deploy/web",
			} {
				h.Styrmin(command, "-n", namespace).Exits(1).StderrContains("not found")
			}
		}
		h.Styrmin("get -n", h.Namespace+"-typo").Exits(0)
		h.Styrmin("check -f web.yaml -n", h.Namespace+"-typo").Exits(0)
		h.Styrmin("scale --all --stop").Exits(0)
		h.AsUser(harness.Rule("get,list", "*", "deployments,configmaps")).Styrmin("scale deploy --all --stop").Exits(0)
	})
}

func TestPipelineStartAllNamesWhatStaysAtZero(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2), harness.Deployment("retired", 0))
		stopped := h.Styrmin("scale --all --stop --wait=false -o json").Exits(0).Lacks("still at 0")
		stopped.Expect(stopped.List().Written == api.WrittenYes, "the list does not say that it was written")
		h.Styrmin("scale --all --start --dry-run").Exits(0).StderrMatches("still at 0: deployment/retired\n$")
		h.Styrmin("scale --all --start").Exits(0).StderrMatches("still at 0: deployment/retired\n$")
		h.Kubectl("delete deploy/retired")
		again := h.Styrmin("scale --all --start -o json").Exits(0).Lacks("still at 0")
		again.Expect(again.List().Written == api.WrittenNo, "the list does not say that nothing was written")
	})
}

func TestPipelineAPersonIsNotTakenForTheAutoscaler(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2, harness.Unschedulable), harness.HPA("web", 1, 8))
		h.Styrmin("scale deploy/web --stop").Exits(0)
		waiting := h.StartStyrmin("scale deploy/web --start").WaitFor("ready 0/2")
		h.Kubectl("scale deploy/web --replicas=4")
		waiting.Wait().Exits(4).Lacks("autoscaler moved")
	}, harness.LocalOnly)
}

func TestPipelineTheAutoscalerIsNotTakenForAPerson(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2), harness.HPA("web", 1, 8))
		h.Styrmin("scale deploy/web --stop").Exits(0)
		waiting := h.StartStyrmin("scale deploy/web --start --verify-for=1h").WaitFor("verifying")
		h.Kubectl("patch hpa/web -p", `{"spec": {"minReplicas": 4}}`)
		waiting.WaitFor("ready 4/4, verifying")
		// The wait has seen the move and goes on, so only this ends it.
		h.Kubectl("delete deploy/web")
		waiting.Wait().Exits(4).StderrContains("was deleted")
	}, harness.LocalOnly)
}

func TestPipelineVerifyingSaysThatPodsTurnedUnready(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.StatefulSet("db", 1))
		verifying := h.StartStyrmin("scale sts/db --replicas=2 --verify-for=1h").WaitFor("verifying")
		before := strings.Count(verifying.Output(), "ready 1/2")
		h.Kubectl("label pod db-0", harness.StateLabel+"=unready")
		h.Eventually("the wait to see it", func() bool { return strings.Count(verifying.Output(), "ready 1/2") > before })
		h.Kubectl("scale sts/db --replicas=1")
		verifying.Wait().Exits(4).Contains("the pods fell short once after the count was reached")
	}, harness.LocalOnly)
}

func TestPipelineRepeatingARaiseIgnoresAStuckPodToo(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2, harness.StuckTerminating))
		h.WaitRollout("deploy/web")
		h.Kubectl("scale deploy/web --replicas=1")
		h.WaitPods("app=web", 1, "Terminating")
		// Kubernetes dates a pod to the second.
		deleted := time.Now().Unix()
		h.Eventually("the next second", func() bool { return time.Now().Unix() > deleted })
		h.Styrmin("scale deploy/web --replicas=3").Exits(0)
		h.Styrmin("scale deploy/web --replicas=3 --timeout=1m").Exits(0).Contains("unchanged")
	}, harness.LocalOnly)
}

func TestPipelineASilentServerDoesNotOutlastTheWait(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		proxy, written := faultProxy(h), false
		proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
			if written {
				return faultproxy.Hang
			}
			written = request.Write && strings.HasSuffix(request.Line, "/scale")
			return nil
		})
		h.Apply(harness.Deployment("web", 1))
		h.WithServer(proxy.URL).Styrmin("scale deploy/web --replicas=2 --timeout=1s --request-timeout=1h").
			Exits(5).StderrContains("not known whether the count was reached")
	}, harness.LocalOnly)
}

// pipelineEntry returns the ConfigMap and the key of the ledger's only entry.
func pipelineEntry(h *harness.H) (page, key string) {
	pages, err := h.Client.CoreV1().ConfigMaps(h.Namespace).List(h.Context(), faultLedgerPages)
	h.Must(err)
	for _, item := range pages.Items {
		for key := range item.Data {
			if strings.HasPrefix(key, "workload") {
				return "configmap/" + item.Name, key
			}
		}
	}
	h.Fatal("the ledger has no entry")
	return "", ""
}

func TestPipelineAStopThatCannotBeRecordedIsRefused(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2))
		h.Styrmin("scale deploy/web --replicas=3 --wait=false").Exits(0)
		page, _ := pipelineEntry(h)
		stored, err := h.Client.CoreV1().ConfigMaps(h.Namespace).List(h.Context(), faultLedgerPages)
		h.Must(err)
		room := corev1.MaxSecretSize
		for _, item := range stored.Items {
			for _, text := range item.Data {
				if "configmap/"+item.Name == page {
					room -= len(text)
				}
			}
		}
		for _, patch := range []string{
			`{"data": {"filler": "` + strings.Repeat("x", room) + `"}}`, `{"immutable": true, "data": {"filler": null}}`,
		} {
			h.Kubectl("patch --type=merge", page, "--patch-file", h.WriteFile("patch.json", patch))
			h.Styrmin("scale deploy/web --stop -o json").Exits(2).HasFinding("NOT_RECORDED")
			h.WantReplicas("deploy/web", 3)
		}
	})
}

func TestPipelineAReportDropsWhatItsWriteMended(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2))
		h.Styrmin("scale deploy/web --replicas=3").Exits(0)
		page, key := pipelineEntry(h)
		for _, flags := range []string{"--replicas=4", "--replicas=5 --wait=false"} {
			h.Kubectl("patch --type=merge", page, "-p", fmt.Sprintf(`{"data": {%q: "{"}}`, key))
			h.Styrmin("scale deploy/web --dry-run -o json " + flags).Exits(0).HasFinding("LEDGER_ENTRY_DAMAGED")
			mended := h.Styrmin("scale deploy/web -o json " + flags).Exits(0).LacksFinding("LEDGER_ENTRY_DAMAGED")
			mended.Verdict(h.Styrmin("get deploy/web -o json").Report().Forecast.Verdict)
		}
	})
}

// pipelineComponents makes two workloads for the component "web" of faultManifests.
func pipelineComponents(h *harness.H) {
	for _, name := range []string{"one", "two"} {
		workload := harness.Deployment(name, 1)
		workload.Labels = map[string]string{"tier": "web"}
		h.Apply(workload)
	}
	h.WaitRollout("deploy/one", "deploy/two")
	h.WriteFile("shop.yaml", faultManifests)
}

func TestPipelineTargetsThatShareAWriteShareItsFindings(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		pipelineComponents(h)
		h.Styrmin("apply -f shop.yaml").Exits(0)
		reader := h.AsUser(harness.Rule("get,list,watch", "*", "*"), harness.Rule("patch", "apps", "deployments/scale"))
		result := reader.Styrmin("scale deploy/one deploy/two --replicas=2 -o json").Exits(0)
		for _, item := range result.List().Items {
			found := false
			for _, finding := range item.Findings {
				found = found || finding.Code == "NOT_RECORDED"
			}
			result.Expect(found, "%s lacks NOT_RECORDED", item.Target.Name)
		}
	})
}

func TestPipelineApplyChecksItsComponentsTogether(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		pipelineComponents(h)
		h.Kubectl("create quota team --hard=pods=5")
		h.WaitField("quota/team", ".status.used.pods", "2")
		h.Styrmin("apply -f shop.yaml -o json").Exits(2).HasFinding("QUOTA_EXCEEDED", "together")
		h.WantReplicas("deploy/one", 1)
		h.Kubectl("patch quota/team -p", `{"spec": {"hard": {"pods": 6}}}`)
		h.WaitField("quota/team", ".status.hard.pods", "6")
		h.Styrmin("apply -f shop.yaml").Exits(0)
	})
}

func TestPipelineAStartLeavesTheRecordOfALaterStop(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2))
		h.Styrmin("scale deploy/web --stop").Exits(0)
		proxy, started, held, resume := faultProxy(h), false, make(chan struct{}), make(chan struct{})
		fired := false
		proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
			if started && request.Write && !fired && strings.Contains(request.Line, "configmaps") {
				fired = true
				return faultproxy.Following(func() { close(held); <-resume }, proxy.Pass)
			}
			started = started || (request.Write && strings.HasSuffix(request.Line, "/scale"))
			return nil
		})
		start := h.WithServer(proxy.URL).StartStyrmin("scale deploy/web --start")
		h.Eventually("the write after the count", func() bool {
			select {
			case <-held:
				return true
			default:
				return false
			}
		})
		stop := h.Styrmin("scale deploy/web --stop --wait=false")
		close(resume)
		stop.Exits(0)
		start.Wait().Exits(4)
		h.WantReplicas("deploy/web", 0)
		h.Styrmin("scale deploy/web --start").Exits(0)
		h.WantReplicas("deploy/web", 2)
	}, harness.LocalOnly)
}
