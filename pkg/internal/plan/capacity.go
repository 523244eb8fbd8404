package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// Capacity says whether the counts of a request fit together. With a nil request, each autoscaler is at its maximum.
func (p *Planner) Capacity(subjects []Subject, request *Request) (list api.ReplicaReportList) {
	var loads []extension.Load
	// rows maps each workload to the index of its report.
	rows := map[api.Target]int{}
	list.Items = make([]api.ReplicaReport, len(subjects))
	for i, subject := range subjects {
		if list.Items[i] = p.capacityRow(subject, request); list.Items[i].Outcome != "" {
			continue
		}
		for _, t := range workloadsOf(subject.Target) {
			if _, seen := rows[t.Ref]; !seen {
				rows[t.Ref] = i
				loads = append(loads, extension.Load{Target: t, Count: countFor(t, list.Items[i], request)})
			}
		}
	}
	sizing, gaps := p.size(loads, true)
	for ref, findings := range sizing.Findings {
		report := &list.Items[rows[ref]]
		report.Findings = Tidy(append(report.Findings, findings...))
	}
	list.Limits, list.Findings, list.Message = sizing.Limits, p.GapFindings(gaps), sizingVerdict(sizing, loads)
	if sizing.Short {
		list.Outcome = api.OutcomeRefused
	}
	return list
}

// workloadsOf returns the target, or the workloads that a component stands for.
func workloadsOf(t *framework.Target) []*framework.Target {
	if t.Count == nil && t.Kind == nil {
		return t.Members
	}
	return []*framework.Target{t}
}

// scalableWorkloads returns the target if it has a count field, and otherwise its members.
func scalableWorkloads(t *framework.Target) []*framework.Target {
	if t.Count != nil {
		return []*framework.Target{t}
	}
	return t.Members
}

func countFor(t *framework.Target, report api.ReplicaReport, request *Request) int32 {
	if request == nil {
		return peakOf(t)
	}
	return *report.Replicas.Requested
}

// peakOf returns the count at the autoscaler's maximum. A workload with no active autoscaler keeps its count.
func peakOf(t *framework.Target) int32 {
	if scaler := t.Autoscaler(); scaler != nil && scaler.InForce {
		return max(scaler.Bounds.Max, t.Desired())
	}
	return t.Desired()
}

// capacityRow returns a subject's report, with the count to check in Replicas.Requested.
func (p *Planner) capacityRow(subject Subject, request *Request) api.ReplicaReport {
	t := subject.Target
	if t == nil {
		return subject.Failure()
	}
	report := NewReport(t.Ref)
	trace := p.store.Observe(func() {
		p.fillClaims(t)
		report.Replicas = counts(t)
		report.Sources, report.Source = sources(t)
		report.Replicas.Previous, report.Replicas.Requested = report.Replicas.Desired, new(baseCount(t))
		if request == nil {
			for _, workload := range workloadsOf(t) {
				report.Replicas.Requested = new(peakOf(workload))
			}
			return
		}
		own := *request
		switch decision := own.resolve(p.snapshot, t); {
		case decision == nil:
			report.Replicas.Requested = &own.Count
		case decision.Skip != "":
			report.Replicas.Requested, report.Notes = new(t.Desired()), []string{"left at its count: " + decision.Skip}
		default:
			report.Outcome, report.Message = api.OutcomeFailed, fmt.Sprintf("%s: %s", t, decision.Findings[0].Message)
		}
	})
	report.Findings = p.GapFindings(slices.Concat(subject.gaps, trace.Gaps))
	return report
}

func (p *Planner) size(loads []extension.Load, withLimits bool) (sizing extension.Sizing, gaps []snapshot.Gap) {
	for _, sizer := range framework.Implementing[extension.Sizer](p.snapshot) {
		gaps = p.store.Observe(func() { sizing = sizer.Size(p.snapshot, loads, withLimits) }).Gaps
	}
	return sizing, gaps
}

func sizingVerdict(sizing extension.Sizing, loads []extension.Load) string {
	grows := slices.ContainsFunc(loads, func(load extension.Load) bool { return load.Count > load.Target.Desired() })
	// INSUFFICIENT_CAPACITY is only info if a node autoscaler can add nodes. Today's nodes are then no limit.
	findings := slices.Concat(slices.Collect(maps.Values(sizing.Findings))...)
	pooled := slices.ContainsFunc(findings, func(f api.Finding) bool {
		return f.Code == "INSUFFICIENT_CAPACITY" && f.Severity == api.SeverityInfo
	})
	first := slices.IndexFunc(sizing.Limits, func(l api.Limit) bool {
		return l.Short != "0" && (!pooled || l.Type == api.LimitQuota)
	})
	switch {
	case sizing.Short && first >= 0:
		l := sizing.Limits[first]
		return fmt.Sprintf("does not fit: the first to run out is %s, of %s", l.Resource, l.Name)
	case sizing.Short:
		return "does not fit: new pods would be refused"
	case sizing.Tight:
		return "fits only if the scheduler packs the pods well"
	case sizing.Unjudged:
		return "fits as far as it could be checked"
	case pooled:
		return "fits once nodes have been added"
	case !grows:
		return "fits: no count grows"
	}
	return "fits"
}
