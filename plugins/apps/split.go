package apps

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/kubectl/pkg/util/deployment"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// sizes are the pod counts of a Deployment's revisions.
type sizes map[*revision]int64

// split predicts how the Deployment controller shares a new count between the active revisions.
func split(w *workload, h history, count int32) sizes {
	active, current := h.active(), h.current()
	result := sizes{}
	if count == 0 || len(active) == 0 {
		return result
	}
	surge, unavailable := rolloutLimits(w.deployment, count)
	maxPods := int64(count) + int64(surge)
	if len(active) > 1 {
		result = proportional(w, active, maxPods)
	} else {
		result[active[0]] = int64(count)
	}
	switch {
	case w.deployment.Spec.Paused:
		result.settlePaused(current, int64(count))
	case current != nil && current.Ready == 0:
		result.settleStalled(active, current, int64(count), int64(count-unavailable), maxPods)
	}
	return result
}

// proportional mirrors the Deployment controller's proportional scaling. Largest first, it resizes each ReplicaSet by
// the ratio of maxPods to its max-replicas annotation. The remainder goes to the largest.
func proportional(w *workload, active history, maxPods int64) sizes {
	left := maxPods
	for _, r := range active {
		left -= int64(r.Desired)
	}
	growing := left > 0
	order := slices.Clone(active)
	if growing {
		// Among equals the newer grows first, and the older shrinks first.
		slices.Reverse(order)
	}
	slices.SortStableFunc(order, func(a, b *revision) int { return cmp.Compare(b.Desired, a.Desired) })
	result := sizes{}
	for _, r := range order {
		sizedFor, _ := strconv.ParseInt(r.replicaSet.Annotations[deployment.MaxReplicasAnnotation], 10, 32)
		sizedFor = cmp.Or(sizedFor, int64(w.current), 1)
		step := int64(math.Round(float64(r.Desired)*float64(maxPods)/float64(sizedFor))) - int64(r.Desired)
		switch {
		case left == 0:
			step = 0
		case growing:
			step = min(step, left)
		default:
			step = max(step, left)
		}
		result[r], left = int64(r.Desired)+step, left-step
	}
	result[order[0]] = max(0, result[order[0]]+left)
	return result
}

// settlePaused drops the surge where one revision is left, or where the new one can run the whole count.
func (result sizes) settlePaused(current *revision, count int64) {
	var running history
	for r, size := range result {
		if size > 0 {
			running = append(running, r)
		}
	}
	if current != nil && current.Ready > 0 && result[current] == count {
		running = history{current}
	}
	if len(running) == 1 {
		clear(result)
		result[running[0]] = count
	}
}

// settleStalled applies the one step that a rollout takes while no new pod becomes ready: it scales the old revisions
// down as far as maxUnavailable allows, and the new one up as far as maxSurge allows.
func (result sizes) settleStalled(active history, current *revision, count, minimum, maxPods int64) {
	var old int64
	for _, r := range slices.Backward(active) {
		if r != current {
			result[r] = min(result[r], minimum-old)
			old += result[r]
		}
	}
	result[current] = min(count, maxPods-old)
}

// explainSplit shows the split of a requested count.
func explainSplit(s *framework.Snapshot, w *workload, c *framework.Change) []api.Section {
	d := w.deployment
	if d == nil || !c.Moves() || !w.hasOldPods() || d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return nil
	}
	h, count := historyOf(s, w), c.To
	if len(h.active()) < 2 {
		return nil
	}
	section := api.Section{
		Title: fmt.Sprintf("How %d replicas would be split", count), Columns: []string{"REVISION", "NOW", "THEN"},
		Lines: []string{fmt.Sprintf("the revisions share the count and a surge of up to %d, in proportion to their sizes", maxSurge(d, count))},
	}
	result := split(w, h, count)
	for _, r := range h.active() {
		section.Rows = append(section.Rows, []string{fmt.Sprint(r.Revision.Revision), fmt.Sprint(r.Desired), fmt.Sprint(result[r])})
	}
	return []api.Section{section}
}
