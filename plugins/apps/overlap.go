package apps

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// neighbourLimit caps the lists that a scale makes: a warning is not worth listing a very large namespace.
const neighbourLimit = 500

// neighbourhood selects the workloads to compare a target with: the Deployments and StatefulSets of its namespace and,
// if it is a ReplicaSet or ReplicationController, the others of its kind.
type neighbourhood struct {
	namespace string
	extra     schema.GroupKind
	limit     int
}

func neighbourhoodOf(w *workload, c *framework.Change) neighbourhood {
	n := neighbourhood{namespace: w.GetNamespace()}
	if !w.hasRollouts() {
		n.extra = framework.KindOf(w.Object)
	}
	if c != nil {
		n.limit = neighbourLimit
	}
	return n
}

func (n neighbourhood) workloads(s *framework.Snapshot) []*workload {
	return framework.Memo(s, n, func() []*workload {
		var found []*workload
		for _, kind := range []schema.GroupKind{deploymentKind, statefulSetKind, n.extra} {
			if kind.Empty() {
				continue
			}
			q := framework.Query{Kind: kind, Namespace: n.namespace, Limit: n.limit, Optional: true}
			objects, _ := s.Objects(q)
			// Other workloads do not affect whether a count holds, so only `check` reports a failure to list them.
			q.Inventory = true
			s.Require(q)
			for _, object := range objects {
				if w := workloadOf(object); w != nil && !w.isRevision() && w.hasSelector() {
					found = append(found, w)
				}
			}
		}
		return found
	})
}

// overlap is a workload whose selector matches the pods of another.
type overlap struct{ selecting, selected *workload }

// overlaps maps the name of each workload whose selector or pods overlap with another's to one such overlap.
func (n neighbourhood) overlaps(s *framework.Snapshot) map[string]overlap {
	return framework.Memo(s, n, func() map[string]overlap {
		all := n.workloads(s)
		index := indexSelectors(all, func(w *workload) *metav1.LabelSelector { return w.selector })
		selected := map[*selectorGroup[*workload]][]*workload{}
		found := map[string]overlap{}
		for _, w := range all {
			for _, entry := range index.matching(w.template.Labels) {
				if len(entry.objects) == 1 && entry.objects[0] == w {
					continue
				}
				selected[entry] = append(selected[entry], w)
				if i := slices.IndexFunc(entry.objects, w.isUnrelatedTo); i >= 0 {
					found[w.String()] = overlap{entry.objects[i], w}
				}
			}
		}
		for entry, matched := range selected {
			for _, w := range entry.objects {
				if i := slices.IndexFunc(matched, w.isUnrelatedTo); i >= 0 {
					found[w.String()] = overlap{w, matched[i]}
				}
			}
		}
		return found
	})
}

// isUnrelatedTo is false for the workload itself, and for one with the same controller, which overlaps by design.
func (w *workload) isUnrelatedTo(other *workload) bool {
	mine, theirs := metav1.GetControllerOfNoCopy(w), metav1.GetControllerOfNoCopy(other)
	sameController := mine != nil && theirs != nil && mine.UID == theirs.UID
	return w.String() != other.String() && !sameController
}

func checkOverlap(s *framework.Snapshot, w *workload, c *framework.Change) []api.Finding {
	found, ok := neighbourhoodOf(w, c).overlaps(s)[w.String()]
	if !ok {
		return nil
	}
	finding := ruleSelectorOverlap.Raise(
		"create "+found.selecting.String()+" again with a selector label that only its own pods carry",
		"the selector of %s (%s) also matches the pods of %s, so an autoscaler, budget or Service that uses it counts both",
		found.selecting, found.selecting.selectorText(), found.selected)
	return []api.Finding{s.Place(w.Object, finding, "spec", "selector")}
}
