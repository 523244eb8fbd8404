// Package admission uses server dry runs to find out whether webhooks and policies accept a count or a new pod.
package admission

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Rule is the finding for a count that admission rejects.
var Rule = framework.Rule{
	Code: "ADMISSION_DENIED", Severity: api.SeverityError,
	Meaning: "A webhook or policy rejects the count in a server dry run. The scale subresource would go past it, " +
		"and leave an object that later edits fail on. It is a warning for a built-in workload, " +
		"and where the present count is rejected too, and the change is no worse.",
	Advice: "Choose a count that the webhook accepts, or change the setting that it names.",
}

// rejection matches a denial by a webhook or policy, and not a missing permission or a webhook that is down.
var rejection = regexp.MustCompile(`admission webhook "[^"]*" denied the request|ValidatingAdmissionPolicy '[^']*'.* denied request`)

// dryRun is the API server's answer to a dry-run patch of the object itself, not of its scale subresource.
type dryRun struct {
	query framework.Query
	framework.Read
}

func try(s *framework.Snapshot, field *framework.CountField, count int64) dryRun {
	var patch any = count
	for _, name := range slices.Backward(field.Path) {
		patch = map[string]any{name: patch}
	}
	encoded, _ := json.Marshal(patch)
	return tryPatch(s, field, string(encoded))
}

func tryPatch(s *framework.Snapshot, field *framework.CountField, patch string) dryRun {
	query := framework.QueryFor(field.Object)
	query.DryRunPatch, query.Optional = patch, true
	_, read := s.Objects(query)
	return dryRun{query, read}
}

func (t dryRun) accepted() bool { return t.State == framework.Loaded }
func (t dryRun) rejected() bool { return t.Err != nil && rejection.MatchString(t.Err.Error()) }

// Applies says whether the count is written through the scale subresource of a live custom resource.
// A manifest may change more than the count, and meets the webhooks when it is applied.
func Applies(s *framework.Snapshot, t *framework.Target) bool {
	_, custom := t.Count.Object.(*unstructured.Unstructured)
	return custom && !t.Count.Direct && s.Origin(t.Object) == framework.Live
}

// Check tries the count in a dry-run patch of the object. The target's Count.Path must be set.
func Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	asked := try(s, t.Count, int64(c.To))
	if asked.Err == nil {
		return nil
	}
	if !asked.rejected() && !apierrors.IsInvalid(asked.Err) {
		s.Require(asked.query)
		return nil
	}
	present := tryPatch(s, t.Count, "{}")
	if !asked.rejected() {
		// The CRD's schema rejects the count. That applies to the scale subresource too, so --allow cannot help.
		if !present.accepted() {
			return nil
		}
		return []api.Finding{framework.RuleInvalidCount.Raise("choose a count that the rule allows",
			"%s cannot have a count of %d: %v", t, c.To, asked.Err)}
	}
	finding := Rule.Raise("choose a count that it accepts, or change the setting that it names",
		"a count of %d is rejected for %s: %s", c.To, t, strings.Join(strings.Fields(asked.Err.Error()), " "))
	if present.rejected() && !worsens(s, t, c, asked, present) {
		finding.Severity = api.SeverityWarning
		finding.Message += fmt.Sprintf("; the present count of %d is rejected as well", c.From)
	}
	return []api.Finding{finding}
}

// worsens says whether the change adds a reason, or moves away from counts that are accepted.
func worsens(s *framework.Snapshot, t *framework.Target, c *framework.Change, asked, present dryRun) bool {
	known := words(present.Err)
	if slices.ContainsFunc(words(asked.Err), func(word string) bool { return !slices.Contains(known, word) }) {
		return true
	}
	from := int64(c.From)
	otherWay := []int64{from + 1, 2*from + 1}
	if c.Grows() {
		otherWay = []int64{from - 1, from / 2, min(from, 1)}
	}
	accepted := false
	for _, count := range otherWay {
		// Try every count, so that the dry runs are sent in one round.
		if count > 0 && try(s, t.Count, count).accepted() {
			accepted = true
		}
	}
	return accepted
}

// words splits an error into words. It drops numbers, because a message often quotes the count.
func words(err error) []string {
	return strings.FieldsFunc(err.Error(), func(r rune) bool { return !unicode.IsLetter(r) })
}
