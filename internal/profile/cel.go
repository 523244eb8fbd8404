package profile

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/ext"
)

// The limits on an expression. docs/reference/profiles.md states them.
const (
	maxExpression = 2000
	// maxCost bounds one evaluation.
	maxCost = 100_000
	// maxValues bounds the size of a result, which can repeat one list many times at little cost.
	maxValues = 20_000
)

var errTooCostly = errors.New("it is too costly to evaluate: nest fewer loops")

var baseEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	object, objects := cel.MapType(cel.StringType, cel.DynType), cel.ListType(cel.DynType)
	options := []cel.EnvOption{
		cel.OptionalTypes(), ext.Strings(), cel.ParserExpressionSizeLimit(maxExpression),
		cel.Function("sum", cel.MemberOverload("list_sum", []*cel.Type{objects}, cel.IntType, cel.UnaryBinding(sum))),
	}
	for kind, names := range map[*cel.Type]string{
		object:            "self spec status labels annotations conditions item child",
		objects:           "children pods",
		cel.StringType:    "name component field back value",
		cel.IntType:       "count previous running index",
		cel.BoolType:      "wrote",
		cel.TimestampType: "now",
	} {
		for name := range strings.FieldsSeq(names) {
			options = append(options, cel.Variable(name, kind))
		}
	}
	return cel.NewEnv(options...)
})

func sum(list ref.Val) ref.Val {
	numbers, ok := list.(traits.Lister)
	if !ok {
		return types.MaybeNoSuchOverloadErr(list)
	}
	var total ref.Val = types.IntZero
	for each := numbers.Iterator(); each.HasNext() == types.True; {
		adder, ok := total.(types.Int)
		if !ok {
			break
		}
		total = adder.Add(each.Next())
	}
	return total
}

// source is the file that a profile came from, with the CEL environment that its expressions share.
type source struct {
	file   string
	line   func(path ...string) int
	header *Header
	// expressions are all of the profile's, in the order of its fields.
	expressions []*expression
	environment func() (*cel.Env, error)
}

func (s *source) newEnvironment() (*cel.Env, error) {
	base, err := baseEnvironment()
	if err != nil {
		return nil, err
	}
	var own []cel.EnvOption
	for name := range s.header.Variables {
		own = append(own, cel.Variable("variables."+name, cel.DynType))
	}
	for name := range s.header.Related {
		own = append(own, cel.Variable("related."+name, cel.ListType(cel.DynType)))
	}
	return base.Extend(own...)
}

func (s *source) compile(text string, want *cel.Type) (*cel.Ast, cel.Program, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil, errors.New("a {{ is empty, or is not closed")
	}
	environment, err := s.environment()
	if err != nil {
		return nil, nil, err
	}
	ast, issues := environment.Compile(text)
	if issues.Err() != nil {
		return nil, nil, errors.New(strings.TrimSuffix(issues.Errors()[0].Message, " (in container '')"))
	}
	if got := ast.OutputType(); want != cel.DynType && !got.IsExactType(want) && !got.IsExactType(cel.DynType) {
		return nil, nil, fmt.Errorf("it gives %s, not %s", got, want)
	}
	program, err := environment.Program(ast, cel.CostLimit(maxCost), cel.CostTracking(joinCost{}))
	return ast, program, err
}

// joinCost charges for list concatenation. CEL does not by default, and a few joins can build a list too long to
// iterate.
type joinCost struct{}

func (joinCost) CallCost(function, _ string, args []ref.Val, _ ref.Val) *uint64 {
	if function != operators.Add {
		return nil
	}
	if list, ok := args[1].(traits.Lister); ok {
		size, _ := list.Size().(types.Int)
		return new(1 + uint64(size))
	}
	return nil
}

// toJSON converts a CEL value to decoded JSON, and counts its parts against a budget.
func toJSON(value ref.Val, budget *int) (any, error) {
	if *budget--; *budget < 0 {
		return nil, errTooCostly
	}
	switch value := value.(type) {
	case traits.Mapper:
		fields := map[string]any{}
		for each := value.Iterator(); each.HasNext() == types.True; {
			key := each.Next()
			field, err := toJSON(value.Get(key), budget)
			if err != nil {
				return nil, err
			}
			fields[fmt.Sprint(key.Value())] = field
		}
		return fields, nil
	case traits.Lister:
		entries := []any{}
		for each := value.Iterator(); each.HasNext() == types.True; {
			entry, err := toJSON(each.Next(), budget)
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
		return entries, nil
	}
	return value.Value(), nil
}
