package standin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
)

var mysqlClusters = schema.GroupVersionResource{Group: "mysql.cnmsql.co", Version: "v1alpha1", Resource: "clusters"}

const (
	mysqlClusterLabel = "mysql.cnmsql.co/cluster"
	// The test bed gives a pod no status while this label is "manual", which here is the time of its clone.
	stateLabel = "testbed/state"
	cloneTime  = time.Second
)

// LateReleaseAnnotation on a cnmsql Cluster makes its stand-in play a later release. That gives every pod the hook,
// and switches over from a primary that is above the count.
const LateReleaseAnnotation = "standin/late"

type mysqlCluster struct {
	resource `json:",inline"`
	Spec     struct {
		Instances               int                         `json:"instances"`
		EnableSwitchoverOnDrain *bool                       `json:"enableSwitchoverOnDrain"`
		Resources               corev1.ResourceRequirements `json:"resources"`
		Replication             struct {
			Mode string `json:"mode"`
		} `json:"replication"`
		Storage struct {
			Size quantity.Quantity `json:"size"`
		} `json:"storage"`
	} `json:"spec"`
	Status mysqlStatus `json:"status"`
}

type mysqlStatus struct {
	ObservedGeneration int64              `json:"observedGeneration"`
	Instances          int                `json:"instances"`
	InstanceNames      []string           `json:"instanceNames"`
	ReadyInstances     int                `json:"readyInstances"`
	CurrentPrimary     string             `json:"currentPrimary"`
	TargetPrimary      string             `json:"targetPrimary"`
	LabelSelector      string             `json:"labelSelector"`
	Phase              string             `json:"phase"`
	Conditions         []metav1.Condition `json:"conditions"`
}

// MySQL stands in for cnmsql. Its status echoes the spec and looks only at the ordinals up to the count,
// so it is Ready while surplus pods run. It never removes the primary, never shrinks a group to 1,
// and replaces the primary's pod across a count of 1, after it has reported Ready.
// A switchover is asked for by setting status.targetPrimary. There is no failover.
func MySQL(ctx context.Context, c *Cluster) error {
	return each(ctx, c, mysqlClusters, c.reconcileMySQL)
}

func (c *Cluster) reconcileMySQL(ctx context.Context, m *mysqlCluster) error {
	pods, err := c.pods(ctx, map[string]string{mysqlClusterLabel: m.Name})
	if err != nil {
		return err
	}
	status := m.observe(pods)
	if err := c.setStatus(ctx, mysqlClusters, &m.resource, status); err != nil {
		return err
	}
	stuck := m.Spec.Replication.Mode == "groupReplication" && m.Spec.Instances == 1
	for name := range pods {
		if !slices.Contains(status.InstanceNames, name) && name != status.CurrentPrimary && !stuck && !m.held() {
			if err := c.deletePod(ctx, name); err != nil {
				return err
			}
		}
	}
	for _, name := range status.InstanceNames {
		if !ready(pods[name]) {
			return c.advanceInstance(ctx, m, name, pods[name], name == status.CurrentPrimary)
		}
	}
	if primary := pods[status.CurrentPrimary]; primary != nil && !m.held() && (primary.Spec.Containers[0].Lifecycle == nil) != (m.hooks() == nil) {
		return c.deletePod(ctx, primary.Name)
	}
	return nil
}

func (m *mysqlCluster) observe(pods map[string]*corev1.Pod) mysqlStatus {
	status := mysqlStatus{
		ObservedGeneration: m.Generation, Instances: m.Spec.Instances, LabelSelector: mysqlClusterLabel + "=" + m.Name,
		CurrentPrimary: m.Status.CurrentPrimary, TargetPrimary: cmp.Or(m.Status.TargetPrimary, m.Name+"-1"), Phase: "Degraded",
	}
	if m.late() && !m.held() && status.TargetPrimary > fmt.Sprintf("%s-%d", m.Name, m.Spec.Instances) {
		status.TargetPrimary = m.Name + "-1"
	}
	if status.CurrentPrimary == "" || ready(pods[status.TargetPrimary]) {
		status.CurrentPrimary = status.TargetPrimary
	}
	for ordinal := 1; ordinal <= m.Spec.Instances; ordinal++ {
		name := fmt.Sprintf("%s-%d", m.Name, ordinal)
		status.InstanceNames = append(status.InstanceNames, name)
		if ready(pods[name]) {
			status.ReadyInstances++
		}
	}
	if status.ReadyInstances == m.Spec.Instances {
		status.Phase = "Ready"
	}
	status.Conditions = []metav1.Condition{condition(&m.resource, "Ready", status.Phase == "Ready", status.Phase)}
	return status
}

func (m *mysqlCluster) late() bool { return m.Annotations[LateReleaseAnnotation] != "" }

func (m *mysqlCluster) hooks() *corev1.Lifecycle {
	if m.Spec.Instances == 1 && !m.late() || !ptr.Deref(m.Spec.EnableSwitchoverOnDrain, true) {
		return nil
	}
	command := []string{"manager", "instance", "prestop"}
	if m.late() {
		command = append(command, "--cluster-name="+m.Name)
	}
	return &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: command}}}
}

// advanceInstance creates an instance, or ends its clone.
func (c *Cluster) advanceInstance(ctx context.Context, m *mysqlCluster, name string, pod *corev1.Pod, primary bool) error {
	if pod != nil {
		if pod.Labels[stateLabel] != "manual" || m.held() || time.Since(pod.CreationTimestamp.Time) < cloneTime {
			return nil
		}
		delete(pod.Labels, stateLabel)
		_, err := c.client.CoreV1().Pods(c.namespace).Update(ctx, pod, metav1.UpdateOptions{})
		return err
	}
	identity := m.owning(name, map[string]string{mysqlClusterLabel: m.Name, "mysql.cnmsql.co/instance": name})
	_, err := c.client.CoreV1().PersistentVolumeClaims(c.namespace).Create(ctx, &corev1.PersistentVolumeClaim{
		ObjectMeta: identity,
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: m.Spec.Storage.Size}},
		},
	}, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	if !primary {
		identity.Labels[stateLabel] = "manual"
	}
	return c.createPod(ctx, &corev1.Pod{ObjectMeta: identity, Spec: corev1.PodSpec{
		Containers: []corev1.Container{{Name: "mysql", Image: image, Resources: m.Spec.Resources, Lifecycle: m.hooks()}},
	}})
}
