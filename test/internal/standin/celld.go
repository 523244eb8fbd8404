package standin

import (
	"context"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// PolicyAnnotation on a CelldFleet is the count that its capacity policy wants, in place of metrics.
// It holds while spec.replicas is what the annotation "standin/policy-for" says, so a new spec.replicas wins.
const PolicyAnnotation = "standin/policy"

var celldFleets = schema.GroupVersionResource{Group: "celld.eric.dev", Version: "v1alpha1", Resource: "celldfleets"}

type celldFleet struct {
	resource `json:",inline"`
	Spec     struct {
		Replicas  int32 `json:"replicas"`
		Placement struct {
			AZCount int32    `json:"azCount"`
			Zones   []string `json:"zones"`
			Mode    string   `json:"mode"`
		} `json:"placement"`
		Maintenance struct {
			Paused bool `json:"paused"`
		} `json:"maintenance"`
	} `json:"spec"`
}

type celldStatus struct {
	ObservedGeneration int64              `json:"observedGeneration"`
	Desired            int32              `json:"desiredReplicas,omitempty"`
	Applied            int32              `json:"appliedReplicas,omitempty"`
	Ready              int32              `json:"readyReplicas,omitempty"`
	Replicas           int32              `json:"replicas,omitempty"`
	ObservationValid   bool               `json:"replicaObservationValid"`
	LabelSelector      string             `json:"labelSelector"`
	Conditions         []metav1.Condition `json:"conditions"`
}

// Celld stands in for the celld operator, with the Bucket profile. Its Deployment has a label and no owner.
// It shrinks one member at a time, and is Ready whenever the applied count is, also between two steps.
func Celld(ctx context.Context, c *Cluster) error { return each(ctx, c, celldFleets, c.reconcileFleet) }

func (c *Cluster) reconcileFleet(ctx context.Context, f *celldFleet) error {
	identity := metav1.ObjectMeta{Name: f.Name, Labels: map[string]string{"celld.eric.dev/fleet-uid": string(f.UID)}}
	child, err := c.deployment(ctx, identity, f.podSpec(identity.Labels), f.Spec.Replicas)
	if err != nil {
		return err
	}
	pods, err := c.pods(ctx, identity.Labels)
	if err != nil {
		return err
	}
	status := celldStatus{
		ObservedGeneration: f.Generation, Desired: f.desired(), Applied: *child.Spec.Replicas, Ready: child.Status.ReadyReplicas,
		Replicas: int32(len(pods)), ObservationValid: true, LabelSelector: labels.Set(identity.Labels).String(),
	}
	next, reason := f.step(status)
	status.Conditions = []metav1.Condition{
		condition(&f.resource, "Ready", status.Ready == status.Applied, reason), condition(&f.resource, "Blocked", false, reason),
	}
	if err := c.setStatus(ctx, celldFleets, &f.resource, status); err != nil {
		return err
	}
	return c.resize(ctx, child, next)
}

func (f *celldFleet) desired() int32 {
	wanted, err := strconv.ParseInt(f.Annotations[PolicyAnnotation], 10, 32)
	if err != nil || f.Annotations[PolicyAnnotation+"-for"] != strconv.Itoa(int(f.Spec.Replicas)) {
		return f.Spec.Replicas
	}
	return int32(wanted)
}

func (f *celldFleet) step(status celldStatus) (count int32, reason string) {
	switch {
	case f.Spec.Maintenance.Paused:
		return status.Applied, "MaintenancePaused"
	case status.Desired >= status.Applied:
		return status.Desired, "Provisioned"
	case f.held():
		return status.Applied, "CapacityUncertain"
	case status.Ready == status.Applied && status.Replicas == status.Applied:
		return status.Applied - 1, "Provisioned"
	default:
		return status.Applied, "Provisioning"
	}
}

func (f *celldFleet) podSpec(fleet map[string]string) corev1.PodSpec {
	placement, members := f.Spec.Placement, &metav1.LabelSelector{MatchLabels: fleet}
	inZones := corev1.NodeSelectorRequirement{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: placement.Zones}
	spec := corev1.PodSpec{
		Containers: []corev1.Container{{Name: "celld", Image: image}},
		Affinity: &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{inZones}}},
		}}},
	}
	if placement.Mode == "Strict" {
		spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{LabelSelector: members, TopologyKey: corev1.LabelHostname}},
		}
		spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: members,
			MinDomains: &placement.AZCount, NodeTaintsPolicy: new(corev1.NodeInclusionPolicyHonor),
		}}
	}
	return spec
}
