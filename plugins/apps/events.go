package apps

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// eventsOf returns those events of an object that match a field selector, newest first.
func eventsOf(s *framework.Snapshot, object metav1.Object, fields string, optional bool) []*corev1.Event {
	query := framework.Query{Kind: schema.GroupKind{Kind: "Event"}, Namespace: object.GetNamespace(), Fields: fields, Optional: optional}
	return framework.Memo(s, query, func() map[types.UID][]*corev1.Event {
		events, _ := framework.List[corev1.Event](s, query)
		slices.SortStableFunc(events, func(a, b *corev1.Event) int { return b.LastTimestamp.Compare(a.LastTimestamp.Time) })
		index := map[types.UID][]*corev1.Event{}
		for _, event := range events {
			index[event.InvolvedObject.UID] = append(index[event.InvolvedObject.UID], event)
		}
		return index
	})[object.GetUID()]
}
