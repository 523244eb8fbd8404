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
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/parallel"
)

var (
	apiVersionForm = regexp.MustCompile(`^([a-z0-9.-]+/)?[a-z0-9-]+$`)
	kindForm       = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*$`)
)

// parts yields the parts of a file that are not empty, each with what is wrong with it, or nil.
// A part that has objects beside a fault only sets a key twice, which kubectl and Helm accept.
func (b *budget) parts(file string, text []byte, condense func(*unstructured.Unstructured)) iter.Seq2[*Part, *DocumentError] {
	return func(yield func(*Part, *DocumentError) bool) {
		index := 0
		for part, fault := range b.readAll(split(text), func(part *Part) *DocumentError { return part.read(file, condense) }) {
			if fault == nil && part.Value == nil {
				continue
			}
			index++
			for i := range part.Objects {
				part.Objects[i].Index = index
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

// read fills in the part's value and its objects.
func (p *Part) read(file string, condense func(*unstructured.Unstructured)) *DocumentError {
	mayRepeat, fault := p.decode()
	if fault != nil || p.Value == nil {
		return fault
	}
	if fault := p.addObjects(framework.Document{File: file}, p.Value, nil); fault != nil {
		p.Objects = nil
		return fault
	}
	for _, object := range p.Objects {
		if condense != nil {
			condense(object.Content)
		}
	}
	if mayRepeat {
		return p.repeatFault()
	}
	return nil
}

// partsAtOnce is how many parts are read side by side before any is handed on.
const partsAtOnce = 512

// readAll reads parts on all cores, and yields them in their order.
func (b *budget) readAll(parts iter.Seq[*Part], read func(*Part) *DocumentError) iter.Seq2[*Part, *DocumentError] {
	return func(yield func(*Part, *DocumentError) bool) {
		var batch []*Part
		var faults []*DocumentError
		flush := func() (goOn bool) {
			parallel.Each(len(batch), func(i int) {
				if faults[i] == nil {
					faults[i] = read(batch[i])
				}
			})
			for i, part := range batch {
				if !yield(part, faults[i]) {
					return false
				}
			}
			batch, faults = batch[:0], faults[:0]
			return true
		}
		for part := range parts {
			batch, faults = append(batch, part), append(faults, b.admitAliases(part))
			if len(batch) == partsAtOnce && !flush() {
				return
			}
		}
		flush()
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
