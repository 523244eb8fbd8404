package operators

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// workloadIndex is the workloads of one kind in one namespace.
type workloadIndex struct {
	byName       map[string]framework.Object
	byController map[types.UID][]framework.Object
	read         framework.Read
}

func indexOf(s *framework.Snapshot, resource, namespace string) workloadIndex {
	q := framework.Query{Kind: schema.ParseGroupKind(resource), Namespace: namespace, Optional: true}
	return framework.Memo(s, q, func() workloadIndex {
		index := workloadIndex{byName: map[string]framework.Object{}, byController: map[types.UID][]framework.Object{}}
		// The read is optional: without it, the counts come from the pods.
		objects, read := s.Objects(q)
		for _, object := range objects {
			index.byName[object.GetName()] = object
			if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
				index.byController[owner.UID] = append(index.byController[owner.UID], object)
			}
		}
		index.read = read
		return index
	})
}

// selects says whether a workload is one of those that the profile names for the parent.
func selects(s *framework.Snapshot, scope profile.Scope, w *profile.Workloads, parent, workload framework.Object) bool {
	if framework.KindOf(workload) != schema.ParseGroupKind(w.Resource) {
		return false
	}
	if !w.Unowned && !metav1.IsControlledBy(workload, parent) {
		return false
	}
	if w.Name.IsSet() && scope.Text(w.Name) != workload.GetName() {
		return false
	}
	return withChild(s, scope, workload).Applies(w.When)
}

func withChild(s *framework.Snapshot, scope profile.Scope, workload framework.Object) profile.Scope {
	return scope.WithLazy("child", func() any { return profile.Content(s, workload) })
}

// children returns the workloads that run this count.
// The read is Skipped if the profile names none, and for a manifest.
func (n *count) children() ([]framework.Object, framework.Read) {
	if n.Children == nil || n.isManifest() {
		return nil, framework.Read{State: framework.Skipped}
	}
	index := indexOf(n.s, n.Children.Resource, n.object.GetNamespace())
	candidates := index.byController[n.object.GetUID()]
	if n.Children.Unowned {
		candidates = nil
		if named := index.byName[n.scope.Text(n.Children.Name)]; named != nil {
			candidates = []framework.Object{named}
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(workload framework.Object) bool {
		return !selects(n.s, n.scope, &n.Children.Workloads, n.object, workload)
	}), index.read
}

// asTarget returns the target of a built-in workload.
// It returns nil for a custom resource, whose own children could lead back here and recurse.
func asTarget(s *framework.Snapshot, workload framework.Object) *framework.Target {
	if strings.Contains(framework.KindOf(workload).Group, ".") {
		return nil
	}
	if targets := s.Targets(workload); len(targets) == 1 {
		return targets[0]
	}
	return nil
}

// tally is the summed counts of some workloads.
type tally struct{ desired, current, ready int32 }

func tallyOf(s *framework.Snapshot, workloads []framework.Object) (total tally) {
	for _, workload := range workloads {
		if t := asTarget(s, workload); t != nil {
			total.desired += t.Desired()
			total.current += ptr.Deref(t.Replicas.Current, 0)
			total.ready += ptr.Deref(t.Replicas.Ready, 0)
		}
	}
	return total
}

// selector returns the label selector of the count's pods.
// It is "" if there are no pods, or the selector is not known yet.
func (n *count) selector() string {
	if len(n.PodLabels) > 0 {
		set := labels.Set{}
		for key, value := range n.PodLabels {
			set[key] = n.scope.Text(value)
		}
		if _, err := labels.ValidatedSelectorFromSet(set); err != nil {
			return ""
		}
		return set.String()
	}
	if n.Selector.IsSet() {
		selector, err := labels.Parse(n.scope.Text(n.Selector))
		if err != nil {
			return ""
		}
		return selector.String()
	}
	if children, _ := n.children(); len(children) == 1 {
		if only := asTarget(n.s, children[0]); only != nil {
			return only.Selector
		}
	}
	return ""
}

// pods returns the unfinished pods of this count.
func (n *count) pods() ([]*corev1.Pod, framework.Read) {
	selector := n.selector()
	if selector == "" || n.isManifest() {
		return nil, framework.Read{State: framework.Skipped}
	}
	// When the engine merges many such reads into one list, Within limits it to pods that have these label keys.
	set, _ := labels.ConvertSelectorToLabelsMap(selector)
	within := strings.Join(slices.Sorted(maps.Keys(set)), ",")
	found, read := framework.List[corev1.Pod](n.s, framework.Query{
		Kind: pods.Kind, Namespace: n.object.GetNamespace(), Labels: selector, Within: within,
	})
	found = slices.DeleteFunc(found, pods.Finished)
	children, _ := n.children()
	if n.Children == nil || (n.Children.Unowned && len(children) == 0) {
		return found, read
	}
	// The pods of another workload may carry the same labels.
	others := indexOf(n.s, n.Children.Resource, n.object.GetNamespace()).byName
	return slices.DeleteFunc(found, func(pod *corev1.Pod) bool {
		other := workloadOf(pod, others)
		return other != nil && !slices.Contains(children, other)
	}), read
}

// workloadOf returns the workload that runs a pod, or nil if it is none of these.
func workloadOf(pod *corev1.Pod, byName map[string]framework.Object) framework.Object {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil {
		return nil
	}
	if direct := byName[owner.Name]; direct != nil && direct.GetUID() == owner.UID {
		return direct
	}
	// A Deployment names each of its ReplicaSets after itself and the hash of the template.
	name, hashed := strings.CutSuffix(owner.Name, "-"+pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey])
	if deployment, ok := byName[name].(*appsv1.Deployment); ok && hashed && owner.Kind == "ReplicaSet" {
		return deployment
	}
	return nil
}

func (p *plugin) Pods(s *framework.Snapshot, t *framework.Target) ([]*corev1.Pod, framework.Read) {
	if n := p.countOf(s, t); n != nil {
		return n.pods()
	}
	return nil, framework.Read{State: framework.Skipped}
}

func (p *plugin) Revisions(s *framework.Snapshot, t *framework.Target) []api.Revision {
	n := p.countOf(s, t)
	if n == nil || n.Children == nil || n.Children.RevisionAnnotation == "" {
		return nil
	}
	var revisions []api.Revision
	children, _ := n.children()
	for _, workload := range children {
		total := tallyOf(s, []framework.Object{workload})
		revision := api.Revision{
			Name: workload.GetName(), Desired: total.desired, Current: total.current, Ready: total.ready,
			Created: new(workload.GetCreationTimestamp().Time), Images: imagesOf(workload),
		}
		revision.Revision, _ = strconv.ParseInt(workload.GetAnnotations()[n.Children.RevisionAnnotation], 10, 64)
		revisions = append(revisions, revision)
	}
	slices.SortStableFunc(revisions, func(a, b api.Revision) int { return cmp.Compare(a.Revision, b.Revision) })
	if len(revisions) > 0 {
		revisions[len(revisions)-1].IsCurrent = true
	}
	return revisions
}

func imagesOf(workload framework.Object) (images []string) {
	var template corev1.PodTemplateSpec
	switch workload := workload.(type) {
	case *appsv1.ReplicaSet:
		template = workload.Spec.Template
	case *corev1.ReplicationController:
		template = ptr.Deref(workload.Spec.Template, template)
	}
	for _, container := range template.Spec.Containers {
		images = append(images, container.Image)
	}
	return images
}
