package apps

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	deploymentKind            = schema.GroupKind{Group: appsv1.GroupName, Kind: "Deployment"}
	statefulSetKind           = schema.GroupKind{Group: appsv1.GroupName, Kind: "StatefulSet"}
	replicaSetKind            = schema.GroupKind{Group: appsv1.GroupName, Kind: "ReplicaSet"}
	replicationControllerKind = schema.GroupKind{Kind: "ReplicationController"}
)

// workload is what the four built-in kinds have in common.
type workload struct {
	framework.Object
	// At most one of these two is set.
	deployment  *appsv1.Deployment
	statefulSet *appsv1.StatefulSet

	replicas        *int32
	selector        *metav1.LabelSelector
	template        *corev1.PodTemplateSpec
	minReadySeconds int32

	observedGeneration                 int64
	current, updated, ready, available int32
	terminating                        *int32
}

// workloadOf returns nil for an object of any other kind.
func workloadOf(object framework.Object) *workload {
	switch o := object.(type) {
	case *appsv1.Deployment:
		return &workload{
			Object: o, deployment: o, replicas: o.Spec.Replicas, selector: o.Spec.Selector, template: &o.Spec.Template,
			minReadySeconds: o.Spec.MinReadySeconds, observedGeneration: o.Status.ObservedGeneration,
			current: o.Status.Replicas, updated: o.Status.UpdatedReplicas, ready: o.Status.ReadyReplicas,
			available: o.Status.AvailableReplicas, terminating: o.Status.TerminatingReplicas,
		}
	case *appsv1.StatefulSet:
		return &workload{
			Object: o, statefulSet: o, replicas: o.Spec.Replicas, selector: o.Spec.Selector, template: &o.Spec.Template,
			minReadySeconds: o.Spec.MinReadySeconds, observedGeneration: o.Status.ObservedGeneration,
			current: o.Status.Replicas, updated: o.Status.UpdatedReplicas, ready: o.Status.ReadyReplicas,
			available: o.Status.AvailableReplicas,
		}
	case *appsv1.ReplicaSet:
		return &workload{
			Object: o, replicas: o.Spec.Replicas, selector: o.Spec.Selector, template: &o.Spec.Template,
			minReadySeconds: o.Spec.MinReadySeconds, observedGeneration: o.Status.ObservedGeneration,
			current: o.Status.Replicas, updated: o.Status.Replicas, ready: o.Status.ReadyReplicas,
			available: o.Status.AvailableReplicas, terminating: o.Status.TerminatingReplicas,
		}
	case *corev1.ReplicationController:
		return replicationControllerWorkload(o)
	}
	return nil
}

func replicationControllerWorkload(o *corev1.ReplicationController) *workload {
	template, selector := cmp.Or(o.Spec.Template, &corev1.PodTemplateSpec{}), o.Spec.Selector
	if len(selector) == 0 {
		selector = template.Labels
	}
	return &workload{
		Object: o, replicas: o.Spec.Replicas, selector: &metav1.LabelSelector{MatchLabels: selector}, template: template,
		minReadySeconds: o.Spec.MinReadySeconds, observedGeneration: o.Status.ObservedGeneration,
		current: o.Status.Replicas, updated: o.Status.Replicas, ready: o.Status.ReadyReplicas, available: o.Status.AvailableReplicas,
	}
}

func (w *workload) String() string {
	return framework.DisplayName(framework.KindOf(w.Object), w.GetName())
}

func (w *workload) desired() int32 { return ptr.Deref(w.replicas, 1) }

// observed says whether the status describes the present spec.
func (w *workload) observed() bool { return w.observedGeneration >= w.GetGeneration() }

// hasRollouts is true for a Deployment or StatefulSet, and false for a ReplicaSet or ReplicationController.
func (w *workload) hasRollouts() bool { return w.deployment != nil || w.statefulSet != nil }

func (w *workload) paused() bool { return w.deployment != nil && w.deployment.Spec.Paused }

func (w *workload) updatesOnDelete() bool {
	return w.statefulSet != nil && w.statefulSet.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
}

// hasOldPods says whether pods of an older template remain.
func (w *workload) hasOldPods() bool {
	if set := w.statefulSet; set != nil && set.Status.CurrentRevision == set.Status.UpdateRevision && !w.updatesOnDelete() {
		// The counts would mislead: a StatefulSet counts a terminating pod in replicas, but not in updatedReplicas.
		return false
	}
	return w.updated < w.current
}

// settled says whether the workload runs exactly its count, with every pod updated and available.
func (w *workload) settled() bool {
	return !w.hasOldPods() && w.current == w.desired() && w.available == w.desired()
}

// isRevision says whether the workload is a ReplicaSet or ReplicationController that has a controller.
func (w *workload) isRevision() bool {
	return !w.hasRollouts() && metav1.GetControllerOfNoCopy(w) != nil
}

// hasSelector is true of every live workload, because the API server accepts none without one.
func (w *workload) hasSelector() bool { return w.GetResourceVersion() != "" || w.selectorText() != "" }

// selectorText is "" for a selector that is missing or invalid, as it may be in a manifest.
func (w *workload) selectorText() string {
	if w.GetResourceVersion() != "" && w.selector != nil && len(w.selector.MatchExpressions) == 0 {
		// The API server has validated these labels, which is slow.
		return labels.Set(w.selector.MatchLabels).String()
	}
	selector, err := metav1.LabelSelectorAsSelector(w.selector)
	if err != nil {
		return ""
	}
	return selector.String()
}

func (plugin) Handles(kind framework.APIKind) bool {
	switch kind.GroupKind() {
	case deploymentKind, statefulSetKind, replicaSetKind, replicationControllerKind:
		return true
	}
	return false
}

func (plugin) Targets(s *framework.Snapshot, object framework.Object) []*framework.Target {
	w := workloadOf(object)
	if w == nil {
		return nil
	}
	t := &framework.Target{
		Ref: framework.RefOf(object), Object: object, Selector: w.selectorText(),
		Replicas: api.Replicas{Desired: new(w.desired()), PodsPerReplica: new(int32(1))},
		Count:    &framework.CountField{Object: object, Path: []string{"spec", "replicas"}, Unset: w.replicas == nil},
	}
	if hasStatus(s, object) {
		t.Replicas.Current, t.Replicas.Updated = new(w.current), new(w.updated)
		t.Replicas.Ready, t.Replicas.Available, t.Replicas.Terminating = new(w.ready), new(w.available), w.terminating
	}
	return []*framework.Target{t}
}

// hasStatus says whether the object comes from a cluster, not from a manifest.
func hasStatus(s *framework.Snapshot, object framework.Object) bool {
	return s.Origin(object) != framework.Manifest
}

// countToCheck returns the count that the rules check.
// For a manifest that leaves the count to an autoscaler, that is the autoscaler's minimum.
func countToCheck(t *framework.Target, c *framework.Change) int32 {
	unset := c == nil && t.Count != nil && t.Count.Unset
	if claim := t.Autoscaler(); unset && claim != nil {
		return claim.Bounds.Min
	}
	return c.Count(t)
}
