package deploytool

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Switch is a setting that makes a tool ignore a field, such as an Application's ignoreDifferences.
type Switch struct {
	// Name is stored in the annotation of the edited object, so it must never change.
	Name string
	// Kind and Entries are for a switch in the tool's own object: the list entries that exempt a field.
	Kind    schema.GroupKind
	Entries func(Exempted) []Entry
	// Label is for a switch on the deployed object itself: the label that gets the value "disabled".
	Label string
	// Seen says whether the controller has observed the object's present spec. It is nil where that cannot be told.
	Seen func(content map[string]any) bool
	// Echoes says that a deploy copies the live value into what it applies, and so hides what its source declares.
	Echoes bool
}

// Exempted is a field that a tool is told to leave alone.
type Exempted struct {
	// Kind is spelled with its group, such as "Deployment.apps".
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// Pointer is "" for the whole object.
	Pointer string `json:"pointer,omitempty"`
}

// Selector returns the group, kind, namespace and name by which Argo CD and Flux select an object, each passed through
// quote. Empty values are left out, because both tools drop them.
func (e Exempted) Selector(quote func(string) string) map[string]any {
	kind, selector := schema.ParseGroupKind(e.Kind), map[string]any{}
	for key, value := range map[string]string{"group": kind.Group, "kind": kind.Kind, "namespace": e.Namespace, "name": e.Name} {
		if value != "" {
			selector[key] = quote(value)
		}
	}
	return selector
}

// Entry is an item of the list at Path, as decoded JSON, or the value of the label there.
type Entry struct {
	Path  []string
	Value any
}

const disabled = "disabled"

func (w *Switch) entries(e Exempted) []Entry {
	if w.Label != "" {
		return []Entry{{Path: []string{"metadata", "labels", w.Label}, Value: disabled}}
	}
	return w.Entries(e)
}

// Way is one way to exempt a field: a switch, and the object to set it on.
type Way struct {
	Switch *Switch
	Object framework.Object
	// Err says why this way cannot be used.
	Err error
	// Blocks says which changes from the source would wait for the end of the hold, and Note what else it affects.
	Blocks, Note string
}

// Exempter is a tool's object that can be told to leave the fields of one deployed object alone.
type Exempter interface {
	Identity() Identity
	// Own reads the tool's object, such as the Application. It is nil if that was not found.
	Own(s *framework.Snapshot) (framework.Object, framework.Read)
	// Ways returns the switches for a field, narrowest first. There are none if only a deploy reverts the field and no
	// switch stops that.
	Ways(s *framework.Snapshot, path []string) []Way
	// Overwrites says whether the tool also takes away what its source does not declare.
	Overwrites(s *framework.Snapshot) bool
}

// Unreachable says why a tool's object, which was not found, cannot be edited.
func Unreachable(name string, kind schema.GroupKind, read framework.Read) error {
	switch read.State {
	case framework.Denied:
		return fmt.Errorf("%s cannot be read: missing permission: get and patch %ss.%s (%w)", name, strings.ToLower(kind.Kind), kind.Group, read.Err)
	case framework.Failed:
		return fmt.Errorf("%s could not be read: %w", name, read.Err)
	}
	return errors.New(name + " is not in this cluster")
}

// tools returns the deploy tools, whose objects may deploy each other.
func tools(s *framework.Snapshot) (all []Tool) {
	for _, plugin := range framework.Implementing[interface{ tool() Tool }](s) {
		all = append(all, plugin.tool())
	}
	return all
}

func (tool Tool) tool() Tool { return tool }

func switches(s *framework.Snapshot) []*Switch {
	return framework.Memo(s, "switches", func() (all []*Switch) {
		for _, tool := range tools(s) {
			all = append(all, tool.Switches...)
		}
		return all
	})
}

// parents returns the tools' objects that deploy or generate an object. others names the deployers that have no switch.
func parents(s *framework.Snapshot, object framework.Object) (found []Exempter, others []string) {
	var superseded []string
	for _, tool := range tools(s) {
		if tool.Generator != nil {
			if generator := tool.Generator(object); generator != nil {
				found = append(found, generator)
			}
		}
		deployer := tool.deployerOf(s, object)
		if deployer == nil || slices.Contains(superseded, tool.Plugin) {
			continue
		}
		superseded = append(superseded, tool.Supersedes...)
		if exempter, ok := deployer.(Exempter); ok {
			found = append(found, exempter)
		} else {
			others = append(others, deployer.Identity().Name)
		}
	}
	return found, others
}

// withParents returns the objects and, recursively, their parents, children first. unread is a failed read that may
// hide more.
func withParents(s *framework.Snapshot, objects ...framework.Object) (line []framework.Object, unread error) {
	var climb func(object framework.Object, below []framework.Object)
	climb = func(object framework.Object, below []framework.Object) {
		if slices.ContainsFunc(below, sameObject(object)) {
			return
		}
		line = append(slices.DeleteFunc(line, sameObject(object)), object)
		above, _ := parents(s, object)
		for _, parent := range above {
			if own, read := parent.Own(s); own != nil {
				climb(own, append(slices.Clone(below), object))
			} else if !read.Known() && unread == nil {
				unread = fmt.Errorf("%s could not be read: %w", parent.Identity().Name, read.Err)
			}
		}
	}
	for _, object := range objects {
		climb(object, nil)
	}
	return line, unread
}

func sameObject(object framework.Object) func(framework.Object) bool {
	return func(other framework.Object) bool { return other.GetUID() == object.GetUID() }
}

// display spells an object as commands accept it. The tools' own kinds need no group.
func display(s *framework.Snapshot, object framework.Object) string {
	kind := framework.KindOf(object)
	if slices.ContainsFunc(switches(s), func(w *Switch) bool { return w.Kind == kind }) {
		kind.Group = ""
	}
	return framework.DisplayName(kind, object.GetName())
}

// mayPatch sends a dry-run patch, so that a user who lacks the permission is refused before anything is written.
func mayPatch(s *framework.Snapshot, object framework.Object) error {
	q := framework.QueryFor(object)
	q.DryRunPatch, q.Optional = "{}", true
	_, read := s.Objects(q)
	switch {
	case read.State != framework.Denied:
		return nil
	case strings.Contains(read.Err.Error(), "cannot patch"):
		return fmt.Errorf("missing permission: patch %s in namespace %s, for %s", resourceOf(s, q.Kind), q.Namespace, display(s, object))
	}
	return fmt.Errorf("%s may not be edited: %w", display(s, object), read.Err)
}

func resourceOf(s *framework.Snapshot, kind schema.GroupKind) string {
	served, _ := s.APIKind(kind)
	return schema.GroupResource{Group: kind.Group, Resource: served.Resource}.String()
}
