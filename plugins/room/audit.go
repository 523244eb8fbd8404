package room

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

// Audit reports a quota in a manifest that admits each workload in the manifests, but not all of them together.
// A live quota needs no such check, because its status has the total.
func (plugin) Audit(s *framework.Snapshot, namespace string) []framework.Audited {
	query := quotasOf(namespace)
	query.Optional = true
	quotas, _ := framework.List[corev1.ResourceQuota](s, query)
	var audited []framework.Audited
	for _, quota := range quotas {
		if s.Origin(quota) != framework.Manifest {
			continue
		}
		if findings := overbooked(quota, workloadsIn(s, quota.Namespace)); len(findings) > 0 {
			audited = append(audited, framework.Audited{Ref: framework.RefOf(quota), Object: quota, Findings: findings})
		}
	}
	return audited
}

type workload struct {
	*demand
	count int64
}

func workloadsIn(s *framework.Snapshot, namespace string) []workload {
	return framework.Memo(s, namespace, func() []workload {
		var workloads []workload
		for _, kind := range documentKinds(s) {
			objects, _ := s.Objects(framework.Query{Kind: kind, Namespace: namespace})
			// Count each workload once: overlays repeat an object, and an exported child repeats its owner's pods.
			objects = slices.CompactFunc(slices.Clone(objects), func(a, b framework.Object) bool { return a.GetName() == b.GetName() })
			for _, object := range objects {
				if len(object.GetOwnerReferences()) == 0 {
					workloads = append(workloads, workloadsOf(s, object)...)
				}
			}
		}
		return workloads
	})
}

func documentKinds(s *framework.Snapshot) []schema.GroupKind {
	return framework.Memo(s, "kinds of the documents", func() []schema.GroupKind {
		kinds := map[schema.GroupKind]bool{}
		for _, document := range s.Documents {
			kinds[framework.KindOf(document.Content)] = true
		}
		return slices.Collect(maps.Keys(kinds))
	})
}

func workloadsOf(s *framework.Snapshot, object framework.Object) []workload {
	var workloads []workload
	for _, t := range s.Targets(object) {
		if shape := s.Shape(t); shape != nil && t.Desired() > 0 {
			if d := newDemand(s, t, shape, scheduling.Evidence{}, false); d != nil {
				for _, source := range framework.Implementing[framework.Source](s) {
					t.Claims = append(t.Claims, source.Claims(s, t)...)
				}
				workloads = append(workloads, workload{demand: d, count: int64(countToCheck(s, t, nil))})
			}
		}
	}
	return workloads
}

func overbooked(quota *corev1.ResourceQuota, workloads []workload) []api.Finding {
	needed := corev1.ResourceList{}
	sharers := map[corev1.ResourceName]int{}
	for _, w := range workloads {
		if !slices.Contains(w.quotas, quota) {
			continue
		}
		for _, line := range w.headrooms(quota) {
			if line.total < w.count {
				// That workload has a finding of its own.
				return nil
			}
			needed[line.name] = plus(needed[line.name], line.needed(w.count), 1)
			sharers[line.name]++
		}
	}
	var findings []api.Finding
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		if sum, hard := needed[name], quota.Spec.Hard[name]; sum.Cmp(hard) > 0 {
			findings = append(findings, ruleQuota.Raise(
				fmt.Sprintf("raise the quota's %s to %s, or lower a count", name, &sum),
				"%d workloads together need %s of %s, and resourcequota/%s allows %s", sharers[name], &sum, name, quota.Name, &hard,
			))
		}
	}
	return findings
}
