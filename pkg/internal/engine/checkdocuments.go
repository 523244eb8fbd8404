package engine

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/parallel"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// layer is documents that could all be in one cluster.
type layer struct {
	documents []framework.Document
	objects   []framework.Object
}

// layers puts the second definition of an object in a second layer, and so on. Folders for staging
// and production define the same names, and each has to be checked and named by its own file.
// Documents that do not fit their kind are reported to broken.
func (e *Engine) layers(ctx context.Context, input manifest.Input, broken *checked) []layer {
	type identity struct {
		kind            schema.GroupKind
		namespace, name string
	}
	objects, documents := e.manifestObjects(ctx, input, broken)
	kinds := e.plannerOn(snapshot.NewManifests(objects)).Snapshot()
	layers, seen := []layer{{}}, map[identity]int{}
	for i, object := range objects {
		id := identity{framework.KindOf(object), object.GetNamespace(), object.GetName()}
		depth := seen[id]
		// Other kinds may repeat a name on purpose, as the versions of a driver do.
		if scheme.Scheme.IsGroupRegistered(id.kind.Group) || kinds.KindFor(id.kind) != nil {
			seen[id]++
		}
		if depth == len(layers) {
			layers = append(layers, layer{})
		}
		into := &layers[depth]
		into.documents, into.objects = append(into.documents, documents[i]), append(into.objects, object)
	}
	return layers
}

// manifestObjects gives each document its namespace and type, as a cluster would.
func (e *Engine) manifestObjects(ctx context.Context, input manifest.Input, broken *checked) (objects []framework.Object, documents []framework.Document) {
	sound := make([]framework.Object, len(input.Documents))
	parallel.Each(len(sound), func(i int) {
		if typed := input.Typed[input.Documents[i].Content]; typed != nil {
			sound[i] = typed()
		}
	})
	clear(input.Typed)
	for i, document := range input.Documents {
		if sound[i] != nil {
			objects, documents = append(objects, sound[i]), append(documents, document)
			continue
		}
		content := e.placed(document.Content)
		object, path, problem := e.typed(content)
		unfilled := problem != "" && manifest.HasPlaceholders(content.Object)
		if unfilled {
			// A deploy tool has yet to fill in a number or a quantity. A fault beside it still counts.
			_, path, problem = e.typed(manifest.WithoutPlaceholders(content))
		}
		if problem == "" && (unfilled || object == framework.Object(content) && e.auditFails(ctx, content)) {
			broken.unfilled = append(broken.unfilled, document)
			continue
		}
		if problem != "" {
			finding := framework.RuleValidation.Raise("correct that field: the API server would reject it", "document %d: %s", document.Index, problem)
			finding.File, finding.Line = document.File, document.Line(path...)
			report := plan.NewReport(framework.RefOf(content))
			report.Findings = []api.Finding{finding}
			broken.join(checked{reports: []api.ReplicaReport{report}, allowed: [][]string{nil}})
			continue
		}
		objects, documents = append(objects, object), append(documents, document)
	}
	return objects, documents
}

// placed returns a copy of a document in the command's namespace.
func (e *Engine) placed(document *unstructured.Unstructured) *unstructured.Unstructured {
	content := manifest.InNamespace(document, e.Settings.Namespace)
	// A manifest that was exported from a cluster is still a manifest.
	content.SetResourceVersion("")
	return content
}

// typed gives a document its type, or names the field that the API server would reject.
func (e *Engine) typed(content *unstructured.Unstructured) (object framework.Object, path []string, problem string) {
	object, err := snapshot.Typed(content)
	if object == framework.Object(content) {
		err = e.unreadable(content)
	}
	path, problem = manifest.Misfit(content, err)
	return object, path, problem
}

// auditFails says that placeholders spoil a custom kind that is no target, such as an autoscaler, which is first read when it is audited.
func (e *Engine) auditFails(ctx context.Context, content *unstructured.Unstructured) bool {
	if !manifest.HasPlaceholders(content.Object) {
		return false
	}
	planner := e.plannerOn(snapshot.NewManifests([]framework.Object{content}))
	var gaps []snapshot.Gap
	_ = planner.Store().Settle(ctx, func() { _, gaps = planner.Audit("") }) // Manifests cannot fail to be fetched.
	return len(gaps) > 0
}

// unreadable returns why the plugin of a custom kind cannot read a document, which would otherwise give no target and pass.
func (e *Engine) unreadable(content *unstructured.Unstructured) error {
	planner := e.plannerOn(snapshot.NewManifests([]framework.Object{content}))
	var targets []*framework.Target
	trace := planner.Store().Observe(func() { targets = planner.Snapshot().Targets(content) })
	if len(targets) > 0 || len(trace.Gaps) == 0 {
		return nil
	}
	return trace.Gaps[0].Err
}
