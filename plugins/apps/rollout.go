package apps

import (
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/stuckpods"
)

// rolloutHeldBy names the setting that keeps pods on an older revision, or returns "".
func (w *workload) rolloutHeldBy() string {
	if w.paused() {
		return "the rollout is paused"
	}
	if w.statefulSet == nil {
		return ""
	}
	if w.updatesOnDelete() {
		return "the update strategy is OnDelete, so a pod is updated only when it is deleted"
	}
	strategy := w.statefulSet.Spec.UpdateStrategy
	if strategy.RollingUpdate != nil && ptr.Deref(strategy.RollingUpdate.Partition, 0) > 0 {
		return fmt.Sprintf("pods below partition %d keep the older revision", *strategy.RollingUpdate.Partition)
	}
	return ""
}

func checkRollout(s *framework.Snapshot, t *framework.Target, w *workload, c *framework.Change, stuckPods []stuckpods.Pod) []api.Finding {
	rollingOut := w.hasOldPods() || pastDeadline(w)
	if !hasStatus(s, w.Object) || w.settled() || !rollingOut {
		return nil
	}
	h := historyOf(s, w)
	current, serving := h.current(), h.serving()
	cause := stallCause(s, w, current, stuckPods)
	if cause == "" {
		return nil
	}
	message := fmt.Sprintf("the rollout of %s has updated %d of %d pods and %s", t, w.updated, w.desired(), cause)
	if current != nil {
		message = fmt.Sprintf("%s has %d of %d pods ready and %s", current, current.Ready, current.Desired, cause)
	}
	if serving != nil {
		message += fmt.Sprintf("; %s still runs %d", serving, serving.Current)
	}
	if c.Grows() && w.deployment != nil && current != nil && serving != nil {
		next := split(w, h, c.To)
		message += fmt.Sprintf("; at %d replicas the stalled revision gets %d pods, and %s gets %d", c.To, next[current], serving, next[serving])
	}
	return []api.Finding{ruleRolloutStalled.Raise(rollbackRemedy(s, t, w, h), "%s", message)}
}

func pastDeadline(w *workload) bool {
	return w.deployment != nil && deploymentCondition(w.deployment, appsv1.DeploymentProgressing).Reason == "ProgressDeadlineExceeded"
}

// stallCause says why a rollout has stalled. It returns "" for one that progresses or still may.
func stallCause(s *framework.Snapshot, w *workload, current *revision, stuckPods []stuckpods.Pod) string {
	if w.paused() {
		return ""
	}
	if pastDeadline(w) {
		return fmt.Sprintf("passed its progress deadline of %ds", ptr.Deref(w.deployment.Spec.ProgressDeadlineSeconds, 600))
	}
	if current == nil || w.updatesOnDelete() {
		return ""
	}
	i := slices.IndexFunc(stuckPods, func(p stuckpods.Pod) bool {
		if !current.runs(p.Pod) || pods.Terminating(p.Pod) {
			return false
		}
		// A slow pod counts only for a StatefulSet, which has no progress deadline to catch it.
		return p.Fails(s) || (w.statefulSet != nil && p.Lingers(s))
	})
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("is stuck on pod %s (%s)", stuckPods[i].Name, stuckPods[i].Reason)
}

func rollbackRemedy(s *framework.Snapshot, t *framework.Target, w *workload, h history) string {
	// A plain undo goes to the previous revision, which may be broken too.
	back := h.serving()
	if back == nil && len(h) > 1 {
		back = h[len(h)-2]
	}
	if back == nil {
		return framework.Remedy("to see what holds it up", s.Styrmin("explain", t))
	}
	purpose := "to go back to " + back.String()
	if w.statefulSet != nil {
		purpose += " (then delete the stuck pod, which a StatefulSet does not replace)"
	}
	to := "--to-revision=" + strconv.FormatInt(back.Revision.Revision, 10)
	return framework.Remedy(purpose, s.Kubectl(w.GetNamespace(), "rollout", "undo", w.String(), to))
}

func explainRollout(s *framework.Snapshot, w *workload) []api.Section {
	if !hasStatus(s, w.Object) || !w.hasOldPods() {
		return nil
	}
	h := historyOf(s, w)
	serving := h.serving()
	if serving == nil {
		return nil
	}
	next, template := "the present template", w.template
	if current := h.current(); current != nil {
		next, template = current.String(), current.template
	}
	section := api.Section{
		Title: fmt.Sprintf("Rollout from %s to %s", serving, next), Lines: diffTemplates(serving.template, template, s.ShowValues),
	}
	if reason := w.rolloutHeldBy(); reason != "" {
		section.Lines = slices.Insert(section.Lines, 0, reason)
	}
	return []api.Section{section}
}
