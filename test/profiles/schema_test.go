package profiles

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// node is a part of an OpenAPI schema.
type node struct {
	Type                 string
	Ref                  string `json:"$ref"`
	Properties           map[string]*node
	Items                *node
	AdditionalProperties json.RawMessage
	Default              any
	Minimum, Maximum     *float64
	Open                 bool `json:"x-kubernetes-preserve-unknown-fields"`
}

// shape is the schemas that a value may have: one for each version of a kind. It is empty where nothing is known.
type shape []*node

// field returns false where each schema lists its fields, and none has this one.
func (s shape) field(name string) (found shape, possible bool) {
	for _, n := range s {
		if own := n.Properties[name]; own != nil {
			found = append(found, own)
		} else if values := new(node); json.Unmarshal(n.AdditionalProperties, values) == nil {
			found = append(found, values)
		}
		possible = possible || len(n.Properties) == 0 && (n.Open || n.Type == "object" || n.Type == "")
	}
	return found, possible || len(found) > 0 || len(s) == 0
}

func (s shape) items() (items shape) {
	for _, n := range s {
		if n.Items != nil {
			items = append(items, n.Items)
		}
	}
	return items
}

func (s shape) inList() (lists shape) {
	for _, n := range s {
		lists = append(lists, &node{Type: "array", Items: n})
	}
	return lists
}

// definition is a kind as its upstream serves it.
type definition struct {
	shape shape
	// stored is the version that is stored, and scalePaths has the specReplicasPath of each that has one. Only a CRD tells them.
	stored     shape
	scalePaths []string
	plural     string
}

// schemaDocument is a CRD, or an OpenAPI document.
type schemaDocument struct {
	Definitions map[string]*node
	Spec        struct {
		Group    string
		Names    struct{ Kind, Plural string }
		Versions []struct {
			Served, Storage bool
			Schema          struct{ OpenAPIV3Schema *node }
			Subresources    struct {
				Scale *struct{ SpecReplicasPath string }
			}
		}
	}
}

var templateLine = regexp.MustCompile(`(?m)^\s*\{\{.*\}\}\s*$`)

func definitionIn(t *testing.T, file []byte, kind schema.GroupKind) (found definition) {
	t.Helper()
	for decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(templateLine.ReplaceAll(file, nil)), 100); ; {
		var document schemaDocument
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		for name, root := range document.Definitions {
			if strings.HasSuffix(name, "."+kind.Kind) {
				found.shape = append(found.shape, resolved(root, document.Definitions, map[*node]bool{}))
			}
		}
		for _, version := range document.Spec.Versions {
			if !version.Served || document.Spec.Group != kind.Group || document.Spec.Names.Kind != kind.Kind {
				continue
			}
			found.shape = append(found.shape, version.Schema.OpenAPIV3Schema)
			if version.Storage {
				found.stored, found.plural = shape{version.Schema.OpenAPIV3Schema}, document.Spec.Names.Plural
			}
			if scale := version.Subresources.Scale; scale != nil {
				found.scalePaths = append(found.scalePaths, strings.TrimPrefix(scale.SpecReplicasPath, "."))
			}
		}
	}
	if len(found.shape) == 0 {
		t.Fatalf("the file does not define %s", kind)
	}
	found.scalePaths = slices.Compact(found.scalePaths)
	return found
}

// resolved puts the definitions in the place of the references to them.
func resolved(n *node, definitions map[string]*node, seen map[*node]bool) *node {
	if n != nil && n.Ref != "" {
		n = definitions[strings.TrimPrefix(n.Ref, "#/definitions/")]
	}
	if n == nil || seen[n] {
		return n
	}
	seen[n], n.Items = true, resolved(n.Items, definitions, seen)
	for name, field := range n.Properties {
		n.Properties[name] = resolved(field, definitions, seen)
	}
	return n
}
