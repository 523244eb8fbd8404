package operators

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/memo"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/owners"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/controlled"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// relation is a profile's description of some workloads of one parent object.
type relation struct {
	*profile.Workloads
	profile *profile.OperatorProfile
	parent  framework.Object
	scope   profile.Scope
	// count is the parent's count that these workloads run, or nil.
	count *count
}

// relationsOf returns a parent's relations. Those in which one workload runs a whole count come first.
func relationsOf(s *framework.Snapshot, prof *profile.OperatorProfile, parent framework.Object) []relation {
	var own, shared []relation
	for _, n := range countsOf(s, prof, parent) {
		switch {
		case n.Children == nil:
		case n.Children.Split:
			shared = append(shared, relation{&n.Children.Workloads, prof, parent, n.scope, &n})
		default:
			own = append(own, relation{&n.Children.Workloads, prof, parent, n.scope, &n})
		}
	}
	for i := range prof.Workloads {
		shared = append(shared, relation{&prof.Workloads[i], prof, parent, prof.Scope(s, parent), nil})
	}
	return append(own, shared...)
}

// workload is a target that belongs to an operator's custom resource.
type workload struct {
	relation
	s *framework.Snapshot
	t *framework.Target
}

// workloadOf returns nil for a target that no profile describes.
func (p *plugin) workloadOf(s *framework.Snapshot, t *framework.Target) *workload {
	if t.Object == nil || t.Count == nil || s.Origin(t.Object) == framework.Manifest {
		return nil
	}
	candidates := p.unowned(s, t.Ref.Namespace)[nameKey{framework.KindOf(t.Object), t.Ref.Name}]
	if parent, prof := p.controllerOf(s, t.Object); parent != nil {
		candidates = append(relationsOf(s, prof, parent), candidates...)
	}
	for _, r := range candidates {
		if selects(s, r.scope, r.Workloads, r.parent, t.Object) {
			return &workload{r, s, t}
		}
	}
	return nil
}

// controllerOf returns an object's controller, if that has a profile and can be read.
func (p *plugin) controllerOf(s *framework.Snapshot, object framework.Object) (framework.Object, *profile.OperatorProfile) {
	owner, controlled := owners.Controller(object)
	if !controlled || p.profiles[owner.Kind] == nil {
		return nil, nil
	}
	return owners.Chain(s, object)[0].Object, p.profileOf(owner.Kind)
}

type nameKey struct {
	kind schema.GroupKind
	name string
}

// unowned indexes, by kind and name, the workloads that belong to a parent but have no owner reference to it.
func (p *plugin) unowned(s *framework.Snapshot, namespace string) map[nameKey][]relation {
	type key struct {
		plugin    *plugin
		namespace string
	}
	if len(p.kindsWithUnowned(s)) == 0 {
		return nil
	}
	return framework.Memo(s, key{p, namespace}, func() map[nameKey][]relation {
		index := map[nameKey][]relation{}
		for _, q := range p.Prefetch(s, namespace) {
			parents, _ := s.Objects(q)
			for _, parent := range parents {
				for _, r := range relationsOf(s, p.profileOf(q.Kind), parent) {
					if r.Unowned {
						name := nameKey{schema.ParseGroupKind(r.Resource), r.scope.Text(r.Name)}
						index[name] = append(index[name], r)
					}
				}
			}
		}
		return index
	})
}

// kindsWithUnowned returns the installed kinds whose profiles describe unowned workloads.
func (p *plugin) kindsWithUnowned(s *framework.Snapshot) []schema.GroupKind {
	if kinds, ok := memo.Recall[[]schema.GroupKind](s.Store, p); ok {
		return kinds
	}
	return framework.Memo(s, p, func() []schema.GroupKind {
		kinds := slices.SortedFunc(maps.Keys(p.profiles), func(a, b schema.GroupKind) int { return cmp.Compare(a.String(), b.String()) })
		return slices.DeleteFunc(kinds, func(kind schema.GroupKind) bool {
			if _, served := s.APIKind(kind); !served {
				return true
			}
			prof := p.profileOf(kind)
			return !slices.ContainsFunc(prof.Workloads, func(w profile.Workloads) bool { return w.Unowned }) &&
				!slices.ContainsFunc(prof.Counts, func(n profile.Count) bool { return n.Children != nil && n.Children.Unowned })
		})
	})
}

func (p *plugin) Prefetch(s *framework.Snapshot, namespace string) (queries []framework.Query) {
	for _, kind := range p.kindsWithUnowned(s) {
		queries = append(queries, framework.Query{Kind: kind, Namespace: namespace, Optional: true})
	}
	return queries
}

// LeavesAlone implements [controlled.Releaser].
func (p *plugin) LeavesAlone(s *framework.Snapshot, t *framework.Target) bool {
	w := p.workloadOf(s, t)
	return w != nil && w.independent()
}

// independent says whether the workload runs none of its parent's counts, and the profile has an outcome for it.
func (w *workload) independent() bool {
	return w.count == nil && w.scopeAt(nil).Outcome(w.Outcomes) != nil
}

func (w *workload) scopeAt(c *framework.Change) profile.Scope {
	return withChild(w.s, w.scope, w.t.Object).With("count", c.Count(w.t)).With("previous", w.t.Desired())
}

func (w *workload) asParent() controlled.Parent {
	name := framework.RefOf(w.parent).Display
	return controlled.Parent{Name: name, Listed: len(w.profile.Counts) > 0, Remedy: func(number int32) string {
		switch {
		case w.Remedy != nil:
			return w.scopeAt(&framework.Change{To: number}).Remedy(w.Remedy, nil)
		case w.count == nil:
			return framework.Remedy("to change the count where it is set", w.s.Kubectl(w.parent.GetNamespace(), "edit", name))
		case w.count.Children.Split && w.count.Children.RevisionAnnotation == "":
			step := fmt.Sprintf("--by=%d", number-w.t.Desired())
			return framework.Remedy(fmt.Sprintf("to change the number of its %ss", w.count.unit()), w.s.Styrmin("scale", w.count.target(), step))
		}
		return phrase.ScaleTo(w.s, w.count.target(), "to scale its owner", number)
	}}
}

func (w *workload) claims() []framework.Claim {
	if w.independent() {
		return nil
	}
	return []framework.Claim{w.asParent().Claim(w.t)}
}

// outcome returns the profile's forecast for the workload's count, and the severity of a finding about it, or "".
// The forecast is nil if the profile has none, which means that the parent sets the count back.
func (w *workload) outcome(c *framework.Change) (*api.Forecast, api.Severity) {
	scope, parent := w.scopeAt(c), w.asParent()
	if state := scope.State(w.profile.Paused); state != nil && !w.independent() {
		return parent.WhilePaused(scope.Text(state.Message), c.Count(w.t)), ""
	}
	outcome := scope.Outcome(w.Outcomes)
	if outcome == nil {
		return nil, ""
	}
	forecast := &api.Forecast{
		Verdict: outcome.Verdict, By: parent.Name, Message: scope.Text(outcome.Message), Remedy: scope.Remedy(outcome.Remedy, nil),
	}
	if outcome.Remedy == nil && w.count != nil {
		forecast.Remedy = parent.Remedy(c.Count(w.t))
	}
	if outcome.Severity == api.SeverityError && (!c.Moves() || c.Restores) {
		return forecast, api.SeverityWarning
	}
	return forecast, outcome.Severity
}

func (w *workload) check(c *framework.Change) []api.Finding {
	forecast, severity := w.outcome(c)
	switch parent := w.asParent(); {
	case w.independent() && severity != "":
		return []api.Finding{phrase.As(severity, ruleOperator.Raise(forecast.Remedy, "%s", forecast.Message))}
	case w.independent():
	case !c.Moves() && w.differs():
		return parent.Differs(w.s, w.t, *w.count.desired)
	case forecast == nil:
		return parent.Check(w.t, c)
	case c.Moves():
		return []api.Finding{phrase.As(cmp.Or(severity, api.SeverityWarning), controlled.Rule.Raise(forecast.Remedy, "%s", forecast.Message))}
	}
	return nil
}

// differs says that the workload has another count than its parent asks for.
func (w *workload) differs() bool {
	n := w.count
	if n == nil || n.Children.Split || n.desired == nil {
		return false
	}
	return *n.desired != w.t.Desired() && w.scope.State(w.profile.Stopped) == nil
}

func (w *workload) forecast(c *framework.Change) *api.Forecast {
	// The profile's outcome applies only to a count that differs from the parent's.
	differsFromParent := w.count == nil || c.Moves() || w.differs()
	if forecast, _ := w.outcome(c); forecast != nil && differsFromParent {
		return forecast
	}
	if w.differs() && !c.Moves() {
		return w.asParent().Unsettled(w.t, *w.count.desired)
	}
	return w.asParent().Forecast(c)
}
