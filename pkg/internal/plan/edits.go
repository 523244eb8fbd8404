package plan

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// lagging says that an autoscaler wrote the count from settings that our edits have replaced.
// It corrects that by itself once its cache has the edits, as long as they stand.
func (p *Planner) lagging(t *framework.Target, goal Goal) bool {
	if len(goal.Edits) == 0 || goal.Bounds == nil {
		return false
	}
	byAutoscaler := slices.ContainsFunc(t.Writers(), func(writer api.Writer) bool { return slices.Contains(goal.Bounds.Managers, writer.Manager) })
	return byAutoscaler && !slices.ContainsFunc(goal.Edits, p.undone)
}

func (p *Planner) undone(edit framework.FieldWrite) bool {
	object := edit.Object
	found, _ := p.snapshot.Objects(framework.Query{Kind: framework.KindOf(object), Namespace: object.GetNamespace(), Name: object.GetName()})
	if len(found) == 0 {
		return true
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(found[0])
	return err != nil || slices.ContainsFunc(edit.Set, func(field framework.Field) bool {
		value, _, _ := unstructured.NestedFieldNoCopy(content, field.Path...)
		return fmt.Sprint(value) != fmt.Sprint(field.Value)
	})
}
