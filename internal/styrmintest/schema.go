package styrmintest

import (
	"cmp"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// SchemaVariable names a file whose schema replaces ours, such as Styrmin's own schema.graphql.
const SchemaVariable = "STYRMIN_TEST_SCHEMA"

//go:embed schema.graphql
var ownSchema string

func loadSchema(t testing.TB) *ast.Schema {
	t.Helper()
	var other []byte
	if path := os.Getenv(SchemaVariable); path != "" {
		var err error
		if other, err = os.ReadFile(path); err != nil { //nolint:gosec // The person who runs the tests names the file.
			t.Fatal(err)
		}
	}
	schema, err := gqlparser.LoadSchema(&ast.Source{Name: "schema.graphql", Input: cmp.Or(string(other), ownSchema)})
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

var capital = regexp.MustCompile(`[A-Z]`)

// stored turns input into the form that a server keeps. It follows the schema's
// types, and shares nothing with the mapping that it is there to test.
func (s *Server) stored(kind *ast.Type, input any) any {
	definition := s.schema.Types[kind.Name()]
	if rows, isList := input.([]any); isList && kind.Elem != nil {
		return s.storedList(kind.Elem, rows)
	}
	if text, isText := input.(string); isText && definition.Kind == ast.Enum {
		return storedEnum(text)
	}
	fields, isObject := input.(map[string]any)
	if !isObject || definition.Kind != ast.InputObject {
		return input
	}
	kept := map[string]any{}
	for name, value := range fields {
		if value != nil {
			kept[strings.ToLower(capital.ReplaceAllString(name, "_$0"))] = s.stored(definition.Fields.ForName(name).Type, value)
		}
	}
	return kept
}

// storedList makes a map of rows that have names.
func (s *Server) storedList(element *ast.Type, rows []any) any {
	fields := s.schema.Types[element.Name()].Fields
	list, byName := []any{}, map[string]any{}
	for _, row := range rows {
		kept := s.stored(element, row)
		list = append(list, kept)
		if block, ok := kept.(map[string]any); ok && fields.ForName("name") != nil {
			name := fmt.Sprint(block["name"])
			delete(block, "name")
			if byName[name] = block; fields.ForName("value") != nil {
				byName[name] = block["value"]
			}
		}
	}
	if fields.ForName("name") != nil {
		return byName
	}
	return list
}

func storedEnum(value string) string {
	if strings.HasPrefix(value, "HTTP") {
		return strings.ToLower(value)
	}
	words := strings.Split(value, "_")
	for i, word := range words {
		if word != "IP" {
			words[i] = word[:1] + strings.ToLower(word[1:])
		}
	}
	return strings.Join(words, "")
}

// RandomConfig returns a stored config, drawn from all that the schema lets a user send.
func (s *Server) RandomConfig(random *rand.Rand) map[string]any {
	kind := ast.NonNullNamedType("UpdateDeploymentInput", nil)
	config, _ := s.stored(kind, s.randomInput(random, kind)).(map[string]any)
	for _, notConfig := range []string{"name", "parameters", "service_name_overrides"} {
		delete(config, notConfig)
	}
	return config
}

// words are values that a faulty mapping would mistake for keys or enums, and so would change.
var words = []string{"web", "db", "snake_case", "camelCase", "NotIn", "name", "a.b/c", `"quoted" é`}

func (s *Server) randomInput(random *rand.Rand, kind *ast.Type) any {
	word := words[random.IntN(len(words))]
	switch definition := s.schema.Types[kind.Name()]; {
	case kind.Elem != nil:
		rows := make([]any, 1+random.IntN(3))
		for i := range rows {
			rows[i] = s.randomInput(random, kind.Elem)
		}
		return rows
	case definition.Kind == ast.Enum:
		return definition.EnumValues[random.IntN(len(definition.EnumValues))].Name
	case definition.Kind == ast.InputObject:
		fields := map[string]any{}
		for _, field := range definition.Fields {
			if field.Type.NonNull || random.IntN(2) == 0 {
				fields[field.Name] = s.randomInput(random, field.Type)
			}
		}
		return fields
	case slices.Contains([]string{"String", "UUID"}, kind.Name()):
		return word
	case kind.Name() == "Int":
		return int64(1 + random.IntN(9))
	case kind.Name() == "Boolean":
		return random.IntN(2) == 0
	}
	return map[string]any{word: word}
}
