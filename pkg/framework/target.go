package framework

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Target is something that has a replica count: a workload, a custom resource, or one component of one.
type Target struct {
	Ref api.Target
	// Object is the object that the user names. It is nil for a target that only groups its Members.
	Object Object
	// Kind is the plugin that made the target. It is nil for the targets of a [Finder].
	Kind Kind
	// Replicas holds the counts that are known. Desired is nil when no count is set.
	Replicas api.Replicas
	// Count says where the count is written. It is nil where Members are written instead.
	Count *CountField
	// Selector is the label selector of the target's pods, or "" where it has none.
	Selector string
	// Members are the workloads that a component stands for. Every rule runs on each of them.
	Members []*Target
	// Base is the count that --by starts from, where that is not Replicas.Desired.
	Base *int32
	// Unlisted keeps the target out of a listing of everything, because another row shows it.
	Unlisted bool
	// Reload finds the target again in a later snapshot, or returns nil. Only a [Finder] has to set it.
	Reload func(s *Snapshot) *Target
	// Claims are filled in from each [Source], in the order of the plugin list.
	Claims []Claim
}

// CountField is the place of a count.
type CountField struct {
	// Object holds the count. It is the target's own object unless an adapter stands in for it.
	Object Object
	// Path leads to the count, such as spec, replicas; a list index is a decimal
	// number. It is nil where only the scale subresource knows the way.
	Path []string
	// Direct writes Path on the object itself, for a kind with no scale subresource.
	Direct bool
	// Guards are fields that must be unchanged for a direct write, such as the name of a list entry.
	Guards []Field
	// Unset says that the object holds no count yet, although Replicas.Desired may show a default.
	Unset bool
}

// Desired returns the count that is set, or 0 where none is.
func (t *Target) Desired() int32 {
	if t.Replicas.Desired == nil {
		return 0
	}
	return *t.Replicas.Desired
}

// Args returns the command-line arguments that name the target.
func (t *Target) Args() []string {
	if t.Ref.Component == "" {
		return []string{t.Ref.Display}
	}
	return []string{t.Ref.Display, "--component", t.Ref.Component}
}

// String names the target in a message.
func (t *Target) String() string { return strings.Join(t.Args(), " ") }

// RefOf identifies an object in a report. Its Display has as much of the
// group as it takes to be unambiguous, such as "cluster.mysql/orders".
func RefOf(object Object) api.Target {
	kind := object.GetObjectKind().GroupVersionKind()
	return api.Target{
		APIVersion: kind.GroupVersion().String(),
		Kind:       kind.Kind,
		Namespace:  object.GetNamespace(),
		Name:       object.GetName(),
		Display:    DisplayName(kind.GroupKind(), object.GetName()),
	}
}

// DisplayName names an object as commands accept it. A custom kind carries
// the first label of its group, since kinds such as Cluster recur across groups.
func DisplayName(kind schema.GroupKind, name string) string {
	word := strings.ToLower(kind.Kind)
	if first, _, custom := strings.Cut(kind.Group, "."); custom {
		word += "." + first
	}
	return word + "/" + name
}
