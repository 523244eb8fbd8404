package hold

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

const family = "hold"

// entry is the hold on the autoscalers of one system for one workload.
type entry struct {
	framework.Stamp
	// Kind is the workload's, such as "Deployment.apps".
	Kind string `json:"kind"`
	Name string `json:"name"`
	intent
	Autoscalers []record `json:"autoscalers"`
}

// intent is what an autoscaler is to do for the time being.
type intent struct {
	Mode  framework.HoldMode `json:"mode,omitempty"`
	Count int32              `json:"count,omitempty"`
	// Stopped says that the autoscaler is paused at zero. A floor or pin returns when that ends.
	Stopped bool `json:"stopped,omitempty"`
}

// record is what was done to one autoscaler. It is bound to the autoscaler's UID
// and not the workload's, since the settings outlive a workload that is created again.
type record struct {
	Name     string           `json:"name"`
	UID      types.UID        `json:"uid"`
	Settings map[Setting]move `json:"settings"`
}

// move is the history of one setting. Nil is a setting that is not set.
type move struct {
	// Before is the autoscaler's own value.
	Before *int32 `json:"before,omitempty"`
	// From and To are the two sides of the latest write, which may not have happened.
	From *int32 `json:"from,omitempty"`
	To   *int32 `json:"to,omitempty"`
}

func same(a, b *int32) bool { return ptr.Equal(a, b) }

func (y *System) key(workload autoscaling.Ref) string {
	return framework.LedgerKey(family, y.Word, workload.Kind.String(), workload.Name)
}

func (e *entry) workload() autoscaling.Ref {
	return autoscaling.Ref{Kind: schema.ParseGroupKind(e.Kind), Name: e.Name}
}

// Validate rejects an entry that we would not have written.
func (e *entry) Validate() error {
	switch {
	case e.Kind == "" || e.Name == "" || len(e.Autoscalers) == 0:
		return errors.New("it names no workload or no autoscaler")
	case e.Mode != "" && e.Mode != framework.HoldFloor && e.Mode != framework.HoldPin:
		return fmt.Errorf("%.20q is neither floor nor pin", e.Mode)
	case e.Mode == "" && !e.Stopped:
		return errors.New("it holds nothing")
	case e.Count < 0:
		return errors.New("its count is negative")
	}
	for _, r := range e.Autoscalers {
		if err := r.validate(); err != nil {
			return err
		}
	}
	return nil
}

func (r record) validate() error {
	if r.UID == "" || len(validation.IsDNS1123Subdomain(r.Name)) > 0 {
		return errors.New("an autoscaler has no UID or no valid name")
	}
	for setting, m := range r.Settings {
		if !slices.Contains(settings, setting) {
			return fmt.Errorf("%.20q is no setting of an autoscaler", setting)
		}
		if min(ptr.Deref(m.Before, 0), ptr.Deref(m.From, 0), ptr.Deref(m.To, 0)) < 0 {
			return fmt.Errorf("%s is negative", setting)
		}
	}
	return nil
}

// recordOf returns the record of an autoscaler, without settings that its system lacks. The entry may be nil.
func (y *System) recordOf(e *entry, a Autoscaler) (record, bool) {
	if e != nil {
		for _, r := range e.Autoscalers {
			if r.UID == a.Object.GetUID() {
				return y.own(r), true
			}
		}
	}
	return record{Name: a.Object.GetName(), UID: a.Object.GetUID()}, false
}

func (y *System) own(r record) record {
	r.Settings = maps.Clone(r.Settings)
	maps.DeleteFunc(r.Settings, func(setting Setting, _ move) bool { return y.Paths[setting] == nil })
	return r
}

// unwritten says that the latest write never reached the autoscaler. A write sets all its fields or none.
func (r record) unwritten(live Values) bool {
	moved := false
	for setting, m := range r.Settings {
		if !same(m.From, m.To) {
			moved = true
			if !same(live.get(setting), m.From) {
				return false
			}
		}
	}
	return moved
}

// held returns the value that we left in a setting.
func (r record) held(setting Setting, live Values) *int32 {
	if r.unwritten(live) {
		return r.Settings[setting].From
	}
	return r.Settings[setting].To
}

// ownValues returns the settings without our changes. One that someone has changed since is theirs, and stays.
func (r record) ownValues(live Values) Values {
	own := maps.Clone(live)
	for setting, m := range r.Settings {
		if same(live.get(setting), r.held(setting, live)) {
			own.Set(setting, m.Before)
		}
	}
	return own
}
