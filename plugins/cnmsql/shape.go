package cnmsql

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// instanceSpec is the part of the spec from which the operator makes a pod and its claim.
type instanceSpec struct {
	Resources                 corev1.ResourceRequirements       `json:"resources"`
	PriorityClassName         string                            `json:"priorityClassName"`
	SchedulerName             string                            `json:"schedulerName"`
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints"`
	InheritedMetadata         struct {
		Labels map[string]string `json:"labels"`
	} `json:"inheritedMetadata"`
	// Affinity leaves out enablePodAntiAffinity, which the operator accepts and does not act on.
	Affinity struct {
		NodeSelector    map[string]string       `json:"nodeSelector"`
		NodeAffinity    *corev1.NodeAffinity    `json:"nodeAffinity"`
		Tolerations     []corev1.Toleration     `json:"tolerations"`
		PodAffinity     *corev1.PodAffinity     `json:"additionalPodAffinity"`
		PodAntiAffinity *corev1.PodAntiAffinity `json:"additionalPodAntiAffinity"`
	} `json:"affinity"`
	Storage struct {
		Size         string                            `json:"size"`
		StorageClass *string                           `json:"storageClass"`
		PVCTemplate  *corev1.PersistentVolumeClaimSpec `json:"pvcTemplate"`
	} `json:"storage"`
}

func (plugin) Shape(s *framework.Snapshot, t *framework.Target) *framework.Shape {
	m := framework.As[cluster](s, t.Object)
	return &framework.Shape{
		Pods: []framework.PodSet{{Template: m.template(), Count: 1}},
		Claims: func(index int32) []corev1.PersistentVolumeClaim {
			return []corev1.PersistentVolumeClaim{{
				ObjectMeta: metav1.ObjectMeta{Namespace: m.Namespace, Name: m.instance(index + 1)},
				Spec:       m.claimSpec(),
			}}
		},
	}
}

func (m *cluster) template() *corev1.PodTemplateSpec {
	labels := map[string]string{
		"app.kubernetes.io/name": "cnmsql", "app.kubernetes.io/instance": m.Name, "app.kubernetes.io/component": "mysql",
		clusterLabel: m.Name, instanceLabel: m.Name, roleLabel: "replica",
	}
	maps.Copy(labels, m.Spec.InheritedMetadata.Labels)
	placement := m.Spec.Affinity
	return &corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Namespace: m.Namespace, Labels: labels},
		Spec: corev1.PodSpec{
			Containers:   []corev1.Container{{Name: containerName, Resources: m.Spec.Resources}},
			NodeSelector: placement.NodeSelector,
			Tolerations:  placement.Tolerations,
			Affinity: &corev1.Affinity{
				NodeAffinity: placement.NodeAffinity, PodAffinity: placement.PodAffinity, PodAntiAffinity: placement.PodAntiAffinity,
			},
			TopologySpreadConstraints: m.Spec.TopologySpreadConstraints,
			PriorityClassName:         m.Spec.PriorityClassName,
			SchedulerName:             m.Spec.SchedulerName,
		},
	}
}

func (m *cluster) claimSpec() corev1.PersistentVolumeClaimSpec {
	storage := m.Spec.Storage
	spec := corev1.PersistentVolumeClaimSpec{AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}}
	if storage.PVCTemplate != nil {
		spec = *storage.PVCTemplate
	}
	if storage.StorageClass != nil {
		spec.StorageClassName = storage.StorageClass
	}
	if size, err := resource.ParseQuantity(storage.Size); err == nil {
		spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: size}
	}
	return spec
}
