package engine

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// Condenser returns what `check` does with each document as soon as it is decoded, on any goroutine. A sound document
// of a built-in kind gets its type. Where no rule needs its untyped form, which is several times as large, most of that is dropped.
func (e *Engine) Condenser() func(*unstructured.Unstructured) {
	e.typedAhead = &sync.Map{}
	// With a cluster, the rules lay a manifest's own spec over the live object.
	mayDrop := e.Client == nil && e.onlyOwnPlugins()
	return func(content *unstructured.Unstructured) {
		if !isUnread(content) {
			placed := e.placed(content)
			object, err := snapshot.Typed(placed)
			if _, problem := manifest.Misfit(placed, err); problem != "" || object == framework.Object(placed) {
				return
			}
			if mayDrop {
				cluster.ShareMaps(object)
			}
			e.typedAhead.Store(content, object)
		}
		if mayDrop {
			keepIdentity(content.Object)
		}
	}
}

// isUnread says that no rule reads the manifests of this kind.
func isUnread(content *unstructured.Unstructured) bool {
	return content.GetKind() == "Secret" || content.GetKind() == "ConfigMap"
}

// keepIdentity leaves what the rules read from a built-in kind's document: its kind and name, a Namespace's labels, and an empty count.
func keepIdentity(fields map[string]any) {
	spec, _ := fields["spec"].(map[string]any)
	maps.DeleteFunc(fields, func(key string, _ any) bool { return key != "apiVersion" && key != "kind" && key != "metadata" })
	if metadata, ok := fields["metadata"].(map[string]any); ok && fields["kind"] != "Namespace" {
		maps.DeleteFunc(metadata, func(key string, _ any) bool { return key != "name" && key != "namespace" })
	}
	if count, present := spec["replicas"]; present && count == nil {
		fields["spec"] = map[string]any{"replicas": nil}
	}
}

// onlyOwnPlugins is false in a program that adds plugins of its own. Those may read any field of a document, and need not
// be safe for several goroutines.
func (e *Engine) onlyOwnPlugins() bool {
	module, _, _ := strings.Cut(reflect.TypeFor[Engine]().PkgPath(), "/pkg/")
	return !slices.ContainsFunc(e.Settings.Plugins, func(plugin framework.Plugin) bool {
		return !strings.HasPrefix(reflect.Indirect(reflect.ValueOf(plugin)).Type().PkgPath(), module+"/plugins/")
	})
}
