package cnmsql

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
)

var clusterKind = schema.GroupKind{Group: "mysql.cnmsql.co", Kind: "Cluster"}

const (
	clusterLabel = "mysql.cnmsql.co/cluster"
	// instanceLabel tells instances from backup pods, which carry the cluster's label too.
	instanceLabel = "mysql.cnmsql.co/instance"
	roleLabel     = "mysql.cnmsql.co/role"
	containerName = "mysql"
)

// cluster is the part of a Cluster that bears on its count.
type cluster struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              clusterSpec   `json:"spec"`
	Status            clusterStatus `json:"status"`
}

type clusterSpec struct {
	Instances               *int32 `json:"instances"`
	MinSyncReplicas         int32  `json:"minSyncReplicas"`
	MaxSyncReplicas         int32  `json:"maxSyncReplicas"`
	FailoverDelay           int32  `json:"failoverDelay"`
	EnablePDB               *bool  `json:"enablePDB"`
	EnableSwitchoverOnDrain *bool  `json:"enableSwitchoverOnDrain"`
	Replication             struct {
		Mode string `json:"mode"`
	} `json:"replication"`
	MySQL struct {
		SemiSync struct {
			Enabled        bool   `json:"enabled"`
			DataDurability string `json:"dataDurability"`
		} `json:"semiSync"`
	} `json:"mysql"`
	NodeMaintenanceWindow struct {
		InProgress bool  `json:"inProgress"`
		ReusePVC   *bool `json:"reusePVC"`
	} `json:"nodeMaintenanceWindow"`
	instanceSpec `json:",inline"`
}

type clusterStatus struct {
	ObservedGeneration         int64              `json:"observedGeneration"`
	ReadyInstances             int32              `json:"readyInstances"`
	CurrentPrimary             string             `json:"currentPrimary"`
	TargetPrimary              string             `json:"targetPrimary"`
	Phase                      string             `json:"phase"`
	PhaseReason                string             `json:"phaseReason"`
	FailedInstances            []string           `json:"failedInstances"`
	DivergedInstances          []string           `json:"divergedInstances"`
	ReplicationBrokenInstances []string           `json:"replicationBrokenInstances"`
	FencedInstances            []string           `json:"fencedInstances"`
	Conditions                 []metav1.Condition `json:"conditions"`
}

func (m *cluster) groupReplication() bool { return m.Spec.Replication.Mode == "groupReplication" }

func (m *cluster) switchesOverOnDrain() bool { return ptr.Deref(m.Spec.EnableSwitchoverOnDrain, true) }

func (m *cluster) selector() string { return clusterLabel + "=" + m.Name + "," + instanceLabel }

// instance names the pod, and the claim, of an ordinal. Ordinals start at 1.
func (m *cluster) instance(ordinal int32) string { return fmt.Sprintf("%s-%d", m.Name, ordinal) }

// ordinal returns the ordinal in an instance's name, or 0 for any other name.
func (m *cluster) ordinal(instance string) int32 {
	digits, ours := strings.CutPrefix(instance, m.Name+"-")
	ordinal, err := strconv.ParseInt(digits, 10, 32)
	if !ours || err != nil {
		return 0
	}
	return int32(ordinal)
}

// highestPrimary is the higher ordinal of the current and the target primary: the lowest count that keeps both.
func (m *cluster) highestPrimary() int32 {
	return max(m.ordinal(m.Status.CurrentPrimary), m.ordinal(m.Status.TargetPrimary))
}

// trouble returns the fault that the Cluster's status reports for an instance, or "".
func (m *cluster) trouble(instance string) string {
	switch {
	case slices.Contains(m.Status.FailedInstances, instance):
		return "failed"
	case slices.Contains(m.Status.DivergedInstances, instance):
		return "diverged"
	case slices.Contains(m.Status.ReplicationBrokenInstances, instance):
		return "not replicating"
	default:
		return ""
	}
}

// halted says whether the operator has stopped reconciling. The phase Degraded does not count: a normal scale-up shows
// it too.
func (m *cluster) halted() bool { return m.Status.Phase == "Blocked" || m.Status.Phase == "FullOutage" }

// above returns the names of the pods whose ordinal is above count.
func (m *cluster) above(instances []*corev1.Pod, count int32) []string {
	var names []string
	for _, pod := range instances {
		if m.ordinal(pod.Name) > count {
			names = append(names, pod.Name)
		}
	}
	return names
}

func quorum(members int32) int32 { return members/2 + 1 }

// toleratedFailures is how many members a Group Replication group can lose and still take writes.
func toleratedFailures(members int32) int32 { return members - quorum(members) }
