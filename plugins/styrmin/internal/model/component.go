// Package model is Styrmin's rules for the counts of components, as pure functions.
package model

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Component is one component of one deployment: what its driver declares, and what is stored for it.
type Component struct {
	Declaration
	// Declared is false for a name that the driver version does not know.
	Declared bool
	Override *int32
	Stopped  bool
}

// Orphaned says that an override is stored for a component which is no longer declared.
func (c Component) Orphaned() bool { return !c.Declared && c.Override != nil }

// Default returns the driver's count, or nil where it leaves that to the chart.
func (c Component) Default() *int32 {
	if c.Singleton {
		return new(int32(1))
	}
	return c.Replicas
}

// Resolve returns the source and the count, whether or not the component is stopped. The chart's count is nil.
func (c Component) Resolve() (api.SourceType, *int32) {
	switch {
	case !c.Declared:
		return api.SourceChart, nil
	case c.Override != nil && (!c.Singleton || *c.Override == 1):
		return api.SourceOverride, c.Override
	case c.Default() != nil:
		return api.SourceDriverDefault, c.Default()
	}
	return api.SourceChart, nil
}

// Wanted returns the count that the component's workloads should have, or nil where that is the chart's.
func (c Component) Wanted() *int32 {
	if c.Declared && c.Stopped {
		return new(int32(0))
	}
	_, count := c.Resolve()
	return count
}

// After returns the state that a request leads to.
func (c Component) After(r framework.Request) Component {
	switch r.Action {
	case framework.ActionSet:
		c.Override = &r.Count
	case framework.ActionClear:
		c.Override = nil
	case framework.ActionStop, framework.ActionStart:
		c.Stopped = r.Action == framework.ActionStop
	case framework.ActionApply, framework.ActionBound:
	}
	return c
}

// Cell spells the count and its source as styrminctl does.
func (c Component) Cell() string {
	if c.Orphaned() {
		return fmt.Sprintf("%d (override, not applied: no longer declared)", *c.Override)
	}
	cell := "chart"
	switch source, count := c.Resolve(); {
	case source == api.SourceOverride:
		cell = fmt.Sprintf("%d (override)", *count)
	case source == api.SourceDriverDefault && c.Singleton:
		cell = "1 (driver default, singleton)"
	case source == api.SourceDriverDefault:
		cell = fmt.Sprintf("%d (driver default)", *count)
	}
	if c.Declared && c.Stopped {
		cell += override.StoppedSuffix
	}
	return cell
}
