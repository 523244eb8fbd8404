package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const maxText = 2000

// Scope evaluates a profile's expressions for one object. A failure gives the zero value, and counts as a failed read.
type Scope struct {
	s      *framework.Snapshot
	header *Header
	object framework.Object
	bound  *binding
}

type binding struct {
	name  string
	value func() any
	next  *binding
}

// Scope returns the scope in which the object is self.
func (h *Header) Scope(s *framework.Snapshot, object framework.Object) Scope {
	return Scope{s: s, header: h, object: object}
}

// With adds a variable.
func (c Scope) With(name string, value any) Scope {
	return c.WithLazy(name, func() any { return value })
}

// WithLazy adds a variable whose reads are made only if an expression uses it.
func (c Scope) WithLazy(name string, value func() any) Scope {
	c.bound = &binding{name, value, c.bound}
	return c
}

// Holds is false for a condition that is not set.
func (c Scope) Holds(condition Condition) bool { return c.evaluate(condition.expression) == types.True }

// Applies is true for a condition that is not set.
func (c Scope) Applies(condition Condition) bool { return !condition.IsSet() || c.Holds(condition) }

// Number is nil for a number that is not set.
func (c Scope) Number(number Number) *int32 {
	value, ok := c.evaluate(number.expression).(types.Int)
	if !ok {
		return nil
	}
	return new(int32(min(max(value, 0), math.MaxInt32)))
}

// Text fills in the expressions of a text.
func (c Scope) Text(text Text) string {
	var filled strings.Builder
	for i, literal := range text.literals {
		filled.WriteString(literal)
		if i == len(text.placeholders) {
			break
		}
		value := c.evaluate(text.placeholders[i])
		if value == nil {
			continue
		}
		word, ok := value.ConvertToType(types.StringType).(types.String)
		if !ok {
			c.fail(text.placeholders[i], fmt.Errorf("it gives %s, which is no text", value.Type().TypeName()))
		}
		fmt.Fprintf(&filled, "%.*s", maxText, string(word))
	}
	return filled.String()
}

// Decode stores a value in a Go type, and says whether it has.
func (c Scope) Decode(value Value, into any) bool {
	result := c.evaluate(value.expression)
	if result == nil {
		return false
	}
	content, err := toJSON(result, new(maxValues))
	var encoded []byte
	if err == nil {
		encoded, err = json.Marshal(content)
	}
	if err == nil {
		err = json.Unmarshal(encoded, into)
	}
	if err != nil {
		c.fail(value.expression, err)
	}
	return err == nil
}

// Remedy renders a remedy, which may be nil. scaleTo builds the command for a count, and is nil if there is no such
// command.
func (c Scope) Remedy(remedy *Remedy, scaleTo func(purpose string, count int32) string) string {
	if remedy == nil {
		return ""
	}
	text := c.Text(remedy.Text)
	if count := c.Number(remedy.Replicas); count != nil && scaleTo != nil {
		return scaleTo(text, *count)
	}
	if len(remedy.Kubectl) == 0 {
		return text
	}
	words := make([]string, len(remedy.Kubectl))
	for i, word := range remedy.Kubectl {
		words[i] = c.Text(word)
	}
	return framework.Remedy(text, c.s.Kubectl(c.object.GetNamespace(), words...))
}

// State returns the first state that the object is in, or nil.
func (c Scope) State(states []State) *State {
	for i := range states {
		if c.Holds(states[i].When) {
			return &states[i]
		}
	}
	return nil
}

// Outcome returns the first outcome that holds, or nil.
func (c Scope) Outcome(outcomes []Outcome) *Outcome {
	for i := range outcomes {
		if c.Applies(outcomes[i].When) {
			return &outcomes[i]
		}
	}
	return nil
}

// Related returns the objects of an entry of the profile's related.
func (c Scope) Related(name string) []framework.Object {
	related := c.header.Related[name]
	q := framework.Query{Kind: schema.ParseGroupKind(related.Resource), Namespace: c.object.GetNamespace(), Optional: true}
	if _, served := c.s.APIKind(q.Kind); !served {
		return nil
	}
	q.Name = c.Text(related.Name)
	if related.Name.IsSet() && (q.Name == "" || strings.ContainsAny(q.Name, `,=\`)) {
		return nil
	}
	if related.AllNamespaces {
		if q.Namespace = ""; q.Name != "" {
			q.Name, q.Fields = "", "metadata.name="+q.Name
		}
	}
	objects, _ := c.s.Objects(q)
	return objects
}

// evaluate returns nil for an expression that is not set, or that fails.
func (c Scope) evaluate(e *expression) ref.Val {
	if e == nil {
		return nil
	}
	value, err := (&activation{Scope: c}).run(e)
	if err != nil {
		c.fail(e, err)
	}
	return value
}

func (c Scope) fail(e *expression, err error) {
	if _, placed := errors.AsType[*Error](err); !placed {
		err = e.source.fault(e.field, fmt.Errorf("for %s: %w", framework.RefOf(c.object).Display, err))
	}
	c.s.Distrust(err)
}

// activation gives one evaluation its variables, each worked out once.
type activation struct {
	Scope
	known map[string]any
}

func (a *activation) run(e *expression) (ref.Val, error) {
	if err := e.compile(); err != nil {
		return nil, err
	}
	if e.tooCostly.Load() {
		return nil, errTooCostly
	}
	value, _, err := e.program.Eval(a)
	if _, cancelled := errors.AsType[interpreter.EvalCancelledError](err); cancelled {
		e.tooCostly.Store(true)
		return nil, errTooCostly
	}
	if err != nil {
		return nil, err
	}
	if e.want.Kind() != types.DynKind && value.Type().TypeName() != e.want.TypeName() {
		return nil, fmt.Errorf("it gives %s, not %s", value.Type().TypeName(), e.want)
	}
	return value, nil
}

func (*activation) Parent() interpreter.Activation { return nil }

func (a *activation) ResolveName(name string) (any, bool) {
	if value, found := a.known[name]; found {
		return value, true
	}
	if a.known == nil {
		a.known = map[string]any{}
	}
	value, found := a.resolve(name)
	if found {
		a.known[name] = value
	}
	return value, found
}

func (a *activation) resolve(name string) (any, bool) {
	for bound := a.bound; bound != nil; bound = bound.next {
		if bound.name == name {
			return bound.value(), true
		}
	}
	if key, is := strings.CutPrefix(name, "variables."); is && a.header.Variables[key].IsSet() {
		return a.variable(a.header.Variables[key].expression), true
	}
	if key, is := strings.CutPrefix(name, "related."); is {
		return Contents(a.s, a.Related(key)), true
	}
	self := Content(a.s, a.object)
	switch name {
	case "self":
		return self, true
	case "spec", "status":
		return mapAt(self, name), true
	case "labels", "annotations":
		return mapAt(self, "metadata", name), true
	case "conditions":
		return conditionsOf(self), true
	case "name":
		return a.object.GetName(), true
	case "now":
		return a.s.Now.UTC().Truncate(time.Second), true
	}
	return nil, false
}

func (a *activation) variable(e *expression) ref.Val {
	value, err := a.run(e)
	if err != nil {
		return types.WrapErr(fmt.Errorf("%s: %w", e.field, err))
	}
	return value
}

func mapAt(content map[string]any, path ...string) map[string]any {
	value, _ := framework.ValueAt(content, path...)
	if fields, ok := value.(map[string]any); ok {
		return fields
	}
	return map[string]any{}
}

func conditionsOf(content map[string]any) map[string]any {
	byType := map[string]any{}
	conditions, _ := mapAt(content, "status")["conditions"].([]any)
	for _, condition := range conditions {
		if name, _ := framework.ValueAt(condition, "type"); name != nil {
			byType[fmt.Sprint(name)] = condition
		}
	}
	return byType
}

// Content returns an object as expressions see it: with no nulls, as the API server stores it, and no managed fields.
func Content(s *framework.Snapshot, object framework.Object) map[string]any {
	return framework.Memo(s, object, func() map[string]any {
		content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
		pruned, _ := withoutNulls(content).(map[string]any)
		return pruned
	})
}

// Contents is [Content] for a list.
func Contents[T framework.Object](s *framework.Snapshot, objects []T) []any {
	contents := make([]any, len(objects))
	for i, object := range objects {
		contents[i] = Content(s, object)
	}
	return contents
}

func withoutNulls(node any) any {
	switch node := node.(type) {
	case map[string]any:
		fields := make(map[string]any, len(node))
		for name, field := range node {
			if field != nil && name != "managedFields" {
				fields[name] = withoutNulls(field)
			}
		}
		return fields
	case []any:
		entries := make([]any, len(node))
		for i, entry := range node {
			entries[i] = withoutNulls(entry)
		}
		return entries
	}
	return node
}
