package override

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// DeployTool is a plugin whose system applies manifests.
type DeployTool interface {
	// Name is that of the plugin.
	Name() string
	// Declared says what the tool's manifest has for a field of the target or of its autoscaler. It returns nil for an
	// object that the tool does not deploy. The change is set when the field is about to get the value f.To.
	Declared(s *framework.Snapshot, t *framework.Target, f Field, c *framework.Change) *Declared
}

// Declared is what a deploy does to one field.
type Declared struct {
	// Value is what the chart or manifest declares, never a value that post-render put there. It is nil if the field is
	// left out, or its value is not known.
	Value *int32
	// Applier is the tool's field manager, if it applies server-side. Conflicts says that it does not force conflicts.
	Applier   string
	Conflicts bool
	// Wrote says that the tool wrote the live value, for when managed fields alone do not show that.
	Wrote bool
	// Resets says that a deploy which left the field out would remove it, or that this is not known.
	Resets bool
	// Release names the Helm release that the object is part of. An upgrade deletes the objects that it no longer
	// renders.
	Release string
	// Recall asks for a [Recalled] note in the ledger before the field is written, with Evidence as its Declared.
	Recall   bool
	Evidence *string

	tool string
}

// declaredFor asks the first tool that deploys the field's object. The answer is blank where none does.
func declaredFor(s *framework.Snapshot, t *framework.Target, f Field, c *framework.Change) Declared {
	for _, tool := range framework.Implementing[DeployTool](s) {
		if f.Setting == Count && Superseded(t, tool.Name()) {
			continue
		}
		if d := tool.Declared(s, t, f, c); d != nil {
			d.tool = tool.Name()
			return *d
		}
	}
	return Declared{}
}

// deployWrote says that a deploy set the field's live value, and not a person or a controller. It is false where
// post-render only carried a live value through in place of the recorded one. A non-nil record limits that exception to
// deploys that saw this recorded value.
func deployWrote(s *framework.Snapshot, t *framework.Target, f Field, record *int32) bool {
	writers := framework.Writers(f.Object, f.Path...)
	if len(writers) == 0 || slices.ContainsFunc(writers, func(w api.Writer) bool { return w.Subresource != "" }) {
		return false
	}
	if note := NoteOf(f.Object, f.Path); note != nil && same(note.Wrote, f.Live) && !same(note.Wrote, note.Record) {
		if record == nil || same(note.Record, record) {
			return false
		}
	}
	appliers := framework.Writers(f.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	edited := slices.ContainsFunc(writers, func(w api.Writer) bool {
		applies := slices.ContainsFunc(appliers, func(other api.Writer) bool { return other.Manager == w.Manager })
		return !applies && w.Operation != string(metav1.ManagedFieldsOperationApply)
	})
	return !edited || declaredFor(s, t, f, nil).Wrote
}

// Superseded says whether another claim on the target replaces the plugin's, as Flux's does Helm's.
func Superseded(t *framework.Target, plugin string) bool {
	for i := range t.Claims {
		if slices.Contains(t.Claims[i].Supersedes, plugin) {
			return true
		}
	}
	return false
}

// FillClaims sets t.Claims from every plugin that is a source, and drops the superseded claims. It gets each plugin's claims
// through ask, so that the caller can track what the plugin reads.
func FillClaims(t *framework.Target, plugins []framework.Plugin, ask func(name string, source framework.Source) []framework.Claim) {
	t.Claims = nil
	for _, plugin := range plugins {
		if source, ok := plugin.(framework.Source); ok && !Superseded(t, plugin.Name()) {
			for _, claim := range ask(plugin.Name(), source) {
				claim.Plugin = plugin.Name()
				t.Claims = append(t.Claims, claim)
			}
		}
	}
	if superseded := func(claim framework.Claim) bool { return Superseded(t, claim.Plugin) }; slices.ContainsFunc(t.Claims, superseded) {
		t.Claims = slices.DeleteFunc(slices.Clone(t.Claims), superseded)
	}
}
