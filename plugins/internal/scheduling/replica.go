package scheduling

import (
	"maps"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime/schema"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/admission"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// Replica is the pods of one new replica, as they would be after admission.
type Replica struct {
	Shape *framework.Shape
	Pods  []PodSet
	// Own are the pods that the target has, terminating ones included.
	Own []*corev1.Pod
	// Sample is the newest of them, which shows what webhooks do to a template. It may be nil.
	Sample *corev1.Pod
	// Ranges are the LimitRanges of the namespace, with their own defaults filled in.
	Ranges []*corev1.LimitRange
	// DefaultsKnown says that no LimitRange can have been missed, and that their defaults agree.
	DefaultsKnown bool
	// Injected names the containers that were taken from Sample, since the template lacks them.
	Injected []string
	// Mutated says that a dry run gave the pod other requests or limits than its template and the namespace's defaults do.
	Mutated bool
	// Unmodelled names what may make real pods larger than these.
	Unmodelled []string

	defaults corev1.ResourceRequirements
}

// PodSet is the pods of a replica that share a template.
type PodSet struct {
	Pod   *corev1.Pod
	Count int32

	// defaultPriority says that admission chose the priority class.
	defaultPriority bool
}

// Evidence holds real pods that show what admission does to a template. With the zero value, only the template is used.
type Evidence struct {
	// Own are the pods that the target has.
	Own []*corev1.Pod
	// Admitted is the pod that a server dry run returned, or nil.
	Admitted *corev1.Pod
}

// Gather reads the target's pods. For a scale-up it also creates one in a server dry run.
func Gather(s *framework.Snapshot, t *framework.Target, c *framework.Change, shape *framework.Shape) Evidence {
	evidence := Evidence{Own: OwnPods(s, t)}
	if c.Grows() {
		evidence.Admitted = admission.TryPod(s, t, shape).Admitted
	}
	return evidence
}

// OwnPods returns the pods of a target, as far as they can be read.
func OwnPods(s *framework.Snapshot, t *framework.Target) []*corev1.Pod {
	if t.Kind == nil {
		return nil
	}
	own, _ := t.Kind.Pods(s, t)
	return own
}

// Admit builds a replica from a shape's templates.
// It applies the API server's defaults and what admission would change.
func Admit(s *framework.Snapshot, t *framework.Target, shape *framework.Shape, evidence Evidence) *Replica {
	ranges, known := limitRanges(s, t.Ref.Namespace)
	defaults, agreed := rangeDefaults(ranges)
	replica := &Replica{
		Shape: shape, Own: evidence.Own, Sample: pods.Newest(evidence.Own), Ranges: ranges,
		DefaultsKnown: (known && agreed) || evidence.Admitted != nil, defaults: defaults,
	}
	if !replica.DefaultsKnown {
		replica.Unmodelled = []string{"LimitRange defaults, which disagree or could not be read"}
	}
	for _, set := range shape.Pods {
		if set.Template != nil && set.Count > 0 {
			replica.Pods = append(replica.Pods, PodSet{Pod: replica.admit(s, t, set.Template), Count: set.Count})
		}
	}
	if evidence.Admitted != nil && len(replica.Pods) == 1 {
		replica.useDryRun(s, t, evidence.Admitted)
	}
	replica.inject(t)
	return replica
}

// Size returns the number of pods in a replica.
func (r *Replica) Size() int64 {
	var size int64
	for _, set := range r.Pods {
		size += int64(set.Count)
	}
	return size
}

// Created returns how many pods the target has that are not terminating.
func (r *Replica) Created(t *framework.Target) int64 {
	return r.count(t.Replicas.Current, func(*corev1.Pod) bool { return true })
}

// Placed returns how many whole replicas of the target have their nodes.
func (r *Replica) Placed(t *framework.Target) int64 {
	return r.count(t.Replicas.Ready, holdsNode) / r.Size()
}

// count counts the target's pods that pass a test and are not terminating.
// If no pod was read, it uses the number of replicas that the status reports.
func (r *Replica) count(reported *int32, passes func(*corev1.Pod) bool) int64 {
	if len(r.Own) == 0 && reported != nil {
		return int64(*reported) * r.Size()
	}
	var count int64
	for _, pod := range r.Own {
		if pod.DeletionTimestamp == nil && passes(pod) {
			count++
		}
	}
	return count
}

func (r *Replica) admit(s *framework.Snapshot, t *framework.Target, template *corev1.PodTemplateSpec) *corev1.Pod {
	template = template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace = t.Ref.Namespace
	defaultResources(pod, r.defaults)
	r.applyRuntimeClass(s, &pod.Spec)
	resize(s, t, &pod.Spec)
	r.labelRevision(pod)
	if r.Sample != nil && len(r.Shape.Pods) == 1 {
		// Admission may add tolerations. Hosted clusters do that for pods that request a GPU.
		pod.Spec.Tolerations = append(pod.Spec.Tolerations, r.Sample.Spec.Tolerations...)
	}
	return pod
}

func resize(s *framework.Snapshot, t *framework.Target, spec *corev1.PodSpec) {
	for _, resizer := range framework.Implementing[framework.Resizer](s) {
		resizer.Resize(s, t, spec)
	}
}

// useDryRun replaces the predicted pod spec with the one that a server dry run returned.
func (r *Replica) useDryRun(s *framework.Snapshot, t *framework.Target, admitted *corev1.Pod) {
	set := &r.Pods[0]
	spec, before := admitted.Spec.DeepCopy(), set.Pod.Spec
	// Keep the predicted volumes, and any rules that use matchLabelKeys: the dry run had the first replica's claims and
	// a made-up revision label.
	spec.Volumes = before.Volumes
	if usesLabelKeys(*set) {
		spec.Affinity, spec.TopologySpreadConstraints = before.Affinity, before.TopologySpreadConstraints
	}
	if r.Sample != nil {
		spec.Tolerations = append(spec.Tolerations, r.Sample.Spec.Tolerations...)
	}
	// The VPA's webhook does not recognise the dry-run pod as one of its target's, so apply its changes here.
	resize(s, t, spec)
	r.Mutated = !SameSize(spec, &before)
	set.defaultPriority = before.PriorityClassName == ""
	set.Pod.Spec = *spec
}

// SameSize says whether two pods have the same total requests and limits.
func SameSize(a, b *corev1.PodSpec) bool {
	size := func(spec *corev1.PodSpec) corev1.ResourceRequirements {
		pod, options := &corev1.Pod{Spec: *spec}, resourcehelper.PodResourcesOptions{}
		return corev1.ResourceRequirements{Requests: resourcehelper.PodRequests(pod, options), Limits: resourcehelper.PodLimits(pod, options)}
	}
	return equality.Semantic.DeepEqual(size(a), size(b))
}

// Doubt names what the replica includes beyond its template, and the controller's next pod may lack.
// It returns "" if there is nothing of the kind.
func (r *Replica) Doubt() string {
	switch {
	case len(r.Injected) > 0:
		return "injected container " + strings.Join(r.Injected, " and ")
	case r.Mutated && r.Sample != nil && !SameSize(&r.Sample.Spec, &r.Pods[0].Pod.Spec):
		return "what admission adds to a pod in a dry run"
	}
	return ""
}

// labelRevision adds the labels that a controller puts on pods, which matchLabelKeys usually names.
func (r *Replica) labelRevision(pod *corev1.Pod) {
	labels := map[string]string{}
	for _, key := range []string{appsv1.DefaultDeploymentUniqueLabelKey, appsv1.ControllerRevisionHashLabelKey} {
		if r.Sample == nil {
			labels[key] = "next"
		} else if value, ok := r.Sample.Labels[key]; ok {
			labels[key] = value
		}
	}
	maps.Copy(labels, pod.Labels)
	pod.Labels = labels
}

func (r *Replica) applyRuntimeClass(s *framework.Snapshot, spec *corev1.PodSpec) {
	if spec.RuntimeClassName == nil || *spec.RuntimeClassName == "" {
		return
	}
	class, _ := framework.Get[nodev1.RuntimeClass](s, framework.Query{
		Kind: schema.GroupKind{Group: nodev1.GroupName, Kind: "RuntimeClass"}, Name: *spec.RuntimeClassName, Optional: true,
	})
	if class == nil {
		r.Unmodelled = append(r.Unmodelled, "runtime class "+*spec.RuntimeClassName+", which could not be read")
		return
	}
	if class.Overhead != nil {
		spec.Overhead = class.Overhead.PodFixed.DeepCopy()
	}
	if class.Scheduling != nil {
		selector := map[string]string{}
		maps.Copy(selector, class.Scheduling.NodeSelector)
		maps.Copy(selector, spec.NodeSelector)
		spec.NodeSelector = selector
		spec.Tolerations = append(spec.Tolerations, class.Scheduling.Tolerations...)
	}
}

// inject adds the containers that a webhook injected into the newest pod, such as a service mesh's proxy.
// During a rollout they may come from an older template instead, so it only lists them in Unmodelled.
func (r *Replica) inject(t *framework.Target) {
	if r.Sample == nil {
		return
	}
	known := map[string]bool{}
	for _, set := range r.Pods {
		for _, container := range Containers(&set.Pod.Spec) {
			known[container.Name] = true
		}
	}
	current := len(r.Pods) == 1 && t.Replicas.Updated != nil && ptr.Equal(t.Replicas.Updated, t.Replicas.Current)
	for i, container := range Containers(&r.Sample.Spec) {
		switch {
		case known[container.Name] || len(container.Resources.Requests) == 0:
		case !current:
			r.Unmodelled = append(r.Unmodelled, "container "+container.Name+", which its pods have and their template lacks")
		default:
			r.Injected = append(r.Injected, container.Name)
			list := &r.Pods[0].Pod.Spec.Containers
			if i < len(r.Sample.Spec.InitContainers) {
				list = &r.Pods[0].Pod.Spec.InitContainers
			}
			*list = append(*list, *container)
		}
	}
}

// Containers returns the containers of a pod, init containers first, to be read or changed in place.
func Containers(spec *corev1.PodSpec) []*corev1.Container {
	all := make([]*corev1.Container, 0, len(spec.InitContainers)+len(spec.Containers))
	for _, list := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}
