package embedded

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
)

// The families of ledger entries. docs/ledger.md describes them.
const (
	driverFamily     = "driver"
	deploymentFamily = "deployment"
	componentFamily  = "component"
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
	From int32 `json:"from"`
	To   int32 `json:"to"`
}

type stop struct {
	// Counts are those that the workloads had.
	Counts counts `json:"counts,omitempty"`
	// All marks a stop by --all, which is all that --start --all resumes.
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

// loadEntry returns a component's entry, which is blank where none is stored.
func loadEntry(s *framework.Snapshot, key component.Key) (componentEntry, framework.Read) {
	entry, read := componentEntry{}, framework.Read{State: framework.Absent}
	if !s.Offline {
		var stored *componentEntry
		if stored, read = framework.Stored[componentEntry](s, key.Namespace, componentKey(key)); stored != nil {
			entry = *stored
		}
	}
	entry.Deployment, entry.Component = key.Deployment, key.Name
	return entry, read
}

// write stores the entry, or deletes it when it holds nothing.
func (e componentEntry) write(key component.Key, optional bool) []framework.Write {
	write := framework.LedgerWrite{Namespace: key.Namespace, Key: componentKey(key), Optional: optional}
	if e.Override != nil || e.Stop != nil || len(e.Replaced) > 0 {
		write.Entry = &e
	}
	return []framework.Write{write}
}

// storedComponents returns the entries of a namespace by deployment and component.
func storedComponents(s *framework.Snapshot, namespace string) map[string]map[string]*componentEntry {
	if s.Offline {
		return nil
	}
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
