package autoscaling

import (
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// HPAManager is the field manager under which the HPA controller writes a count.
const HPAManager = "kube-controller-manager"

const defaultCPUPercent = 80

// HPAs finds HorizontalPodAutoscalers, the ones that KEDA generates included.
var HPAs = Lister[*HPA]{
	Kind:   schema.GroupKind{Group: autoscalingv2.GroupName, Kind: "HorizontalPodAutoscaler"},
	Decode: decodeHPA,
}

// HPA is a HorizontalPodAutoscaler of any version, seen as autoscaling/v2.
type HPA struct {
	*autoscalingv2.HorizontalPodAutoscaler
	// Object is the object as the snapshot has it.
	Object framework.Object
}

func decodeHPA(s *framework.Snapshot, object framework.Object) (*HPA, bool) {
	if old, ok := object.(*autoscalingv1.HorizontalPodAutoscaler); ok {
		return &HPA{fromV1(old), object}, true
	}
	current := framework.As[autoscalingv2.HorizontalPodAutoscaler](s, object)
	return &HPA{current, object}, current != nil
}

func fromV1(old *autoscalingv1.HorizontalPodAutoscaler) *autoscalingv2.HorizontalPodAutoscaler {
	return &autoscalingv2.HorizontalPodAutoscaler{
		TypeMeta:   old.TypeMeta,
		ObjectMeta: old.ObjectMeta,
		Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			ScaleTargetRef: autoscalingv2.CrossVersionObjectReference(old.Spec.ScaleTargetRef),
			MinReplicas:    old.Spec.MinReplicas,
			MaxReplicas:    old.Spec.MaxReplicas,
			Metrics:        cpuMetrics(ptr.Deref(old.Spec.TargetCPUUtilizationPercentage, defaultCPUPercent)),
		},
	}
}

func cpuMetrics(percent int32) []autoscalingv2.MetricSpec {
	return []autoscalingv2.MetricSpec{{
		Type: autoscalingv2.ResourceMetricSourceType,
		Resource: &autoscalingv2.ResourceMetricSource{
			Name:   corev1.ResourceCPU,
			Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: &percent},
		},
	}}
}

// String names the HPA in a message, as kubectl accepts it.
func (h *HPA) String() string { return "hpa/" + h.Name }

// Target returns what the HPA scales.
func (h *HPA) Target() Ref {
	ref := h.Spec.ScaleTargetRef
	return NewRef(ref.APIVersion, ref.Kind, ref.Name)
}

// Min returns the minimum, with its default.
func (h *HPA) Min() int32 { return ptr.Deref(h.Spec.MinReplicas, 1) }

// Metrics returns the metrics, with their default.
func (h *HPA) Metrics() []autoscalingv2.MetricSpec {
	if len(h.Spec.Metrics) == 0 {
		return cpuMetrics(defaultCPUPercent)
	}
	return h.Spec.Metrics
}

// Condition returns a condition of the status, or one that is empty.
func (h *HPA) Condition(kind autoscalingv2.HorizontalPodAutoscalerConditionType) autoscalingv2.HorizontalPodAutoscalerCondition {
	for _, condition := range h.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return autoscalingv2.HorizontalPodAutoscalerCondition{}
}

// ScaledToZero says whether the HPA set a count of 0 itself. From Kubernetes 1.36 on, it scales up from 0 only then.
func (h *HPA) ScaledToZero() bool {
	return h.Condition(autoscalingv2.ScaledToZero).Status == corev1.ConditionTrue
}

// OffAtZero says whether a count of 0 is known to turn off the HPA, given its minimum.
func (h *HPA) OffAtZero(s *framework.Snapshot, minimum int32) bool {
	// From 1.36 on, any 0 that the HPA did not set turns it off. That release added the ScaledToZero condition,
	// and brought MutatingAdmissionPolicy to v1, which discovery shows without another request.
	policies, served := s.APIKind(schema.GroupKind{Group: "admissionregistration.k8s.io", Kind: "MutatingAdmissionPolicy"})
	atLeast136 := (served && policies.Version == "v1") || h.Condition(autoscalingv2.ScaledToZero).Status != ""
	return !h.ScaledToZero() && (minimum > 0 || atLeast136)
}

// ScaledObject returns the name of the KEDA ScaledObject that generated the HPA, or "".
func (h *HPA) ScaledObject() string {
	owner := metav1.GetControllerOfNoCopy(h)
	if owner == nil || NewRef(owner.APIVersion, owner.Kind, "").Kind != ScaledObjectKind {
		return ""
	}
	return owner.Name
}

// ScaledObjectKind is the KEDA kind that generates HPAs.
var ScaledObjectKind = schema.GroupKind{Group: "keda.sh", Kind: "ScaledObject"}

// Utilization is a metric whose target is a share of what pods request.
type Utilization struct {
	Resource corev1.ResourceName
	// Container is "" where the whole pod counts.
	Container string
}

// Utilizations returns the metrics that depend on requests.
// If a target has both, the controller uses averageValue and not averageUtilization.
func (h *HPA) Utilizations() []Utilization {
	var found []Utilization
	add := func(target autoscalingv2.MetricTarget, utilization Utilization) {
		if target.AverageValue == nil && target.AverageUtilization != nil {
			found = append(found, utilization)
		}
	}
	for _, metric := range h.Metrics() {
		if source := metric.Resource; source != nil {
			add(source.Target, Utilization{Resource: source.Name})
		}
		if source := metric.ContainerResource; source != nil {
			add(source.Target, Utilization{source.Name, source.Container})
		}
	}
	return found
}

// Counted returns the containers that the metric is taken from. Native sidecars count, other init containers do not.
func (u Utilization) Counted(spec *corev1.PodSpec) []*corev1.Container {
	var counted []*corev1.Container
	add := func(container *corev1.Container) {
		if u.Container == "" || u.Container == container.Name {
			counted = append(counted, container)
		}
	}
	for i := range spec.Containers {
		add(&spec.Containers[i])
	}
	for i := range spec.InitContainers {
		if ptr.Deref(spec.InitContainers[i].RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
			add(&spec.InitContainers[i])
		}
	}
	return counted
}
