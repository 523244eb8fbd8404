package engine

import (
	"context"
	"reflect"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// handBackAttempts allows for a controller whose status updates reorder the managed fields.
const handBackAttempts = 6

// handBack removes our ownership of fields from managedFields. It reads the object before each attempt, so retrying
// after a lost response is safe.
func (b *liveBackend) handBack(ctx context.Context, back *plan.HandBackStep) (wrote bool, err error) {
	reader := b.engine.reader()
	reader.Lean = false
	q := framework.QueryFor(back.Object)
	for attempt := 1; ; attempt++ {
		read := reader.Fetch(ctx, q)
		if len(read.Objects) == 0 || read.Objects[0].GetUID() != back.Object.GetUID() {
			return false, read.Err
		}
		patch, patchErr := handBackPatch(read.Objects[0], back)
		if patchErr != nil || patch == nil {
			return err != nil && cluster.Ambiguous(err), patchErr
		}
		if _, err = reader.Patch(ctx, q, types.JSONPatchType, patch, false); err == nil {
			return true, nil
		}
		lastAttempt := !worthRepeating(err) || cluster.Lingering(err) || attempt == handBackAttempts
		if lastAttempt || !cluster.Pause(ctx, cluster.Backoff(err, 1)) {
			return false, err
		}
	}
}

// handBackPatch returns the JSON patch, or nil if there is nothing to change. It tests only the managedFields entries
// that it changes.
func handBackPatch(object framework.Object, back *plan.HandBackStep) ([]patchOp, error) {
	patch := []patchOp{test(object.GetUID(), "metadata", "uid")}
	var fields []framework.Field
	for _, field := range back.Set {
		if field.Value != nil && plan.HasFields(object, field) {
			fields, patch = append(fields, field), append(patch, test(field.Value, field.Path...))
		}
	}
	after, err := back.ManagedFields(object, fields)
	if err != nil {
		return nil, err
	}
	tests := len(patch)
	// Backwards, so that removing an entry does not shift those that are still to be changed.
	for i, before := range slices.Backward(object.GetManagedFields()) {
		patch = append(patch, replaceEntry(i, before, after[i].FieldsV1)...)
	}
	if len(patch) == tests {
		return nil, nil
	}
	return patch, nil
}

func replaceEntry(index int, entry metav1.ManagedFieldsEntry, fields *metav1.FieldsV1) []patchOp {
	path := []string{"metadata", "managedFields", strconv.Itoa(index)}
	switch {
	case reflect.DeepEqual(fields, entry.FieldsV1):
		return nil
	case fields == nil:
		return []patchOp{test(entry, path...), set(nil, path...)}
	default:
		return []patchOp{test(entry, path...), set(fields, append(path, "fieldsV1")...)}
	}
}
