package autoscaling

import (
	"cmp"
	"slices"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// The update modes of a VPA.
const (
	ModeOff               = "Off"
	ModeInitial           = "Initial"
	ModeRecreate          = "Recreate"
	ModeAuto              = "Auto"
	ModeInPlaceOrRecreate = "InPlaceOrRecreate"
	ModeInPlace           = "InPlace"
)

const defaultEvictionMinimum = 2

// VPAs finds VerticalPodAutoscalers. A cluster without their CRD has none.
var VPAs = Lister[*VPA]{
	Kind: schema.GroupKind{Group: "autoscaling.k8s.io", Kind: "VerticalPodAutoscaler"}, Speculative: true,
	Decode: func(s *framework.Snapshot, object framework.Object) (*VPA, bool) {
		fields := framework.As[vpaFields](s, object)
		return &VPA{fields, object}, fields != nil
	},
}

// VPA is a VerticalPodAutoscaler.
type VPA struct {
	*vpaFields
	// Object is the object as the snapshot has it.
	Object framework.Object
}

type vpaFields struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		TargetRef    autoscalingv1.CrossVersionObjectReference `json:"targetRef"`
		UpdatePolicy struct {
			UpdateMode  string `json:"updateMode"`
			MinReplicas *int32 `json:"minReplicas"`
		} `json:"updatePolicy"`
		ResourcePolicy struct {
			ContainerPolicies []ContainerPolicy `json:"containerPolicies"`
		} `json:"resourcePolicy"`
	} `json:"spec"`
	Status struct {
		Recommendation struct {
			Containers []Recommendation `json:"containerRecommendations"`
		} `json:"recommendation"`
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

// ContainerPolicy says what a VPA may do to a container.
type ContainerPolicy struct {
	ContainerName       string                 `json:"containerName"`
	Mode                string                 `json:"mode"`
	MinAllowed          corev1.ResourceList    `json:"minAllowed"`
	MaxAllowed          corev1.ResourceList    `json:"maxAllowed"`
	ControlledResources *[]corev1.ResourceName `json:"controlledResources"`
	ControlledValues    string                 `json:"controlledValues"`
}

// Recommendation is the requests that a VPA advises for a container.
type Recommendation struct {
	ContainerName string              `json:"containerName"`
	Target        corev1.ResourceList `json:"target"`
	LowerBound    corev1.ResourceList `json:"lowerBound"`
	UpperBound    corev1.ResourceList `json:"upperBound"`
}

// ActiveVPA returns the VPA that sets the requests of a target's pods, or nil. If there are several, the oldest wins.
func ActiveVPA(s *framework.Snapshot, t *framework.Target) *VPA {
	all, _ := VPAs.Of(s, t)
	var oldest *VPA
	for _, vpa := range all {
		if vpa.Mode() != ModeOff && (oldest == nil || vpa.CreationTimestamp.Before(&oldest.CreationTimestamp)) {
			oldest = vpa
		}
	}
	return oldest
}

// String names the VPA in a message, as kubectl accepts it.
func (v *VPA) String() string { return "vpa/" + v.Name }

var wellKnownVersions = map[string]string{
	"Deployment": "apps/v1", "StatefulSet": "apps/v1", "ReplicaSet": "apps/v1", "DaemonSet": "apps/v1",
	"ReplicationController": "v1", "Job": "batch/v1", "CronJob": "batch/v1",
}

// Target returns what the VPA resizes.
func (v *VPA) Target() Ref {
	ref := v.Spec.TargetRef
	// A VPA knows these kinds by their names alone.
	return NewRef(cmp.Or(wellKnownVersions[ref.Kind], ref.APIVersion), ref.Kind, ref.Name)
}

// Mode returns the update mode, with its default.
func (v *VPA) Mode() string { return cmp.Or(v.Spec.UpdatePolicy.UpdateMode, ModeRecreate) }

// Evicts says whether the mode lets the VPA evict running pods.
func (v *VPA) Evicts() bool {
	mode := v.Mode()
	return mode == ModeRecreate || mode == ModeAuto || mode == ModeInPlaceOrRecreate
}

// Updates says whether the mode lets the VPA change running pods at all.
func (v *VPA) Updates() bool { return v.Evicts() || v.Mode() == ModeInPlace }

// EvictionMinimum returns how many pods have to be live before one is evicted or resized.
func (v *VPA) EvictionMinimum() int32 {
	return ptr.Deref(v.Spec.UpdatePolicy.MinReplicas, defaultEvictionMinimum)
}

// Policy returns the policy of a container.
// An entry with its name replaces the entry for "*", and is not merged with it.
func (v *VPA) Policy(container string) ContainerPolicy {
	var fallback ContainerPolicy
	for _, policy := range v.Spec.ResourcePolicy.ContainerPolicies {
		switch policy.ContainerName {
		case container:
			return policy
		case "*":
			fallback = policy
		}
	}
	return fallback
}

// Controls says whether the policy lets a VPA set the request for a resource.
func (p ContainerPolicy) Controls(resource corev1.ResourceName) bool {
	if p.Mode == ModeOff {
		return false
	}
	if p.ControlledResources == nil {
		return resource == corev1.ResourceCPU || resource == corev1.ResourceMemory
	}
	return slices.Contains(*p.ControlledResources, resource)
}

// Patch returns the kubectl command that applies a merge patch to the VPA.
func (v *VPA) Patch(s *framework.Snapshot, patch string) string {
	return s.Kubectl(v.Namespace, "patch", v.String(), "--type=merge", "-p", patch)
}
