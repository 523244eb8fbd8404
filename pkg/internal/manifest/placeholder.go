package manifest

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// placeholder matches what Flux, envsubst, kustomize, template engines, argocd-vault-plugin, CI systems and SOPS fill in.
var placeholder = regexp.MustCompile(`\$\{[^}]+\}|\$\(\w+\)|^\$[A-Za-z_]\w*|\{\{.*\}\}|^<[^<>]+>$|#\{.+\}#?|^__\w+__$|^ENC\[`)

// HasPlaceholders says whether decoded JSON holds a value that a deploy tool fills in later.
func HasPlaceholders(node any) bool {
	switch node := node.(type) {
	case string:
		return strings.ContainsAny(node, "${<_[") && placeholder.MatchString(node)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(node)), HasPlaceholders)
	case []any:
		return slices.ContainsFunc(node, HasPlaceholders)
	}
	return false
}

// WithoutPlaceholders returns a copy in which those values are null.
func WithoutPlaceholders(content *unstructured.Unstructured) *unstructured.Unstructured {
	stripped := content.DeepCopy()
	blank(stripped.Object)
	// These are text whatever they hold.
	stripped.SetName(content.GetName())
	stripped.SetNamespace(content.GetNamespace())
	return stripped
}

func blank(node any) any {
	switch node := node.(type) {
	case string:
		if HasPlaceholders(node) {
			return nil
		}
	case map[string]any:
		for key, value := range node {
			node[key] = blank(value)
		}
	case []any:
		for i, value := range node {
			node[i] = blank(value)
		}
	}
	return node
}
