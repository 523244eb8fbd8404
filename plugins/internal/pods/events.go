package pods

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Events returns the events that match the query and involve the object, newest first.
// It sets the query's kind and namespace.
func Events(s *framework.Snapshot, object metav1.Object, query framework.Query) []*corev1.Event {
	query.Kind, query.Namespace = schema.GroupKind{Kind: "Event"}, object.GetNamespace()
	return framework.Memo(s, query, func() map[types.UID][]*corev1.Event {
		events, _ := framework.List[corev1.Event](s, query)
		// Timestamps are in whole seconds. Within one second, the event whose name sorts last is the newest.
		slices.Reverse(events)
		slices.SortStableFunc(events, func(a, b *corev1.Event) int { return b.LastTimestamp.Compare(a.LastTimestamp.Time) })
		index := map[types.UID][]*corev1.Event{}
		for _, event := range events {
			index[event.InvolvedObject.UID] = append(index[event.InvolvedObject.UID], event)
		}
		return index
	})[object.GetUID()]
}
