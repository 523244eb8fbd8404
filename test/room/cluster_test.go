package room

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// stage is a scenario on the real control plane.
type stage struct {
	*harness.H
	s *scenario
}

func create[T any](st stage, post func(context.Context, T, metav1.CreateOptions) (T, error), objects ...T) {
	st.Helper()
	for _, object := range objects {
		_, err := post(st.Context(), object, metav1.CreateOptions{})
		st.Must(err)
	}
}

func (st stage) target() string {
	if st.s.claim != nil {
		return "statefulset/web"
	}
	return "deployment/web"
}

// build makes the scenario real. Policies come last, as they do when a running workload is fenced in.
func (st stage) build() outcome {
	st.furnish()
	st.addWorkload()
	before := st.settle(st.s.from, outcome{})
	st.fence()
	return before
}

func (st stage) furnish() {
	core, s := st.Client.CoreV1(), st.s
	st.Cleanup(st.clear)
	create(st, core.Nodes().Create, s.nodes...)
	create(st, core.PersistentVolumes().Create, s.volumes...)
	create(st, core.PersistentVolumeClaims(s.id).Create, s.claims...)
	if s.runtimeClass != nil {
		create(st, st.Client.NodeV1().RuntimeClasses().Create, s.runtimeClass)
	}
	for _, pod := range s.neighbours {
		st.addNeighbour(pod)
	}
	st.Eventually("the nodes and claims", st.prepared)
}

func (st stage) fence() {
	core, s := st.Client.CoreV1(), st.s
	if len(s.limits) > 0 {
		create(st, core.LimitRanges(s.id).Create, &corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{Name: "sizes"}, Spec: corev1.LimitRangeSpec{Limits: s.limits}})
	}
	create(st, core.ResourceQuotas(s.id).Create, s.quotas...)
	st.Eventually("the quotas to be counted", func() bool {
		quotas, err := core.ResourceQuotas(s.id).List(st.Context(), metav1.ListOptions{})
		return err == nil && !slices.ContainsFunc(quotas.Items, func(q corev1.ResourceQuota) bool { return len(q.Status.Used) < len(q.Spec.Hard) })
	})
}

func (st stage) addNeighbour(wanted *corev1.Pod) {
	pods := st.Client.CoreV1().Pods(wanted.Namespace)
	wanted.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	if wanted.Namespace == otherNamespace {
		wanted.Spec.ServiceAccountName = otherNamespace
	}
	pod, err := pods.Create(st.Context(), wanted, metav1.CreateOptions{})
	st.Must(err)
	switch {
	case wanted.Status.Phase != "":
		pod.Status.Phase = wanted.Status.Phase
		_, err = pods.UpdateStatus(st.Context(), pod, metav1.UpdateOptions{})
	case wanted.DeletionTimestamp != nil:
		err = pods.Delete(st.Context(), pod.Name, *metav1.NewDeleteOptions(3600))
	}
	st.Must(err)
}

func (st stage) prepared() bool {
	for _, wanted := range st.s.nodes {
		node, err := st.Client.CoreV1().Nodes().Get(st.Context(), wanted.Name, metav1.GetOptions{})
		st.Must(err)
		tainted := slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeUnschedulable })
		if !testbed.TakesPods(node) || tainted != node.Spec.Unschedulable {
			return false
		}
	}
	claims, err := st.Client.CoreV1().PersistentVolumeClaims(st.s.id).List(st.Context(), metav1.ListOptions{})
	st.Must(err)
	return !slices.ContainsFunc(claims.Items, func(c corev1.PersistentVolumeClaim) bool { return c.Status.Phase != corev1.ClaimBound })
}

func (st stage) addWorkload() {
	if st.s.claim == nil {
		deployment := harness.Deployment("web", st.s.from)
		deployment.Spec.Template = st.s.template
		create(st, st.Client.AppsV1().Deployments(st.s.id).Create, deployment)
		return
	}
	set := harness.StatefulSet("web", st.s.from)
	set.Spec.Template, set.Spec.PodManagementPolicy = st.s.template, appsv1.ParallelPodManagement
	set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{*st.s.claim}
	create(st, st.Client.AppsV1().StatefulSets(st.s.id).Create, set)
}

// clear removes what deleting the namespace would not, or only after an hour of grace.
func (st stage) clear() {
	ctx, core, now := context.Background(), st.Client.CoreV1(), *metav1.NewDeleteOptions(0)
	own := metav1.ListOptions{LabelSelector: harness.PoolKey + "=" + st.s.id}
	errs := []error{
		core.Pods(st.s.id).DeleteCollection(ctx, now, own), core.Pods(otherNamespace).DeleteCollection(ctx, now, own),
		st.Client.AppsV1().Deployments(st.s.id).DeleteCollection(ctx, now, metav1.ListOptions{}),
		st.Client.AppsV1().StatefulSets(st.s.id).DeleteCollection(ctx, now, metav1.ListOptions{}),
		st.Client.AppsV1().ReplicaSets(st.s.id).DeleteCollection(ctx, now, metav1.ListOptions{}),
		core.Pods(st.s.id).DeleteCollection(ctx, now, metav1.ListOptions{}),
		core.PersistentVolumes().DeleteCollection(ctx, now, own),
	}
	for _, node := range st.s.nodes {
		errs = append(errs, core.Nodes().Delete(ctx, node.Name, now))
	}
	st.Must(errors.Join(errs...))
}

// outcome is the workload's pods once the controllers and the scheduler have had their say.
type outcome struct{ bound, waiting []corev1.Pod }

func (o outcome) created() int { return len(o.bound) + len(o.waiting) }

// firstMissing returns the lowest ordinal that a StatefulSet lacks. Pods are created side by side, so it may be a hole.
func (o outcome) firstMissing() int {
	all := slices.Concat(o.bound, o.waiting)
	for ordinal := 0; ; ordinal++ {
		if !slices.ContainsFunc(all, func(pod corev1.Pod) bool { return pod.Name == fmt.Sprint("web-", ordinal) }) {
			return ordinal
		}
	}
}

// wouldReplace is false for a pod from before the policies, which may not admit it
// again, and for one that a StatefulSet has beyond a pod that it cannot create.
func (o outcome) wouldReplace(pod corev1.Pod, before outcome) bool {
	if slices.ContainsFunc(before.waiting, func(old corev1.Pod) bool { return old.UID == pod.UID }) {
		return false
	}
	ordinal, err := strconv.Atoi(pod.Labels[appsv1.PodIndexLabel])
	return err != nil || ordinal < o.firstMissing()
}

// settle returns when no further pod will be bound. A pod may have been turned down before
// its siblings moved, so one is replaced, and the state is final when the fresh one is turned down too.
func (st stage) settle(count int32, before outcome) outcome {
	for last := st.decided(count, 0); ; {
		replaceable := slices.IndexFunc(last.waiting, func(pod corev1.Pod) bool { return last.wouldReplace(pod, before) })
		if replaceable < 0 {
			return last
		}
		probe := last.waiting[replaceable]
		err := st.Client.CoreV1().Pods(st.s.id).Delete(st.Context(), probe.Name, metav1.DeleteOptions{
			Preconditions: &metav1.Preconditions{ResourceVersion: &probe.ResourceVersion},
		})
		if !apierrors.IsConflict(err) {
			st.Must(err)
		}
		next := st.decided(count, last.created())
		if err == nil && len(next.bound) == len(last.bound) {
			return next
		}
		last = next
	}
}

// decided waits until every pod that admission lets in exists, and the scheduler has judged each.
func (st stage) decided(count int32, atLeast int) outcome {
	var o outcome
	st.Until(func() error {
		o = outcome{}
		for _, pod := range st.Pods("app=web") {
			switch {
			case pod.Spec.NodeName != "":
				o.bound = append(o.bound, pod)
			case turnedDown(&pod):
				o.waiting = append(o.waiting, pod)
			default:
				return fmt.Errorf("pod %s is not judged yet: %v", pod.Name, pod.Status.Conditions)
			}
		}
		if o.created() == int(count) {
			return nil
		}
		refused, reported := st.refusesAnother(o.firstMissing()), st.reportsRefusal()
		if o.created() < atLeast || !refused || !reported || len(st.Pods("app=web")) != o.created() {
			return fmt.Errorf("%d of %d pods exist, and %d did; another is refused: %t, reportedly: %t; twists: %q",
				o.created(), count, atLeast, refused, reported, st.s.twists)
		}
		return nil
	})
	return o
}

func turnedDown(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		waitsForClaim := strings.Contains(c.Message, "unbound immediate") || strings.Contains(c.Message, "not found")
		return c.Reason == corev1.PodReasonUnschedulable && !waitsForClaim
	})
}

// refusesAnother asks admission itself, in a dry run.
func (st stage) refusesAnother(index int) bool {
	dryRun := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "another", Labels: st.s.template.Labels}, Spec: st.s.template.Spec}
	_, err := st.Client.CoreV1().Pods(st.s.id).Create(st.Context(), pod, dryRun)
	if err == nil && st.s.claim != nil {
		claims := st.Client.CoreV1().PersistentVolumeClaims(st.s.id)
		claim := st.s.claim.DeepCopy()
		claim.Name = fmt.Sprintf("data-web-%d", index)
		if _, err = claims.Get(st.Context(), claim.Name, metav1.GetOptions{}); apierrors.IsNotFound(err) {
			_, err = claims.Create(st.Context(), claim, dryRun)
		}
	}
	return apierrors.IsForbidden(err) || apierrors.IsInvalid(err)
}

// reportsRefusal says whether the workload's controller has been refused too.
func (st stage) reportsRefusal() bool {
	events, err := st.Client.CoreV1().Events(st.s.id).List(st.Context(), metav1.ListOptions{FieldSelector: "reason=FailedCreate"})
	st.Must(err)
	return len(events.Items) > 0
}
