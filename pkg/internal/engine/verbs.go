package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// Scale checks every target, and then writes and waits.
func (e *Engine) Scale(ctx context.Context, targets Targets, request plan.Request, options WriteOptions) Result {
	w := e.newWriter(ctx, options)
	b, err := e.planScale(ctx, targets, request)
	if err != nil {
		return Unwritten(ctx, targets, err)
	}
	return b.carryOut(ctx, w)
}

// Preview runs every check of a request and writes nothing. A refusal is an answer here, not a failure.
func (e *Engine) Preview(ctx context.Context, targets Targets, request plan.Request) Result {
	b, err := e.planScale(ctx, targets, request)
	if err != nil {
		return Failure(ctx, targets, err)
	}
	for _, r := range b.runs {
		r.dryRun = true
	}
	return b.result(ctx, WriteOptions{})
}

// Apply stores the manifests of e.Settings.Documents and brings the counts in line.
func (e *Engine) Apply(ctx context.Context, request plan.Request, options WriteOptions) Result {
	w := e.newWriter(ctx, options)
	b, err := e.planApply(ctx, request)
	if err != nil {
		return Unwritten(ctx, Targets{}, err)
	}
	return b.carryOut(ctx, w)
}

// Unwritten is [Failure] for a verb that writes.
func Unwritten(ctx context.Context, targets Targets, err error) Result {
	result := Failure(ctx, targets, err)
	result.Written = api.WrittenNo
	for i := range result.Items {
		result.Items[i].Written = api.WrittenNo
	}
	return result
}

func (e *Engine) planScale(ctx context.Context, targets Targets, request plan.Request) (*batch, error) {
	var set plan.Set
	var excludeErr error
	targets.mainCount = true
	g, err := e.gather(ctx, targets, func(g *gathered) {
		request.Excluded, excludeErr = g.planner.Excluded(g.exclusions)
		set = g.planner.MakeAll(g.subjects, request)
	})
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(e.missingNamespace(ctx, targets, g.subjects), g.checkRequest(request, targets),
		excludeErr, plan.CheckOrder(request.Order, set.Plans)); err != nil {
		return nil, err
	}
	return e.newBatch(g, targets, request, set), nil
}

func (e *Engine) newBatch(g *gathered, targets Targets, request plan.Request, set plan.Set) *batch {
	b := &batch{engine: e, request: request, planner: g.planner}
	b.replan = func(planner *plan.Planner, stale []*plan.Plan) (plan.Set, error) { return planner.Remake(stale), nil }
	b.wrap = func(reports []api.ReplicaReport) Result { return g.result(targets, reports) }
	b.adopt(g.planner, set)
	return b
}

// planApply plans `apply`. After a conflict the whole batch is planned again, without the steps that have landed.
func (e *Engine) planApply(ctx context.Context, request plan.Request) (*batch, error) {
	b := &batch{engine: e, request: request, wrap: newResult}
	b.replan = func(planner *plan.Planner, _ []*plan.Plan) (plan.Set, error) { return planner.MakeApplication(request) }
	var set plan.Set
	var planErr error
	err := e.Client.Discover(ctx, func() error {
		b.planner = e.planner()
		prefetch(b.planner, e.Settings.Namespace)
		return cmp.Or(b.planner.Store().Settle(ctx, func() { set, planErr = b.replan(b.planner, nil) }), planErr)
	})
	if err == nil && !slices.ContainsFunc(set.Plans, func(made *plan.Plan) bool { return len(made.Goals) > 0 }) {
		err = e.missingNamespace(ctx, Targets{Namespace: e.Settings.Namespace}, nil)
	}
	b.adopt(b.planner, set)
	return b, err
}

// missingNamespace returns an error when nothing was found because the namespace is known not to exist.
// Most users may not read their namespace, and then nothing is known.
func (e *Engine) missingNamespace(ctx context.Context, targets Targets, subjects []plan.Subject) error {
	if targets.NamespaceSelector != "" && len(e.namespaces) == 0 {
		return fmt.Errorf("no namespace matches --namespace-selector=%s", targets.NamespaceSelector)
	}
	found := slices.ContainsFunc(subjects, func(subject plan.Subject) bool { return subject.Target != nil })
	if found || targets.Spans() || len(targets.Documents) > 0 || targets.Named() {
		return nil
	}
	name := targets.Namespace
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("namespace %q not found: that is no valid name, and -n takes one namespace", name)
	}
	q := framework.Query{Kind: schema.GroupKind{Kind: "Namespace"}, Name: name, MetadataOnly: true}
	if e.reader().Fetch(ctx, q).State == framework.Absent {
		return fmt.Errorf("namespace %q not found", name)
	}
	return nil
}

// listError returns an error if listing a kind failed, so that a command never acts on only some of its targets.
func (g *gathered) listError() error {
	for _, gap := range g.gaps {
		if gap.State == framework.Failed && gap.Query != (framework.Query{}) {
			return fmt.Errorf("not every target could be found: %s", g.planner.GapFindings([]snapshot.Gap{gap})[0].Message)
		}
	}
	return nil
}

// checkRequest returns an error if the request does not fit the set of subjects.
func (g *gathered) checkRequest(request plan.Request, targets Targets) error {
	if err := g.listError(); err != nil {
		return err
	}
	// An empty namespace is parked already, but a selector that matches nothing is a mistake.
	setsNumber := request.Action == framework.ActionSet || request.Action == framework.ActionBound
	if len(g.subjects) == 0 && (setsNumber || !request.All) {
		return errors.New("no objects passed to scale: nothing matches")
	}
	if request.Action != framework.ActionSet || (request.Times != nil && request.ResourceVersion == "") {
		return nil
	}
	if request.ResourceVersion != "" && len(g.subjects) > 1 {
		return errors.New("--resource-version cannot be used with several targets")
	}
	components := map[[2]string][]string{}
	for _, subject := range g.subjects {
		if ref := subject.Ref; ref.Component != "" && targets.Component == "" {
			parent := [2]string{ref.Namespace, ref.Display}
			components[parent] = append(components[parent], ref.Component)
		}
	}
	for _, subject := range g.subjects {
		if names := components[[2]string{subject.Ref.Namespace, subject.Ref.Display}]; len(names) > 1 {
			return fmt.Errorf("%s has a count for each component: name one with --component (%s)", subject.Ref.Display, strings.Join(names, ", "))
		}
	}
	return nil
}
