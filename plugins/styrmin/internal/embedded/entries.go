package embedded

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
)

// The families of ledger entries. docs/development/ledger.md describes them.
const (
	driverFamily     = "driver"
	deploymentFamily = "deployment"
	componentFamily  = override.ComponentFamily
)

type driverEntry struct {
	framework.Stamp
	model.Driver
}

func driverKey(name, version string) string { return framework.LedgerKey(driverFamily, name, version) }

func (e *driverEntry) Validate() error {
	if e.Name == "" || e.Version == "" {
		return errors.New("it lacks a name or a version")
	}
	for _, declaration := range e.Components {
		if err := declaration.Validate(); err != nil {
			return fmt.Errorf("component %.80q %w", declaration.Name, err)
		}
	}
	return nil
}

// deploymentEntry pins a deployment to a driver version. Its overrides have
// entries of their own, so that scales of different components never collide.
type deploymentEntry struct {
	framework.Stamp
	Name          string `json:"name"`
	Driver        string `json:"driver"`
	DriverVersion string `json:"driverVersion"`
	// Version is the application's.
	Version string `json:"version"`
}

func deploymentKey(name string) string { return framework.LedgerKey(deploymentFamily, name) }

func (e *deploymentEntry) Validate() error {
	if e.Name == "" || e.Driver == "" || e.DriverVersion == "" {
		return errors.New("it lacks a name, a driver or a driver version")
	}
	return nil
}

// counts holds one count for each workload.
type counts map[types.UID]int32

type componentEntry struct {
	framework.Stamp
	Deployment string `json:"deployment"`
	Component  string `json:"component"`
	Override   *int32 `json:"override,omitempty"`
	// Replaced holds the chart's counts while an override or a driver default stands in for them.
	Replaced counts `json:"replaced,omitempty"`
	Stop     *stop  `json:"stop,omitempty"`
	// From and To are the move that the entry was saved for.
	From  int32 `json:"from"`
	To    int32 `json:"to"`
	Bound struct {
		override.Bound
		// Workloads holds the move of each, by a name such as "deployment/web".
		Workloads map[string]workloadMove `json:"workloads,omitempty"`
	} `json:"bound,omitzero"`
}

type workloadMove struct {
	UID        types.UID `json:"uid"`
	From       int32     `json:"from"`
	To         int32     `json:"to"`
	Generation int64     `json:"generation,omitempty"`
	// Source is where the count that a stop interrupted came from.
	Source api.SourceType `json:"source,omitempty"`
	Wave   framework.Wave `json:"wave,omitzero"`
}

type stop struct {
	// Counts are those that the workloads had.
	Counts counts `json:"counts,omitempty"`
	// All marks a stop made by --stop --all. --start --all resumes only those.
	All bool `json:"all,omitempty"`
}

func componentKey(key component.Key) string {
	return framework.LedgerKey(componentFamily, key.Deployment, key.Name)
}

func (e *componentEntry) Validate() error {
	stored := slices.AppendSeq([]int32{e.From, e.To}, maps.Values(e.Replaced))
	if e.Stop != nil {
		stored = slices.AppendSeq(stored, maps.Values(e.Stop.Counts))
	}
	for _, move := range e.Bound.Workloads {
		stored = append(stored, move.From, move.To)
	}
	switch {
	case e.Deployment == "" || e.Component == "":
		return errors.New("it lacks a deployment or a component")
	case e.Override != nil && *e.Override < 1:
		return fmt.Errorf("its override is %d, below 1", *e.Override)
	case slices.Min(stored) < 0:
		return errors.New("it has a negative count")
	}
	return nil
}

// overrideOf returns the entry's stop and recorded move for one workload. The caller fills in the component's count.
func (e *componentEntry) overrideOf(member *framework.Target) override.Override {
	f := override.CountOf(member)
	if count, known := e.Replaced[f.UID]; known {
		f.Before = &count
	}
	move, known := e.Bound.Workloads[member.Ref.Display]
	if !known || !e.Bound.WrittenWith(e.Stamp) {
		move = workloadMove{UID: f.UID}
	} else if move.UID == f.UID {
		f.From, f.To, f.Generation = &move.From, &move.To, move.Generation
	}
	o := override.Override{Fields: []override.Field{f}}
	if e.Stop != nil {
		// move was found by name, so its UID also finds the count of a workload that was restored from backup.
		count, stopped := e.Stop.Counts[move.UID]
		o.Stop = &override.Stop{Count: count, Source: move.Source, All: e.Stop.All, Wave: move.Wave}
		if !stopped {
			o.Stop.Source = api.SourceChart
		}
	}
	return o
}

// store puts one workload's next override into the entry.
func (e *componentEntry) store(member *framework.Target, o override.Override) {
	f := o.CountField()
	move := workloadMove{UID: f.UID, From: *f.From, To: *f.To, Generation: f.Generation, Wave: o.Wave()}
	if f.Before != nil {
		e.Replaced[f.UID] = *f.Before
	}
	if e.Stop != nil && (o.Stop.Count > 0 || o.Stop.Source != api.SourceChart) {
		e.Stop.Counts[f.UID], move.Source = o.Stop.Count, o.Stop.Source
	}
	if move.To != member.Desired() {
		e.From, e.To = move.From, move.To
	}
	e.Bound.Workloads[member.Ref.Display] = move
}

// Wish implements [override.Wisher].
func (e *componentEntry) Wish() override.Wish {
	return override.Wish{Count: e.Override, Stop: e.Stop != nil, All: e.Stop != nil && e.Stop.All}
}

// Record returns the entry of a component, for the changes that stack on it.
func (b Backend) Record(s *framework.Snapshot, u component.Subject) override.Record {
	entry, read := b.loadEntry(s, u.Key)
	return override.Record{Key: componentKey(u.Key), Read: read, Stamp: entry.Stamp, Wish: entry.Wish(), Workloads: u.Siblings(s)}
}

func (e *componentEntry) orNil() *componentEntry {
	if e.Override == nil && e.Stop == nil && len(e.Replaced) == 0 {
		return nil
	}
	return e
}

func (b Backend) slot(s *framework.Snapshot, key component.Key) override.Slot[componentEntry] {
	return override.Slot[componentEntry]{
		Namespace: key.Namespace, Family: componentFamily, Names: []string{key.Deployment, key.Name},
		Fields: func(e *componentEntry) (fields []override.Field) {
			for _, member := range (&component.Component{Key: key, Backend: b}).Members(s) {
				fields = append(fields, e.overrideOf(member).Fields...)
			}
			return fields
		},
	}
}

// loadEntry returns a component's entry, which is blank where none is stored.
func (b Backend) loadEntry(s *framework.Snapshot, key component.Key) (componentEntry, framework.Read) {
	stored, read := b.slot(s, key).Load(s)
	entry := ptr.Deref(stored, componentEntry{})
	entry.Deployment, entry.Component = key.Deployment, key.Name
	return entry, read
}

// storedComponents returns the entries of a namespace by deployment and component.
func storedComponents(s *framework.Snapshot, namespace string) map[string]map[string]*componentEntry {
	return framework.Memo(s, namespace, func() map[string]map[string]*componentEntry {
		index := map[string]map[string]*componentEntry{}
		entries, _ := framework.AllStored[componentEntry](s, namespace, componentFamily)
		for _, stored := range entries {
			e := stored.Entry
			if stored.Key != componentKey(component.Key{Deployment: e.Deployment, Name: e.Component}) {
				continue
			}
			if index[e.Deployment] == nil {
				index[e.Deployment] = map[string]*componentEntry{}
			}
			index[e.Deployment][e.Component] = e
		}
		return index
	})
}
