package plan

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// Selection is the targets that a command was asked for.
type Selection struct {
	Items     []Item
	Labels    string
	Component string
	// Everything says that the user named no kind, or a category such as "all". Workloads that an owner stands for are
	// then left out, and a kind that cannot be listed is a finding instead of an error.
	Everything bool
	// Follow leads from an object that has no count, such as a pod, to its workload.
	Follow bool
	// MainCount selects only an object's own count, if it has both that and components.
	MainCount bool
}

// Item is one named target, or with no name all of a kind.
type Item struct {
	Kind framework.APIKind
	// Finder is set in place of Kind.
	Finder extension.Finder
	// Suspender is set for a kind that has no count. With OnlySuspended, the item is those objects that we suspended.
	Suspender     suspender
	OnlySuspended bool
	// Namespace is "" for all namespaces.
	Namespace, Name string
}

func (i Item) query(labels string) framework.Query {
	return framework.Query{Kind: i.Kind.GroupKind(), Version: i.Kind.Version, Namespace: i.Namespace, Name: i.Name, Labels: labels}
}

// Ref identifies the item in a report when no target was found for it.
func (i Item) Ref() api.Target {
	if i.Finder != nil {
		return api.Target{Kind: i.Finder.Word(), Namespace: i.Namespace, Name: i.Name, Display: i.Finder.Word() + "/" + i.Name}
	}
	ref := api.Target{
		APIVersion: i.Kind.GroupVersion().String(), Kind: i.Kind.Kind, Name: i.Name,
		Display: strings.TrimSuffix(framework.DisplayName(i.Kind.GroupKind(), i.Name), "/"),
	}
	if i.Kind.Namespaced {
		ref.Namespace = i.Namespace
	}
	return ref
}

// Select finds the subjects of a selection. With Everything, it also returns the lists that were denied or failed.
func (p *Planner) Select(selection Selection) ([]Subject, []snapshot.Gap) {
	var subjects []Subject
	var gaps []snapshot.Gap
	for _, item := range selection.Items {
		var found []Subject
		trace := p.store.Observe(func() { found = p.find(item, selection) })
		if selection.Everything {
			gaps = append(gaps, trace.Gaps...)
		}
		if selection.Everything && item.Suspender == nil {
			found = slices.DeleteFunc(found, p.hiddenInListing)
		} else {
			for i := range found {
				found[i].gaps = slices.Concat(trace.Gaps, found[i].gaps)
			}
		}
		if len(subjects) == 0 {
			subjects = found
		} else {
			subjects = append(subjects, found...)
		}
	}
	p.markHarmlessDenials(gaps)
	return withoutRepeats(subjects), gaps
}

// withoutRepeats keeps the first subject for each target.
func withoutRepeats(subjects []Subject) []Subject {
	seen := make(map[api.Target]bool, len(subjects))
	return slices.DeleteFunc(subjects, func(subject Subject) bool {
		repeated := seen[subject.Ref]
		seen[subject.Ref] = true
		return repeated
	})
}

// hiddenInListing says whether a listing of everything has no row for the subject.
// An error in a user's profile always gets one.
func (p *Planner) hiddenInListing(subject Subject) bool {
	if profile.IsUsers(subject.Err) {
		return false
	}
	t := subject.Target
	return t == nil || t.Unlisted || p.listedUnderOwner(t)
}

func (p *Planner) find(item Item, selection Selection) []Subject {
	if item.Finder != nil {
		targets, err := item.Finder.Find(p.snapshot, item.Namespace, item.Name)
		if err != nil && len(targets) == 0 {
			return []Subject{{Ref: item.Ref(), Err: err}}
		}
		subjects := p.appendComponents(nil, item, item.Finder, targets, selection.Component)
		if err != nil {
			subjects = append(subjects, Subject{Ref: item.Ref(), Err: err})
		}
		return subjects
	}
	if item.Suspender != nil {
		return p.findSuspendable(item, selection.Labels)
	}
	q := item.query(selection.Labels)
	list := p.store.Objects
	if selection.Everything {
		list = p.store.ObjectsForListing
	}
	objects, read := list(q)
	if read.State != framework.Loaded {
		return []Subject{{Ref: item.Ref(), Err: p.readError(item, q, read)}}
	}
	subjects := make([]Subject, 0, len(objects))
	for _, object := range objects {
		subjects = p.appendSubjectsOf(subjects, item, object, selection)
	}
	return subjects
}

// SubjectsOf returns the subjects that an object stands for. There are none for a kind that no plugin handles.
func (p *Planner) SubjectsOf(object framework.Object) []Subject {
	return p.appendSubjectsOf(nil, Item{}, object, Selection{})
}

func (p *Planner) appendSubjectsOf(all []Subject, item Item, object framework.Object, selection Selection) []Subject {
	first := len(all)
	trace := p.store.Observe(func() {
		kind := framework.KindOf(object)
		follows := selection.Follow && p.LeadsToTarget(kind)
		if follows || (item.Kind.GroupKind() == kind && override.IsAutoscaler(p.snapshot, kind)) {
			all = append(all, p.redirect(object))
			return
		}
		all = p.appendComponents(all, item, p.snapshot.KindFor(kind), selection.narrow(p.snapshot.Targets(object)), selection.Component)
	})
	subjects := all[first:]
	if len(subjects) == 0 {
		p.store.Report(trace.Gaps)
	}
	if i := slices.IndexFunc(trace.Gaps, func(gap snapshot.Gap) bool { return profile.IsUsers(gap.Err) }); i >= 0 {
		return append(all[:first], Subject{Ref: framework.RefOf(object), Err: trace.Gaps[i].Err})
	}
	for i := range subjects {
		subjects[i].gaps, subjects[i].Complete = trace.Gaps, !trace.Pending
		if subjects[i].Target == nil && len(trace.Gaps) > 0 {
			subjects[i].Err = fmt.Errorf("%s: %s", subjects[i].Ref.Display, p.GapFindings(trace.Gaps)[0].Message)
		}
	}
	return all
}

func (s Selection) narrow(targets []*framework.Target) []*framework.Target {
	main := slices.IndexFunc(targets, func(t *framework.Target) bool { return t.Ref.Component == "" })
	if s.MainCount && s.Component == "" && main >= 0 {
		return targets[main : main+1]
	}
	return targets
}

// redirection leads from an object that has no count to its target, with a note on how the two belong together.
type redirection func(*framework.Snapshot, framework.Object) (*framework.Target, string, error)

// LeadsToTarget says whether objects of a kind, such as pods, can be followed to a target.
func (p *Planner) LeadsToTarget(kind schema.GroupKind) bool { return p.redirection(kind) != nil }

func (p *Planner) redirection(kind schema.GroupKind) redirection {
	for _, redirector := range framework.Implementing[extension.Redirector](p.snapshot) {
		if redirector.Redirects(kind) {
			return redirector.Redirect
		}
	}
	switch {
	case kind == podKind:
		return targetOfPod
	case override.IsAutoscaler(p.snapshot, kind):
		return override.Scaled
	}
	return nil
}

func (p *Planner) redirect(object framework.Object) Subject {
	target, note, err := p.redirection(framework.KindOf(object))(p.snapshot, object)
	if target == nil {
		if err == nil {
			err = fmt.Errorf("%s belongs to nothing that has a count", framework.RefOf(object).Display)
		}
		return Subject{Ref: framework.RefOf(object), Err: err}
	}
	return Subject{Ref: target.Ref, Target: target, Notes: []string{note}}
}

// appendComponents narrows the targets of one item to the component that was asked for.
func (p *Planner) appendComponents(subjects []Subject, item Item, maker any, targets []*framework.Target, component string) []Subject {
	first := len(subjects)
	var known []string
	for _, target := range targets {
		name := target.Ref.Component
		if component != "" && name == "" {
			name = extension.TraitsOf(p.snapshot, target).Alias
		}
		if component == "" || name == component {
			subjects = append(subjects, Subject{Ref: target.Ref, Target: target})
		} else if name != "" {
			known = append(known, name)
		}
	}
	if len(subjects) > first || item.Name == "" {
		return subjects
	}
	missing := Subject{Ref: item.Ref()}
	if finder, ok := maker.(extension.ComponentStandIn); ok && component != "" {
		missing.standIn = finder.StandIn(p.snapshot, targets, component)
	}
	if len(targets) > 0 {
		missing.Ref = targets[0].Ref
	}
	missing.Ref.Component = component
	if judge, ok := maker.(framework.ComponentJudge); ok && component != "" {
		missing.Findings = judge.UnknownComponent(p.snapshot, targets, component)
	}
	switch {
	case len(missing.Findings) > 0:
	case len(known) > 0:
		missing.Err = fmt.Errorf("%s has no component %q; it has %s", missing.Ref.Display, component, strings.Join(known, ", "))
	case len(targets) == 0:
		missing.Err = fmt.Errorf("%s has no count that can be read", missing.Ref.Display)
	default:
		missing.Err = fmt.Errorf("%s has no components", missing.Ref.Display)
	}
	return append(subjects, missing)
}

func (p *Planner) readError(item Item, q framework.Query, read framework.Read) error {
	switch ref := item.Ref(); {
	case read.State == framework.Denied:
		return fmt.Errorf("forbidden: missing permission: %s", p.access(q))
	case read.Err != nil:
		return fmt.Errorf("could not %s: %w", p.access(q), read.Err)
	case ref.Namespace == "":
		return fmt.Errorf("%s not found%s", ref.Display, p.hintFor(item, read))
	default:
		return fmt.Errorf("%s not found in namespace %s%s", ref.Display, ref.Namespace, p.hintFor(item, read))
	}
}

// Reload finds a subject again, in this planner's snapshot.
func (p *Planner) Reload(subject Subject) Subject {
	again := Subject{Ref: subject.Ref, Notes: subject.Notes}
	var read framework.Read
	again.gaps = p.store.Observe(func() { again.Target, read = p.findAgain(subject.Target) }).Gaps
	switch {
	case again.Target != nil:
	case read.Err != nil:
		again.Err = fmt.Errorf("could not read %s again: %w", subject.Target, read.Err)
	default:
		again.Err = fmt.Errorf("%s no longer exists", subject.Target)
	}
	return again
}

func (p *Planner) findAgain(old *framework.Target) (*framework.Target, framework.Read) {
	if old.Reload != nil {
		return old.Reload(p.snapshot), framework.Read{State: framework.Loaded}
	}
	if old.Object == nil {
		return nil, framework.Read{State: framework.Absent}
	}
	objects, read := p.snapshot.Objects(framework.QueryFor(old.Object))
	if len(objects) == 0 {
		return nil, read
	}
	var targets []*framework.Target
	trace := p.store.Observe(func() { targets = p.snapshot.Targets(objects[0]) })
	p.store.Report(trace.Gaps)
	for _, target := range targets {
		if target.Ref.Component == old.Ref.Component || (len(targets) == 1 && target.Ref.Component == "") {
			return target, read
		}
	}
	if len(trace.Gaps) > 0 {
		return nil, trace.Gaps[0].Read
	}
	return nil, read
}

// Unlistable returns an error if a listing of everything failed for every kind.
func (p *Planner) Unlistable(selection Selection) error {
	var first error
	for _, item := range selection.Items {
		if !selection.Everything || item.Finder != nil || item.Suspender != nil {
			continue
		}
		q := item.query(selection.Labels)
		_, read := p.store.ObjectsForListing(q)
		if read.Known() {
			return nil
		}
		if first == nil {
			first = p.readError(item, q, read)
		}
	}
	return first
}
