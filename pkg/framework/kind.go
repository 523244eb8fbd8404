package framework

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Kind turns the objects of some API kinds into targets, and knows when their count is reached.
type Kind interface {
	// Handles says whether the kind is this plugin's. The first plugin in the
	// list that says yes gets it, and `get` lists every kind that has one.
	Handles(kind APIKind) bool
	// Targets returns one target, or one for each component. It runs for every
	// object in a cluster, so it reads as little as it can.
	Targets(s *Snapshot, object Object) []*Target
	// Pods returns the pods that belong to the target, terminating ones included and finished ones not.
	Pods(s *Snapshot, t *Target) ([]*corev1.Pod, Read)
	// Progress compares the target with a goal. During a wait, everything that it reads is watched. Each watch can lag,
	// so report Done only when all the objects agree.
	Progress(s *Snapshot, t *Target, goal Goal) Progress
}

// Goal is the count that a wait is for.
type Goal struct {
	Count int32
	// AtLeast accepts any higher count too.
	AtLeast bool
	// Raised says that the count went up, so terminating pods are not from this change and need not be waited for.
	Raised bool
	// Updated also requires the pods to be of the newest revision. A stalled rollout then ends the wait.
	Updated bool
}

// MetBy says whether a count satisfies the goal.
func (g Goal) MetBy(count int32) bool { return count == g.Count || (g.AtLeast && count > g.Count) }

// Progress is how far a target is from a goal.
type Progress struct {
	Done bool
	// Status is one short line, such as "ready 3/5, 1 terminating". A wait prints it when it changes.
	Status string
	// DeadEnd, when set, says why waiting longer cannot help.
	DeadEnd string
}

// Historian is a [Kind] whose objects have revisions.
type Historian interface {
	// Revisions returns the revisions, oldest first. A plain table needs only the numbers and counts of the current
	// revision and of those with pods, so [Query.Detail] reads are skipped for that output alone.
	Revisions(s *Snapshot, t *Target) []api.Revision
}

// Shaper is a [Kind] that knows what a new replica is made of.
type Shaper interface {
	// Shape returns nil when that cannot be known.
	Shape(s *Snapshot, t *Target) *Shape
}

// Shape is what one more replica adds to the cluster.
type Shape struct {
	Pods []PodSet
	// Claims returns the volume claims of the replica with the given index,
	// counted from 0, under their real names. It is nil where replicas have no claims of their own.
	Claims func(index int32) []corev1.PersistentVolumeClaim
	// Surge returns how many extra replicas a rollout runs at the given count. It is nil where none does.
	Surge func(count int32) int32
}

// PodSet is the pods of one replica that share a template.
type PodSet struct {
	// Template is shared with the snapshot: copy it before changing it.
	Template *corev1.PodTemplateSpec
	Count    int32
}

// APIKind is what discovery says about a kind.
type APIKind struct {
	schema.GroupVersionKind
	// Resource is the plural name.
	Resource   string
	Namespaced bool
	// Scalable says that the kind has a scale subresource.
	Scalable bool
}
