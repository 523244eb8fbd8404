package apps

import (
	"fmt"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

type budget = policyv1.PodDisruptionBudget

func budgetsQuery(namespace string) framework.Query {
	return framework.Query{Kind: schema.GroupKind{Group: policyv1.GroupName, Kind: "PodDisruptionBudget"}, Namespace: namespace}
}

func budgetsIn(s *framework.Snapshot, namespace string) selectorIndex[*budget] {
	return framework.Memo(s, namespace, func() selectorIndex[*budget] {
		budgets, _ := framework.List[budget](s, budgetsQuery(namespace))
		return indexSelectors(budgets, func(b *budget) *metav1.LabelSelector { return b.Spec.Selector })
	})
}

func checkBudgets(s *framework.Snapshot, t *framework.Target, w *workload, c *framework.Change) []api.Finding {
	count := int(countToCheck(t, c))
	if count == 0 {
		return nil
	}
	var findings []api.Finding
	for _, entry := range budgetsIn(s, w.GetNamespace()).matching(w.template.Labels) {
		for _, b := range entry.objects {
			// An operator that makes its own budget blocks evictions on purpose, to move pods itself.
			if metav1.GetControllerOfNoCopy(b) != nil || blockingTerm(b, count) == "" {
				continue
			}
			// The budget may cover other pods too. Take the larger of what their workloads and its status say.
			bySpec := replicasUnder(s, neighbourhoodOf(w, c))[entry] - int(w.desired())
			byStatus := int(b.Status.ExpectedPods - max(w.current, w.desired()))
			others := max(bySpec, byStatus, 0)
			if term := blockingTerm(b, count+others); term != "" {
				remedy := phrase.PatchOr(s, b, "to let one pod go at a time",
					`{"spec":{"minAvailable":null,"maxUnavailable":1}}`, "run more replicas, or give the budget maxUnavailable: 1")
				findings = append(findings, ruleBudgetBlocks.Raise(remedy,
					"pdb/%s has %s, so with a count of %d no pod of %s can be evicted and node drains hang", b.Name, term, count, t))
			}
		}
	}
	return findings
}

// replicasUnder sums, for each budget's selector, the counts of the workloads that it covers.
func replicasUnder(s *framework.Snapshot, n neighbourhood) map[*selectorGroup[*budget]]int {
	return framework.Memo(s, n, func() map[*selectorGroup[*budget]]int {
		sums := map[*selectorGroup[*budget]]int{}
		for _, w := range n.workloads(s) {
			for _, entry := range budgetsIn(s, n.namespace).matching(w.template.Labels) {
				sums[entry] += int(w.desired())
			}
		}
		return sums
	})
}

// blockingTerm returns the setting that allows no eviction even when all the pods are healthy, or "".
func blockingTerm(b *budget, pods int) string {
	if limit := b.Spec.MaxUnavailable; limit != nil {
		if allowed, err := intstr.GetScaledValueFromIntOrPercent(limit, pods, true); err == nil && allowed == 0 {
			return fmt.Sprint("maxUnavailable ", limit)
		}
	}
	if floor := b.Spec.MinAvailable; floor != nil {
		if needed, err := intstr.GetScaledValueFromIntOrPercent(floor, pods, true); err == nil && needed >= pods {
			return fmt.Sprint("minAvailable ", floor)
		}
	}
	return ""
}
