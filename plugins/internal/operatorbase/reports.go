package operatorbase

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/events"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/owners"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// RuleReports is raised through [Reports].
var RuleReports = framework.Rule{
	Code: "OPERATOR_REPORTS", Severity: api.SeverityWarning, Passing: true,
	Meaning: "A wait for a custom resource has ended without its count. " +
		"The message quotes the conditions and the warning events of the resource and of its owner.",
	Advice: "Remove the cause that the operator names. If it names none, check that it runs, and read its logs.",
}

const maxQuoted = 4

// Observed says whether status.observedGeneration has caught up, or is missing. Some controllers write it as a string.
func Observed(object framework.Object) bool {
	value, _ := framework.ValueAt(object, "status", "observedGeneration")
	seen, err := strconv.ParseInt(fmt.Sprint(value), 10, 64)
	return err != nil || seen >= object.GetGeneration()
}

// Reports quotes the failing conditions and warning events of a resource and its owner, once a wait has timed out.
func Reports(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	// A time in the future is overdue only when a wait has timed out.
	timedOut := s.Overdue(s.Now.Add(time.Minute))
	if c != nil || !timedOut || s.Origin(t.Object) != framework.Live {
		return nil
	}
	findings := []api.Finding{report(s, t.Object, problemsOf(s, t.Object))}
	if chain := owners.Chain(s, t.Object); len(chain) > 0 && chain[0].Object != nil {
		if quotes := problemsOf(s, chain[0].Object); len(quotes) > 0 {
			findings = append(findings, report(s, chain[0].Object, quotes))
		}
	}
	return findings
}

func report(s *framework.Snapshot, object framework.Object, quotes []string) api.Finding {
	name := framework.RefOf(object).Display
	if len(quotes) == 0 {
		return RuleReports.Raise(Describe(s, object),
			"%s shows no failing condition and no warning event: its operator may not run, or may not carry such a count out", name)
	}
	return RuleReports.Raise(Describe(s, object), "%s reports %s", name, strings.Join(quotes, "; "))
}

type reported struct {
	Status struct {
		Conditions []struct{ Type, Status, Reason, Message string } `json:"conditions"`
	} `json:"status"`
}

// faultWhenTrue matches the condition types that report a fault by being True.
// Any other type does so by not being True.
var faultWhenTrue = regexp.MustCompile(`(?i)error|fail|degraded|stalled|blocked|invalid|paused|suspended|^warning|^not`)

func problemsOf(s *framework.Snapshot, object framework.Object) (quotes []string) {
	// Errors are ignored: a status of another shape has nothing to quote.
	var content reported
	encoded, _ := json.Marshal(object)
	_ = json.Unmarshal(encoded, &content)
	for _, condition := range content.Status.Conditions {
		failing := faultWhenTrue.MatchString(condition.Type) == (condition.Status == "True")
		if failing && len(quotes) < maxQuoted {
			state := strings.TrimSpace(fmt.Sprintf("%.60s=%.10s %.60s", condition.Type, condition.Status, condition.Reason))
			quotes = append(quotes, state+phrase.Quote(condition.Message))
		}
	}
	all, _ := events.On(s, object)
	reasons := map[string]bool{}
	for _, event := range slices.Backward(all) {
		if event.Type == corev1.EventTypeWarning && !reasons[event.Reason] && len(reasons) < maxQuoted {
			reasons[event.Reason] = true
			quotes = append(quotes, fmt.Sprintf("the event %.60s%s", event.Reason, phrase.Quote(event.Message)))
		}
	}
	return quotes
}
