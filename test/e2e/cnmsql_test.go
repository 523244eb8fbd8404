package e2e

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/standin"
)

const (
	mysqlOrders    = "cluster.mysql/orders"
	mysqlInstances = "mysql.cnmsql.co/cluster=orders"
)

func mysqlManifest(instances int, more string) string {
	return fmt.Sprintf(`apiVersion: mysql.cnmsql.co/v1alpha1
kind: Cluster
metadata: {name: orders}
spec:
  instances: %d
  storage: {size: 1Gi}
  %s
`, instances, more)
}

func startMySQL(h *harness.H, instances int, more string) {
	startStandIn(h, standin.MySQL)
	h.Apply(mysqlManifest(instances, more))
	h.WaitField("mysql/orders", ".status.readyInstances", strconv.Itoa(instances))
}

func TestMySQLGrowsAndShrinks(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startMySQL(h, 2, "")
		h.Styrmin("get").Exits(0).Contains(mysqlOrders, "2/2")

		holdStandIn(h, "mysql/orders")
		growth := h.StartStyrmin("scale", mysqlOrders, "--replicas=4").WaitFor("orders-3 cloning")
		h.WaitField("mysql/orders", ".status.instances", "4")
		releaseStandIn(h, "mysql/orders")
		growth.Wait().Exits(0).Contains("2 → 4")
		h.Styrmin("explain", mysqlOrders, "--replicas=3").Exits(0).Contains("primary", "removed; volume orders-4 stays")

		holdStandIn(h, "mysql/orders")
		h.Kubectl("scale mysql/orders --replicas=3")
		h.WaitField("mysql/orders", ".status.readyInstances", "3")
		h.WaitField("mysql/orders", ".status.conditions[0].status", "True")
		h.Styrmin("scale", mysqlOrders, "--replicas=3", standInTimeout).Exits(3).StderrContains("orders-4 still running")
		releaseStandIn(h, "mysql/orders")
		h.Styrmin("scale", mysqlOrders, "--replicas=3").Exits(0)
		if left := h.Pods(mysqlInstances); len(left) != 3 {
			h.Errorf("done with %d pods", len(left))
		}
		h.Styrmin("explain", mysqlOrders).Contains("kept from an earlier shrink", "orders-4")
	}, harness.LocalOnly)
}

func TestMySQLRefusals(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startMySQL(h, 3, "maxSyncReplicas: 1")
		h.SetStatus("mysql/orders", "{targetPrimary: orders-3}")
		h.WaitField("mysql/orders", ".status.currentPrimary", "orders-3")

		h.Styrmin("scale mysql/orders --replicas=2 -o json").Exits(2).HasFinding("MYSQL_PRIMARY_STRANDED", "kubectl cnmsql promote orders orders-1")
		h.Styrmin("scale mysql/orders --replicas=1 -o json").Exits(2).HasFinding("MYSQL_BELOW_SYNC_REPLICAS").HasFinding("MYSQL_PRIMARY_RESTARTS")
		h.Styrmin("scale mysql/orders --replicas=0 -o json").Exits(2).HasFinding("INVALID_REPLICA_COUNT", "at least 1 instance").Lacks("the rule allows")
		h.Styrmin("scale --stop --all").Exits(0).Contains("at least 1 instance")
		h.WaitField("mysql/orders", ".spec.instances", "3")

		h.Styrmin("scale mysql/orders --replicas=2 --allow=MYSQL_PRIMARY_STRANDED", standInTimeout).Exits(3).StderrContains("orders-3 still running")
		h.SetStatus("mysql/orders", "{targetPrimary: orders-1}")
		h.WaitField("mysql/orders", ".status.currentPrimary", "orders-1")
		h.Styrmin("scale mysql/orders --replicas=2").Exits(0)
	})
}

func TestMySQLWaitsForThePrimaryToRestart(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startMySQL(h, 1, "")
		before := h.Field("pod/orders-1", ".metadata.uid")
		h.Styrmin("scale mysql/orders --replicas=2 -o json").Exits(2).HasFinding("MYSQL_PRIMARY_RESTARTS")
		h.Styrmin("scale mysql/orders --replicas=2 --allow=MYSQL_PRIMARY_RESTARTS -o json").Exits(0).Outcome(api.OutcomeScaled)
		if h.Field("pod/orders-1", ".metadata.uid") == before {
			h.Error("done before the primary had restarted")
		}
	})
}

func TestMySQLOfALaterReleaseSwitchesOverAndRestartsNothing(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(mysqlManifest(3, ""))
		h.Kubectl("annotate mysql/orders", standin.LateReleaseAnnotation+"=true")
		startMySQL(h, 3, "")
		h.SetStatus("mysql/orders", "{targetPrimary: orders-3}")
		h.WaitField("mysql/orders", ".status.currentPrimary", "orders-3")
		first := h.Field("pod/orders-1", ".metadata.uid")

		h.Styrmin("scale mysql/orders --replicas=1 -o json").Exits(0).HasFinding("MYSQL_PRIMARY_SWITCHES").LacksFinding("MYSQL_PRIMARY_RESTARTS")
		if left := h.Pods(mysqlInstances); len(left) != 1 {
			h.Errorf("done with %d pods", len(left))
		}
		h.Styrmin("scale mysql/orders --replicas=2 -o json").Exits(0).LacksFinding("MYSQL_PRIMARY_RESTARTS")
		h.WaitField("pod/orders-1", ".metadata.uid", first)
	})
}

// Kubernetes reckons each budget against the Cluster's whole count, though it selects only some of the pods.
func TestMySQLBudgetsAllowWhatExplainSays(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startMySQL(h, 3, "")
		h.Kubectl("label pod orders-1 role=primary")
		h.Kubectl("label pod orders-2 orders-3 role=replica")
		for _, role := range []string{"primary", "replica"} {
			h.Kubectl("create pdb --max-unavailable=1", role, "--selector=role="+role)
			// The controller learns of a new kind within 30 seconds, and tries again only when the budget changes.
			h.Eventually("the budget to count the pods", func() bool {
				h.Kubectl("annotate --overwrite", "pdb/"+role, "tried="+time.Now().Format(time.TimeOnly))
				return h.Field("pdb/"+role, ".status.expectedPods") == "3"
			})
			h.WaitField("pdb/"+role, ".status.disruptionsAllowed", "0")
		}
		h.Styrmin("explain", mysqlOrders).Exits(0).Contains("orders-primary allows none", "orders-replicas allows 0")
	})
}

func TestMySQLGroupNeverShrinksToOne(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startMySQL(h, 2, "replication: {mode: groupReplication}")
		h.Styrmin("scale mysql/orders --replicas=1 -o json").Exits(2).HasFinding("MYSQL_QUORUM_AT_RISK")
		h.Styrmin("scale mysql/orders --replicas=1 --allow=MYSQL_QUORUM_AT_RISK,MYSQL_PRIMARY_RESTARTS").Exits(3).StderrContains("leaves orders-2 running")
		h.Styrmin("check -o json").Exits(2).Contains("MYSQL_QUORUM_AT_RISK")
	})
}

func TestMySQLManifest(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.WriteFile("orders.yaml", mysqlManifest(2, "maxSyncReplicas: 2"))
		h.Styrmin("check -f orders.yaml").Exits(2).Contains("MYSQL_BELOW_SYNC_REPLICAS", "orders.yaml:5")
		h.WriteFile("orders.yaml", mysqlManifest(2, "maxSyncReplicas: two"))
		h.Styrmin("check -f orders.yaml").Exits(2).Contains("VALIDATION_ERROR", "spec.maxSyncReplicas", "orders.yaml:7")
		h.WithStdin(mysqlManifest(3, "maxSyncReplicas: 2")).Styrmin("check -f - --fail-on=warning").Exits(0)
		h.WithStdin(mysqlManifest(3, "maxSyncReplicas: 2")).Styrmin("check -f - --live").Exits(0)
		h.WithStdin(mysqlManifest(2, "maxSyncReplicas: 2")).Styrmin("check -f - --live").Exits(2).Contains("MYSQL_BELOW_SYNC_REPLICAS")
	})
}
