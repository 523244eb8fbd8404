package engine

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// fieldSwap replaces fields of one object.
type fieldSwap struct {
	reader cluster.Reader
	object framework.Object
	// from and to hold the same paths.
	from, to, guards []framework.Field
	// content is the object as it was last seen. It shows which parent maps the patch has to create.
	content map[string]any
}

func newFieldSwap(reader cluster.Reader, write framework.FieldWrite) (swap, error) {
	uid := framework.Field{Path: []string{"metadata", "uid"}, Value: string(write.Object.GetUID())}
	s := &fieldSwap{reader: reader, object: write.Object, to: write.Set, guards: append([]framework.Field{uid}, write.Guards...)}
	err := s.setContent(write.Object)
	s.from = s.present()
	return s, err
}

func (s *fieldSwap) String() string { return framework.RefOf(s.object).Display }

func (s *fieldSwap) setContent(object framework.Object) (err error) {
	if s.content, err = runtime.DefaultUnstructuredConverter.ToUnstructured(object); err != nil {
		return fmt.Errorf("read %s: %w", s, err)
	}
	return nil
}

// present returns the fields that the swap writes, as they were last seen.
func (s *fieldSwap) present() []framework.Field {
	fields := slices.Clone(s.to)
	for i := range fields {
		fields[i].Value, _ = framework.ValueAt(s.content, fields[i].Path...)
	}
	return fields
}

func (s *fieldSwap) send(ctx context.Context, dryRun bool) error {
	var patch []patchOp
	for _, guard := range s.guards {
		patch = append(patch, test(guard.Value, guard.Path...))
	}
	made := map[string]bool{}
	for i, field := range s.to {
		for depth := 1; depth < len(field.Path) && field.Value != nil; depth++ {
			parent := field.Path[:depth]
			if value, _ := framework.ValueAt(s.content, parent...); value == nil && !made[pointer(parent)] {
				made[pointer(parent)] = true
				patch = append(patch, test(nil, parent...), add(struct{}{}, parent...))
			}
		}
		if s.from[i].Value != nil || field.Value != nil {
			patch = append(patch, test(s.from[i].Value, field.Path...), set(field.Value, field.Path...))
		}
	}
	answer, err := s.reader.Patch(ctx, framework.QueryFor(s.object), types.JSONPatchType, patch, dryRun)
	if err != nil {
		return err
	}
	s.content = nil
	return json.Unmarshal(answer, &s.content)
}

// altered ignores a field that we removed, since the server may fill in its default.
func (s *fieldSwap) altered() (ours, stored any, altered bool) {
	for i, field := range s.present() {
		if s.to[i].Value != nil && field.Value != nil && !plan.HasFields(s.content, s.to[i]) {
			return s.to[i].Value, field.Value, true
		}
	}
	return nil, nil, false
}

func (s *fieldSwap) readState(ctx context.Context) (state, error) {
	result := s.reader.Fetch(ctx, framework.QueryFor(s.object))
	if len(result.Objects) == 0 {
		return stateOther, result.Err
	}
	if err := s.setContent(result.Objects[0]); err != nil {
		return stateOther, err
	}
	// Our own write changes the resource version, so a guard on that says nothing about it.
	lasting := slices.DeleteFunc(slices.Clone(s.guards), func(guard framework.Field) bool {
		return slices.Equal(guard.Path, []string{"metadata", "resourceVersion"})
	})
	switch {
	case plan.HasFields(s.content, slices.Concat(lasting, s.to)...):
		return stateAfter, nil
	case plan.HasFields(s.content, slices.Concat(s.guards, s.from)...):
		return stateBefore, nil
	default:
		return stateOther, nil
	}
}

// reversed expects the values that the server stored, which admission may have changed. It keeps only the UID guard.
func (s *fieldSwap) reversed() swap {
	back := *s
	back.from, back.to, back.guards = s.present(), s.from, s.guards[:1]
	return &back
}
