package controllers

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// startKarpenter makes a pool for the test's own pods. It has nodes of 4 cores in two zones, and room for three.
func startKarpenter(h *harness.H) {
	start(h.WithEnv("KUBECONFIG="+h.Kubeconfig, "BATCH_IDLE_DURATION=200ms"), "karpenter", ".")
	h.Apply(fmt.Sprintf(`{apiVersion: karpenter.kwok.sh/v1alpha1, kind: KWOKNodeClass, metadata: {name: %[1]s}}
---
{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: %[1]s}, spec: {limits: {cpu: 12}, disruption: {consolidateAfter: Never}, template: {
  metadata: {labels: {%[2]s: %[1]s}},
  spec: {nodeClassRef: {group: karpenter.kwok.sh, kind: KWOKNodeClass, name: %[1]s}, taints: [{key: %[2]s, value: %[1]s, effect: NoSchedule}],
    requirements: [{key: karpenter.kwok.sh/instance-cpu, operator: In, values: ["4"]},
      {key: topology.kubernetes.io/zone, operator: In, values: [test-zone-a, test-zone-b]}]}}}}`, h.Namespace, harness.PoolKey))
	h.Cleanup(func() {
		h.Kubectl("delete deployments --all")
		h.Kubectl("delete nodepool/" + h.Namespace)
		h.Until(func() error { return h.Kubectl("get nodeclaims").StderrHas("No resources") })
	})
	h.WaitField("nodepool/"+h.Namespace, `.status.conditions[?(@.type=="Ready")].status`, "True")
}

// wantTurnedDown waits until Karpenter itself has given up on a pod of the workload.
func wantTurnedDown(h *harness.H, name string) {
	h.Until(func() error {
		const pods = "-o=jsonpath={range .items[?(@.source.component=='karpenter')]}{.involvedObject.name} {end}"
		return h.Kubectl("get events --field-selector=reason=FailedScheduling", pods).Has(name + "-")
	})
}

func wantShortage(result *harness.Result, severity api.Severity, says string) {
	result.Exits(0).Expect(result.Finding("INSUFFICIENT_CAPACITY", says).Severity == severity, "want the shortage as %s", severity)
}

func TestKarpenterAddsNodesUpToItsLimit(t *testing.T) {
	run(t, func(h *harness.H) {
		startKarpenter(h)
		// A pod of 3 cores has a node to itself.
		h.Apply(harness.Deployment("web", 0, h.OnOwnNodes, harness.Requests("3", "16Mi")), harness.Deployment("api", 0, h.OnOwnNodes, harness.Requests("3", "16Mi")))
		h.Styrmin("capacity --replicas=1").Exits(0).Contains("nodepool/"+h.Namespace, "fits once nodes have been added")
		h.Styrmin("capacity --replicas=2").Exits(2)
		h.Styrmin("scale deploy --all --replicas=1 -o=json").Exits(0).Healthy()
		wantShortage(h.Styrmin("scale deploy/web --replicas=2 --wait=false -o=json"), api.SeverityInfo, "can add nodes")
		h.Styrmin("wait deploy/web").Exits(0)

		// The KWOK provider reports what was requested of a node as its capacity. The 3 cores that are left make no node.
		h.WaitField("nodepool/"+h.Namespace, ".status.resources.cpu", "9")
		wantShortage(h.Styrmin("scale deploy/web --replicas=3 --wait=false -o=json"), api.SeverityWarning, "is at 9 of its limit of 12 cpu")
		wantTurnedDown(h, "web")
		h.WaitPods("app=web", 2, "Ready")
	}, harness.Alone)
}

func TestKarpenterMakesOnlyNodesThatThePoolAllows(t *testing.T) {
	run(t, func(h *harness.H) {
		startKarpenter(h)
		selecting := func(key, value string) harness.PodOption {
			return func(pod *corev1.PodTemplateSpec) { pod.Spec.NodeSelector[key] = value }
		}
		for name, ruledOut := range map[string]struct {
			by   harness.PodOption
			says string
		}{
			"zone":  {selecting(corev1.LabelTopologyZone, "test-zone-c"), "suits their node selector"},
			"label": {selecting("disk", "fast"), "suits their node selector"},
			"size":  {harness.Requests("5", "16Mi"), "no node with more than 4 cpu"},
			"taint": {func(pod *corev1.PodTemplateSpec) { pod.Spec.Tolerations = nil }, "do not tolerate"},
		} {
			h.Apply(harness.Deployment(name, 0, h.OnOwnNodes, ruledOut.by))
			wantShortage(h.Styrmin("scale --replicas=1 --wait=false -o=json deploy/"+name), api.SeverityWarning, ruledOut.says)
			wantTurnedDown(h, name)
		}
		h.Apply(harness.Deployment("arm", 0, h.OnOwnNodes, selecting(corev1.LabelArchStable, "arm64"), selecting(corev1.LabelTopologyZone, "test-zone-b")))
		h.Styrmin("scale deploy/arm --replicas=1 -o=json").Exits(0).Healthy().Outcome(api.OutcomeScaled)
	}, harness.Alone)
}
