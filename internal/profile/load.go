package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	strict "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// The limits on what users bring. docs/reference/profiles.md states them.
const (
	MaxFileBytes = 256 << 10
	MaxProfiles  = 200
)

// Set is the profiles that a user brought.
type Set struct {
	Operators []*OperatorProfile
	Writers   []*WriterProfile
}

// User is a plugin that accepts the profiles which a user supplies.
type User interface {
	// With returns the plugin with these profiles beside, or in place of, its own.
	With(profiles Set) framework.Plugin
}

// Load decodes and validates documents. It compiles every expression, so that a faulty one fails before anything is
// written.
func Load(documents []framework.Document) (set Set, err error) {
	if len(documents) > MaxProfiles {
		return set, fmt.Errorf("there are %d profiles, and the limit is %d", len(documents), MaxProfiles)
	}
	seen := map[string]string{}
	for _, document := range documents {
		from := &source{file: document.File, line: document.Line}
		encoded, err := document.Content.MarshalJSON()
		if err != nil {
			return set, from.fault("", err)
		}
		var field, key string
		switch document.Content.GetKind() {
		case KindOperator:
			p := &OperatorProfile{}
			err = from.decode(encoded, p)
			set.Operators, field, key = append(set.Operators, p), "resource", p.Resource
		case KindWriter:
			p := &WriterProfile{}
			err = from.decode(encoded, p)
			set.Writers, field, key = append(set.Writers, p), "name", p.Name
		default:
			err = from.fault("kind", fmt.Errorf("must be %s or %s", KindOperator, KindWriter))
		}
		if err == nil {
			err = from.compileAll()
		}
		if other, twice := seen[field+key]; err == nil && twice {
			err = from.fault(field, fmt.Errorf("%s has a profile in %s too", key, other))
		}
		if err != nil {
			return set, err
		}
		seen[field+key] = document.File
	}
	return set, nil
}

// document is an OperatorProfile or a WriterProfile.
type document interface {
	header() *Header
	validate() (field string, err error)
}

func (h *Header) header() *Header { return h }

// MustParse decodes a built-in profile. The tests load each as a user's, so none has a fault.
func MustParse[T any, P interface {
	*T
	document
}](text []byte) P {
	parsed := P(new(T))
	encoded, err := yaml.YAMLToJSON(text)
	if err == nil {
		err = new(source).decode(encoded, parsed)
	}
	if err != nil {
		panic(err)
	}
	return parsed
}

func (s *source) decode(encoded []byte, into document) error {
	s.header, s.environment = into.header(), sync.OnceValues(s.newEnvironment)
	s.header.source = s
	unknown, err := strict.UnmarshalStrict(encoded, into)
	var unknownField strict.FieldError
	switch wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err); {
	case err == nil && s.header.APIVersion != APIVersion:
		return s.fault("apiVersion", fmt.Errorf("this release reads %s: a later format needs a later release", APIVersion))
	case mistyped:
		// The decoder puts the names of embedded structs into the path.
		field := strings.NewReplacer("Header.", "", "Workloads.", "").Replace(wrong.Field)
		return s.fault(field, fmt.Errorf("cannot be %s %s", article(wrong.Value), wrong.Value))
	case err != nil:
		return s.fault("", err)
	case len(unknown) > 0 && errors.As(unknown[0], &unknownField):
		return s.fault(unknownField.FieldPath(), errors.New("there is no such field"))
	}
	if err := s.walk(reflect.ValueOf(into), ""); err != nil {
		return err
	}
	if field, err := into.validate(); err != nil {
		return s.fault(field, err)
	}
	return nil
}

func article(noun string) string {
	if strings.ContainsAny(noun[:1], "ao") {
		return "an"
	}
	return "a"
}

// walk gives each expression its field path, and checks required fields and enum values.
func (s *source) walk(value reflect.Value, field string) error {
	if value = reflect.Indirect(value); !value.IsValid() {
		return nil
	}
	if err := validateValue(value.Interface()); err != nil {
		return s.fault(field, err)
	}
	if holder, ok := value.Interface().(leaf); ok {
		for _, e := range holder.expressions() {
			e.field, e.source, s.expressions = field, s, append(s.expressions, e)
		}
		return nil
	}
	var faults []error
	switch value.Kind() {
	case reflect.Struct:
		for member, content := range value.Fields() {
			faults = append(faults, s.walkField(member, content, field))
		}
	case reflect.Slice:
		for i := range value.Len() {
			faults = append(faults, s.walk(value.Index(i), fmt.Sprintf("%s[%d]", field, i)))
		}
	case reflect.Map:
		keys := value.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			faults = append(faults, s.walk(value.MapIndex(key), field+"."+key.String()))
		}
	default:
	}
	if i := slices.IndexFunc(faults, func(err error) bool { return err != nil }); i >= 0 {
		return faults[i]
	}
	return nil
}

func (s *source) walkField(member reflect.StructField, content reflect.Value, parent string) error {
	name, options, _ := strings.Cut(member.Tag.Get("json"), ",")
	field := strings.Trim(parent+"."+name, ".")
	switch {
	case !member.IsExported():
		return nil
	case content.IsZero() && options == "" && !member.Anonymous:
		return s.fault(field, errors.New("it is required"))
	case content.IsZero() && !member.Anonymous:
		return nil
	}
	return s.walk(content, field)
}

func (s *source) compileAll() error {
	for _, e := range s.expressions {
		if err := e.compile(); err != nil {
			return s.fault(e.field, err)
		}
	}
	return s.checkDefinitions()
}

// Expressions returns the compiled expressions by their fields.
func (h *Header) Expressions() (map[string][]*cel.Ast, error) {
	compiled, err := map[string][]*cel.Ast{}, h.source.compileAll()
	for _, e := range h.source.expressions {
		compiled[e.field] = append(compiled[e.field], e.ast)
	}
	return compiled, err
}

func (s *source) fault(field string, err error) error {
	fault := &Error{File: s.file, Field: field, Err: err}
	if s.header != nil {
		fault.Title = s.header.Title
	}
	if s.line != nil {
		fault.Line = s.line(strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(".[]", r) })...)
	}
	return fault
}
