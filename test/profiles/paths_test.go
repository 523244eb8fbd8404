package profiles

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
)

// walker follows the fields that expressions read through the schemas.
type walker struct {
	expressions map[string][]*cel.Ast
	// at is the field of the profile that is being walked.
	at       string
	problems []string
	// confirmed counts the fields that a schema has.
	confirmed int
}

func (w *walker) report(format string, args ...any) {
	if problem := w.at + ": " + fmt.Sprintf(format, args...); !slices.Contains(w.problems, problem) {
		w.problems = append(w.problems, problem)
	}
}

func (w *walker) follow(from shape, path ...string) shape {
	for _, name := range path {
		// A CRD leaves the metadata to the API server.
		if name == "metadata" {
			return nil
		}
		var possible bool
		if from, possible = from.field(name); !possible {
			w.report("the schema has no field %s", name)
		}
		w.confirmed += min(len(from), 1)
	}
	return from
}

// names gives the shape of each variable.
type names map[string]shape

func (n names) with(name string, value shape) names {
	more := maps.Clone(n)
	more[name] = value
	return more
}

func (w *walker) shapeOf(e ast.Expr, known names) shape {
	switch e.Kind() {
	case ast.IdentKind:
		if definition := w.expressions[e.AsIdent()]; strings.HasPrefix(e.AsIdent(), "variables.") {
			return w.shapeOf(definition[0].NativeRep().Expr(), known)
		}
		return known[e.AsIdent()]
	case ast.SelectKind:
		return w.follow(w.shapeOf(e.AsSelect().Operand(), known), e.AsSelect().FieldName())
	case ast.CallKind:
		return w.shapeOfCall(e.AsCall(), known)
	case ast.ListKind:
		return slices.Concat(w.shapesOf(e.AsList().Elements(), known)...).inList()
	case ast.MapKind:
		for _, entry := range e.AsMap().Entries() {
			w.shapesOf([]ast.Expr{entry.AsMapEntry().Key(), entry.AsMapEntry().Value()}, known)
		}
	case ast.ComprehensionKind:
		loop := e.AsComprehension()
		inner := known.with(loop.IterVar(), w.shapeOf(loop.IterRange(), known).items()).with(loop.AccuVar(), w.shapeOf(loop.AccuInit(), known))
		return w.shapeOf(loop.Result(), inner.with(loop.AccuVar(), slices.Concat(inner[loop.AccuVar()], w.shapeOf(loop.LoopStep(), inner))))
	default:
	}
	return nil
}

func (w *walker) shapesOf(all []ast.Expr, known names) (shapes []shape) {
	for _, e := range all {
		shapes = append(shapes, w.shapeOf(e, known))
	}
	return shapes
}

func (w *walker) shapeOfCall(call ast.CallExpr, known names) shape {
	operands := call.Args()
	if call.IsMemberFunction() {
		operands = append([]ast.Expr{call.Target()}, operands...)
	}
	shapes := w.shapesOf(operands, known)
	switch call.FunctionName() {
	case operators.OptSelect, operators.Index, operators.OptIndex:
		if operands[1].Kind() == ast.LiteralKind {
			if name, isName := operands[1].AsLiteral().Value().(string); isName {
				return w.follow(shapes[0], name)
			}
		}
		return shapes[0].items()
	case operators.Conditional:
		return slices.Concat(shapes[1:]...)
	case operators.Add, "or", "orValue", "value", "optional.of", "dyn":
		return slices.Concat(shapes...)
	}
	return nil
}
