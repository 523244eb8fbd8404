// Package phrase formats the parts of messages and remedies that many plugins share.
package phrase

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Count formats a number with its noun, such as "1 pod" or "2 pods".
func Count[N ~int | ~int32 | ~int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some joins the first few parts, and counts the rest.
func Some(parts []string, separator string) string {
	const shown = 3
	if more := len(parts) - shown; more > 0 {
		parts = append(parts[:shown:shown], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, separator)
}

// Quote formats a message from the cluster to follow a sentence: after ": ", on one line and truncated.
// It returns "" for an empty message.
func Quote(message string) string {
	const limit = 400
	text := []rune(strings.TrimRight(strings.Join(strings.Fields(message), " "), ".,"))
	switch {
	case len(text) == 0:
		return ""
	case len(text) > limit:
		return ": " + string(text[:limit]) + "…"
	}
	return ": " + string(text)
}

// As gives a finding another severity.
func As(severity api.Severity, finding api.Finding) api.Finding {
	finding.Severity = severity
	return finding
}

// PatchOr returns a remedy with the kubectl command that applies a merge patch to a live object.
// For a manifest it returns edit instead.
func PatchOr(s *framework.Snapshot, object framework.Object, purpose, patch, edit string) string {
	if s.Origin(object) == framework.Manifest {
		return edit
	}
	name := framework.RefOf(object).Display
	return framework.Remedy(purpose, s.Kubectl(object.GetNamespace(), "patch", name, "--type=merge", "-p", patch))
}

// Patch is like [PatchOr], but for a manifest it quotes the patch as the edit to make.
func Patch(s *framework.Snapshot, object framework.Object, purpose, patch string) string {
	return PatchOr(s, object, purpose, patch, purpose+", set "+patch)
}

// ScaleTo returns a remedy with the command that sets a count. For a manifest it only names the count.
func ScaleTo(s *framework.Snapshot, t *framework.Target, purpose string, count int32) string {
	if s.Origin(t.Object) == framework.Manifest {
		return fmt.Sprintf("%s, set the count to %d", purpose, count)
	}
	return framework.Remedy(purpose, s.Styrmin("scale", t, fmt.Sprintf("--replicas=%d", count)))
}

// CountField names the field of a target's count, such as "spec.replicas".
func CountField(t *framework.Target) string {
	return cmp.Or(strings.Join(t.Count.Path, "."), "the count")
}
