package cronjob

import (
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var ruleSuspended = framework.Rule{
	Code: "CRONJOB_SUSPENDED", Severity: api.SeverityInfo, Inventory: true,
	Meaning: "`check` lists each CronJob that a stop suspended, so that none is forgotten.",
	Advice:  "Resume it with `scale --start`.",
}

func (p plugin) Audit(s *framework.Snapshot, namespace string) (found []framework.Audited) {
	if len(s.Documents) > 0 {
		return nil
	}
	for _, stored := range override.EntriesOf[entry](s, namespace, family) {
		e := stored.Entry
		live, read := s.Objects(framework.Query{Kind: kind, Namespace: stored.Namespace, Name: e.Name})
		switch {
		case len(live) > 0:
			t := p.Targets(s, live[0])[0]
			if j := load(s, t); j.entry != nil {
				findings := slices.Concat([]api.Finding{j.finding(s)}, p.Check(s, t, nil), override.CheckChanges(s, t))
				found = append(found, framework.Audited{Ref: t.Ref, Object: t.Object, Findings: findings})
			}
		case read.Known():
			ref := api.Target{
				APIVersion: "batch/v1", Kind: kind.Kind, Namespace: stored.Namespace, Name: e.Name,
				Display: framework.DisplayName(kind, e.Name),
			}
			finding := override.RuleLeftOver.Raise(override.Removal(s, stored.Namespace, stored.Key),
				"entry %s, written%s, is for a CronJob that was deleted", stored.Key, override.Authorship(s, e.Stamp))
			found = append(found, framework.Audited{Ref: ref, Findings: []api.Finding{finding}})
		}
	}
	return found
}

// finding reports whether the CronJob is still suspended as its entry says.
func (j *cronJob) finding(s *framework.Snapshot) api.Finding {
	scale := func(purpose, flag string) string {
		return framework.Remedy(purpose, s.Styrmin("scale", j.target, flag))
	}
	author := override.Authorship(s, j.entry.Stamp)
	switch {
	case j.ours(s):
		return ruleSuspended.Raise(scale("to resume it", "--start"), "suspended%s", author)
	case j.suspended:
		return ruleSuspended.Raise(scale("to end our stop, which leaves it suspended", "--start"),
			"suspended%s, and since then by %s", author, j.suspender(s))
	default:
		return override.RuleDrift.Raise(scale("to suspend it", "--stop")+"\n"+scale("to end the stop", "--start"),
			"a suspension was recorded%s, but the CronJob is not suspended", author)
	}
}
