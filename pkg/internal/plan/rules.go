package plan

import (
	"cmp"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	ruleLargeChange = framework.Rule{
		Code: "LARGE_CHANGE", Severity: api.SeverityError,
		Meaning: "The count moves tenfold or more, and by more than 50, which is usually a slipped digit. " +
			"Going to zero, a count inside an autoscaler's bounds and a return to a recorded count pass.",
		Advice: "Check the number. If it is meant, pass `--allow=LARGE_CHANGE`.",
	}
	ruleLedgerFormat = framework.Rule{
		Code: "LEDGER_FORMAT_UNKNOWN", Severity: api.SeverityError,
		Meaning: "A ConfigMap of the ledger is in a format that this release does not know, so it is neither read nor written. " +
			"It is a warning unless the request has to write there.",
		Advice: "Upgrade kubectl-styrmin. With `--allow=LEDGER_FORMAT_UNKNOWN`, a plain count is set without being recorded.",
	}
	ruleProfileInvalid = framework.Rule{
		Code: "PROFILE_INVALID", Severity: api.SeverityError, Final: true,
		Meaning: "An expression in a profile of `--profiles` fails on this object, or is too costly to evaluate.",
		Advice:  "Correct the field that the message names. Read a field that may be absent as `spec.?field.orValue(default)`.",
	}
	ruleLedgerDamaged = framework.Rule{
		Code: "LEDGER_ENTRY_DAMAGED", Severity: api.SeverityWarning,
		Meaning: "An entry of the ledger cannot be decoded, and is ignored. No other entry is affected.",
		Advice:  "Mend or remove the entry, or scale the target again, which replaces it.",
	}
)

// withOverrides puts the override plugin first in the list, so that every other source sees its claim.
func withOverrides(plugins []framework.Plugin) []framework.Plugin {
	if len(plugins) > 0 && plugins[0].Name() == (override.Plugin{}).Name() {
		return plugins
	}
	return append([]framework.Plugin{override.Plugin{}}, plugins...)
}

// Rules returns every finding code that the engine and the plugins can raise, sorted by code.
func Rules(plugins []framework.Plugin) []framework.Rule {
	rules := []framework.Rule{
		framework.RuleValidation, framework.RuleInvalidCount, framework.RuleAboveMaximum,
		framework.RuleNotChecked, framework.RuleNotRecorded,
		ruleLargeChange, ruleLedgerFormat, ruleLedgerDamaged, ruleProfileInvalid, ruleStillRunning, ruleUndoPostponed,
	}
	for _, plugin := range withOverrides(plugins) {
		rules = append(rules, plugin.Rules()...)
	}
	slices.SortStableFunc(rules, func(a, b framework.Rule) int { return cmp.Compare(a.Code, b.Code) })
	// Plugins that share a rule each list it.
	return slices.Compact(rules)
}

func (p *Planner) rule(code string) framework.Rule {
	return framework.Memo(p.snapshot, "rules", func() map[string]framework.Rule {
		byCode := map[string]framework.Rule{}
		for _, rule := range Rules(p.snapshot.Plugins) {
			byCode[rule.Code] = rule
		}
		return byCode
	})[code]
}
