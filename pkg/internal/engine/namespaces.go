package engine

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// findNamespaces returns the namespaces that a command reads. One that is "" stands for all.
func (e *Engine) findNamespaces(ctx context.Context, targets Targets) ([]string, error) {
	if targets.NamespaceSelector == "" {
		return []string{targets.scope()}, nil
	}
	q := framework.Query{Kind: schema.GroupKind{Kind: "Namespace"}, Labels: targets.NamespaceSelector, MetadataOnly: true}
	listed := e.reader().Fetch(ctx, q)
	if listed.Err != nil {
		return nil, fmt.Errorf("--namespace-selector needs to list namespaces: %w", listed.Err)
	}
	var names []string
	for _, namespace := range listed.Objects {
		// A terminating namespace rejects new ConfigMaps, and that refusal would block all the others.
		if namespace.GetDeletionTimestamp() == nil {
			names = append(names, namespace.GetName())
		}
	}
	return names, nil
}

// selectAcross resolves the targets in each namespace of the command, and queues the plugins' prefetches there.
func (e *Engine) selectAcross(ctx context.Context, targets Targets, g *gathered) (err error) {
	if e.namespaces, err = e.findNamespaces(ctx, targets); err != nil {
		return err
	}
	e.spanFlag = "-A"
	if targets.NamespaceSelector != "" {
		e.spanFlag = "--namespace-selector=" + targets.NamespaceSelector
	}
	var items []plan.Item
	for _, namespace := range e.namespaces {
		if targets.NamespaceSelector != "" {
			targets.Namespace = namespace
		}
		if g.selection, err = targets.resolve(e.Client.Catalog(), g.planner); err != nil {
			return err
		}
		items = append(append(items, g.selection.Items...), targets.listedCronJobs(g.planner.Snapshot())...)
		prefetch(g.planner, namespace)
	}
	g.selection.Items = items
	g.exclusions, err = targets.exclusions(e.namespaces, e.Client.Catalog(), g.planner)
	return err
}

// describeNamespaces names the command's namespaces in a message.
func (e *Engine) describeNamespaces() string {
	if len(e.namespaces) > 1 {
		return fmt.Sprintf("%d namespaces", len(e.namespaces))
	}
	if len(e.namespaces) == 1 && e.namespaces[0] != "" {
		return "namespace " + e.namespaces[0]
	}
	return "namespace " + e.Settings.Namespace
}
