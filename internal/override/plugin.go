package override

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// StoppedSuffix ends the cell of whatever is stopped.
const StoppedSuffix = ", stopped: 0 pods"

// Plugin adds the claims and findings of overrides. The planner runs it before all other plugins.
type Plugin struct{}

// Steward is a plugin that stores the overrides of some workloads in its own ledger entries, as Styrmin's does.
type Steward interface {
	// Keeps says whether the steward stores this workload's override.
	Keeps(s *framework.Snapshot, t *framework.Target) bool
	// Find returns its components, given "" for the name.
	Find(s *framework.Snapshot, namespace, name string) ([]*framework.Target, error)
	// Record returns the entry of a component, given the component or one of its workloads.
	Record(s *framework.Snapshot, t *framework.Target) (Record, bool)
	// Configured returns the override for a rendered workload and a few words on it, or nil where it is not the steward's.
	Configured(s *framework.Snapshot, rendered framework.Object) (o *Override, reason string, err error)
}

func keptBySteward(s *framework.Snapshot, t *framework.Target) bool {
	return slices.ContainsFunc(framework.Implementing[Steward](s), func(steward Steward) bool { return steward.Keeps(s, t) })
}

// Name implements [framework.Plugin].
func (Plugin) Name() string { return "override" }

// Prefetch implements [framework.Prefetcher].
func (Plugin) Prefetch(_ *framework.Snapshot, namespace string) []framework.Query {
	return framework.LedgerQueries(namespace)
}

// overriddenWorkload returns the target's override, or nil if it has none or a [Steward] stores it.
func overriddenWorkload(s *framework.Snapshot, t *framework.Target) *workload {
	if Untouched(s, t.Ref.Namespace) {
		return nil
	}
	if w := loadWorkload(s, t); w.Wanted() != nil && !keptBySteward(s, t) {
		return w
	}
	return nil
}

// Claims implements [framework.Source].
func (Plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	w := overriddenWorkload(s, t)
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

var stopSources = append([]api.SourceType{api.SourceOverride, api.SourceAutoscaler, api.SourceManual}, declaringSources...)

// Check reports where a workload and its override differ. It is silent for a change, which rewrites both.
func (Plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if c != nil {
		return nil
	}
	findings := append(checkOwnership(s, t), CheckChanges(s, t)...)
	if t.Claim(api.SourceOverride) == nil {
		return findings
	}
	w := overriddenWorkload(s, t)
	if w == nil {
		return findings
	}
	scale := func(purpose, flag string) string { return framework.Remedy(purpose, s.Styrmin("scale", t, flag)) }
	author := Authorship(s, w.Stamp)
	switch {
	case t.Desired() != *w.Wanted():
		subject, remedies := "a stop", []string{scale("to stop it", "--stop"), scale("to end the stop", "--start")}
		cause := DriftCause(s, w.CountField())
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
func DriftCause(s *framework.Snapshot, f Field) string {
	writer, ago := writerOf(s, f)
	switch unwritten := f.moves() && f.unwritten(); {
	case unwritten && f.Generation != 0:
		return fmt.Sprintf("the command from %d to %d ended before its write", *f.From, *f.To)
	case unwritten:
		return fmt.Sprintf("the command from %d to %d ended before its write, or %s set the count back", *f.From, *f.To, writer)
	case ago != "":
		return writer + " has changed it since, and last wrote" + ago
	}
	return writer + " has changed it since"
}

// writerOf names who has set a field that no longer has our value. Ago is such as " 2h ago", or "" where that is not known.
func writerOf(s *framework.Snapshot, f Field) (who, ago string) {
	var managers []string
	for _, writer := range framework.Writers(f.Object, f.Path...) {
		if IsOurs(s, writer.Manager) {
			continue
		}
		managers, ago = append(managers, strings.Replace(writer.Manager, "kubectl-client-side-apply", "kubectl apply", 1)), ""
		if len(managers) == 1 && writer.Time != nil {
			ago = Authorship(s, framework.Stamp{At: *writer.Time})
		}
	}
	return cmp.Or(strings.Join(managers, " or "), "something else"), ago
}
