package apps

import (
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// checkCreation quotes the API server's refusal of a pod.
func checkCreation(s *framework.Snapshot, t *framework.Target, w *workload) []api.Finding {
	if !hasStatus(s, w.Object) || w.settled() {
		return nil
	}
	reason, message := replicaFailure(s, w)
	if message == "" {
		return nil
	}
	verb := "create"
	if reason == "FailedDelete" {
		verb = "delete"
	}
	remedy := framework.Remedy("to see the refusals", s.Kubectl(w.GetNamespace(), "get", "events", "--field-selector", "reason="+reason))
	if strings.Contains(message, " quota") {
		remedy = framework.Remedy("raise the quota or lower the count; to see what is used",
			s.Kubectl(w.GetNamespace(), "describe", "resourcequota"))
	}
	return []api.Finding{ruleReplicaFailure.Raise(remedy,
		"%s has %d of %d pods and cannot %s another%s", t, w.current, w.desired(), verb, phrase.Quote(message))}
}

func replicaFailure(s *framework.Snapshot, w *workload) (reason, message string) {
	switch o := w.Object.(type) {
	case *appsv1.Deployment:
		if failure := deploymentCondition(o, appsv1.DeploymentReplicaFailure); failure.Status == corev1.ConditionTrue && !o.Spec.Paused {
			return failure.Reason, failure.Message
		}
		// A paused Deployment does not copy the condition from its ReplicaSets.
		for _, r := range historyOf(s, w).active() {
			if reason, message = replicaFailure(s, workloadOf(r.replicaSet)); message != "" {
				break
			}
		}
	case *appsv1.ReplicaSet:
		for _, condition := range o.Status.Conditions {
			if condition.Type == appsv1.ReplicaSetReplicaFailure && condition.Status == corev1.ConditionTrue {
				return condition.Reason, condition.Message
			}
		}
	case *corev1.ReplicationController:
		for _, condition := range o.Status.Conditions {
			if condition.Type == corev1.ReplicationControllerReplicaFailure && condition.Status == corev1.ConditionTrue {
				return condition.Reason, condition.Message
			}
		}
	case *appsv1.StatefulSet:
		return "FailedCreate", statefulSetFailure(s, w)
	}
	return reason, message
}

func deploymentCondition(d *appsv1.Deployment, name appsv1.DeploymentConditionType) appsv1.DeploymentCondition {
	for _, condition := range d.Status.Conditions {
		if condition.Type == name {
			return condition
		}
	}
	return appsv1.DeploymentCondition{}
}

var failedCreate = regexp.MustCompile(`(?s)Pod (\S+) in StatefulSet \S+ failed error: (.*)`)

// statefulSetFailure returns why the API server refuses a StatefulSet's next pod, or "". A StatefulSet has no
// ReplicaFailure condition, so this reads its events. Events outlive their cause, so one counts only while its pod is
// wanted and missing.
func statefulSetFailure(s *framework.Snapshot, w *workload) string {
	if w.current >= w.desired() {
		return ""
	}
	owned, _ := ownedPods(s, w, w.selectorText())
	events := pods.Events(s, w, framework.Query{Fields: "involvedObject.kind=StatefulSet,reason=FailedCreate"})
	if w.orderBlocker(owned) != nil {
		return ""
	}
	for _, event := range events {
		match := failedCreate.FindStringSubmatch(event.Message)
		if match == nil || indexOf(w.statefulSet, match[1]) >= int64(w.desired()) {
			continue
		}
		if !slices.ContainsFunc(owned, func(pod *corev1.Pod) bool { return pod.Name == match[1] }) {
			return match[2]
		}
	}
	return ""
}
