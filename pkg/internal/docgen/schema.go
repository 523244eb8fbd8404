package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// schema is the part of JSON Schema that the report and the profiles need.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Type        string             `json:"type,omitempty"`
	Format      string             `json:"format,omitempty"`
	Const       string             `json:"const,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	// Values is the schema of a map's values, or false for an object that takes no other fields.
	Values      any                `json:"additionalProperties,omitempty"`
	OneOf       []*schema          `json:"oneOf,omitempty"`
	Definitions map[string]*schema `json:"$defs,omitempty"`
}

// schemaBuilder takes the shapes from the types, and the words and constants from their source.
type schemaBuilder struct {
	// comments are keyed by "Type" and "Type.Field".
	comments    map[string]string
	constants   map[string][]string
	definitions map[string]*schema
	// closed says that an object takes only the fields that it lists.
	closed bool
}

func reportSchema() (string, error) {
	const description = "What kubectl styrmin prints with -o json. Later releases add fields and values, and never rename or remove one."
	return new(schemaBuilder).build(description, []string{"pkg/api"}, reflect.TypeFor[api.ReplicaReport](), reflect.TypeFor[api.ReplicaReportList]())
}

func profileSchema() (string, error) {
	const description = "What kubectl styrmin reads from the folder of --profiles."
	b := &schemaBuilder{closed: true}
	return b.build(description, []string{"pkg/api", "internal/profile"}, reflect.TypeFor[profile.OperatorProfile](), reflect.TypeFor[profile.WriterProfile]())
}

// build returns the schema of documents whose kinds are named as their types are.
func (b *schemaBuilder) build(description string, sourceDirs []string, kinds ...reflect.Type) (string, error) {
	b.comments, b.constants, b.definitions = map[string]string{}, map[string][]string{}, map[string]*schema{}
	for _, dir := range sourceDirs {
		if err := b.readSource(filepath.Join(root, dir)); err != nil {
			return "", err
		}
	}
	top := &schema{Dialect: "https://json-schema.org/draft/2020-12/schema", Title: api.APIVersion, Description: description, Definitions: b.definitions}
	for _, kind := range kinds {
		top.OneOf = append(top.OneOf, b.of(kind))
		properties := b.definitions[kind.Name()].Properties
		properties["apiVersion"].Const, properties["kind"].Const = api.APIVersion, kind.Name()
	}
	text, err := json.MarshalIndent(top, "", "  ")
	return string(text) + "\n", err
}

func (b *schemaBuilder) of(t reflect.Type) *schema {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return &schema{Type: "string", Format: "date-time"}
	case t == reflect.TypeFor[intstr.IntOrString](), t == reflect.TypeFor[profile.Number](), t == reflect.TypeFor[profile.Value]():
		return &schema{OneOf: []*schema{{Type: "integer"}, {Type: "string"}}}
	case t == reflect.TypeFor[profile.Condition]():
		return &schema{OneOf: []*schema{{Type: "boolean"}, {Type: "string"}}}
	case t == reflect.TypeFor[profile.Text](), t == reflect.TypeFor[profile.Pattern]():
		return &schema{Type: "string"}
	case t.Kind() == reflect.Map:
		return &schema{Type: "object", Values: b.of(t.Elem())}
	case t.Kind() == reflect.Pointer:
		return b.of(t.Elem())
	case t.Kind() == reflect.Slice:
		return &schema{Type: "array", Items: b.of(t.Elem())}
	case t.PkgPath() != "":
		b.define(t)
		return &schema{Ref: "#/$defs/" + t.Name()}
	case t.Kind() == reflect.String:
		return &schema{Type: "string"}
	case t.Kind() == reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Zero(t).CanInt():
		return &schema{Type: "integer"}
	default:
		panic(fmt.Sprintf("the schema has no type for %s", t))
	}
}

func (b *schemaBuilder) define(t reflect.Type) {
	if b.definitions[t.Name()] != nil {
		return
	}
	definition := &schema{Description: b.comments[t.Name()], Type: "string", Enum: b.constants[t.Name()]}
	b.definitions[t.Name()] = definition
	if t.Kind() != reflect.Struct {
		return
	}
	definition.Type, definition.Properties = "object", map[string]*schema{}
	if b.closed {
		definition.Values = false
	}
	b.addFields(definition, t)
}

func (b *schemaBuilder) addFields(definition *schema, t reflect.Type) {
	for field := range t.Fields() {
		if field.Anonymous {
			b.addFields(definition, field.Type)
		}
		if field.Anonymous || !field.IsExported() {
			continue
		}
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		definition.Properties[name] = b.of(field.Type)
		definition.Properties[name].Description = b.comments[t.Name()+"."+field.Name]
		if options == "" {
			definition.Required = append(definition.Required, name)
		}
	}
}

func (b *schemaBuilder) readSource(dir string) error {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return err
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok {
				b.readGroup(group)
			}
		}
	}
	return nil
}

func (b *schemaBuilder) readGroup(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			b.comments[spec.Name.Name] = sentence(group.Doc)
			if structure, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range structure.Fields.List {
					for _, name := range field.Names {
						b.comments[spec.Name.Name+"."+name.Name] = sentence(field.Doc)
					}
				}
			}
		case *ast.ValueSpec:
			b.readConstant(spec)
		}
	}
}

// readConstant adds a value to its type's enum, and what it means to the type's description.
func (b *schemaBuilder) readConstant(spec *ast.ValueSpec) {
	typeName, typed := spec.Type.(*ast.Ident)
	if !typed || len(spec.Values) != 1 {
		return
	}
	if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
		value, _ := strconv.Unquote(literal.Value)
		b.constants[typeName.Name] = append(b.constants[typeName.Name], value)
		if meaning := sentence(spec.Doc); meaning != "" {
			b.comments[typeName.Name] += " " + strings.Replace(meaning, spec.Names[0].Name, value, 1)
		}
	}
}

func sentence(comment *ast.CommentGroup) string {
	return strings.Join(strings.Fields(comment.Text()), " ")
}
