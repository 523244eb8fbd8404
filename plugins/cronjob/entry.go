package cronjob

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

const family = override.SuspensionFamily

// entry says that we suspended a CronJob. docs/development/ledger.md describes it.
type entry struct {
	framework.Stamp
	Name string    `json:"name"`
	UID  types.UID `json:"uid"`
	// Generation is the object's when the suspension was planned.
	Generation int64 `json:"generation,omitempty"`
	// All marks a stop made by --stop --all. --start --all resumes only those.
	All bool `json:"all,omitempty"`
	// Declared says whether its manifest had the field, which the write may hide. It is nil where that was not known.
	Declared *bool `json:"declared,omitempty"`
	// Order is the --order of the stop. A CronJob is suspended before the first wave.
	Order string `json:"order,omitempty"`
}

func (e *entry) Validate() error {
	if e.Name == "" || e.UID == "" || len(content.IsPathSegmentName(e.Name)) > 0 {
		return errors.New("it lacks the name or the uid of a CronJob")
	}
	return nil
}

// cronJob is a CronJob with our record of it.
type cronJob struct {
	target    *framework.Target
	suspended bool
	slot      override.Slot[entry]
	// entry is nil where none is stored.
	entry *entry
	read  framework.Read
}

func slotOf(namespace, name string) override.Slot[entry] {
	return override.Slot[entry]{Namespace: namespace, Family: family, Names: []string{name}}
}

func load(s *framework.Snapshot, t *framework.Target) *cronJob {
	value, _ := framework.ValueAt(t.Object, suspendPath...)
	j := &cronJob{target: t, suspended: value == true, slot: slotOf(t.Ref.Namespace, t.Ref.Name)}
	j.slot.Fields = func(e *entry) []override.Field {
		if e.UID != t.Object.GetUID() {
			return nil
		}
		f := j.slotFields(false, true)
		f[0].Generation = e.Generation
		return f
	}
	j.entry, j.read = j.slot.Load(s)
	return j
}

// slotFields describes a write of spec.suspend to the slot, which knows only numbers: 0 is false and 1 is true.
func (j *cronJob) slotFields(from, to bool) []override.Field {
	number := map[bool]*int32{false: new(int32(0)), true: new(int32(1))}
	object := j.target.Object
	return []override.Field{{
		Setting: override.Paused, Name: object.GetName(), UID: object.GetUID(), Object: object, Path: suspendPath,
		From: number[from], To: number[to], Live: number[j.suspended],
	}}
}

// ours says that the CronJob is suspended, and only because of us.
func (j *cronJob) ours(s *framework.Snapshot) bool {
	return j.suspended && j.entry != nil && j.suspender(s) == ""
}

// suspender names who else has suspended the CronJob since we did, or is "".
func (j *cronJob) suspender(s *framework.Snapshot) string {
	if m := j.manifest(s); m.Value == "true" {
		return m.by
	}
	// A restore from backup writes every field of a new object.
	if j.entry.UID != j.target.Object.GetUID() {
		return ""
	}
	writers := framework.Writers(j.target.Object, suspendPath...)
	i := slices.IndexFunc(writers, func(w api.Writer) bool { return !override.IsOurs(s, w.Manager) && !deploytool.IsApply(w) })
	if i < 0 {
		return ""
	}
	return writers[i].Manager
}

func (plugin) Suspended(s *framework.Snapshot, namespace string) (names []string) {
	for _, stored := range override.EntriesOf[entry](s, namespace, family) {
		names = append(names, stored.Entry.Name)
	}
	return names
}
