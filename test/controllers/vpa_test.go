package controllers

import (
	"fmt"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const vpaModule = "k8s.io/autoscaler/vertical-pod-autoscaler"

// The test writes the recommendation. With no admission controller, the updater evicts each new pod too.
func TestVPAEvictsOnlyFromItsMinimumOn(t *testing.T) {
	run(t, func(h *harness.H) {
		// The API version of web's reference names no group, which a VPA does not mind.
		for name, version := range map[string]string{"web": "v1", "clock": "apps/v1"} {
			h.Apply(harness.Deployment(name, 2, harness.CPURequest), fmt.Sprintf(`{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler,
  metadata: {name: %[1]s}, spec: {targetRef: {apiVersion: %[2]s, kind: Deployment, name: %[1]s}, updatePolicy: {updateMode: Recreate}}}`, name, version))
			h.WaitRollout("deploy/" + name)
			h.SetStatus("vpa/"+name, `{conditions: [{type: RecommendationProvided, status: "True"}], recommendation: {containerRecommendations: [
  {containerName: app, target: {cpu: 300m, memory: 64Mi}, lowerBound: {cpu: 200m, memory: 64Mi}, upperBound: {cpu: 400m, memory: 64Mi}}]}}`)
		}
		evict := func(name string) {
			uids := func() string { return h.Kubectl("get pods -o=jsonpath={..metadata.uid} -l", "app="+name).Stdout }
			h.WaitPods("app="+name, 2, "Ready")
			before := uids()
			h.Eventually("the updater to evict a pod of "+name, func() bool { return uids() != before })
		}
		h.Styrmin("scale deploy/web --replicas=1 -o=json").Exits(0).HasFinding("VPA_CANNOT_EVICT")
		only := h.Pods("app=web")[0].UID

		start(h, "vpa", vpaModule+"/pkg/updater", "--kubeconfig="+h.Kubeconfig, "--vpa-object-namespace="+h.Namespace,
			"--address=127.0.0.1:0", "--use-admission-controller-status=false", "--updater-interval=2s")
		for range 3 {
			evict("clock")
		}
		if pods := h.Pods("app=web"); len(pods) != 1 || pods[0].UID != only {
			h.Fatal("the updater evicted the only pod")
		}
		h.Styrmin("scale deploy/web --replicas=2 --wait=false -o=json").Exits(0).LacksFinding("VPA_CANNOT_EVICT")
		evict("web")
	})
}
