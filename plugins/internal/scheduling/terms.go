package scheduling

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// term is a required pod affinity or anti-affinity term, ready for matching.
type term struct {
	key        string
	pods       labels.Selector
	namespaces []string
	// namespaceLabels is nil where the term selects no namespace by label.
	namespaceLabels labels.Selector
}

func affinityTerms(pod *corev1.Pod) []term {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.PodAffinity == nil {
		return nil
	}
	return compileTerms(pod, pod.Spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
}

func antiAffinityTerms(pod *corev1.Pod) []term {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	return compileTerms(pod, pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
}

func compileTerms(pod *corev1.Pod, written []corev1.PodAffinityTerm) []term {
	terms := make([]term, len(written))
	for i, w := range written {
		pods := withLabelKeys(compile(w.LabelSelector), pod, selection.In, w.MatchLabelKeys)
		terms[i] = term{key: w.TopologyKey, pods: withLabelKeys(pods, pod, selection.NotIn, w.MismatchLabelKeys), namespaces: w.Namespaces}
		if w.NamespaceSelector != nil {
			terms[i].namespaceLabels = compile(w.NamespaceSelector)
		} else if len(w.Namespaces) == 0 {
			terms[i].namespaces = []string{pod.Namespace}
		}
	}
	return terms
}

func usesLabelKeys(set PodSet) bool {
	spec := &set.Pod.Spec
	hasKeys := func(c corev1.TopologySpreadConstraint) bool { return len(c.MatchLabelKeys) > 0 }
	if slices.ContainsFunc(spec.TopologySpreadConstraints, hasKeys) {
		return true
	}
	return spec.Affinity != nil && spec.Affinity.PodAntiAffinity != nil &&
		slices.ContainsFunc(spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution,
			func(t corev1.PodAffinityTerm) bool { return len(t.MatchLabelKeys) > 0 })
}

func compile(written *metav1.LabelSelector) labels.Selector {
	selector, err := metav1.LabelSelectorAsSelector(written)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}

// withLabelKeys applies matchLabelKeys or mismatchLabelKeys: it adds the pod's own values for the keys to a selector.
// Keys that the pod lacks are ignored.
func withLabelKeys(selector labels.Selector, pod *corev1.Pod, operator selection.Operator, keys []string) labels.Selector {
	for _, key := range keys {
		if value, ok := pod.Labels[key]; ok {
			if requirement, err := labels.NewRequirement(key, operator, []string{value}); err == nil {
				selector = selector.Add(*requirement)
			}
		}
	}
	return selector
}

func (t term) matches(pod *corev1.Pod, known *namespaces) bool {
	return t.pods.Matches(labels.Set(pod.Labels)) && t.covers(pod.Namespace, known)
}

func (t term) covers(namespace string, known *namespaces) bool {
	if slices.Contains(t.namespaces, namespace) {
		return true
	}
	if t.namespaceLabels == nil {
		return false
	}
	return t.namespaceLabels.Empty() || t.namespaceLabels.Matches(known.labelsOf(namespace))
}

// namespaces gives the labels of namespaces, which are read only if a term selects by them.
type namespaces struct {
	snapshot   *framework.Snapshot
	labels     map[string]labels.Set
	unmodelled []string
}

func (r *Replica) terms() (all []term) {
	for _, set := range r.Pods {
		all = slices.Concat(all, affinityTerms(set.Pod), antiAffinityTerms(set.Pod))
	}
	return all
}

// readNamespaces requests the namespaces early if the workloads' own terms will need them, which saves a round trip.
func readNamespaces(s *framework.Snapshot, workloads []*workload) *namespaces {
	known := &namespaces{snapshot: s}
	for _, w := range workloads {
		for _, t := range w.terms() {
			if t.namespaceLabels != nil && !t.namespaceLabels.Empty() {
				known.load()
			}
		}
	}
	return known
}

func (n *namespaces) load() {
	if n.labels != nil {
		return
	}
	objects, read := n.snapshot.Objects(framework.Query{Kind: schema.GroupKind{Kind: "Namespace"}, MetadataOnly: true, Optional: true})
	if !read.Known() {
		n.unmodelled = []string{"affinity that selects namespaces by label, since namespaces could not be listed"}
	}
	n.labels = make(map[string]labels.Set, len(objects))
	for _, object := range objects {
		n.labels[object.GetName()] = object.GetLabels()
	}
}

func (n *namespaces) labelsOf(namespace string) labels.Set {
	n.load()
	if known, ok := n.labels[namespace]; ok {
		return known
	}
	return labels.Set{corev1.LabelMetadataName: namespace}
}
