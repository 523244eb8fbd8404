package room

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// overrunQuota names a quota whose use is above its limit, or returns "". Admission trusts the
// quota's status, which the quota controller can overwrite with an older count while pods are created.
func (st stage) overrunQuota() string {
	quotas := st.Client.CoreV1().ResourceQuotas(st.s.id)
	list, err := quotas.List(st.Context(), metav1.ListOptions{})
	st.Must(err)
	for _, listed := range list.Items {
		// A change of the limits makes the controller count again. Every scope admits a limit on pods.
		_, err := quotas.Patch(st.Context(), listed.Name, types.MergePatchType, []byte(`{"spec": {"hard": {"pods": "99999"}}}`), metav1.PatchOptions{})
		st.Must(err)
		var used corev1.ResourceList
		st.Eventually("the recount", func() bool {
			quota, err := quotas.Get(st.Context(), listed.Name, metav1.GetOptions{})
			st.Must(err)
			used = quota.Status.Used
			return quota.Status.Hard.Pods().Value() == 99999
		})
		for name, hard := range listed.Spec.Hard {
			if amount := used[name]; amount.Cmp(hard) > 0 {
				return listed.Name
			}
		}
	}
	return ""
}
