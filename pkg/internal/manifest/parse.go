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
func (b *budget) parts(file string, text []byte, condense Condenser) iter.Seq2[*Part, *DocumentError] {
	return func(yield func(*Part, *DocumentError) bool) {
		index := 0
		for part, fault := range b.readAll(split(text), file, condense) {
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

// read fills in the part's objects, and its value unless that is decoded already.
func (p *Part) read(file string, condense Condenser) *DocumentError {
	mayRepeat, fault := p.decode()
	if fault != nil || p.Value == nil {
		return fault
	}
	if fault := p.addObjects(framework.Document{File: file}, p.Value, nil); fault != nil {
		p.Objects = nil
		return fault
	}
	for i := 0; condense != nil && i < len(p.Objects); i++ {
		typed, needed := condense(p.Objects[i].Content)
		p.Objects[i].typed, p.Objects[i].unneeded = typed, !needed
	}
	if mayRepeat {
		return p.repeatFault()
	}
	p.sound = true
	return nil
}

const (
	// partsAtOnce is how many parts are read side by side before any is handed on.
	partsAtOnce = 8192
	// partsPerRun is how many of those one core takes at a time.
	partsPerRun = 16
)

// readAll reads parts on all cores, and yields them in their order.
func (b *budget) readAll(parts iter.Seq[*Part], file string, condense Condenser) iter.Seq2[*Part, *DocumentError] {
	return func(yield func(*Part, *DocumentError) bool) {
		var batch, admitted []*Part
		flush := func() (goOn bool) {
			runs := slices.Collect(slices.Chunk(admitted, partsPerRun))
			parallel.Each(len(runs), func(i int) {
				decodeTogether(runs[i])
				for _, part := range runs[i] {
					part.problem = part.read(file, condense)
				}
			})
			for _, part := range batch {
				if !yield(part, part.problem) {
					return false
				}
			}
			batch, admitted = batch[:0], admitted[:0]
			return true
		}
		for part := range parts {
			if part.problem = b.admitAliases(part); part.problem == nil {
				admitted = append(admitted, part)
			}
			if batch = append(batch, part); len(batch) == partsAtOnce && !flush() {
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
		p.Objects = append(p.Objects, Object{Document: origin, Path: path})
		return nil
	}
	p.isList = true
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
