package plan

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// counts returns a target's counts. One that the target lacks is taken from the member that is furthest from ready.
func counts(t *framework.Target) api.Replicas {
	replicas := t.Replicas
	fill := func(field func(*api.Replicas) **int32, pick func([]int32) int32) {
		var values []int32
		for _, member := range t.Members {
			if value := *field(&member.Replicas); value != nil {
				values = append(values, *value)
			}
		}
		if *field(&replicas) == nil && len(values) > 0 {
			*field(&replicas) = new(pick(values))
		}
	}
	fill(func(r *api.Replicas) **int32 { return &r.Desired }, slices.Max)
	fill(func(r *api.Replicas) **int32 { return &r.Current }, slices.Max)
	fill(func(r *api.Replicas) **int32 { return &r.Updated }, slices.Min)
	fill(func(r *api.Replicas) **int32 { return &r.Ready }, slices.Min)
	fill(func(r *api.Replicas) **int32 { return &r.Available }, slices.Min)
	if replicas.PodsPerReplica == nil {
		replicas.PodsPerReplica = ptr.To[int32](1)
	}
	return replicas
}

// terminating counts the target's terminating pods. A listing does not read pods for this, and a failed read is not
// reported.
func (p *Planner) terminating(t *framework.Target) *int32 {
	if p.store.SkipDetail || p.snapshot.Brief || t.Kind == nil || t.Count == nil {
		return t.Replicas.Terminating
	}
	count := t.Replicas.Terminating
	p.store.Observe(func() {
		pods, read := t.Kind.Pods(p.snapshot, t)
		if !read.Known() {
			return
		}
		count = ptr.To[int32](0)
		for _, pod := range pods {
			if pod.DeletionTimestamp != nil {
				*count++
			}
		}
	})
	return count
}
