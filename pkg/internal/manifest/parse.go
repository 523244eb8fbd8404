package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	apiVersionForm = regexp.MustCompile(`^([a-z0-9.-]+/)?[a-z0-9-]+$`)
	kindForm       = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*$`)
)

// fault is what is wrong at one line. It never quotes a value, which may be a secret.
type fault struct {
	line    int
	problem string
}

func (f *fault) Error() string { return fmt.Sprintf("line %d: %s", f.line, f.problem) }

func faultAt(line int, format string, args ...any) error {
	return &fault{line, fmt.Sprintf(format, args...)}
}

// placed puts the file and the document in front of a fault, in the form that editors follow.
func placed(name string, index int, err error) error {
	if at, ok := errors.AsType[*fault](err); ok {
		return fmt.Errorf("%s:%d: document %d: %s", name, at.line, index, at.problem)
	}
	return fmt.Errorf("%s: document %d: %w", name, index, err)
}

func (b *budget) parse(name string, data []byte) ([]framework.Document, error) {
	text, err := b.text(name, data)
	if err != nil {
		return nil, err
	}
	var documents []framework.Document
	err = eachDocument(name, nodes(text), func(origin framework.Document, root *yaml.Node) error {
		documents, err = (&converter{budget: b}).appendObjects(documents, origin, root)
		return err
	})
	return documents, err
}

// text decodes a file, and counts it against the limits.
func (b *budget) text(name string, data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// Files that were joined with cat keep their marks at the start of a line.
	if joined := []byte("\n\uFEFF"); bytes.Contains(text, joined) {
		text = bytes.ReplaceAll(text, joined, []byte("\n"))
	}
	return text, b.admit(name, text)
}

// eachDocument visits and numbers the documents that are not empty.
func eachDocument(name string, roots iter.Seq2[*yaml.Node, error], visit func(framework.Document, *yaml.Node) error) error {
	index := 0
	for root, err := range roots {
		if err == nil && isEmpty(root) {
			continue
		}
		index++
		if err == nil {
			err = visit(framework.Document{File: name, Index: index}, root)
		}
		if err != nil {
			return placed(name, index, err)
		}
	}
	return nil
}

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

func (c *converter) appendObjects(documents []framework.Document, origin framework.Document, node *yaml.Node) ([]framework.Document, error) {
	value, at, err := c.convert(node, 0)
	if err != nil {
		return nil, err
	}
	return c.appendObject(documents, origin, value, &at)
}

// appendObject adds one object, or the items of a list.
func (c *converter) appendObject(documents []framework.Document, origin framework.Document, value any, at *place) ([]framework.Document, error) {
	content, err := asObject(value, at)
	if err != nil {
		return nil, err
	}
	itemKind, isList := strings.CutSuffix(content.GetKind(), "List")
	listed, hasItems := content.Object["items"]
	if !isList || !hasItems {
		origin.Content, origin.Line, origin.Keys = content, at.lineOf, at.keysOf
		if c.stream != nil {
			c.stream.Nodes = append(c.stream.Nodes, at.node)
		}
		return append(documents, origin), nil
	}
	items, ok := listed.([]any)
	if !ok && listed != nil {
		return nil, faultAt(at.lineOf("items"), "items must be a list")
	}
	places := at.child("items").children
	for i, item := range items {
		// The API server leaves the kind out of the items of a list such as DeploymentList.
		if fields, ok := item.(map[string]any); ok && itemKind != "" && fields["kind"] == nil && fields["apiVersion"] == nil {
			fields["kind"], fields["apiVersion"] = itemKind, content.GetAPIVersion()
		}
		if documents, err = c.appendObject(documents, origin, item, &places[i]); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

func asObject(value any, at *place) (*unstructured.Unstructured, error) {
	fields, ok := value.(map[string]any)
	if !ok {
		return nil, faultAt(at.line, "not a Kubernetes object: expected a mapping with apiVersion and kind")
	}
	for _, name := range []string{"apiVersion", "kind"} {
		if fields[name] == nil || fields[name] == "" {
			return nil, faultAt(at.lineOf(name), "%s is missing", name)
		}
		if _, ok := fields[name].(string); !ok {
			return nil, faultAt(at.lineOf(name), "%s must be a string", name)
		}
	}
	// A slip here would make the object one of an unknown kind, which commands pass over.
	content := &unstructured.Unstructured{Object: fields}
	if !apiVersionForm.MatchString(content.GetAPIVersion()) {
		return nil, faultAt(at.lineOf("apiVersion"), "apiVersion must be VERSION or GROUP/VERSION in lower case, such as apps/v1")
	}
	if !kindForm.MatchString(content.GetKind()) {
		return nil, faultAt(at.lineOf("kind"), "kind must be one word of ASCII letters and digits, such as Deployment")
	}
	return content, nil
}
