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
)

// All returns every rule.
func All() []framework.Rule {
	return []framework.Rule{Drift, OverrideSet, Stopped, LeftOver}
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
