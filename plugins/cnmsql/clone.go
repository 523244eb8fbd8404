package cnmsql

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// bootstrapLabel is on a clone Job and its pod, and names the instance being cloned. That pod has no other label of the
// Cluster.
const bootstrapLabel = "mysql.cnmsql.co/bootstrap-instance"

// clones returns a status for each instance up to count that a Job is cloning. deadEnd is set if such a Job has failed.
func (m *cluster) clones(s *framework.Snapshot, count int32) (waits []string, deadEnd string) {
	wanted := func(labels map[string]string) bool {
		return m.ordinal(labels[bootstrapLabel]) > 0 && m.ordinal(labels[bootstrapLabel]) <= count
	}
	q := framework.Query{Kind: pods.Kind, Namespace: m.Namespace, Labels: bootstrapLabel, Optional: true}
	cloning, _ := framework.List[corev1.Pod](s, q)
	for _, pod := range cloning {
		if !wanted(pod.Labels) || pods.Finished(pod) {
			continue
		}
		state := " cloning"
		if scheduled := pods.Condition(pod, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse {
			state = " cannot be cloned, since its Job's pod is unscheduled" + phrase.Quote(scheduled.Message)
		}
		waits = append(waits, pod.Labels[bootstrapLabel]+state)
	}
	q.Kind = schema.GroupKind{Group: batchv1.GroupName, Kind: "Job"}
	jobs, _ := framework.List[batchv1.Job](s, q)
	for _, job := range jobs {
		for _, condition := range job.Status.Conditions {
			if wanted(job.Labels) && condition.Type == batchv1.JobFailed && condition.Status == corev1.ConditionTrue {
				deadEnd = "job/" + job.Name + " has failed to clone, and the operator does not try again until its spec changes" +
					phrase.Quote(condition.Message)
			}
		}
	}
	return waits, deadEnd
}
