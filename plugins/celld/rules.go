package celld

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	ruleBelowAZCount = framework.Rule{
		Code: "CELLD_BELOW_AZ_COUNT", Severity: api.SeverityError, Final: true,
		Meaning: "A CelldFleet's count, or its `capacity.minReplicas`, is below `placement.azCount`. Both default to 3.",
		Advice:  "Keep at least one member for each zone. The zones of a fleet cannot change.",
	}
	ruleInvalidPlacement = framework.Rule{
		Code: "CELLD_INVALID_PLACEMENT", Severity: api.SeverityError,
		Meaning: "`placement` does not list 1 to 6 different zones of `storage.region`, `azCount` is not their number, or the mode is unknown. " +
			"Under `check -f --live`, also a placement that differs from the live one.",
		Advice: "Correct the field that is named. Another placement takes a new fleet.",
	}
	ruleInvalidSizing = framework.Rule{
		Code: "CELLD_INVALID_SIZING", Severity: api.SeverityError,
		Meaning: "With the defaults filled in, an `execution` limit is below its request, the grace time is under the shutdown time " +
			"plus 5 seconds, or the `capacity` bounds are out of order or out of range.",
		Advice: "Set both fields of the pair. The API server admits a lone request above the default limit, and the operator then blocks the fleet.",
	}
	ruleCapacityManaged = framework.Rule{
		Code: "CELLD_CAPACITY_MANAGED", Severity: api.SeverityWarning,
		Meaning: "The capacity policy moves the running count (`ScaleOut`, `Automatic`), so a count is applied once and may not last, " +
			"and an HPA would be a second decider. As info: the policy is in force, or an `External` shrink waits for metrics.",
		Advice: "Set the policy's bounds, or remove `spec.capacity` to decide by hand, or put `capacity.mode` to `External` for an HPA.",
	}
	rulePaused = framework.Rule{
		Code: "CELLD_PAUSED", Severity: api.SeverityWarning,
		Meaning: "`spec.maintenance.paused` is set, so the fleet takes a count and does not apply it. It is info while no count is waiting.",
		Advice:  "End the pause once the maintenance is over.",
	}
	ruleBlocked = framework.Rule{
		Code: "CELLD_BLOCKED", Severity: api.SeverityWarning, Passing: true,
		Meaning: "The operator reports `Blocked=True`, or waits with the reason `CapacityUncertain`, `MemberUnschedulable` or `SchedulingBlocked`.",
		Advice:  "Deal with the reason that the message quotes. `Ready=True` can show at the same time.",
	}
)

func (plugin) Rules() []framework.Rule {
	return []framework.Rule{ruleBelowAZCount, ruleInvalidPlacement, ruleInvalidSizing, ruleCapacityManaged, rulePaused, ruleBlocked}
}
