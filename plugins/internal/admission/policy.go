package admission

import (
	"regexp"
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	policies = framework.Query{Kind: schema.GroupKind{Group: registration.GroupName, Kind: "ValidatingAdmissionPolicy"}, Optional: true}
	webhooks = framework.Query{Kind: schema.GroupKind{Group: registration.GroupName, Kind: "ValidatingWebhookConfiguration"}, Optional: true}

	policyName = regexp.MustCompile(`ValidatingAdmissionPolicy '([^']*)'`)
)

// policyText returns the expressions of the policy that a refusal names. The read is Absent for any other refusal.
func policyText(s *framework.Snapshot, refusal string) (string, framework.Read) {
	named := policyName.FindStringSubmatch(refusal)
	if named == nil {
		return "", framework.Read{State: framework.Absent}
	}
	query := policies
	query.Name = named[1]
	policy, read := framework.Get[registration.ValidatingAdmissionPolicy](s, query)
	if policy == nil {
		return "", read
	}
	var expressions []string
	for _, condition := range policy.Spec.MatchConditions {
		expressions = append(expressions, condition.Expression)
	}
	for _, variable := range policy.Spec.Variables {
		expressions = append(expressions, variable.Expression)
	}
	for _, validation := range policy.Spec.Validations {
		expressions = append(expressions, validation.Expression)
	}
	return strings.Join(expressions, "\n"), read
}

// guarded says whether a policy or webhook may look at objects of a kind.
func guarded(s *framework.Snapshot, kind schema.GroupKind) bool {
	served, _ := s.APIKind(kind)
	return framework.Memo(s, served, func() bool {
		allPolicies, policiesRead := framework.List[registration.ValidatingAdmissionPolicy](s, policies)
		allWebhooks, webhooksRead := framework.List[registration.ValidatingWebhookConfiguration](s, webhooks)
		var resources []string
		for _, policy := range allPolicies {
			if constraints := policy.Spec.MatchConstraints; constraints != nil {
				for _, rule := range constraints.ResourceRules {
					resources = append(resources, rule.Resources...)
				}
			}
		}
		for _, configuration := range allWebhooks {
			for _, webhook := range configuration.Webhooks {
				for _, rule := range webhook.Rules {
					resources = append(resources, rule.Resources...)
				}
			}
		}
		return policiesRead.Err != nil || webhooksRead.Err != nil ||
			slices.ContainsFunc(resources, func(name string) bool { return name == served.Resource || name == "*" || name == "*/*" })
	})
}

// CheckBuiltIn warns if a policy rejects the new count of a built-in workload.
// The scale subresource bypasses that policy, but later edits of the workload would fail on it.
func CheckBuiltIn(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if !c.Moves() || s.Origin(t.Object) != framework.Live {
		return nil
	}
	// A named target is tried at once, which saves a round trip. A batch first checks that any policy applies.
	if c.Request.Selected && !guarded(s, framework.KindOf(t.Object)) {
		return nil
	}
	asked := try(s, t.Count, int64(c.To))
	if !asked.rejected() {
		return nil
	}
	text, _ := policyText(s, asked.Err.Error())
	present := tryPatch(s, t.Count, "{}")
	// A policy that compares with oldObject restricts this change, not later edits.
	if strings.Contains(text, "oldObject") {
		return nil
	}
	// Edits are rejected already, and the new count does not make that worse.
	if present.rejected() && !worsens(s, t, c, asked, present) {
		return nil
	}
	finding := Rule.Raise("choose a count that it accepts, or return to one before the next edit or restart",
		"at a count of %d, later edits of %s are rejected: %s", c.To, t, strings.Join(strings.Fields(asked.Err.Error()), " "))
	finding.Severity = api.SeverityWarning
	return []api.Finding{finding}
}
