package model

import (
	"fmt"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
)

// Block is one override as it is submitted.
type Block struct {
	Component string
	Count     int32
	// Stored is the override that it replaces, and Present the count that the component has now.
	Stored, Present *int32
}

func (b Block) resent() bool { return b.Stored != nil && *b.Stored == b.Count }

func (b Block) lowers() bool {
	return b.Stored != nil && b.Count <= *b.Stored || b.Present != nil && b.Count <= *b.Present
}

// Maximum is the highest count that an override may be raised to, and the setting that says so.
type Maximum struct {
	Count   int32
	Setting string
}

// Refusal is the first rule that a set of blocks breaks.
type Refusal struct {
	// Block is the index of the block that breaks it.
	Block   int
	Finding api.Finding
}

// Check judges blocks in Styrmin's order: the range of all, and then for each
// in turn its name, the singleton mark and the maximum. It returns nil when all pass.
func (d Driver) Check(blocks []Block, maximum *Maximum) *Refusal {
	for i, block := range blocks {
		if block.Count < 1 {
			return &Refusal{i, framework.RuleInvalidCount.Raise("to run no pods, stop the component with scale --stop",
				"%d is not a count for component %s: an override is a whole number from 1", block.Count, block.Component)}
		}
	}
	for i, block := range blocks {
		switch component := d.Component(block.Component); {
		case !component.Declared && !block.resent():
			return &Refusal{i, d.Unknown(block.Component)}
		case component.Singleton && block.Count > 1:
			return &Refusal{i, rules.Singleton.Raise("use 1, or clear the override",
				"%s marks component %s as a singleton, so it cannot run %d", d, block.Component, block.Count)}
		case maximum != nil && block.Count > maximum.Count && !block.lowers():
			return &Refusal{i, framework.RuleAboveMaximum.Raise(fmt.Sprintf("choose at most %d, or raise %s", maximum.Count, maximum.Setting),
				"%d for component %s is above the maximum of %d (%s)", block.Count, block.Component, maximum.Count, maximum.Setting)}
		}
	}
	return nil
}

// Unknown is the finding for a name that the driver does not declare.
func (d Driver) Unknown(name string) api.Finding {
	known := "none"
	if len(d.Components) > 0 {
		known = strings.Join(d.Names(), ", ")
	}
	return rules.UnknownComponent.Raise("name a component that the driver declares",
		"%s declares no component %s; it declares %s", d, name, known)
}
