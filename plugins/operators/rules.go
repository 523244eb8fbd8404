package operators

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/controlled"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

var (
	ruleOperator = framework.Rule{
		Code: string(profile.CodeOperatorRule), Severity: api.SeverityError,
		Meaning: "The count breaks a rule of the target's operator, which would refuse, ignore, clamp or revert it, halt, or lose data. " +
			"It is a warning where the operator only advises against the count, " +
			"where its releases differ, and for a return to a recorded count that loses no data.",
		Advice: "Choose the count that the remedy gives, or change the setting that the message names.",
	}
	ruleBelowSync = framework.Rule{
		Code: string(profile.CodePostgresBelowSync), Severity: api.SeverityError,
		Meaning: "A CloudNativePG Cluster's count leaves fewer standbys than `spec.maxSyncReplicas` or `spec.postgresql.synchronous.number` asks for. " +
			"From 1.30 on, the operator then stops reconciling the cluster, failover included.",
		Advice: "Keep one more instance than there are synchronous standbys, or lower that setting first.",
	}
	ruleDeletesVolumes = framework.Rule{
		Code: string(profile.CodePostgresDeletesVolumes), Severity: api.SeverityInfo,
		Meaning: "CloudNativePG deletes the volumes of the standbys that it removes. It never removes the primary.",
		Advice:  "Allow for a full copy of the data when the cluster grows again.",
	}
)

func (*plugin) Rules() []framework.Rule {
	return []framework.Rule{ruleOperator, ruleBelowSync, ruleDeletesVolumes, ruleOwnedAutoscaler, controlled.RuleDiffers, operatorbase.RuleReports}
}

// judge checks a count, at its present or requested value, against the profile's rules.
type judge struct {
	*count
	operatorbase.Case
	scope profile.Scope
}

func (n *count) judge(t *framework.Target, c *framework.Change) judge {
	j := judge{count: n, Case: operatorbase.NewCase(n.s, t, c)}
	j.scope = n.scopeAt(j.Case.Count, j.Case.Count)
	if j.Change != nil {
		j.scope = n.scopeAt(j.Change.From, j.Change.To)
	}
	return j
}

// checkable is false if there is no count to check, or if a manifest is about to replace the object.
func (j judge) checkable() bool { return !j.Replaced() && (j.desired != nil || j.Change != nil) }

func (j judge) check() []api.Finding {
	findings := operatorbase.Reports(j.s, j.Target, j.Change)
	if !j.checkable() {
		return findings
	}
	if problem, remedy := j.outOfRange(j.Case.Count); problem != "" {
		return append(findings, framework.RuleInvalidCount.Raise(remedy, "%s", problem))
	}
	if j.Change != nil {
		j.validateWait(j.scopeAt(j.Case.Count, j.Case.Count))
	}
	if reason, remedy := j.pausedOrStopped(j.scope); reason != "" {
		finding := ruleOperator.Raise(remedy, "%s", reason)
		switch {
		case !j.Change.Moves():
			finding.Severity = api.SeverityInfo
		case j.Change.Restores:
			finding.Severity = api.SeverityWarning
		}
		findings = append(findings, finding)
	}
	for _, rule := range j.Rules {
		if j.scope.Holds(rule.When) {
			findings = append(findings, j.raise(rule))
		}
	}
	if forecast := j.autoscaled(); forecast != nil && autoscaling.ByHand(j.Change) {
		findings = append(findings, phrase.As(api.SeverityWarning, ruleOperator.Raise(forecast.Remedy, "%s", forecast.Message)))
	}
	return append(findings, j.checkAutoscalerBounds()...)
}

// outOfRange returns "" for a count that the schema allows.
func (j judge) outOfRange(number int32) (problem, remedy string) {
	kind := j.Target.Ref.Kind
	switch {
	case number < j.Minimum:
		remedy = fmt.Sprintf("choose %d or more", j.Minimum)
		if number == 0 && j.profile.ToStop != "" {
			remedy += "; to run no pods, " + j.profile.ToStop
		}
		return fmt.Sprintf("%s of a %s has to be at least %d, so it cannot be %d", j.Path, kind, j.Minimum, number), remedy
	case j.Maximum != nil && number > *j.Maximum:
		remedy = fmt.Sprintf("choose %d or fewer", *j.Maximum)
		return fmt.Sprintf("%s of a %s has to be at most %d, so it cannot be %d", j.Path, kind, *j.Maximum, number), remedy
	}
	return "", ""
}

func (j judge) raise(rule profile.Rule) api.Finding {
	return api.Finding{
		Code: string(cmp.Or(rule.Code, profile.CodeOperatorRule)), Severity: j.severity(rule),
		Message: j.scope.Text(rule.Message), Remedy: j.scope.Remedy(rule.Remedy, j.ScaleTo),
	}
}

func (j judge) severity(rule profile.Rule) api.Severity {
	c := j.Change
	blocks := rule.Effect == profile.Refuses || rule.Effect == profile.Halts
	switch {
	case rule.Effect == profile.Notes:
		return api.SeverityInfo
	case !c.Moves() && rule.Effect == profile.Clamps:
		// A clamped count does no harm, and many objects rely on the clamping.
		return api.SeverityInfo
	case rule.Effect == profile.Warns || j.scope.Holds(rule.Unsure):
		return api.SeverityWarning
	case c == nil && blocks:
		return api.SeverityError
	case !c.Moves(), c.Restores && rule.Effect != profile.LosesData:
		return api.SeverityWarning
	case c.Grows() && blocks && j.scopeAt(c.From, c.From).Holds(rule.When):
		// The present count breaks the rule too, and scaling up may be the way to repair it.
		return api.SeverityWarning
	}
	return api.SeverityError
}

// checkAutoscalerBounds warns if the minimum or maximum of an HPA or a ScaledObject is a count
// that the operator does not accept.
func (j judge) checkAutoscalerBounds() []api.Finding {
	name, bounds := j.AutoscalerRange()
	if bounds == nil {
		return nil
	}
	var findings []api.Finding
	for _, end := range slices.Compact([]int32{bounds.Min, bounds.Max}) {
		problem, _ := j.outOfRange(end)
		code, scope := profile.CodeOperatorRule, j.scopeAt(end, end)
		broken := func(rule profile.Rule) bool {
			return rule.Effect != profile.Warns && rule.Effect != profile.Notes && scope.Holds(rule.When)
		}
		if i := slices.IndexFunc(j.Rules, broken); problem == "" && i >= 0 {
			problem, code = scope.Text(j.Rules[i].Message), cmp.Or(j.Rules[i].Code, code)
		}
		if problem != "" {
			findings = append(findings, api.Finding{
				Code: string(code), Severity: api.SeverityWarning, Remedy: "change the bounds of " + name,
				Message: fmt.Sprintf("%s may go to %d: %s", name, end, problem),
			})
		}
	}
	return findings
}

func (j judge) forecast() *api.Forecast {
	if !j.checkable() || j.isManifest() {
		return nil
	}
	var stays *api.Forecast
	for _, rule := range j.Rules {
		affectsForecast := rule.Effect == profile.Reverts || podsDoNotFollow(rule.Effect)
		if !affectsForecast || !j.scope.Holds(rule.When) {
			continue
		}
		forecast := &api.Forecast{By: j.profile.Title, Message: j.scope.Text(rule.Message), Remedy: j.scope.Remedy(rule.Remedy, j.ScaleTo)}
		switch {
		case j.scope.Holds(rule.Unsure):
			forecast.Verdict = api.VerdictUnknown
			return forecast
		case rule.Effect == profile.Reverts:
			forecast.Verdict = api.VerdictReverts
			return forecast
		case stays == nil:
			forecast.Verdict, forecast.By, forecast.Message = api.VerdictHolds, "", "the count stays written, but "+forecast.Message
			stays = forecast
		}
	}
	return cmp.Or(j.autoscaled(), stays)
}

// autoscaled is nil unless the operator's own autoscaler is on.
func (j judge) autoscaled() *api.Forecast {
	own := j.Autoscaler
	if own == nil || !j.scope.Holds(own.When) {
		return nil
	}
	return &api.Forecast{
		Verdict: api.VerdictAutoscaled, By: own.Name, Remedy: j.scope.Remedy(&own.Remedy, j.ScaleTo),
		Message: fmt.Sprintf("%s moves the count within %s", own.Name, j.scope.Text(own.Range)),
	}
}

func (n *count) claims() []framework.Claim {
	desired := ptr.Deref(n.desired, 0)
	scope, own := n.scopeAt(desired, desired), n.Autoscaler
	if own == nil || !scope.Holds(own.When) {
		return nil
	}
	span := scope.Text(own.Range)
	return []framework.Claim{{
		Type: api.SourceAutoscaler, Name: own.Name, Display: fmt.Sprintf("%d (%s, %s)", desired, own.Name, span),
		Detail: "moves the count within " + span, InForce: true,
	}}
}

func (p *plugin) Explain(s *framework.Snapshot, t *framework.Target, _ *framework.Change) []api.Section {
	n := p.countOf(s, t)
	if n == nil {
		return nil
	}
	way := "through the scale subresource"
	if t.Count.Direct {
		way = "by a patch of that field alone"
	}
	section := api.Section{Title: "Operator", Lines: []string{
		fmt.Sprintf("This count is %s, and counts %ss. It is written %s.", n.Path, n.unit(), way),
		fmt.Sprintf("The rules are those of %s at %s.", n.profile.Title, n.profile.Upstream.Version),
	}}
	if all := countsOf(s, n.profile, t.Object); len(all) > 1 {
		section.Columns = []string{"COMPONENT", "COUNT", "FIELD"}
		for _, one := range all {
			section.Rows = append(section.Rows, []string{cmp.Or(one.name, "(none)"), phrase.Count(ptr.Deref(one.desired, 0), one.unit()), one.Path})
		}
	}
	return []api.Section{section}
}
