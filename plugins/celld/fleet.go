package celld

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
)

var fleetKind = schema.GroupKind{Group: "celld.eric.dev", Kind: "CelldFleet"}

// fleetLabel holds the fleet's UID. It is all that ties the workload to its fleet: there is no owner reference.
const fleetLabel = "celld.eric.dev/fleet-uid"

const (
	defaultReplicas = 3
	maxReplicas     = 100
	maxZones        = 6
)

// The capacity modes.
const (
	modeShadow    = "Shadow"
	modeScaleOut  = "ScaleOut"
	modeAutomatic = "Automatic"
	modeExternal  = "External"
)

// fleet is the part of a CelldFleet that bears on its count.
type fleet struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Replicas       *int32    `json:"replicas"`
		Profile        string    `json:"profile"`
		BucketWorkload string    `json:"bucketWorkload"`
		Storage        storage   `json:"storage"`
		Placement      placement `json:"placement"`
		Capacity       *policy   `json:"capacity"`
		Execution      execution `json:"execution"`
		Lifecycle      lifecycle `json:"lifecycle"`
		Maintenance    struct {
			Paused bool `json:"paused"`
		} `json:"maintenance"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64 `json:"observedGeneration"`
		// DesiredReplicas is the spec's or the policy's count, and AppliedReplicas the workload's.
		DesiredReplicas int32 `json:"desiredReplicas"`
		AppliedReplicas int32 `json:"appliedReplicas"`
		ReadyReplicas   int32 `json:"readyReplicas"`
		// Replicas counts pods, terminating ones included. It is stale without ReplicaObservationValid.
		Replicas                int32 `json:"replicas"`
		ReplicaObservationValid bool  `json:"replicaObservationValid"`
		Capacity                struct {
			Reason string `json:"reason"`
		} `json:"capacity"`
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

type storage struct {
	Region           string `json:"region"`
	StorageClassName string `json:"storageClassName"`
	SizeGiB          int32  `json:"sizeGiB"`
}

type placement struct {
	AZCount int32    `json:"azCount"`
	Zones   []string `json:"zones"`
	Mode    string   `json:"mode"`
}

func (p placement) mode() string { return cmp.Or(p.Mode, "Strict") }

func (p placement) strict() bool { return p.mode() == "Strict" }

type policy struct {
	Mode        string `json:"mode"`
	MinReplicas *int32 `json:"minReplicas"`
	MaxReplicas *int32 `json:"maxReplicas"`
}

func (p *policy) bounds() (low, high int32) {
	return ptr.Deref(p.MinReplicas, defaultReplicas), ptr.Deref(p.MaxReplicas, 10)
}

// mode is "" for a fleet with no policy.
func (f *fleet) mode() string {
	if f.Spec.Capacity == nil {
		return ""
	}
	return cmp.Or(f.Spec.Capacity.Mode, modeShadow)
}

// policyScales says that the policy moves the running count by itself. It never writes spec.replicas.
func (f *fleet) policyScales() bool { return f.mode() == modeScaleOut || f.mode() == modeAutomatic }

// keepsCount says whether the operator applies spec.replicas only when it changes. In between, the fleet keeps its
// workload's count.
func (f *fleet) keepsCount() bool { return f.policyScales() || f.mode() == modeShadow }

// runningCount is the count that the operator wants. Under a capacity policy it can differ from spec.replicas
// indefinitely.
func (f *fleet) runningCount() int32 {
	if f.keepsCount() && f.observed() && f.Status.DesiredReplicas > 0 {
		return f.Status.DesiredReplicas
	}
	return ptr.Deref(f.Spec.Replicas, defaultReplicas)
}

func (f *fleet) observed() bool { return f.Status.ObservedGeneration >= f.Generation }

func (f *fleet) persistent() bool { return f.Spec.Profile == "PersistentFleet" }

func (f *fleet) ordered() bool { return !f.persistent() && f.Spec.BucketWorkload == "Ordered" }

// blockingCondition returns the status condition that says why the fleet makes no progress, or nil.
func (f *fleet) blockingCondition() *metav1.Condition {
	if meta.IsStatusConditionTrue(f.Status.Conditions, "Blocked") {
		return meta.FindStatusCondition(f.Status.Conditions, "Blocked")
	}
	for i, condition := range f.Status.Conditions {
		if slices.Contains([]string{"CapacityUncertain", "MemberUnschedulable", "SchedulingBlocked"}, condition.Reason) {
			return &f.Status.Conditions[i]
		}
	}
	return nil
}
