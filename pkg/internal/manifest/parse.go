package manifest

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	apiVersionForm = regexp.MustCompile(`^([a-z0-9.-]+/)?[a-z0-9-]+$`)
	kindForm       = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*$`)
)

// parts yields the parts of a file that are not empty, each with what is wrong with it, or nil.
// A part that has objects beside a fault only sets a key twice, which kubectl and Helm accept.
func (b *budget) parts(file string, text []byte) iter.Seq2[*Part, *DocumentError] {
	return func(yield func(*Part, *DocumentError) bool) {
		index := 0
		for decoded := range b.decodeAll(split(text)) {
			part, mayRepeat, fault := decoded.part, decoded.mayRepeat, decoded.fault
			if fault == nil && part.Value == nil {
				continue
			}
			index++
			if fault == nil {
				fault = part.addObjects(framework.Document{File: file, Index: index}, part.Value, nil)
			}
			if fault != nil {
				part.Objects = nil
			} else if mayRepeat {
				fault = part.repeatFault()
			}
			if fault != nil {
				fault.File, fault.Document = file, index
			}
			if !yield(part, fault) {
				return
			}
		}
	}
}

func (p *Part) repeatFault() *DocumentError {
	root := p.Parse()
	first, again := repeatedKey(root)
	if first == nil {
		return nil
	}
	fault := p.fault(again.Line, fmt.Sprintf("the key %.80q is already set on line %d", first.Value, p.linesBefore+first.Line))
	kinds := slices.DeleteFunc(Fields(root), func(field Field) bool { return field.Key.Value != "kind" })
	fault.losesObject = len(kinds) > 1
	return fault
}

// addObjects adds one object, or the items of a list.
func (p *Part) addObjects(origin framework.Document, value any, path []string) *DocumentError {
	at := func(below ...string) []string { return slices.Concat(path, below) }
	content, field, problem := asObject(value)
	if problem != "" {
		return p.faultAt(at(field), problem)
	}
	itemKind, isList := strings.CutSuffix(content.GetKind(), "List")
	listed, hasItems := content.Object["items"]
	if !isList || !hasItems {
		origin.Content = content
		origin.Line = func(below ...string) int { return p.line(at(below...)...) }
		origin.Keys = func(below ...string) []string { return p.keys(at(below...)...) }
		p.Objects = append(p.Objects, Object{origin, path})
		return nil
	}
	items, ok := listed.([]any)
	if !ok && listed != nil {
		return p.faultAt(at("items"), "items must be a list")
	}
	for i, item := range items {
		// The API server leaves the kind out of the items of a list such as DeploymentList.
		if fields, ok := item.(map[string]any); ok && itemKind != "" && fields["kind"] == nil && fields["apiVersion"] == nil {
			fields["kind"], fields["apiVersion"] = itemKind, content.GetAPIVersion()
		}
		if fault := p.addObjects(origin, item, at("items", strconv.Itoa(i))); fault != nil {
			return fault
		}
	}
	return nil
}

func asObject(value any) (content *unstructured.Unstructured, field, problem string) {
	fields, ok := value.(map[string]any)
	if !ok {
		return nil, "", "not a Kubernetes object: expected a mapping with apiVersion and kind"
	}
	for _, name := range []string{"apiVersion", "kind"} {
		if fields[name] == nil || fields[name] == "" {
			return nil, name, name + " is missing"
		}
		if _, ok := fields[name].(string); !ok {
			return nil, name, name + " must be a string"
		}
	}
	// A slip here would make the object one of an unknown kind, which commands pass over.
	content = &unstructured.Unstructured{Object: fields}
	if !apiVersionForm.MatchString(content.GetAPIVersion()) {
		return nil, "apiVersion", "apiVersion must be VERSION or GROUP/VERSION in lower case, such as apps/v1"
	}
	if !kindForm.MatchString(content.GetKind()) {
		return nil, "kind", "kind must be one word of ASCII letters and digits, such as Deployment"
	}
	return content, "", ""
}
