package override

import (
	"encoding/json"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// NoteAnnotation is where post-render notes the chart's own values. It is part of the rendered manifest, so a deploy
// that replaces nothing removes it, and a rollback brings it back.
const NoteAnnotation = "kubectl-styrmin/rendered"

// Note is what post-render did to one field. A nil value is a field that is not set.
type Note struct {
	Chart *int32 `json:"chart,omitempty"`
	Wrote *int32 `json:"wrote,omitempty"`
	// Record is what the override asked for. It differs from Wrote where a live value was kept.
	Record *int32 `json:"record,omitempty"`
}

// NoteOf returns the note on a field of an object, or nil.
func NoteOf(object framework.Object, path []string) *Note {
	return parseNote(object.GetAnnotations()[NoteAnnotation], path)
}

// NoteIn is [NoteOf] for a decoded manifest.
func NoteIn(manifest any, path []string) *Note {
	annotation, _ := framework.ValueAt(manifest, "metadata", "annotations", NoteAnnotation)
	text, _ := annotation.(string)
	return parseNote(text, path)
}

func parseNote(annotation string, path []string) *Note {
	var notes map[string]*Note
	if annotation == "" || json.Unmarshal([]byte(annotation), &notes) != nil {
		return nil
	}
	note := notes[strings.Join(path, ".")]
	if note == nil || ptr.Deref(note.Chart, 0) < 0 {
		return nil
	}
	return note
}
