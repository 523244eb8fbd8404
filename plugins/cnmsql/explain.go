package cnmsql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// listedOrdinals limits the rows for instances that have no pod, since the user may type any count.
const listedOrdinals = 32

func (j judge) Explain() []api.Section {
	if j.Count < 1 {
		return nil
	}
	return []api.Section{j.instancesSection(), j.availabilitySection(), j.autoscalingSection()}
}

func (j judge) instancesSection() api.Section {
	instances, read := j.Pods()
	volumes := j.volumes()
	byOrdinal := map[int32]*corev1.Pod{}
	var ordinals []int32
	for _, pod := range instances {
		byOrdinal[j.ordinal(pod.Name)] = pod
		ordinals = append(ordinals, j.ordinal(pod.Name))
	}
	for ordinal := range min(max(j.Count, j.Target.Desired()), listedOrdinals) {
		ordinals = append(ordinals, ordinal+1)
	}
	slices.Sort(ordinals)
	section := api.Section{Title: "Instances", Columns: []string{"INSTANCE", "ROLE", "STATE", "NODE"}, Lines: j.volumeLines(volumes)}
	if j.Change.Moves() {
		section.Columns = append(section.Columns, fmt.Sprintf("AT %d", j.Count))
	}
	for _, ordinal := range slices.Compact(ordinals) {
		row := []string{j.instance(ordinal), j.role(ordinal), "no pod", "-"}
		if pod := byOrdinal[ordinal]; pod != nil {
			row[2], row[3] = j.state(pod), cmp.Or(pod.Spec.NodeName, "-")
		} else if !read.Known() {
			row[2] = "unknown"
		}
		if j.Change.Moves() {
			row = append(row, j.effectOn(ordinal, volumes))
		}
		section.Rows = append(section.Rows, row)
	}
	return section
}

// volumes returns the names of the cluster's claims, which are those of their instances.
func (j judge) volumes() []string {
	claims, _ := j.Snapshot.Objects(framework.Query{
		Kind: schema.GroupKind{Kind: "PersistentVolumeClaim"}, Namespace: j.Namespace, Labels: j.selector(), Optional: true,
	})
	names := make([]string, len(claims))
	for i, claim := range claims {
		names[i] = claim.GetName()
	}
	return names
}

func (j judge) volumeLines(volumes []string) []string {
	lines := []string{"Growth adds one instance at a time. A shrink removes the highest ordinals and keeps their volumes."}
	idle := slices.DeleteFunc(slices.Clone(volumes), func(name string) bool { return j.ordinal(name) <= j.Target.Desired() })
	if len(idle) > 0 {
		lines = append(lines, "Volumes kept from an earlier shrink, which growth uses again: "+strings.Join(idle, ", ")+
			". Delete one that is too old to catch up from the binary logs before you grow.")
	}
	return lines
}

func (j judge) role(ordinal int32) string {
	switch j.instance(ordinal) {
	case j.Status.CurrentPrimary:
		return "primary"
	case j.Status.TargetPrimary:
		return "becoming primary"
	default:
		return "replica"
	}
}

func (j judge) effectOn(ordinal int32, volumes []string) string {
	name := j.instance(ordinal)
	switch {
	case ordinal > j.Count && name == j.Status.CurrentPrimary && j.switchesOver():
		return "switched over, then removed"
	case ordinal > j.Count && name == j.Status.CurrentPrimary:
		return "stranded"
	case ordinal > j.Count && j.groupReplication() && j.Count == 1:
		return "left running"
	case ordinal > j.Count:
		return "removed; volume " + name + " stays"
	case ordinal > j.Change.From && slices.Contains(volumes, name):
		return "added, on its kept volume"
	case ordinal > j.Change.From:
		return "added, cloned from the primary"
	case name == j.Status.CurrentPrimary && len(j.restart()) > 0:
		return "restarts"
	default:
		return "stays"
	}
}

func (j judge) availabilitySection() api.Section {
	return api.Section{Title: "Availability at " + phrase.Count(j.Count, "instance"), Lines: []string{j.replication(), j.budgets()}}
}

func (j judge) replication() string {
	semiSync := j.Spec.MySQL.SemiSync
	switch {
	case j.groupReplication():
		return fmt.Sprintf("Group Replication: the quorum is %d, so the group survives %s.", quorum(j.Count), phrase.Count(toleratedFailures(j.Count), "failure"))
	case j.Count == 1:
		return "A single instance has no replica to fail over to."
	case semiSync.Enabled:
		return fmt.Sprintf("Semi-synchronous replication to %s: minSyncReplicas %d, maxSyncReplicas %d, durability %s.",
			phrase.Count(j.Count-1, "replica"), j.Spec.MinSyncReplicas, j.Spec.MaxSyncReplicas, cmp.Or(semiSync.DataDurability, "preferred"))
	default:
		return fmt.Sprintf("Asynchronous replication: the primary can fail over to %s.", phrase.Count(j.Count-1, "replica"))
	}
}

// hasPDBs says that the operator keeps PodDisruptionBudgets.
func (m *cluster) hasPDBs() bool {
	window := m.Spec.NodeMaintenanceWindow
	return ptr.Deref(m.Spec.EnablePDB, true) && (!window.InProgress || !ptr.Deref(window.ReusePVC, true))
}

func (j judge) budgets() string {
	const gate, none = "PDBs that gate eviction: ", "No PDB gates eviction: "
	switch {
	case !ptr.Deref(j.Spec.EnablePDB, true):
		return none + "spec.enablePDB is false."
	case !j.hasPDBs():
		return none + "a node maintenance window is in progress."
	case j.groupReplication() && j.Count == 1:
		return none + "a group of one has none."
	case j.groupReplication():
		return fmt.Sprintf("%s%s-group has maxUnavailable %d.", gate, j.Name, toleratedFailures(j.Count))
	case j.Count == 1:
		return fmt.Sprintf("%s%s-primary has maxUnavailable 1.", gate, j.Name)
	}
	// Each PDB expects all the Cluster's pods but selects only some, so it counts the others as unavailable.
	return fmt.Sprintf("%s%[2]s-primary allows none, so a drain of the primary's node hangs until a switchover, and %[2]s-replicas allows %d.",
		gate, j.Name, max((j.Count-1)/2-1, 0))
}
