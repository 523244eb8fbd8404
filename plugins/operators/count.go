package operators

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// count is one replica count in a custom resource, as its profile describes it. A resource may have several.
type count struct {
	*profile.Count
	profile *profile.OperatorProfile
	s       *framework.Snapshot
	object  framework.Object
	// scope evaluates the profile's expressions.
	// It has the object and the count's list entry. [count.scopeAt] adds the variables that depend on a request.
	scope profile.Scope

	// name is the one that --component takes, and is "" where the count has none.
	name   string
	path   []string
	guards []framework.Field
	// desired is nil where the object sets no count and the profile knows no default.
	desired *int32
	unset   bool
}

// countsOf returns the counts of an object. It returns none if one of them is not a whole number.
func countsOf(s *framework.Snapshot, prof *profile.OperatorProfile, object framework.Object) []count {
	counts := framework.Memo(s, object, func() (counts []count) {
		for i := range prof.Counts {
			for _, n := range withPaths(count{Count: &prof.Counts[i], profile: prof, s: s, object: object, scope: prof.Scope(s, object)}) {
				if !n.scope.Applies(n.When) {
					continue
				}
				if !n.read() {
					return nil
				}
				if !slices.ContainsFunc(counts, func(other count) bool { return other.component() == n.component() }) {
					counts = append(counts, n)
				}
			}
		}
		return counts
	})
	// The memoized counts may hold another view of the snapshot, such as ForDetail. Give them the caller's.
	counts = slices.Clone(counts)
	for i := range counts {
		counts[i].s = s
	}
	return counts
}

// withPaths returns the count with its path filled in.
// If the path leads into a list, it returns one count for each entry.
func withPaths(n count) []count {
	outer, key, inner := n.Place()
	n.path = outer
	if key == "" {
		return []count{n}
	}
	list, _ := framework.ValueAt(profile.Content(n.s, n.object), outer...)
	entries, _ := list.([]any)
	var counts []count
	for i, item := range entries {
		entry, one := slices.Concat(outer, []string{strconv.Itoa(i)}), n
		value, _ := framework.ValueAt(item, key)
		one.name, _ = value.(string)
		one.path, one.guards = slices.Concat(entry, inner), []framework.Field{{Path: append(entry, key), Value: value}}
		one.scope = n.scope.With("item", item).With("index", i)
		counts = append(counts, one)
	}
	return counts
}

// read fills in the name and the desired count. It returns false if the field does not hold an int32.
func (n *count) read() bool {
	if n.Component.IsSet() {
		n.name = n.scope.Text(n.Component)
	}
	if n.name == "" && n.guards != nil {
		// Use the list index, so that two unnamed entries do not share a ledger entry.
		n.name = n.guards[0].Path[len(n.guards[0].Path)-2]
	}
	n.scope = n.scope.With("component", n.name)
	value, _ := framework.ValueAt(profile.Content(n.s, n.object), n.path...)
	n.unset = value == nil
	if n.unset {
		n.desired = n.scope.Number(n.Default)
		return true
	}
	number, whole := value.(int64)
	if !whole || number < math.MinInt32 || number > math.MaxInt32 {
		wrong := &json.UnmarshalTypeError{
			Value: fmt.Sprintf("%T", value), Type: reflect.TypeFor[int32](), Struct: n.profile.GroupKind().Kind, Field: n.field(),
		}
		n.s.Distrust(fmt.Errorf("%s has an unexpected shape: %w", framework.RefOf(n.object).Display, wrong))
		return false
	}
	n.desired = new(int32(number))
	return true
}

func (n *count) field() string { return strings.Join(n.path, ".") }

// component is "" for the count behind the scale subresource, which commands and the ledger name by the object alone.
func (n *count) component() string {
	if n.Scale {
		return ""
	}
	return n.name
}

func (n *count) unit() string { return cmp.Or(n.Unit, "pod") }

func (n *count) podsPerReplica() int32 { return max(1, ptr.Deref(n.scope.Number(n.PodsPerReplica), 1)) }

func (n *count) isManifest() bool { return n.s.Origin(n.object) == framework.Manifest }

// countOf returns nil for a target of another plugin.
func (p *plugin) countOf(s *framework.Snapshot, t *framework.Target) *count {
	if t.Kind != framework.Kind(p) {
		return nil
	}
	for _, n := range countsOf(s, p.profileOf(framework.KindOf(t.Object)), t.Object) {
		if n.component() == t.Ref.Component {
			return &n
		}
	}
	return nil
}

func (p *plugin) Targets(s *framework.Snapshot, object framework.Object) []*framework.Target {
	var targets []*framework.Target
	for _, n := range countsOf(s, p.profileOf(framework.KindOf(object)), object) {
		t := n.target()
		if !n.isManifest() {
			t.Selector = n.selector()
			t.Replicas.Ready, t.Replicas.Current = n.observe()
		}
		targets = append(targets, t)
	}
	return targets
}

// target returns the count's target, without the fields that need other objects to be read.
func (n *count) target() *framework.Target {
	// An older release of the operator may have no scale subresource yet.
	served, _ := n.s.APIKind(framework.KindOf(n.object))
	lacksSubresource := !served.Scalable && !n.isManifest()
	direct := !n.Scale || lacksSubresource
	t := &framework.Target{
		Ref: framework.RefOf(n.object), Object: n.object,
		Count: &framework.CountField{Object: n.object, Path: n.path, Direct: direct, Guards: n.guards, Unset: n.unset},
	}
	t.Ref.Component = n.component()
	t.Replicas.Desired, t.Replicas.PodsPerReplica, t.Replicas.Unit = n.desired, new(n.podsPerReplica()), n.Unit
	return t
}

// observe returns how many replicas are ready and how many exist, or nil for what is not known.
// It uses the cheapest source: the status, then the child workloads, then the pods.
func (n *count) observe() (ready, current *int32) {
	if n.Ready.IsSet() {
		return n.scope.Number(n.Ready), n.scope.Number(n.Current)
	}
	each := n.podsPerReplica()
	if children, read := n.children(); read.Known() {
		total := tallyOf(n.s, children)
		return new(total.ready / each), new(total.current / each)
	}
	if own, read := n.pods(); read.Known() {
		total := pods.Count(own)
		return new(total.Ready / each), new(total.Total / each)
	}
	return nil, nil
}

// scopeAt returns the scope for a change of the count from previous to to.
func (n *count) scopeAt(previous, to int32) profile.Scope {
	return n.scope.With("count", to).With("previous", previous).
		WithLazy("running", func() any { return n.running(previous) }).
		WithLazy("children", func() any { children, _ := n.children(); return profile.Contents(n.s, children) }).
		WithLazy("pods", func() any { own, _ := n.pods(); return profile.Contents(n.s, own) })
}

// running is the count that the operator has passed on to its children, which need not be the one in its spec.
func (n *count) running(otherwise int32) int32 {
	if children, _ := n.children(); len(children) > 0 {
		return tallyOf(n.s, children).desired / n.podsPerReplica()
	}
	return otherwise
}

func (p *plugin) Traits(s *framework.Snapshot, t *framework.Target) extension.Traits {
	n := p.countOf(s, t)
	if n == nil {
		return extension.Traits{}
	}
	return extension.Traits{
		HoldsData: n.profile.HoldsData, Machines: n.Unit == "machine", OnlyByKind: t.Count.Direct,
		OwnRollout: n.Rollout != nil, Alias: n.name, Default: n.scope.Number(n.Default),
	}
}
