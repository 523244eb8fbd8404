package override

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Edit sets one field of a rendered object. One with no Reason is not reported.
type Edit struct {
	Path   []string
	Value  any
	Reason string
}

// Rendered is one object of the manifests that pass through post-render.
type Rendered struct {
	// Object has the namespace and the type filled in. Content is the manifest as it was written.
	framework.Object
	Content any
}

// Render returns, for each object, the edits that carry the overrides through the deploy. It fails where it cannot know them.
func Render(s *framework.Snapshot, stream []Rendered) ([][]Edit, error) {
	r := renderer{s: s, autoscaled: map[namespacedRef]bool{}}
	for _, object := range stream {
		if sys := systemOf(s, framework.KindOf(object)); sys != nil {
			r.autoscaled[namespacedRef{object.GetNamespace(), sys.Target(s, object.Object)}] = true
		}
	}
	all, failure := make([][]Edit, len(stream)), r.checkNamespace(stream)
	for i, object := range stream {
		// Go on after a failure, so that all objects are fetched in the same round.
		replacements, err := r.replacements(object)
		if all[i] = editsOf(replacements); failure == nil {
			failure = err
		}
	}
	return all, failure
}

type namespacedRef struct {
	namespace string
	Ref
}

type renderer struct {
	s *framework.Snapshot
	// autoscaled holds the workloads that an autoscaler of the stream names.
	autoscaled map[namespacedRef]bool
}

// keptAsItRuns is the reason for a live value that stays in place of the record's.
const keptAsItRuns = "kept as it runs"

// replacement is one field that post-render takes care of.
type replacement struct {
	Note
	setting Setting
	path    []string
	reason  string
}

func editsOf(replacements []replacement) (edits []Edit) {
	notes := map[string]Note{}
	for _, r := range replacements {
		if !same(r.Wrote, r.Record) {
			r.reason = keptAsItRuns
		}
		if !same(r.Wrote, r.Chart) {
			edits = append(edits, Edit{Path: r.path, Value: encode(r.setting, r.Wrote), Reason: r.reason})
		}
		if !same(r.Wrote, r.Chart) || !same(r.Wrote, r.Record) {
			notes[strings.Join(r.path, ".")] = r.Note
		}
	}
	if len(notes) == 0 {
		return nil
	}
	text, _ := json.Marshal(notes) //nolint:errchkjson // Numbers always encode.
	return append(edits, Edit{Path: []string{"metadata", "annotations", NoteAnnotation}, Value: string(text)})
}

// checkNamespace catches a mistyped --namespace, whose empty ledger would lose every count. The namespace may also be
// missing on a first install, so this fails only if a rendered object exists in another namespace.
func (r renderer) checkNamespace(stream []Rendered) error {
	for _, object := range stream {
		if kind, _ := r.s.APIKind(framework.KindOf(object)); !kind.Namespaced || object.GetNamespace() == r.s.Namespace {
			continue
		}
		own := framework.Query{Kind: schema.GroupKind{Kind: "Namespace"}, Name: r.s.Namespace, Optional: true}
		if _, read := r.s.Objects(own); read.State != framework.Absent {
			return nil
		}
		q := framework.QueryFor(object.Object)
		q.MetadataOnly, q.Optional = true, true
		if found, _ := r.s.Objects(q); len(found) > 0 {
			return fmt.Errorf("namespace %s does not exist, and %s runs in namespace %s: give the release's namespace",
				r.s.Namespace, framework.RefOf(object.Object).Display, object.GetNamespace())
		}
	}
	return nil
}

func (r renderer) replacements(object Rendered) (all []replacement, err error) {
	if sys := systemOf(r.s, framework.KindOf(object)); sys != nil {
		return r.settings(sys, object)
	}
	for _, steward := range framework.Implementing[Steward](r.s) {
		o, reason, err := steward.Configured(r.s, object.Object)
		if err != nil {
			return nil, err
		}
		if o != nil {
			path := []string{"spec", "replicas"}
			t := &framework.Target{Ref: framework.RefOf(object.Object), Count: &framework.CountField{Object: object.Object, Path: path}}
			return r.count(object, t, o, reason)
		}
	}
	for _, t := range r.s.Targets(object.Object) {
		if t.Count != nil && framework.KindOf(t.Count.Object) == framework.KindOf(object) {
			found, err := r.count(object, t, nil, "override")
			if all = append(all, found...); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

// readError is nil for a read that was answered, or skipped because there is no cluster.
func readError(read framework.Read, what string, of fmt.Stringer) error {
	if read.Known() || read.State == framework.Skipped {
		return nil
	}
	return fmt.Errorf("read %s %s: %w", what, of, read.Err)
}

// live returns the target that a rendered one will replace, or nil.
func (r renderer) live(rendered *framework.Target) (*framework.Target, error) {
	holder := rendered.Count.Object
	object, read := liveObject(r.s, holder.GetNamespace(), Ref{framework.KindOf(holder), holder.GetName()})
	if object != nil {
		for _, t := range r.s.Targets(object) {
			if t.Count != nil && t.Ref.Component == rendered.Ref.Component {
				return t, nil
			}
		}
	}
	return nil, readError(read, "the live state of", rendered)
}

// autoscaling says whether an autoscaler owns the count once the stream is deployed.
func (r renderer) autoscaling(rendered, live *framework.Target) bool {
	workload, scalable := RefOf(rendered)
	if !scalable {
		return false
	}
	if r.autoscaled[namespacedRef{rendered.Ref.Namespace, workload}] {
		return true
	}
	return slices.ContainsFunc(Systems(r.s), func(sys *System) bool {
		scalers, read := sys.Scalers(r.s, rendered.Ref.Namespace, workload)
		stays := func(a Scaler) bool { return live == nil || !r.upgradeDeletes(live, sys.fieldOf(a, Max)) }
		if slices.ContainsFunc(scalers, stays) {
			return true
		}
		// If the autoscalers cannot be read, the count's field managers may still show one.
		wrote := func(w api.Writer) bool { return slices.Contains(sys.Managers, w.Manager) }
		return read.Err != nil && live != nil && slices.ContainsFunc(live.Writers(), wrote)
	})
}

// upgradeDeletes says that an autoscaler missing from the stream is part of the workload's Helm release, so that the
// upgrade deletes it.
func (r renderer) upgradeDeletes(live *framework.Target, setting Field) bool {
	release := declaredFor(r.s, live, setting, nil).Release
	return release != "" && release == declaredFor(r.s, live, CountOf(live), nil).Release
}

// held says that the target has a recorded change or an autoscaler hold. Neither needs a count override.
func (r renderer) held(t *framework.Target) bool {
	stack, _ := framework.Stored[changesEntry](r.s, t.Ref.Namespace, changesPrefix+newWorkload(t).slot.Key())
	if stack != nil && len(stack.Changes) > 0 {
		return true
	}
	workload, scalable := RefOf(t)
	return scalable && slices.ContainsFunc(Systems(r.s), func(sys *System) bool {
		used, _ := sys.slot(t.Ref.Namespace, workload).Used(r.s)
		return used
	})
}

// count picks the count of one workload. Configured is its override where a steward keeps that, and nil otherwise.
func (r renderer) count(object Rendered, rendered *framework.Target, configured *Override, reason string) ([]replacement, error) {
	o, held := ptr.Deref(configured, Override{}), r.held(rendered)
	recorded := o.Wanted() != nil
	if configured == nil {
		var read framework.Read
		recorded, read = newWorkload(rendered).slot.Used(r.s)
		if err := readError(read, "the ledger entry of", rendered); err != nil {
			return nil, err
		}
	}
	if !recorded && !held {
		return nil, nil
	}
	live, err := r.live(rendered)
	if configured == nil && live != nil {
		o = loadWorkload(r.s, live).Override
	}
	if err != nil || o.Wanted() == nil && !held {
		return nil, err
	}
	path := rendered.Count.Path
	if path == nil {
		return nil, fmt.Errorf("%s has a recorded count, but the field that holds it is not known", rendered)
	}
	value, present := framework.ValueAt(object.Content, path...)
	note := Note{Chart: ParseValue(value), Record: o.Wanted()}
	if o.Stop != nil && configured == nil {
		reason = "stopped"
	}
	if !r.choose(&note, o, live, r.autoscaling(rendered, live), configured != nil) {
		return nil, nil
	}
	keepsLive := o.Stop == nil && o.Count != nil && live != nil && !same(note.Wrote, note.Record)
	if keepsLive && deployWrote(r.s, live, CountOf(live), note.Record) {
		// A deploy raised this count. Note it as the recorded one, or the next run would think that it was set by hand.
		note.Record, reason = note.Wrote, keptAsItRuns
	}
	runsAlready := live != nil && same(note.Wrote, live.Replicas.Desired)
	if !present && runsAlready && !declaredFor(r.s, live, CountOf(live), nil).Resets {
		return nil, nil
	}
	return []replacement{{Note: note, setting: Count, path: path, reason: reason}}, nil
}

// choose sets note.Wrote to the count to render. It returns false if the chart's count stays.
func (r renderer) choose(note *Note, o Override, live *framework.Target, autoscaled, configured bool) bool {
	note.Wrote = note.Record
	switch {
	case o.Stop != nil && live != nil && live.Desired() == 0:
		// It stays stopped, even with an autoscaler.
	case autoscaled && note.Chart == nil,
		autoscaled && live == nil && o.Stop == nil,
		!autoscaled && note.Record == nil:
		return false
	case live == nil:
	case autoscaled, o.Stop != nil:
		// Any other count would fight the autoscaler, or take the pods of a workload that runs again.
		note.Wrote = new(live.Desired())
	case !configured && (live.Desired() > *note.Record || !deployWrote(r.s, live, CountOf(live), note.Record)):
		note.Wrote = new(live.Desired())
	}
	return true
}

// settings picks the settings of an autoscaler that is held.
func (r renderer) settings(sys *System, object Rendered) ([]replacement, error) {
	namespace, workload := object.GetNamespace(), sys.Target(r.s, object.Object)
	used, read := sys.slot(namespace, workload).Used(r.s)
	if err := readError(read, "the hold on", workload); err != nil || !used {
		return nil, err
	}
	scalers, read := sys.Scalers(r.s, namespace, workload)
	i := slices.IndexFunc(scalers, func(a Scaler) bool { return a.Object.GetName() == object.GetName() })
	h := sys.load(r.s, namespace, workload, scalers)
	if i < 0 || len(h.fieldsOf(scalers[i].Object.GetUID())) == 0 {
		return nil, readError(read, "the held autoscaler of", workload)
	}
	a, chart := scalers[i], Values{}
	for setting, path := range sys.Paths {
		value, _ := framework.ValueAt(object.Content, path...)
		chart.Set(setting, ParseValue(value))
	}
	// The notes of a deploy tool are kept under the workload's name.
	holder := &metav1.PartialObjectMetadata{}
	holder.SetGroupVersionKind(workload.Kind.WithVersion("v1"))
	holder.SetName(workload.Name)
	t := &framework.Target{Ref: api.Target{Namespace: namespace}, Count: &framework.CountField{Object: holder}}

	ceiling, _ := h.field(func(f Field) bool { return f.Object == a.Object && f.Setting == Max })
	if same(ceiling.To, h.own(r.s, t, a).get(Max)) {
		// Our last write restored the maximum. It did not raise it to make room for running pods.
		ceiling.To = nil
	}
	record := sys.settingsFor(chart, h.Hold, ptr.Deref(ceiling.To, 0))
	wrote := maps.Clone(record)
	for setting := range sys.Paths {
		h.chooseSetting(r.s, t, sys.fieldOf(a, setting), record, wrote)
	}
	if !sys.consistent(wrote) {
		wrote = a.Values
	}
	var all []replacement
	for _, setting := range settings {
		f, note := sys.fieldOf(a, setting), Note{chart.get(setting), wrote.get(setting), record.get(setting)}
		if f.Path == nil {
			continue
		}
		reason := h.Hold.String()
		keepsLive := !same(note.Wrote, note.Record) && same(note.Wrote, f.Live)
		if setting != Paused && keepsLive && deployWrote(r.s, t, f, note.Record) {
			note.Record, reason = note.Wrote, keptAsItRuns
		}
		needed := note.Chart != nil || !same(note.Wrote, f.Live)
		if needed || f.Live != nil && declaredFor(r.s, t, f, nil).Resets {
			all = append(all, replacement{Note: note, setting: setting, path: f.Path, reason: reason})
		}
	}
	return all, nil
}

// chooseSetting renders a setting's live value in place of the recorded one, where the deploy must not replace it.
func (h *scalerSet) chooseSetting(s *framework.Snapshot, t *framework.Target, f Field, record, wrote Values) {
	wanted, writers := record.get(f.Setting), framework.Writers(f.Object, f.Path...)
	switch {
	case same(f.Live, wanted):
	case ownedByUs(s, writers):
		// A server-side apply of any other value would conflict with us.
		if declaredFor(s, t, f, nil).Applier != "" {
			record.Set(f.Setting, f.Live)
			wrote.Set(f.Setting, f.Live)
		}
	case f.Setting == Paused,
		len(writers) > 0 && !deployWrote(s, t, f, wanted),
		h.Hold.Mode == framework.HoldPin && !h.canPause() && ptr.Deref(f.Live, 0) > ptr.Deref(wanted, 0):
		wrote.Set(f.Setting, f.Live)
	}
}
