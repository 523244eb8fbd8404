package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/catalog"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// Targets are the targets of a command as the user typed them.
type Targets struct {
	Names []Name
	// Documents name targets by their manifests.
	Documents     []framework.Document
	Namespace     string
	AllNamespaces bool
	Labels        string
	Component     string
	// Follow leads from a pod to its workload.
	Follow bool
	// Changed selects the targets that have changes in the ledger.
	Changed bool
	// NamespaceSelector, where set, stands in place of Namespace.
	NamespaceSelector string
	Exclude           []Name
	CronJobs          CronJobs

	// mainCount is [plan.Selection.MainCount].
	mainCount bool
	// changeNames are the changes that matter where Changed is set. With none, all do.
	changeNames []string
}

// Name is a kind as it was typed, with a name or without.
type Name struct{ Word, Name string }

// ParseNames reads kubectl's forms: "deploy/a sts/b", "deploy a b", "deploy,sts" and "deploy,sts a".
func ParseNames(args []string) ([]Name, error) {
	if len(args) == 0 {
		return nil, nil
	}
	var names []Name
	if slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "/") }) {
		for _, arg := range args {
			word, name, _ := strings.Cut(arg, "/")
			if word == "" || name == "" || strings.ContainsAny(name, "/,") || strings.Contains(word, ",") {
				return nil, fmt.Errorf("%q is not KIND/NAME: write every target that way, or one kind followed by names", arg)
			}
			names = append(names, Name{word, name})
		}
		return names, nil
	}
	if slices.Contains(args, "") {
		return nil, errors.New("a kind or a name is empty")
	}
	for word := range strings.SplitSeq(args[0], ",") {
		for _, name := range args[1:] {
			names = append(names, Name{word, name})
		}
		if len(args) == 1 {
			names = append(names, Name{Word: word})
		}
	}
	return names, nil
}

// Named says whether the targets are given by name.
func (t Targets) Named() bool { return len(t.Names) > 0 && t.Names[0].Name != "" }

// Validate rejects what can be seen to be wrong without a cluster.
func (t Targets) Validate() error {
	if _, err := labels.Parse(t.Labels); err != nil {
		return fmt.Errorf("--selector: %w", err)
	}
	if _, err := labels.Parse(t.NamespaceSelector); err != nil {
		return fmt.Errorf("--namespace-selector: %w", err)
	}
	switch {
	case t.Named() && t.Labels != "":
		return errors.New("give names or a selector, not both")
	case t.Named() && t.AllNamespaces:
		return errors.New("a target cannot be named across all namespaces: drop -A, or the name")
	case t.Component != "" && !t.Named():
		return errors.New("--component needs a named target, such as elasticsearch/NAME or styrmin/NAME")
	}
	return nil
}

// Spans says whether the targets may be in several namespaces.
func (t Targets) Spans() bool { return t.AllNamespaces || t.NamespaceSelector != "" }

func (t Targets) listed() bool { return !t.Named() && len(t.Documents) == 0 }

// scope is the namespace that is read, or "" for all.
func (t Targets) scope() string {
	if t.AllNamespaces {
		return ""
	}
	return t.Namespace
}

func (t Targets) single() (api.Target, bool) {
	if !t.Named() || len(t.Names) != 1 || t.Spans() {
		return api.Target{}, false
	}
	word, name := t.Names[0].Word, t.Names[0].Name
	return api.Target{Kind: word, Namespace: t.Namespace, Name: name, Component: t.Component, Display: word + "/" + name}, true
}

func (t Targets) resolve(kinds *catalog.Catalog, planner *plan.Planner) (plan.Selection, error) {
	selection := plan.Selection{Labels: t.Labels, Component: t.Component, Follow: t.Follow, MainCount: t.mainCount}
	if t.Changed {
		selection.Items = []plan.Item{{Finder: override.Changed{Names: t.changeNames}, Namespace: t.scope()}}
		return selection, nil
	}
	if len(t.Names) == 0 && len(t.Documents) == 0 {
		selection.Items, selection.Everything = t.everything(kinds, planner.Snapshot()), true
		return selection, nil
	}
	for _, name := range t.Names {
		items, err := t.itemsOf(name, kinds, planner)
		if err != nil {
			return selection, err
		}
		selection.Items = append(selection.Items, items...)
		selection.Everything = len(t.Names) == 1 && len(items) > 1
	}
	// A manifest often holds a Service beside its Deployment, so kinds with no count are passed over.
	for _, document := range t.Documents {
		content := document.Content
		kind, served := kinds.Lookup(framework.KindOf(content))
		if _, counted, _ := unstructured.NestedFieldNoCopy(content.Object, "spec", "replicas"); counted && !served {
			return selection, fmt.Errorf("%s:%d: the cluster has no kind %s", document.File, document.Line(), framework.KindOf(content))
		}
		if planner.Snapshot().KindFor(kind.GroupKind()) != nil && content.GetName() != "" {
			namespace := cmp.Or(content.GetNamespace(), t.Namespace)
			selection.Items = append(selection.Items, plan.Item{Kind: kind, Namespace: namespace, Name: content.GetName()})
		}
	}
	if len(selection.Items) == 0 {
		return selection, errors.New("the manifests hold no object of a kind that has a scale subresource in this cluster")
	}
	return selection, nil
}

func (t Targets) everything(kinds *catalog.Catalog, s *framework.Snapshot) []plan.Item {
	var all []framework.APIKind
	for _, kind := range kinds.Kinds {
		all = append(all, kind.APIKind)
	}
	items := t.listsOf(all, s)
	for _, finder := range framework.Implementing[extension.Finder](s) {
		if t.Labels == "" {
			items = append(items, plan.Item{Finder: finder, Namespace: t.scope()})
		}
	}
	return items
}

// listsOf returns an item for each of the kinds that has a count. The apps group comes first.
func (t Targets) listsOf(kinds []framework.APIKind, s *framework.Snapshot) []plan.Item {
	var apps, others []plan.Item
	for _, kind := range kinds {
		item := plan.Item{Kind: kind, Namespace: t.scope()}
		switch {
		case (!kind.Namespaced && !t.AllNamespaces) || s.KindFor(kind.GroupKind()) == nil:
		case kind.Group == "apps":
			apps = append(apps, item)
		default:
			others = append(others, item)
		}
	}
	return append(apps, others...)
}

func (t Targets) itemsOf(name Name, kinds *catalog.Catalog, planner *plan.Planner) ([]plan.Item, error) {
	s := planner.Snapshot()
	for _, finder := range framework.Implementing[extension.Finder](s) {
		if !strings.EqualFold(finder.Word(), name.Word) {
			continue
		}
		if t.Labels != "" {
			return nil, fmt.Errorf("%s targets have no labels to select by", finder.Word())
		}
		return []plan.Item{{Finder: finder, Namespace: t.scope(), Name: name.Name}}, nil
	}
	kind, err := kinds.Resolve(name.Word)
	if err != nil {
		if items := t.listsOf(kinds.Category(name.Word), s); len(items) > 0 && name.Name == "" {
			return items, nil
		}
		return nil, err
	}
	if items := t.suspendable(kind, name.Name, s); items != nil {
		return items, nil
	}
	leads := (t.Follow && planner.LeadsToTarget(kind.GroupKind())) || override.IsAutoscaler(s, kind.GroupKind())
	if s.KindFor(kind.GroupKind()) == nil && !leads {
		return nil, noCount(s, kind)
	}
	return []plan.Item{{Kind: kind, Namespace: t.scope(), Name: name.Name}}, nil
}

func noCount(s *framework.Snapshot, kind framework.APIKind) error {
	for _, known := range framework.Implementing[extension.Countless](s) {
		if instead := known.Instead(kind.GroupKind()); instead != "" {
			return fmt.Errorf("a %s has no count of its own: %s", kind.Kind, instead)
		}
	}
	return fmt.Errorf("a %s has no scale subresource, so it has no count to read or set", kind.Kind)
}
