package framework

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Rule describes one finding code. docs/reference/findings.md is generated from the rules.
type Rule struct {
	Code string
	// Severity is the usual one. A plugin may lower it for a single finding.
	Severity api.Severity
	// Meaning says when the finding is raised, and Advice what to do then.
	Meaning string
	Advice  string
	// Passing marks a transient finding about pods. It is dropped if it is no longer true after a wait.
	Passing bool
	// Final marks an error that --allow cannot waive, because no write could carry the request out.
	Final bool
	// Inventory marks a finding that only `check` shows, such as a reminder of what is easily forgotten.
	Inventory bool
}

// Raise makes a finding. The remedy comes first because the message takes arguments.
func (r Rule) Raise(remedy, format string, args ...any) api.Finding {
	return api.Finding{Code: r.Code, Severity: r.Severity, Message: fmt.Sprintf(format, args...), Remedy: remedy}
}

// Rules that the engine owns, and that a plugin may raise as well.
var (
	RuleValidation = Rule{
		Code: "VALIDATION_ERROR", Severity: api.SeverityError, Final: true,
		Meaning: "A count is not a whole number or is above 2147483647, or a manifest has a field of the wrong type.",
		Advice:  "Correct the value that the message names.",
	}
	RuleInvalidCount = Rule{
		Code: "INVALID_REPLICA_COUNT", Severity: api.SeverityError, Final: true,
		Meaning: "The count is one that the target cannot have: below zero, outside the range of its schema, or zero for a Styrmin component.",
		Advice:  "Choose a count in the range that the message gives. To run no pods of a component, use `--stop`.",
	}
	RuleAboveMaximum = Rule{
		Code: "REPLICA_COUNT_ABOVE_MAXIMUM", Severity: api.SeverityError,
		Meaning: "A raised count is above `--limit`. An embedded Styrmin component falls back on `STYRMIN_MAX_REPLICA_COUNT`, " +
			"then 20. Lowering a count, or sending a stored one again, never meets the maximum.",
		Advice: "Choose a lower count, or raise the limit.",
	}
	RuleNotChecked = Rule{
		Code: "NOT_CHECKED", Severity: api.SeverityWarning,
		Meaning: "A read was forbidden or failed, so some checks did not run and the verdict is `UNKNOWN`. " +
			"As info, a check was left out on purpose, takes cluster-wide rights, or is of a kind that nothing points at.",
		Advice: "Grant the permission that the message names, or run the command again.",
	}
	RuleNotRecorded = Rule{
		Code: "NOT_RECORDED", Severity: api.SeverityWarning, Final: true,
		Meaning: "The ledger cannot be written. A plain count is still set, but `--clear` and `post-render` will not know it. " +
			"A request that depends on the ledger, such as `--stop`, is refused.",
		Advice: "Grant get, create and patch on the ledger's ConfigMaps.",
	}
)
