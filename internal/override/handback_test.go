package override

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

func TestHandBackMovesOnlyTheNamedField(t *testing.T) {
	const (
		other  = `{"f:spec":{"f:paused":{}}}`
		inList = `{"f:spec":{"f:parts":{"k:{\"name\":\"b\"}":{"f:replicas":{}}}}}`
		atomic = `{"f:spec":{"f:parts":{}}}`
	)
	for name, c := range map[string]struct {
		path                   []string
		ours, keeps, applyGets string
	}{
		"beside another field": {
			[]string{"spec", "replicas"}, `{"f:spec":{"f:paused":{},"f:replicas":{}}}`, other,
			`{"f:spec":{"f:paused":{},"f:replicas":{}}}`,
		},
		"in a keyed list": {
			[]string{"spec", "parts", "1", "replicas"}, inList, "",
			`{"f:spec":{"f:parts":{"k:{\"name\":\"b\"}":{"f:replicas":{}}},"f:paused":{}}}`,
		},
		"in another item":   {[]string{"spec", "parts", "0", "replicas"}, inList, inList, other},
		"in an atomic list": {[]string{"spec", "parts", "0", "replicas"}, atomic, "", `{"f:spec":{"f:parts":{},"f:paused":{}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			object := &unstructured.Unstructured{}
			err := json.Unmarshal([]byte(`{"kind": "Herd", "metadata": {"managedFields": [
				{"manager": "helm", "operation": "Apply", "fieldsV1": `+other+`},
				{"manager": "styrmin", "operation": "Update", "fieldsV1": `+c.ours+`},
				{"manager": "styrmin", "operation": "Update", "subresource": "status", "fieldsV1": `+c.ours+`}]},
				"spec": {"paused": true, "replicas": 2, "parts": [{"name": "a", "replicas": 2}, {"name": "b", "replicas": 2}]}}`), object)
			if err != nil {
				t.Fatal(err)
			}
			back := HandBack{From: []string{"styrmin"}, To: "helm"}
			entries, err := back.ManagedFields(object, []framework.Field{{Path: c.path, Value: 2}})
			if err != nil {
				t.Fatal(err)
			}
			got := make([]string, len(entries))
			for i, entry := range entries {
				if entry.FieldsV1 != nil {
					got[i] = string(entry.FieldsV1.GetRawBytes())
				}
			}
			if diff := cmp.Diff([]string{c.applyGets, c.keeps, c.ours}, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
