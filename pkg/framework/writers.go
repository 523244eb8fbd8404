package framework

import (
	"bytes"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/rawjson"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// FieldManager is the default field manager of our writes. It does not start
// with "kubectl", because Flux strips the fields of managers that do.
const FieldManager = "styrmin"

// Writers returns the field managers that own a field. A path that enters a
// list has no answer. Nobody owns a count that was scaled to zero.
func Writers(object Object, path ...string) []api.Writer {
	if object == nil || len(path) == 0 {
		return nil
	}
	var writers []api.Writer
	for _, entry := range object.GetManagedFields() {
		if entry.FieldsV1 == nil || entry.Subresource == "status" || !ownsPath(entry.FieldsV1.GetRawBytes(), path) {
			continue
		}
		writer := api.Writer{Manager: entry.Manager, Operation: string(entry.Operation), Subresource: entry.Subresource}
		if entry.Time != nil {
			writer.Time = &entry.Time.Time
		}
		writers = append(writers, writer)
	}
	return writers
}

// Writers returns the field managers that own the target's count.
func (t *Target) Writers() []api.Writer {
	if t.Count == nil {
		return nil
	}
	return Writers(t.Count.Object, t.Count.Path...)
}

// ownsPath says whether a manager's field set has the field, or any below it.
func ownsPath(fields []byte, path []string) bool {
	keys := make([]string, 0, 8)
	for _, name := range path {
		keys = append(keys, "f:"+name)
	}
	// Most managers of an object do not own the field, which shows without parsing.
	return bytes.Contains(fields, []byte(keys[0])) && bytes.HasPrefix(rawjson.At(fields, keys...), []byte("{"))
}
