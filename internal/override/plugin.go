package override

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// StoppedSuffix ends the cell of whatever is stopped.
const StoppedSuffix = ", stopped: 0 pods"

// Plugin shows overrides to the rules. The planner puts it before every list of plugins.
type Plugin struct{}

// Steward is a plugin that keeps the overrides of some workloads in entries of its own.
type Steward interface {
	// Keeps says whether the workload is one of those.
	Keeps(s *framework.Snapshot, t *framework.Target) bool
	// Configured returns the override for a rendered workload and a few words on it, or nil where it is not the steward's.
	Configured(s *framework.Snapshot, rendered framework.Object) (o *Override, reason string, err error)
}

func kept(s *framework.Snapshot, t *framework.Target) bool {
	return slices.ContainsFunc(framework.Implementing[Steward](s), func(steward Steward) bool { return steward.Keeps(s, t) })
}

// Name implements [framework.Plugin].
func (Plugin) Name() string { return "override" }

// Prefetch implements [framework.Prefetcher].
func (Plugin) Prefetch(_ *framework.Snapshot, namespace string) []framework.Query {
	return framework.LedgerQueries(namespace)
}

// standing returns a plain workload that has an override, or nil.
func standing(s *framework.Snapshot, t *framework.Target) *workload {
	if w := loadWorkload(s, t); w.Wanted() != nil && !kept(s, t) {
		return w
	}
	return nil
}

// Claims implements [framework.Source].
func (Plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	w := standing(s, t)
	if w == nil {
		return nil
	}
	claim := framework.Claim{Type: api.SourceOverride, Count: w.Wanted(), InForce: t.Desired() == *w.Wanted()}
	author, before := Authorship(s, w.Stamp), w.CountField().Before
	if w.Stop != nil {
		source := "recorded"
		if slices.Contains(stopSources, w.Stop.Source) {
			source = strings.ToLower(string(w.Stop.Source))
		}
		claim.Name, claim.Display = "stop", fmt.Sprintf("%d (%s)%s", w.Stop.Count, source, StoppedSuffix)
		claim.Detail = fmt.Sprintf("stopped%s, at %d", author, w.Stop.Count)
	} else {
		claim.Name, claim.Display, claim.Detail = "override", fmt.Sprintf("%d (override)", *w.Count), "set"+author
		if before != nil {
			claim.Detail += fmt.Sprintf(", in place of %d", *before)
		}
	}
	if w.Count == nil {
		before = &w.Stop.Count
	}
	if before != nil {
		claim.Replaced = &framework.Replaced{Count: *before, Writers: w.entry.Writers, At: w.At}
	}
	return []framework.Claim{claim}
}

var stopSources = append([]api.SourceType{api.SourceOverride, api.SourceAutoscaler, api.SourceManual}, declaring...)

// Check compares a workload with its override. A change settles both, so it is not checked.
func (Plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if c != nil {
		return nil
	}
	findings, w := checkOwnership(s, t), standing(s, t)
	if w == nil {
		return findings
	}
	scale := func(purpose, flag string) string { return framework.Remedy(purpose, s.Styrmin("scale", t, flag)) }
	author := Authorship(s, w.Stamp)
	switch {
	case t.Desired() != *w.Wanted():
		subject, remedies := "a stop", []string{scale("to stop it", "--stop"), scale("to end the stop", "--start")}
		cause := DriftCause(s, t, w.CountField())
		if w.Stop == nil {
			subject, remedies = fmt.Sprintf("an override of %d", *w.Count), []string{scale("to drop the override", "--clear")}
			if scaler := Autoscaler(t); scaler != nil {
				cause = scaler.Name + " sets it now"
			} else {
				remedies = slices.Insert(remedies, 0, scale(fmt.Sprintf("to run %d", *w.Count), fmt.Sprintf("--replicas=%d", *w.Count)))
			}
		}
		return append(findings, RuleDrift.Raise(strings.Join(remedies, "\n"),
			"%s was recorded%s, but the count is %d: %s", subject, author, t.Desired(), cause))
	case w.Stop != nil:
		return append(findings, RuleStopped.Raise(scale("to resume it", "--start"), "stopped%s, at %d", author, w.Stop.Count))
	}
	return append(findings, RuleSet.Raise(scale("to undo it", "--clear"), "an override of %d was set%s", *w.Count, author))
}

// DriftCause says why a workload does not have the count that we wrote to a field.
func DriftCause(s *framework.Snapshot, t *framework.Target, f Field) string {
	var managers []string
	var at time.Time
	for _, writer := range t.Writers() {
		if foreign(s)(writer) {
			managers = append(managers, strings.Replace(writer.Manager, "kubectl-client-side-apply", "kubectl apply", 1))
			at = ptr.Deref(writer.Time, time.Time{})
		}
	}
	writer := cmp.Or(strings.Join(managers, " or "), "something else")
	switch unwritten := f.moves() && f.unwritten(); {
	case unwritten && f.Generation != 0:
		return fmt.Sprintf("the command from %d to %d ended before its write", *f.From, *f.To)
	case unwritten:
		return fmt.Sprintf("the command from %d to %d ended before its write, or %s set the count back", *f.From, *f.To, writer)
	case len(managers) == 1 && !at.IsZero():
		return fmt.Sprintf("%s has changed it since, and last wrote %s ago", writer, duration.HumanDuration(max(s.Now.Sub(at), 0)))
	}
	return writer + " has changed it since"
}
