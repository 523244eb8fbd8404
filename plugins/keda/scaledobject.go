package keda

import (
	"cmp"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

const (
	annotationPaused         = "autoscaling.keda.sh/paused"
	annotationPausedReplicas = "autoscaling.keda.sh/paused-replicas"
	annotationPausedIn       = "autoscaling.keda.sh/paused-scale-in"
	annotationPausedOut      = "autoscaling.keda.sh/paused-scale-out"
	annotationActivation     = "autoscaling.keda.sh/force-activation"

	defaultMaximum         = 100
	defaultPollingSeconds  = 30
	defaultCooldownSeconds = 300
)

var scaledObjects = autoscaling.Lister[*scaledObject]{
	Kind: autoscaling.ScaledObjectKind, Speculative: true,
	Decode: func(s *framework.Snapshot, object framework.Object) (*scaledObject, bool) {
		read := framework.As[fields](s, object)
		return &scaledObject{read, object}, read != nil
	},
}

type scaledObject struct {
	*fields
	object framework.Object
}

// fields is what we read of a ScaledObject. It leaves out most of a trigger's metadata, which may hold credentials.
type fields struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ScaleTargetRef struct {
			APIVersion string `json:"apiVersion"`
			Kind       string `json:"kind"`
			Name       string `json:"name"`
		} `json:"scaleTargetRef"`
		MinReplicaCount       *int32 `json:"minReplicaCount"`
		MaxReplicaCount       *int32 `json:"maxReplicaCount"`
		IdleReplicaCount      *int32 `json:"idleReplicaCount"`
		PollingInterval       *int32 `json:"pollingInterval"`
		CooldownPeriod        *int32 `json:"cooldownPeriod"`
		InitialCooldownPeriod int32  `json:"initialCooldownPeriod"`
		Fallback              *struct {
			Replicas int32  `json:"replicas"`
			Behavior string `json:"behavior"`
		} `json:"fallback"`
		Triggers []trigger `json:"triggers"`
	} `json:"spec"`
	Status struct {
		LastActiveTime *metav1.Time       `json:"lastActiveTime"`
		Conditions     []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

type trigger struct {
	Type       string `json:"type"`
	MetricType string `json:"metricType"`
	Metadata   struct {
		Type          string `json:"type"`
		ContainerName string `json:"containerName"`
		// DesiredReplicas is that of a cron trigger.
		DesiredReplicas string `json:"desiredReplicas"`
	} `json:"metadata"`
}

func (o *scaledObject) String() string { return "scaledobject/" + o.Name }

func (o *scaledObject) Target() autoscaling.Ref {
	ref := o.Spec.ScaleTargetRef
	return autoscaling.NewRef(cmp.Or(ref.APIVersion, "apps/v1"), cmp.Or(ref.Kind, "Deployment"), ref.Name)
}

func (o *scaledObject) settings() override.Scaler {
	values := override.Values{}
	values.Set(override.Min, o.Spec.MinReplicaCount)
	values.Set(override.Max, o.Spec.MaxReplicaCount)
	values.Set(override.Idle, o.Spec.IdleReplicaCount)
	if text, set := o.Annotations[annotationPausedReplicas]; set {
		values[override.Paused] = *override.ParseValue(text)
	}
	return override.Scaler{Object: o.object, Values: values}
}

// flag reads an annotation as KEDA does: anything but a false value is true.
func (o *scaledObject) flag(annotation string) bool {
	text, set := o.Annotations[annotation]
	value, err := strconv.ParseBool(text)
	return set && (value || err != nil)
}

// pausedInPlace says whether KEDA is paused without a valid count to set, so that it leaves the count as it is.
func (o *scaledObject) pausedInPlace(values override.Values) bool {
	if count, set := values[override.Paused]; set {
		return count == override.Unreadable
	}
	return o.flag(annotationPaused)
}

func (o *scaledObject) active() bool {
	return meta.IsStatusConditionTrue(o.Status.Conditions, "Active") || o.flag(annotationActivation)
}

// quiet says that the triggers work and none is active. Only then does KEDA go to the idle count.
func (o *scaledObject) quiet() bool {
	conditions := o.Status.Conditions
	return !o.active() && meta.IsStatusConditionFalse(conditions, "Active") &&
		o.failure() == nil && !meta.IsStatusConditionTrue(conditions, "Fallback")
}

// failing says that no trigger is active, and that one gives an error.
func (o *scaledObject) failing() bool {
	return !o.active() && (o.failure() != nil || meta.IsStatusConditionTrue(o.Status.Conditions, "Fallback"))
}

// failure returns the condition that says why the ScaledObject does not work, or nil.
func (o *scaledObject) failure() *metav1.Condition {
	if ready := meta.FindStatusCondition(o.Status.Conditions, "Ready"); ready != nil && ready.Status == metav1.ConditionFalse {
		return ready
	}
	return nil
}

func (o *scaledObject) polling() time.Duration {
	return time.Duration(ptr.Deref(o.Spec.PollingInterval, defaultPollingSeconds)) * time.Second
}

// cooldownLeft runs from when a trigger was last active, not from the last write of the count.
func (o *scaledObject) cooldownLeft(now time.Time) time.Duration {
	since, seconds := o.CreationTimestamp.Time, o.Spec.InitialCooldownPeriod
	if last := o.Status.LastActiveTime; last != nil {
		since, seconds = last.Time, ptr.Deref(o.Spec.CooldownPeriod, defaultCooldownSeconds)
	}
	return max(since.Add(time.Duration(seconds)*time.Second).Sub(now), 0)
}

// utilizations returns the triggers that aim at a share of what pods request.
func (o *scaledObject) utilizations() []autoscaling.Utilization {
	var found []autoscaling.Utilization
	for _, t := range o.Spec.Triggers {
		resource := corev1.ResourceName(t.Type)
		if (resource == corev1.ResourceCPU || resource == corev1.ResourceMemory) && cmp.Or(t.MetricType, t.Metadata.Type) == "Utilization" {
			found = append(found, autoscaling.Utilization{Resource: resource, Container: t.Metadata.ContainerName})
		}
	}
	return found
}
