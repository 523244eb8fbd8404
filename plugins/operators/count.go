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

// count is one count of one object.
type count struct {
	*profile.Count
	profile *profile.OperatorProfile
	s       *framework.Snapshot
	object  framework.Object
	// scope has the list entry of the count, and no number that depends on a request.
	scope profile.Scope

	// name is the one that --component takes, and is "" where the count has none.
	name   string
	path   []string
	guards []framework.Field
	// desired is nil where the object sets no count and the profile knows no default.
	desired *int32
	unset   bool
}

// countsOf returns nothing for an object that has something else where a count belongs.
func countsOf(s *framework.Snapshot, known *profile.OperatorProfile, object framework.Object) []count {
	counts := framework.Memo(s, object, func() (counts []count) {
		for i := range known.Counts {
			for _, n := range places(count{Count: &known.Counts[i], profile: known, s: s, object: object, scope: known.Scope(s, object)}) {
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
	// The snapshot may be a view that skips reads.
	counts = slices.Clone(counts)
	for i := range counts {
		counts[i].s = s
	}
	return counts
}

// places returns the count with its path, once for each entry where that leads into a list.
func places(n count) []count {
	outer, key, inner := n.Place()
	if n.path = outer; key == "" {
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

// read fills in the name and the number.
func (n *count) read() bool {
	if n.Component.IsSet() {
		n.name = n.scope.Text(n.Component)
	}
	if n.name == "" && n.guards != nil {
		// Two entries with no name must not share a record.
		n.name = n.guards[0].Path[len(n.guards[0].Path)-2]
	}
	n.scope = n.scope.With("component", n.name)
	value, _ := framework.ValueAt(profile.Content(n.s, n.object), n.path...)
	if n.unset = value == nil; n.unset {
		n.desired = n.scope.Number(n.Default)
		return true
	}
	number, whole := value.(int64)
	if !whole || number < math.MinInt32 || number > math.MaxInt32 {
		wrong := &json.UnmarshalTypeError{Value: fmt.Sprintf("%T", value), Type: reflect.TypeFor[int32](), Struct: n.profile.GroupKind().Kind, Field: n.field()}
		n.s.Distrust(fmt.Errorf("%s has an unexpected shape: %w", framework.RefOf(n.object).Display, wrong))
		return false
	}
	n.desired = new(int32(number))
	return true
}

func (n *count) field() string { return strings.Join(n.path, ".") }

// component is "" for the count of the scale subresource, which commands and the ledger know by the object alone.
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

// target has all that the object alone tells.
func (n *count) target() *framework.Target {
	// An older release of the operator may have no scale subresource yet.
	served, _ := n.s.APIKind(framework.KindOf(n.object))
	direct := !n.Scale || !served.Scalable && !n.isManifest()
	t := &framework.Target{
		Ref: framework.RefOf(n.object), Object: n.object,
		Count: &framework.CountField{Object: n.object, Path: n.path, Direct: direct, Guards: n.guards, Unset: n.unset},
	}
	t.Ref.Component = n.component()
	t.Replicas.Desired, t.Replicas.PodsPerReplica, t.Replicas.Unit = n.desired, new(n.podsPerReplica()), n.Unit
	return t
}

// observe returns how many are ready and how many exist, from what is cheapest to read. One that is not known is nil.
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

// at returns the scope in which the count goes from one number to another.
func (n *count) at(previous, to int32) profile.Scope {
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
