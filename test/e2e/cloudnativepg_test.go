package e2e

import (
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// The test plays the operator itself, by writing pods and the status.
func TestCloudNativePG(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		const target, resource = "cluster.postgresql/ledger", "clusters.postgresql.cnpg.io/ledger"
		addInstance := func(name string) {
			h.Kubectl("run", name, "--image=registry.k8s.io/pause:3.10", "--labels=cnpg.io/cluster=ledger,cnpg.io/podRole=instance",
				"--annotations=cnpg.io/operatorVersion=1.29.1")
		}
		h.Apply(`{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: ledger}, spec: {instances: 2, maxSyncReplicas: 1}}`)
		addInstance("ledger-1")
		addInstance("ledger-2")
		h.SetStatus(resource, "{instances: 2, readyInstances: 2, phase: Cluster in healthy state}")
		h.Styrmin("get").Exits(0).Contains(target, "2/2")
		h.Styrmin("scale", target, "--replicas=1", "-o=json").Exits(2).Verdict(api.VerdictReverts).HasFinding("POSTGRES_BELOW_SYNC_REPLICAS")

		growth := h.StartStyrmin("scale", target, "--replicas=3").WaitFor("ready 2/3")
		h.SetStatus(resource, "{instances: 3, phase: Creating a new replica}")
		addInstance("ledger-3")
		growth.WaitFor("ready 3/3, but its status says ready 2/3, Creating a new replica")
		h.SetStatus(resource, "{readyInstances: 3, phase: Cluster in healthy state}")
		growth.Wait().Exits(0).Contains("2 → 3")
	})
}
