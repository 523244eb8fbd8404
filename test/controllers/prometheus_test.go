package controllers

import (
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const prometheusModule = "github.com/prometheus-operator/prometheus-operator"

func startMonitoring(h *harness.H, kind, spec string) {
	start(h, "prometheus-operator", prometheusModule+"/cmd/operator", "--namespaces="+h.Namespace, "--web.listen-address=127.0.0.1:0")
	create(h, `{apiVersion: monitoring.coreos.com/v1, kind: `+kind+`, metadata: {name: main}, spec: {`+spec+`}}`)
	h.WaitField(kind+"/main", `.status.conditions[?(@.type=="Available")].status`, "True")
}

func TestPrometheusShardsAndReplicas(t *testing.T) {
	run(t, func(h *harness.H) {
		const target, pods = "prometheus.monitoring/main", "app.kubernetes.io/name=prometheus"
		startMonitoring(h, "Prometheus", "replicas: 2")
		h.Styrmin("scale --replicas=3 -o=json", target).Exits(0).HasFinding("OPERATOR_RULE", "spec.shards")
		wantPods(h, pods, 6)
		h.Styrmin("scale --component=replicas --replicas=1 --change=lean", target).Exits(0)
		wantPods(h, pods, 3)
		h.Styrmin("undo lean").Exits(0)
		wantPods(h, pods, 6)

		h.Styrmin("scale --replicas=0 -o=json", target).Exits(2).HasFinding("OPERATOR_RULE", "1 shard in place of 0")
		h.Kubectl("scale --replicas=0", target)
		h.WaitPods(pods, 2, "Ready")
		h.Eventually("the other shards to go", func() bool { return len(h.Pods(pods)) == 2 })
		h.Styrmin("scale --component=replicas --stop", target).Exits(0)
		wantPods(h, pods, 0)
	})
}

func TestMonitoringKindsAndTheirStatefulSets(t *testing.T) {
	for kind, c := range map[string]struct{ spec, child, flags string }{
		"Prometheus":   {"replicas: 2", "prometheus-main", " --component=replicas"},
		"Alertmanager": {"replicas: 2", "alertmanager-main", ""},
		"ThanosRuler":  {"replicas: 2, queryEndpoints: [query]", "thanos-ruler-main", ""},
	} {
		t.Run(kind, func(t *testing.T) {
			run(t, func(h *harness.H) {
				target, child := kind+"/main", "sts/"+c.child
				startMonitoring(h, kind, c.spec)
				h.Styrmin("scale --replicas=3 -o=json"+c.flags, target).Exits(0).Verdict(api.VerdictHolds).Healthy()
				wantPods(h, "", 3)

				h.Styrmin("scale --replicas=1 -o=json", child).Exits(2).Verdict(api.VerdictReverts).HasFinding("OWNED_BY_CONTROLLER")
				h.Kubectl("scale --replicas=1", child)
				h.WaitField(child, ".spec.replicas", "3")

				h.Kubectl("patch --type=merge", target, "-p", `{"spec": {"paused": true}}`)
				h.WaitField(target, ".status.paused", "true")
				h.Styrmin("scale --replicas=4"+c.flags, target).Exits(2).StderrContains("spec.paused is set")
				h.Styrmin("scale --replicas=1", child).Exits(0)
				wantPods(h, "", 1)
				h.Kubectl("patch --type=merge", target, "-p", `{"spec": {"paused": false}}`)
				h.WaitField(child, ".spec.replicas", "3")
			})
		})
	}
}
