package override

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// The findings that the Styrmin and CronJob plugins raise too.
var (
	RuleDrift = framework.Rule{
		Code: "OVERRIDE_DRIFT", Severity: api.SeverityWarning,
		Meaning: "The live count is not the recorded one. Something else changed it, " +
			"or a command ended between its write to the ledger and its write to the workload.",
		Advice: "Run the same `scale` again to restore the recorded count, or `scale --clear` to drop the override.",
	}
	RuleSet = framework.Rule{
		Code: "OVERRIDE_SET", Severity: api.SeverityInfo, Inventory: true,
		Meaning: "`check` lists each override with its author and age, so that none is forgotten.",
		Advice:  "Move the count into the manifest, or undo it with `scale --clear`.",
	}
	RuleStopped = framework.Rule{
		Code: "STOPPED", Severity: api.SeverityInfo, Inventory: true,
		Meaning: "`check` lists each stopped workload or component, so that none is forgotten.",
		Advice:  "Resume it with `scale --start`.",
	}
	RuleLeftOver = framework.Rule{
		Code: "OVERRIDE_LEFT_OVER", Severity: api.SeverityInfo,
		Meaning: "The ledger has an entry for a workload that was deleted. " +
			"It does not apply to a new workload of that name, but for a stop when that workload is at 0.",
		Advice: "Remove the entry with the command in the finding, or leave it.",
	}
	RuleLeftField = framework.Rule{
		Code: "UNDO_LEFT_FIELD", Severity: api.SeverityWarning,
		Meaning: "`undo` ends the change but leaves a count or bound that someone else has set since. An autoscaler's own move is not that.",
		Advice:  "Ask whoever set it. The message gives the value that it would have returned to.",
	}
)

var (
	ruleChange = framework.Rule{
		Code: "CHANGE_STANDS", Severity: api.SeverityInfo, Inventory: true,
		Meaning: "`check` lists each change that has a name, a reason or an expiry, with its author and age.",
		Advice:  "Take it back with `undo NAME` once it has served.",
	}
	ruleExpired = framework.Rule{
		Code: "CHANGE_EXPIRED", Severity: api.SeverityWarning,
		Meaning: "A change is past its `--expires-in`. Nothing runs in the cluster, so it stays in effect until someone ends it.",
		Advice:  "End it with `undo NAME` or `undo --expired`, or run its command again with a new `--expires-in`.",
	}
	ruleNotHandedBack = framework.Rule{
		Code: "FIELD_NOT_HANDED_BACK", Severity: api.SeverityWarning,
		Meaning: "No override stands, but our field manager still owns a count or bound that Helm or kubectl applies server-side. " +
			"The next deploy with another value fails on a conflict. It is info where the manifest is not known to have the field.",
		Advice: "Run `scale --clear` as a user who may patch the object itself, or deploy once with `--force-conflicts`.",
	}
	ruleHeld = framework.Rule{
		Code: "AUTOSCALER_HELD", Severity: api.SeverityInfo, Inventory: true,
		Meaning: "`check` lists each floor, pin and pause of an autoscaler with its author and age, so that none is forgotten.",
		Advice:  "Release a floor or pin with `scale --clear`, and a pause with `scale --start`.",
	}
	ruleFloorAtMaximum = framework.Rule{
		Code: "FLOOR_AT_MAXIMUM", Severity: api.SeverityWarning,
		Meaning: "A floor is as high as the autoscaler's maximum, so the autoscaler cannot add pods under more load.",
		Advice:  "Raise the maximum with `scale --max`. For an exact count, use a pin.",
	}
	ruleNotInEffect = framework.Rule{
		Code: "HOLD_NOT_IN_EFFECT", Severity: api.SeverityWarning,
		Meaning: "The ledger has a floor, pin or pause that the autoscaler's settings do not carry out. " +
			"Someone has changed them, or a command ended between two writes.",
		Advice: "Run the same `scale` again to put it in effect, or `scale --clear` to drop it.",
	}
	ruleSettingChanged = framework.Rule{
		Code: "HOLD_SETTING_CHANGED", Severity: api.SeverityWarning,
		Meaning: "A setting of an autoscaler is not restored, because someone has changed it since the floor, pin or pause, " +
			"or because the autoscaler was replaced or scales something else now.",
		Advice: "The message gives the value from before. Set it by hand if it is still wanted.",
	}
	ruleHoldLeftOver = framework.Rule{
		Code: "HOLD_LEFT_OVER", Severity: api.SeverityWarning,
		Meaning: "The ledger has a floor, pin or pause for an autoscaler that was deleted or scales something else now.",
		Advice:  "Remove the entry with the command in the finding. The message gives the settings from before.",
	}
)

// Rules implements [framework.Plugin].
func (Plugin) Rules() []framework.Rule {
	return []framework.Rule{
		RuleDrift, RuleSet, RuleStopped, RuleLeftOver, ruleNotHandedBack, ruleChange, ruleExpired, RuleLeftField,
		ruleHeld, ruleFloorAtMaximum, ruleNotInEffect, ruleSettingChanged, ruleHoldLeftOver, ruleDeployUndoes, ruleDeployDrops,
	}
}
