package component

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
)

// Check reports on the component's present state. The back end's Decide checks a request.
func (u Subject) Check(s *framework.Snapshot, c *framework.Change) []api.Finding {
	switch {
	case u.Orphaned() && (c == nil || c.Request.Action != framework.ActionClear):
		return []api.Finding{u.orphaned(s)}
	case c != nil || len(u.Target.Members) > 0:
		return nil
	}
	findings := slices.Clone(u.Findings)
	switch {
	case u.Settling || s.Origin(u.Target.Object) == framework.Manifest:
		return findings
	case u.drifted():
		return append(findings, u.drift(s))
	}
	return append(findings, u.reminders(s)...)
}

func (u Subject) scale(s *framework.Snapshot, purpose, flag string) string {
	return framework.Remedy(purpose, s.Styrmin("scale", u.Named(), flag))
}

func (u Subject) orphaned(s *framework.Snapshot) api.Finding {
	remedies := []string{
		u.scale(s, "to drop it, take it out of the manifest, or run", "--clear"),
		fmt.Sprintf("to apply it, load a driver version that declares components.%s and apply again", u.Name),
	}
	return rules.Orphaned.Raise(strings.Join(remedies, "\n"),
		"%s: the override of %d on component %s is stored but not applied, since %s does not declare it",
		u.Named().Ref.Display, *u.Override, u.Name, u.Driver)
}

// drifted says that a workload's count is not the component's. An autoscaler's move away from a driver's default is no
// drift.
func (u Subject) drifted() bool {
	wanted := u.Wanted()
	if u.Target.Count == nil || wanted == nil || *wanted == u.Target.Desired() {
		return false
	}
	return u.Stopped || u.Override != nil || override.Autoscaler(u.Target) == nil
}

func (u Subject) drift(s *framework.Snapshot) api.Finding {
	wanted, live := *u.Wanted(), u.Target.Desired()
	field := override.CountOf(u.Target)
	field.From, field.To = cmp.Or(u.From, &wanted), &wanted
	cause := override.DriftCause(s, field)
	var remedies []string
	switch source, _ := u.Resolve(); {
	case u.Stopped:
		remedies = []string{u.scale(s, "to stop it", "--stop"), u.scale(s, "to end the stop", "--start")}
	case override.Autoscaler(u.Target) != nil:
		cause, remedies = override.Autoscaler(u.Target).Name+" sets it now", []string{u.scale(s, "to drop the override", "--clear")}
	case u.ServerManaged:
		remedies = []string{framework.Remedy(fmt.Sprintf("to run %d before the next deploy does", wanted),
			s.Kubectl(u.Key.Namespace, "scale", u.Target.Ref.Display, fmt.Sprintf("--replicas=%d", wanted)))}
	case source == api.SourceOverride:
		remedies = []string{
			u.scale(s, fmt.Sprintf("to run %d", wanted), fmt.Sprintf("--replicas=%d", wanted)), u.scale(s, "to drop the override", "--clear"),
		}
	default:
		remedies = []string{u.scale(s, fmt.Sprintf("to run %d", wanted), "--clear")}
	}
	return override.RuleDrift.Raise(strings.Join(remedies, "\n"), "component %s has %q, but the count is %d: %s", u.Name, u.Cell(), live, cause)
}

func (u Subject) reminders(s *framework.Snapshot) []api.Finding {
	author := override.Authorship(s, u.Stamp)
	switch {
	case u.Stopped:
		return []api.Finding{override.RuleStopped.Raise(u.scale(s, "to resume it", "--start"), "component %s was stopped%s", u.Name, author)}
	case u.Override != nil:
		return []api.Finding{override.RuleSet.Raise(u.scale(s, "to undo it", "--clear"),
			"an override of %d was set on component %s%s", *u.Override, u.Name, author)}
	}
	return nil
}

// Refusal applies Styrmin's rules to a request, and returns nil when it passes them.
func (u Subject) Refusal(s *framework.Snapshot, r framework.Request, present *int32, maximum *model.Maximum) *api.Finding {
	if r.Action != framework.ActionSet {
		if u.Declared || u.Orphaned() && r.Action == framework.ActionClear {
			return nil
		}
		return new(u.Driver.Unknown(u.Name))
	}
	refusal := u.Driver.Check([]model.Block{{Component: u.Name, Count: r.Count, Stored: u.Override, Present: present}}, maximum)
	if refusal == nil {
		return nil
	}
	switch refusal.Finding.Code {
	case framework.RuleInvalidCount.Code:
		refusal.Finding.Remedy = u.scale(s, "to run no pods", "--stop")
	case rules.Singleton.Code:
		refusal.Finding.Remedy = "keep it at 1, or load a driver version that does not mark it as a singleton"
	}
	return &refusal.Finding
}
