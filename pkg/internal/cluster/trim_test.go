package cluster

import (
	"reflect"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// A listing must name the same writers as the page of one target.
func TestALeanWorkloadKeepsTheOwnersOfItsCountAndMarks(t *testing.T) {
	whole := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{ManagedFields: []metav1.ManagedFieldsEntry{
		{Manager: "helm", FieldsV1: metav1.NewFieldsV1(`{"f:metadata":{"f:annotations":{"f:mark":{}}},"f:spec":{"f:template":{}}}`)},
		{Manager: "kubectl", Subresource: "scale", FieldsV1: metav1.NewFieldsV1(`{"f:spec":{"f:replicas":{}}}`)},
		{Manager: "controller", Subresource: "status", FieldsV1: metav1.NewFieldsV1(`{"f:status":{"f:replicas":{}}}`)},
	}}}
	lean := whole.DeepCopy()
	Trim(lean, true)
	for _, path := range [][]string{{"spec", "replicas"}, {"metadata", "annotations", "mark"}} {
		if got, want := framework.Writers(lean, path...), framework.Writers(whole, path...); len(want) != 1 || !reflect.DeepEqual(got, want) {
			t.Errorf("%v: got %v, want %v", path, got, want)
		}
	}
	if fields := lean.ManagedFields[0].FieldsV1.String(); strings.Contains(fields, "template") {
		t.Errorf("the bulk is still there: %s", fields)
	}
}
