package engine

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// The methods of this file serve shell completion. They run no rule, and leave out what they cannot read.

// Identify returns the targets that exist among those that were asked for.
func (e *Engine) Identify(ctx context.Context, targets Targets) []api.Target {
	e.Settings.Wide, e.Settings.Brief = targets.listed(), true
	return lookUp(ctx, e, func(planner *plan.Planner) []api.Target {
		selection, err := targets.resolve(e.Client.Catalog(), planner)
		if err != nil {
			return nil
		}
		// A listing shows a Finder's targets through their workloads. Add them, since the user can name them too.
		finders := slices.DeleteFunc(slices.Clone(selection.Items), func(item plan.Item) bool { return item.Finder == nil })
		return append(identify(planner, selection), identify(planner, plan.Selection{Items: finders})...)
	})
}

// NamesOf returns the names that may follow a word such as "deploy". With follow, kinds that lead to a target count too.
func (e *Engine) NamesOf(ctx context.Context, word string, follow bool) []string {
	return lookUp(ctx, e, func(planner *plan.Planner) []string {
		items, _ := Targets{Namespace: e.Settings.Namespace, Follow: follow}.itemsOf(Name{Word: word}, e.Client.Catalog(), planner)
		if len(items) != 1 {
			return nil
		}
		if items[0].Finder == nil {
			return objectNames(planner, items[0].Kind.GroupKind(), items[0].Namespace)
		}
		var names []string
		for _, target := range identify(planner, plan.Selection{Items: items}) {
			names = append(names, target.Name)
		}
		return names
	})
}

// Namespaces returns the names of the cluster's namespaces.
func (e *Engine) Namespaces(ctx context.Context) []string {
	return lookUp(ctx, e, func(planner *plan.Planner) []string {
		return objectNames(planner, schema.GroupKind{Kind: "Namespace"}, "")
	})
}

func lookUp[T any](ctx context.Context, e *Engine, find func(*plan.Planner) []T) (found []T) {
	err := e.Client.Discover(ctx, func() error {
		planner := e.planner()
		return planner.Store().Settle(ctx, func() { found = find(planner) })
	})
	if err != nil {
		return nil
	}
	return found
}

func identify(planner *plan.Planner, selection plan.Selection) []api.Target {
	subjects, _ := planner.Select(selection)
	var found []api.Target
	for _, subject := range subjects {
		if subject.Target != nil {
			found = append(found, subject.Ref)
		}
	}
	return found
}

func objectNames(planner *plan.Planner, kind schema.GroupKind, namespace string) []string {
	objects, _ := planner.Snapshot().Objects(framework.Query{Kind: kind, Namespace: namespace, MetadataOnly: true})
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.GetName()
	}
	return names
}
