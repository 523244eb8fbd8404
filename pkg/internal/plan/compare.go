package plan

import (
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// AssessManifest is [Planner.Assess] for a manifest, whose count no API server has validated yet.
func (p *Planner) AssessManifest(manifest Subject) api.ReplicaReport {
	report := p.Assess(manifest)
	if t := manifest.Target; t != nil && t.Desired() < 0 && !hasCode(report.Findings, framework.RuleInvalidCount.Code) {
		negative := []api.Finding{framework.RuleInvalidCount.Raise("set a count of 0 or more", "the count is %d, which is below zero", t.Desired())}
		p.place(negative, t.Object, countPath(t)...)
		report.Findings = append(negative, report.Findings...)
	}
	return report
}

// Compare reports what deploying a manifest would do to the cluster: its count
// is checked as a change to the live target, or from zero where there is none yet.
func (p *Planner) Compare(manifest Subject) api.ReplicaReport {
	t := manifest.Target
	if t == nil {
		return manifest.Failure()
	}
	report := NewReport(manifest.Ref)
	trace := p.store.Observe(func() {
		live, read := p.relocate(t)
		if !read.Known() {
			return
		}
		var change *framework.Change
		if live == nil {
			change = deployment(0, t.Desired())
		} else {
			p.compareCount(&report, t, live)
		}
		// The manifest has no status or pods, so only the errors count: they are about its spec.
		own := NewReport(manifest.Ref)
		p.claim(t)
		p.judge(&own, t, change)
		for _, finding := range own.Findings {
			if finding.Severity == api.SeverityError {
				report.Findings = append(report.Findings, finding)
			}
		}
	})
	p.conclude(&report, t, trace.Gaps)
	return report
}

func deployment(from, to int32) *framework.Change {
	return &framework.Change{Request: framework.Request{Action: framework.ActionApply, Count: to}, From: from, To: to}
}

func (p *Planner) compareCount(report *api.ReplicaReport, manifest, live *framework.Target) {
	p.claim(live)
	var change *framework.Change
	if manifest.Count != nil && !manifest.Count.Unset && manifest.Desired() != live.Desired() {
		change = deployment(live.Desired(), manifest.Desired())
		report.Findings = p.checkCount(live, change)
	}
	p.judge(report, live, change)
}

// replacedByManifest says that the plugin is a deploy tool whose count the given manifest replaces,
// so that it will not put the old one back.
func (p *Planner) replacedByManifest(t *framework.Target, plugin framework.Plugin) bool {
	return p.snapshot.Origin(t.Object) == framework.LiveBeingReplaced &&
		slices.ContainsFunc(t.Claims, func(claim framework.Claim) bool {
			deploys := claim.Type == api.SourceChart || claim.Type == api.SourceGitOps || claim.Type == api.SourceManifest
			return deploys && claim.Plugin == plugin.Name()
		})
}
