package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// clusterScoped are the kinds without a namespace that a rule reads. With no cluster there is no discovery to ask.
var clusterScoped = []string{
	"Node", "Namespace", "PersistentVolume", "StorageClass", "RuntimeClass", "PriorityClass", "CustomResourceDefinition",
}

// layer is documents that could all be in one cluster.
type layer struct {
	documents []framework.Document
	objects   []framework.Object
}

// layers puts the second definition of an object in a second layer, and so on. Folders for staging
// and production define the same names, and each has to be checked and named by its own file.
// Documents that do not fit their kind are reported to broken.
func (e *Engine) layers(broken *checked) []layer {
	type identity struct {
		kind            schema.GroupKind
		namespace, name string
	}
	objects, documents := e.manifestObjects(broken)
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
func (e *Engine) manifestObjects(broken *checked) (objects []framework.Object, documents []framework.Document) {
	for _, document := range e.Settings.Documents {
		if kind := document.Content.GetKind(); kind == "Secret" || kind == "ConfigMap" {
			continue
		}
		content := document.Content.DeepCopy()
		if content.GetNamespace() == "" && !slices.Contains(clusterScoped, content.GetKind()) {
			content.SetNamespace(e.Settings.Namespace)
		}
		// A manifest that was exported from a cluster is still a manifest.
		content.SetResourceVersion("")
		object, err := snapshot.Typed(content)
		if object == framework.Object(content) {
			err = e.unreadable(content)
		}
		if path, problem := misfit(content, err); problem != "" {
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

// builtIn are the built-in kinds that the rules are about, with the versions that every supported cluster serves.
var builtIn = map[string][]string{
	"Deployment": {"apps/v1"}, "StatefulSet": {"apps/v1"}, "ReplicaSet": {"apps/v1"},
	"HorizontalPodAutoscaler": {"autoscaling/v2", "autoscaling/v1"},
}

// misfit names the field that the API server would reject, and not its value. decoding is the error of [snapshot.Typed].
func misfit(content *unstructured.Unstructured, decoding error) (path []string, problem string) {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](decoding); ok {
		// The decoder's path also has the Go names of embedded structs.
		path = slices.DeleteFunc(strings.Split(wrong.Field, "."), func(name string) bool { return name == "" || name[0] < 'a' })
		return path, fmt.Sprintf("%s must be %s", strings.Join(path, "."), describeType(wrong.Type))
	}
	if decoding != nil {
		return nil, decoding.Error()
	}
	// Passing over a misspelt Deployment as an unknown kind would pass the gate.
	for kind, versions := range builtIn {
		switch {
		case !strings.EqualFold(kind, content.GetKind()) || !scheme.Scheme.IsGroupRegistered(framework.KindOf(content).Group):
		case kind != content.GetKind():
			return []string{"kind"}, "kind must be spelt " + kind
		case !slices.Contains(versions, content.GetAPIVersion()):
			return []string{"apiVersion"}, fmt.Sprintf("the apiVersion of a %s must be %s", kind, versions[0])
		case content.GetName() == "" && content.GetGenerateName() == "":
			return []string{"metadata", "name"}, "metadata.name is missing"
		}
	}
	return nil, ""
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int32:
		return "a whole number up to 2147483647, without quotes"
	case reflect.Int64:
		return "a whole number, without quotes"
	case reflect.Bool:
		return "true or false, without quotes"
	case reflect.String:
		return "a string: put a number or a word such as yes in quotes"
	case reflect.Slice:
		return "a list"
	default:
		return "a mapping"
	}
}
