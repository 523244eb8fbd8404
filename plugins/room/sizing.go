package room

import (
	"cmp"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/admission"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

// sizing collects the findings and limits for one call of Size.
type sizing struct {
	extension.Sizing
	s       *framework.Snapshot
	entries []entry
	limits  []limit
}

// Size implements [extension.Sizer].
func (plugin) Size(s *framework.Snapshot, loads []extension.Load, withLimits bool) extension.Sizing {
	z := &sizing{s: s}
	z.Findings, z.Resized = map[api.Target][]api.Finding{}, map[api.Target]bool{}
	for _, load := range loads {
		z.addLoad(load)
	}
	whose := "at these counts"
	if len(s.Documents) > 0 {
		whose = "of these manifests"
	}
	for _, b := range book(z.entries) {
		z.add(b.last.t, b.findings(1, whose)...)
		z.limits = append(z.limits, b.limits()...)
	}
	z.placeAll(whose, withLimits)
	if withLimits {
		z.Limits = tightestFirst(z.limits)
	}
	return z.Sizing
}

// add records findings. An error, or a warning that admission refuses the pods, means that the loads do not fit.
func (z *sizing) add(t *framework.Target, findings ...api.Finding) {
	for _, finding := range findings {
		podsDenied := finding.Code == rulePodDenied.Code && finding.Severity == api.SeverityWarning
		if refuses(finding) || podsDenied {
			z.Short = true
		}
		z.Findings[t.Ref] = append(z.Findings[t.Ref], finding)
	}
}

func (z *sizing) addLoad(load extension.Load) {
	s, t, live := z.s, load.Target, cmp.Or(load.Replaces, load.Target)
	c := &framework.Change{From: live.Desired(), To: load.Count}
	if s.Origin(live.Object) == framework.Manifest {
		c.From = 0
	}
	if load.Replaces == nil && !c.Moves() && ptr.Deref(t.Replicas.Ready, 0) >= c.To {
		return
	}
	// newDemand reads the quotas as optional. This read makes a failure raise NOT_CHECKED.
	s.Objects(quotasOf(t.Ref.Namespace))
	shape := s.Shape(live)
	if shape == nil {
		if c.Grows() {
			z.Unjudged = true
			z.add(t, shapeUnknown(t))
		}
		return
	}
	d := newDemand(s, live, shape, scheduling.Gather(s, live, c, shape), false)
	if d == nil {
		return
	}
	e := newEntry(s, t, d, c)
	if load.Replaces != nil {
		e = z.replace(e, live, shape)
	}
	z.entries = append(z.entries, e)
	if c.To == 0 {
		return
	}
	if c.Grows() || e.replaced != nil {
		for _, refused := range e.refusals() {
			z.add(t, e.refusalFinding(refused))
		}
	}
	if c.Grows() || load.Replaces != nil {
		z.add(t, checkAdmission(s, t, &framework.Change{To: c.To})...)
	}
}

// replace makes an entry use the manifest's pods if they differ from the live workload's.
// It compares the bare templates, without what webhooks add.
func (z *sizing) replace(e entry, live *framework.Target, liveShape *framework.Shape) entry {
	// A manifest has no status. Once deployed, it starts with the pods of the live workload.
	deployed := *e.t
	deployed.Replicas.Current, deployed.Replicas.Ready = live.Replicas.Current, live.Replicas.Ready
	e.t = &deployed
	shape := z.s.Shape(e.t)
	if shape == nil {
		return e
	}
	next, old := newDemand(z.s, e.t, shape, scheduling.Evidence{}, false), newDemand(z.s, live, liveShape, scheduling.Evidence{}, false)
	if next == nil {
		return e
	}
	same := sameFootprint
	if !admission.BuiltIn(live) {
		// For an operator's manifest the pod template is partly a guess, so ignore ephemeral storage and placement.
		same = func(a, b scheduling.PodSet) bool {
			return a.Count == b.Count && scheduling.SameSize(withoutEphemeralStorage(a), withoutEphemeralStorage(b))
		}
	}
	if slices.EqualFunc(next.Pods, old.Pods, same) {
		return e
	}
	old.Own = e.Own
	e.demand, e.replaced, z.Resized[e.t.Ref] = next, old, true
	return e
}

func withoutEphemeralStorage(set scheduling.PodSet) *corev1.PodSpec {
	spec := set.Pod.Spec.DeepCopy()
	for _, container := range scheduling.Containers(spec) {
		delete(container.Resources.Requests, corev1.ResourceEphemeralStorage)
		delete(container.Resources.Limits, corev1.ResourceEphemeralStorage)
	}
	return spec
}

// sameFootprint says whether two sets of pods have the same count, resources and scheduling constraints.
func sameFootprint(a, b scheduling.PodSet) bool {
	where := func(spec *corev1.PodSpec) corev1.PodSpec {
		return corev1.PodSpec{
			NodeSelector: spec.NodeSelector, Affinity: spec.Affinity, Tolerations: spec.Tolerations,
			TopologySpreadConstraints: spec.TopologySpreadConstraints, ResourceClaims: spec.ResourceClaims,
		}
	}
	return a.Count == b.Count && scheduling.SameSize(&a.Pod.Spec, &b.Pod.Spec) &&
		equality.Semantic.DeepEqual(where(&a.Pod.Spec), where(&b.Pod.Spec))
}

func (z *sizing) placeAll(whose string, withLimits bool) {
	// Skip the targets that a deploy leaves as they are: their pending pods are not its fault.
	entries := slices.DeleteFunc(slices.Clone(z.entries), func(e entry) bool {
		unchanged := !e.c.Moves() && e.replaced == nil
		return unchanged && !withLimits
	})
	placed := place(z.s, entries, withLimits)
	if placed == nil {
		z.Unjudged = z.Unjudged || slices.ContainsFunc(entries, entry.needsNodes)
		return
	}
	if t, finding := placed.finding(z.s, whose); t != nil {
		z.add(t, finding)
		if finding.Severity != api.SeverityInfo {
			z.Short, z.Tight = z.Short || !placed.Tight, placed.Tight
		}
	}
	if !withLimits {
		return
	}
	for i, room := range placed.Rooms {
		if len(room.Unmodelled) > 0 {
			z.add(placed.loads[i].Target, notChecked("the capacity check leaves out %s", strings.Join(room.Unmodelled, "; ")))
		}
	}
	for _, total := range placed.Totals() {
		z.limits = append(z.limits, limitOf(api.LimitNodes, "nodes", total))
	}
	wanted, found := placed.pods()
	if found == wanted {
		return
	}
	z.limits = append(z.limits, limit{
		Limit: api.Limit{Type: api.LimitPlacement, Name: "nodes", Resource: "places for pods"},
		free:  *resource.NewQuantity(found, resource.DecimalSI), needed: *resource.NewQuantity(wanted, resource.DecimalSI),
	})
	for _, pool := range placed.supply(z.s).Limits {
		z.limits = append(z.limits, limitOf(api.LimitNodePool, pool.Pool, pool.Total))
	}
}

// limit is an [api.Limit] whose quantities are not formatted yet.
type limit struct {
	api.Limit
	free, needed resource.Quantity
}

func limitOf(kind api.LimitType, name string, total scheduling.Total) limit {
	return limit{Limit: api.Limit{Type: kind, Name: name, Resource: string(total.Resource)}, free: total.Free, needed: total.Needed}
}

// freeRatio is the free amount divided by the needed one. The lower it is, the tighter the limit.
func (l limit) freeRatio() float64 {
	if l.needed.Sign() <= 0 {
		return math.Inf(1)
	}
	return max(l.free.AsApproximateFloat64(), 0) / l.needed.AsApproximateFloat64()
}

func tightestFirst(limits []limit) (formatted []api.Limit) {
	slices.SortStableFunc(limits, func(a, b limit) int { return cmp.Compare(a.freeRatio(), b.freeRatio()) })
	for _, l := range limits {
		l.Free, l.Needed, l.Short = formatQuantity(l.free), formatQuantity(l.needed), "0"
		if l.needed.Sign() > 0 {
			l.Short = formatQuantity(plus(l.needed, l.free, -1))
		}
		formatted = append(formatted, l.Limit)
	}
	return formatted
}

func formatQuantity(quantity resource.Quantity) string {
	if quantity.Sign() < 0 {
		return "0"
	}
	return quantity.String()
}
