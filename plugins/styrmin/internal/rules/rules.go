// Package rules lists the findings about overrides, which every back end shares.
package rules

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// The findings of the plugin.
var (
	Drift = framework.Rule{
		Code: "OVERRIDE_DRIFT", Severity: api.SeverityWarning,
		Meaning: "The live count is not the recorded one. Something else changed it, " +
			"or a command ended between its write to the ledger and its write to the workload.",
		Advice: "Run the same `scale` again to restore the recorded count, or `scale --clear` to drop the override.",
	}
	OverrideSet = framework.Rule{
		Code: "OVERRIDE_SET", Severity: api.SeverityInfo,
		Meaning: "`check` lists each override with its author and age, so that none is forgotten.",
		Advice:  "Move the count into the manifest, or undo it with `scale --clear`.",
	}
	Stopped = framework.Rule{
		Code: "STOPPED", Severity: api.SeverityInfo,
		Meaning: "`check` lists each stopped workload or component, so that none is forgotten.",
		Advice:  "Resume it with `scale --start`.",
	}
	LeftOver = framework.Rule{
		Code: "OVERRIDE_LEFT_OVER", Severity: api.SeverityInfo,
		Meaning: "The ledger has an entry for a workload that was deleted. It never applies to a new workload of that name.",
		Advice:  "Remove the entry with the command in the finding, or leave it.",
	}
	Singleton = framework.Rule{
		Code: "SINGLETON_REPLICA_OVERRIDE", Severity: api.SeverityError, Final: true,
		Meaning: "The count is above 1, and the driver marks the component as a singleton. " +
			"A stored override is refused too when a new driver version adds the mark.",
		Advice: "Use 1, or clear the override in the same request.",
	}
	UnknownComponent = framework.Rule{
		Code: "UNKNOWN_COMPONENT_REPLICA_OVERRIDE", Severity: api.SeverityError, Final: true,
		Meaning: "An override is new or changed, and the driver version does not declare its component.",
		Advice:  "Name one of the components in the message, or load a driver version that declares this one.",
	}
	DuplicateComponent = framework.Rule{
		Code: "DUPLICATE_COMPONENT_NAME", Severity: api.SeverityError, Final: true,
		Meaning: "A deployment manifest lists one component twice.",
		Advice:  "Join the two entries.",
	}
	RetiredParameter = framework.Rule{
		Code: "RETIRED_PARAMETER_VALUE", Severity: api.SeverityError,
		Meaning: "A deployment manifest sets a parameter, to other than its default, that the chosen driver version has dropped. " +
			"Parameters are never stored, so this shows only when both driver versions are among the files.",
		Advice: "Take the parameter out. If it set a count, give that under `config.components`.",
	}
	Orphaned = framework.Rule{
		Code: "ORPHANED_OVERRIDE", Severity: api.SeverityWarning, Passing: true,
		Meaning: "An override is stored but not applied, because the driver version no longer declares its component.",
		Advice:  "Clear it or take it out of the manifest, or load a driver version that declares the component.",
	}
	Overlap = framework.Rule{
		Code: "COMPONENT_OVERLAP", Severity: api.SeverityError,
		Meaning: "Two deployments in one namespace select the same workload, and only the one whose name sorts last sets its count.",
		Advice:  "Give each deployment a namespace of its own, as Styrmin does.",
	}
)

// All returns every rule.
func All() []framework.Rule {
	return []framework.Rule{
		Drift, OverrideSet, Stopped, LeftOver,
		Singleton, UnknownComponent, DuplicateComponent, RetiredParameter, Orphaned, Overlap,
	}
}

// Authorship says who wrote an entry and when, such as " by ada 3h ago". It is "" where neither is known.
func Authorship(s *framework.Snapshot, stamp framework.Stamp) string {
	const longestName = 200
	var text string
	if by := []rune(stamp.By); len(by) > 0 {
		text = " by " + string(by[:min(len(by), longestName)])
	}
	if !stamp.At.IsZero() {
		text += " " + duration.HumanDuration(max(s.Now.Sub(stamp.At), 0)) + " ago"
	}
	return text
}

// RemoveEntry spells the command that deletes one entry of a ledger.
func RemoveEntry(s *framework.Snapshot, namespace, key string) string {
	patch := fmt.Sprintf(`{"data":{%q:null}}`, key)
	return s.Kubectl(namespace, "patch", "configmap", framework.LedgerPage(key), "--type=merge", "-p", patch)
}
