// Package component shows the components of a Styrmin deployment as targets, whichever back end stores them.
package component

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
)

// Word is the prefix of an argument that names a deployment, as in styrmin/shop.
const Word = "styrmin"

// Key names one component of one deployment.
type Key struct{ Namespace, Deployment, Name string }

// Backend stores deployments and changes their counts.
type Backend interface {
	// Kind is what a report calls the deployments of this back end.
	Kind() schema.GroupVersionKind
	// List returns the components of one deployment, or with "" of all. The namespace is "" for all.
	List(s *framework.Snapshot, namespace, name string) ([]Key, error)
	// Locate returns the component that sets the count of a Deployment or StatefulSet.
	Locate(s *framework.Snapshot, workload framework.Object) (Key, bool)
	// Load returns a component, declared or not, or nil when its deployment does not exist.
	Load(s *framework.Snapshot, key Key) *Component
	Decide(s *framework.Snapshot, subject Subject, r framework.Request) *framework.Decision
}

// Component is the state of one component.
type Component struct {
	model.Component
	Key     Key
	Driver  model.Driver
	Backend Backend

	// Stamp and From are the author and the old count of the last recorded move, if the back end keeps them.
	Stamp framework.Stamp
	From  *int32
	// Settling says that the stored state is still being applied, so a different live count is no drift.
	Settling bool
	// ServerManaged says that a Styrmin server deploys the workloads.
	ServerManaged bool
	// Unreadable says that the state could not be read.
	Unreadable bool
	// Findings are the back end's own about the stored state.
	Findings []api.Finding
}

// Subject is a component as the user named it: by itself, or through one of its workloads.
type Subject struct {
	*Component
	Target *framework.Target
}

// workloadKinds are all that a component scales. Jobs, CronJobs and DaemonSets are never touched.
var workloadKinds = []schema.GroupKind{{Group: "apps", Kind: "Deployment"}, {Group: "apps", Kind: "StatefulSet"}}

// Scales says whether a component can set the count of an object of this kind.
func Scales(object framework.Object) bool {
	kind := framework.KindOf(object)
	return kind == workloadKinds[0] || kind == workloadKinds[1]
}

// Workloads returns the Deployments and StatefulSets of a namespace, and the worst of the reads.
func Workloads(s *framework.Snapshot, namespace string) ([]framework.Object, framework.Read) {
	var all []framework.Object
	overall := framework.Read{State: framework.Loaded}
	for _, kind := range workloadKinds {
		objects, read := s.Objects(framework.Query{Kind: kind, Namespace: namespace})
		if all = append(all, objects...); !read.Known() && read.State != framework.Skipped {
			overall = read
		}
	}
	return all, overall
}

// Members returns new targets for the workloads of a component.
func (c *Component) Members(s *framework.Snapshot) []*framework.Target {
	type scope struct {
		backend   schema.GroupVersionKind
		namespace string
	}
	index := framework.Memo(s, scope{c.Backend.Kind(), c.Key.Namespace}, func() map[Key][]framework.Object {
		byKey := map[Key][]framework.Object{}
		workloads, _ := Workloads(s, c.Key.Namespace)
		for _, workload := range workloads {
			if key, ok := c.Backend.Locate(s, workload); ok && workload.GetDeletionTimestamp() == nil {
				byKey[key] = append(byKey[key], workload)
			}
		}
		return byKey
	})
	var members []*framework.Target
	for _, workload := range index[c.Key] {
		members = append(members, s.Targets(workload)...)
	}
	return members
}

// Ref identifies a component in a report, or with no name its deployment.
func Ref(kind schema.GroupVersionKind, key Key) api.Target {
	return api.Target{
		APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: key.Namespace,
		Name: key.Deployment, Component: key.Name, Display: Word + "/" + key.Deployment,
	}
}

// Named returns a bare target, only for naming the component in a message or a command.
func (c *Component) Named() *framework.Target {
	return &framework.Target{Ref: Ref(c.Backend.Kind(), c.Key)}
}

// NewTarget returns the component as the sum of its workloads.
func (c *Component) NewTarget(s *framework.Snapshot) *framework.Target {
	t := c.Named()
	t.Members = c.Members(s)
	live := s.Origin(nil) != framework.Manifest
	t.Unlisted = len(t.Members) > 0 || c.Declared && !live
	if len(t.Members) == 0 {
		t.Replicas.Desired = c.Wanted()
		if _, read := Workloads(s, c.Key.Namespace); read.Known() && live && t.Replicas.Desired != nil {
			t.Replicas.Current, t.Replicas.Ready = new(int32(0)), new(int32(0))
		}
	}
	if _, count := c.Resolve(); c.Stopped || len(t.Members) == 0 {
		t.Base = count
	}
	backend, key := c.Backend, c.Key
	t.Reload = func(later *framework.Snapshot) *framework.Target {
		if again := backend.Load(later, key); again != nil {
			return again.NewTarget(later)
		}
		return nil
	}
	return t
}

// Siblings returns the component's workloads, with the subject's own target first where it is one.
func (u Subject) Siblings(s *framework.Snapshot) []*framework.Target {
	if u.Target.Count == nil {
		return u.Target.Members
	}
	members := []*framework.Target{u.Target}
	for _, sibling := range u.Members(s) {
		if sibling.Ref != u.Target.Ref {
			members = append(members, sibling)
		}
	}
	return members
}

// Workloads returns the targets to move for the subject, each with its claims.
func (u Subject) Workloads(s *framework.Snapshot) []*framework.Target {
	members := u.Siblings(s)
	for _, member := range members {
		FillClaims(s, member)
	}
	return members
}

// FillClaims fills in the claims of a workload that the engine has not seen yet, since its new count depends on them.
func FillClaims(s *framework.Snapshot, t *framework.Target) {
	if t.Claims == nil {
		override.FillClaims(t, s.Plugins, func(_ string, source framework.Source) []framework.Claim { return source.Claims(s, t) })
	}
}

// HighestCount returns the highest count among the workloads, or nil where there are none.
func HighestCount(members []*framework.Target) *int32 {
	var highest *int32
	for _, member := range members {
		if highest == nil || member.Desired() > *highest {
			highest = new(member.Desired())
		}
	}
	return highest
}
