package engine

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
)

// fieldSwap replaces fields of one object.
type fieldSwap struct {
	reader cluster.Reader
	object framework.Object
	// from and to hold the same paths.
	from, to, guards []framework.Field
	// parents are the maps that have to be made first, outermost first.
	parents [][]string
}

func newFieldSwap(reader cluster.Reader, write framework.FieldWrite) (fieldSwap, error) {
	uid := framework.Field{Path: []string{"metadata", "uid"}, Value: string(write.Object.GetUID())}
	s := fieldSwap{reader: reader, object: write.Object, to: write.Set, guards: append([]framework.Field{uid}, write.Guards...)}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(write.Object)
	if err != nil {
		return s, fmt.Errorf("read %s: %w", s, err)
	}
	for _, field := range write.Set {
		s.from = append(s.from, framework.Field{Path: field.Path, Value: valueAt(content, field.Path)})
		for depth := 1; depth < len(field.Path) && field.Value != nil; depth++ {
			parent := field.Path[:depth]
			known := slices.ContainsFunc(s.parents, func(other []string) bool { return slices.Equal(other, parent) })
			if valueAt(content, parent) == nil && !known {
				s.parents = append(s.parents, parent)
			}
		}
	}
	return s, nil
}

func (s fieldSwap) String() string { return framework.RefOf(s.object).Display }

func (s fieldSwap) send(ctx context.Context, dryRun bool) error {
	var patch []patchOp
	for _, guard := range s.guards {
		patch = append(patch, test(guard.Value, guard.Path...))
	}
	for _, parent := range s.parents {
		patch = append(patch, test(nil, parent...), add(struct{}{}, parent...))
	}
	for i, field := range s.to {
		if s.from[i].Value != nil || field.Value != nil {
			patch = append(patch, test(s.from[i].Value, field.Path...), set(field.Value, field.Path...))
		}
	}
	_, err := s.reader.Patch(ctx, cluster.QueryFor(s.object), types.JSONPatchType, patch, dryRun)
	return err
}

func (s fieldSwap) look(ctx context.Context) (state, error) {
	result := s.reader.Fetch(ctx, cluster.QueryFor(s.object))
	if len(result.Objects) == 0 {
		return stateOther, result.Err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(result.Objects[0])
	if err != nil {
		return stateOther, fmt.Errorf("read %s: %w", s, err)
	}
	// Our own write changes the resource version, so a guard on that says nothing about it.
	lasting := slices.DeleteFunc(slices.Clone(s.guards), func(guard framework.Field) bool {
		return slices.Equal(guard.Path, []string{"metadata", "resourceVersion"})
	})
	parentMade := slices.ContainsFunc(s.parents, func(parent []string) bool { return valueAt(content, parent) != nil })
	switch {
	case holds(content, lasting) && holds(content, s.to):
		return stateAfter, nil
	case holds(content, s.guards) && holds(content, s.from) && !parentMade:
		return stateBefore, nil
	default:
		return stateOther, nil
	}
}

func (s fieldSwap) reversed() swap {
	s.from, s.to = s.to, s.from
	s.guards, s.parents = s.guards[:1], nil
	// The server drops a map whose last key was removed, as it does with annotations.
	for i, field := range s.from {
		if field.Value == nil && s.to[i].Value != nil {
			return restoringSwap{s}
		}
	}
	return s
}

// restoringSwap puts back a field that was removed. It reads the object first, to see whether the field's map is still there.
type restoringSwap struct{ fieldSwap }

func (r restoringSwap) send(ctx context.Context, dryRun bool) error {
	result := r.reader.Fetch(ctx, cluster.QueryFor(r.object))
	if len(result.Objects) > 0 {
		now, err := newFieldSwap(r.reader, framework.FieldWrite{Object: result.Objects[0], Set: r.to})
		if err != nil {
			return err
		}
		r.parents = now.parents
	}
	return r.fieldSwap.send(ctx, dryRun)
}
