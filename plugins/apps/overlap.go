package apps

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// neighbourLimit keeps a scale in a very large namespace from listing it for a warning.
const neighbourLimit = 500

// neighbourhood names the workloads that one is compared with: a namespace's
// Deployments and StatefulSets, and for a bare ReplicaSet or ReplicationController its own kind.
type neighbourhood struct {
	namespace string
	extra     schema.GroupKind
	limit     int
}

func neighbourhoodOf(w *workload, c *framework.Change) neighbourhood {
	n := neighbourhood{namespace: w.GetNamespace()}
	if w.deployment == nil && w.statefulSet == nil {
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
			// Neighbours do not bear on whether a count holds, so only `check` insists on seeing them.
			q.Inventory = true
			s.Require(q)
			for _, object := range objects {
				if w := workloadOf(object); w != nil && !w.isRevision() && w.selectorText() != "" {
					found = append(found, w)
				}
			}
		}
		return found
	})
}

// overlap is a workload whose selector matches the pods of another.
type overlap struct{ selecting, selected *workload }

// overlaps returns one overlap for each workload that is part of any, by name.
func (n neighbourhood) overlaps(s *framework.Snapshot) map[string]overlap {
	return framework.Memo(s, n, func() map[string]overlap {
		all := n.workloads(s)
		index := indexSelectors(all, func(w *workload) *metav1.LabelSelector { return w.selector })
		selected := map[*selection[*workload]][]*workload{}
		found := map[string]overlap{}
		for _, w := range all {
			for _, entry := range index.matching(w.template.Labels) {
				selected[entry] = append(selected[entry], w)
				if i := slices.IndexFunc(entry.holders, w.isStrangerTo); i >= 0 {
					found[w.String()] = overlap{entry.holders[i], w}
				}
			}
		}
		for entry, matched := range selected {
			for _, w := range entry.holders {
				if i := slices.IndexFunc(matched, w.isStrangerTo); i >= 0 {
					found[w.String()] = overlap{w, matched[i]}
				}
			}
		}
		return found
	})
}

// isStrangerTo is false for the workload itself, and for a sibling that one operator made to overlap with it.
func (w *workload) isStrangerTo(other *workload) bool {
	mine, theirs := metav1.GetControllerOfNoCopy(w), metav1.GetControllerOfNoCopy(other)
	return w.String() != other.String() && (mine == nil || theirs == nil || mine.UID != theirs.UID)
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
