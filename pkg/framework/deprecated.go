package framework

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The engine still calls every interface of this file.

// Keeper remembers counts, and so decides what a request means for a target.
// The first decision returned is used. With none, ActionSet moves the target to the count.
//
// Deprecated: the core remembers counts. Implement [Source] and [Checker].
type Keeper interface {
	Decide(s *Snapshot, t *Target, r Request) *Decision
}

// Holder makes an autoscaler keep or release a count, by amending the change
// before any check sees it. It is called for every change, whatever the action.
//
// Deprecated: the core sets and restores the bounds of the autoscalers that it knows.
type Holder interface {
	Hold(s *Snapshot, t *Target, c *Change)
}

// Finder supplies targets that are addressed by a word of their own instead of an API kind.
//
// Deprecated: it serves only Styrmin components. Implement [Kind].
type Finder interface {
	// Word is what stands before the slash in an argument.
	Word() string
	// Find returns the targets of one name, or with "" all in the namespace,
	// which is "" for all namespaces. A name that matches nothing is an error.
	Find(s *Snapshot, namespace, name string) ([]*Target, error)
}

// ComponentStandIn is a [Finder] whose own rules judge a request for a component that does not exist.
//
// Deprecated: implement [ComponentJudge].
type ComponentStandIn interface {
	// StandIn is given the components that exist. It returns a target with no members, or nil.
	StandIn(s *Snapshot, components []*Target, name string) *Target
}

// Applier carries out `apply` for the manifests in s.Documents.
//
// Deprecated: it serves only Styrmin manifests.
type Applier interface {
	// Apply returns an error, naming file, document and field, for a manifest that it cannot take.
	Apply(s *Snapshot, r Request) (*Application, error)
}

// Overrider says which counts `post-render` replaces.
//
// Deprecated: `post-render` carries what the core has recorded, for any kind.
type Overrider interface {
	// Override is given one rendered object, whose namespace is set. It returns
	// nil to leave it alone, and an error when it cannot know.
	Override(s *Snapshot, rendered Object) (*Override, error)
}

// Redirector leads `explain` from an object that has no count, such as a pod, to its target.
//
// Deprecated: the engine follows a pod's controller references by itself.
type Redirector interface {
	// Redirects says whether objects of the kind lead to a target.
	Redirects(kind schema.GroupKind) bool
	// Redirect returns the target and a note on how the object belongs to it.
	Redirect(s *Snapshot, object Object) (target *Target, note string, err error)
}
