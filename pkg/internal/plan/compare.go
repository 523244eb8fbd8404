package plan

import (
	"cmp"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// AssessManifest is [Planner.Assess] for a manifest, whose count no API server has validated yet.
func (p *Planner) AssessManifest(manifest Subject) api.ReplicaReport {
	report := p.Assess(manifest)
	if t := manifest.Target; t != nil && t.Desired() < 0 && !hasCode(report.Findings, framework.RuleInvalidCount.Code) {
		negative := []api.Finding{
			framework.RuleInvalidCount.Raise("set a count of 0 or more", "the count is %d, which is below zero", t.Desired()),
		}
		p.addPositions(negative, t.Object, countPath(t)...)
		report.Findings = append(negative, report.Findings...)
	}
	return report
}

// Compare reports what deploying the manifests would do to the cluster. Each count is checked as a change
// to the live target, or from zero where there is none yet, and then all together.
func (p *Planner) Compare(manifests []Subject) (reports []api.ReplicaReport, unread []api.Finding) {
	var loads []extension.Load
	for _, manifest := range manifests {
		report, live := p.compare(manifest)
		reports = append(reports, report)
		if report.Replicas.Requested != nil {
			count := *report.Replicas.Requested
			if scaler := cmp.Or(live, manifest.Target).Autoscaler(); scaler != nil && count > 0 {
				count = max(count, scaler.Bounds.Min)
			}
			loads = append(loads, extension.Load{Target: manifest.Target, Count: count, Replaces: live})
		}
	}
	sizing, gaps := p.size(loads, false)
	for i := range reports {
		report, joint := &reports[i], sizing.Findings[reports[i].Target]
		if sizing.Resized[report.Target] {
			// The live pods differ from the manifest's, so the capacity findings about them do not apply.
			report.Findings = slices.DeleteFunc(report.Findings, func(f api.Finding) bool { return slices.Contains(capacityCodes, f.Code) })
		}
		joint = slices.DeleteFunc(joint, func(f api.Finding) bool { return restates(report.Findings, f) })
		if len(joint) > 0 {
			p.addPositions(joint, manifests[i].Target.Object, countPath(manifests[i].Target)...)
			report.Findings = Tidy(append(report.Findings, joint...))
		}
	}
	return reports, p.GapFindings(gaps)
}

var capacityCodes = []string{"QUOTA_EXCEEDED", "INSUFFICIENT_CAPACITY", "NO_ROOM_FOR_SURGE", "AUTOSCALER_MAX_UNREACHABLE"}

// compare checks one manifest against the cluster. It also returns the live target, or nil if there is none.
func (p *Planner) compare(manifest Subject) (report api.ReplicaReport, live *framework.Target) {
	t := manifest.Target
	if t == nil {
		return manifest.Failure(), nil
	}
	report = NewReport(manifest.Ref)
	trace := p.store.Observe(func() {
		var read framework.Read
		if live, read = p.findAgain(t); !read.Known() {
			return
		}
		var change *framework.Change
		if report.Replicas.Requested = t.Replicas.Desired; live == nil {
			change = deployChange(0, t.Desired())
		} else {
			p.compareCount(&report, t, live)
		}
		// Keep only the errors, which are about the spec. Other findings assume a status and pods, and a manifest has
		// neither.
		own := NewReport(manifest.Ref)
		p.fillClaims(t)
		p.runRules(&own, t, change)
		for _, finding := range own.Findings {
			if finding.Severity == api.SeverityError {
				report.Findings = append(report.Findings, finding)
			}
		}
	})
	p.finishReport(&report, t, trace.Gaps)
	return report, live
}

// CompareBeside reports what deploying an object with no count, such as an HPA, would undo of our changes.
func (p *Planner) CompareBeside(manifest framework.Object) api.ReplicaReport {
	report := NewReport(framework.RefOf(manifest))
	trace := p.store.Observe(func() { report.Findings = override.DeployBeside(p.snapshot, manifest) })
	report.Findings = Tidy(append(report.Findings, p.GapFindings(trace.Gaps)...))
	return report
}

func deployChange(from, to int32) *framework.Change {
	return &framework.Change{Request: framework.Request{Action: framework.ActionApply, Count: to}, From: from, To: to}
}

func (p *Planner) compareCount(report *api.ReplicaReport, manifest, live *framework.Target) {
	p.fillClaims(live)
	count, lost := override.Deploy(p.snapshot, live, manifest)
	report.Replicas.Previous, report.Replicas.Requested, report.Findings = live.Replicas.Desired, count, lost
	var change *framework.Change
	// A manifest that omits the count is not checked as a change: override.Deploy has reported the fall to the default.
	declared := manifest.Count != nil && !manifest.Count.Unset
	if declared && count != nil && *count != live.Desired() {
		change = deployChange(live.Desired(), *count)
		report.Findings = append(report.Findings, p.checkCount(live, change)...)
	}
	p.runRules(report, live, change)
}

// replacedByManifest says whether the plugin is the deploy tool of a live target whose new manifest is being checked.
// Its rules are skipped, because it will deploy that manifest and not restore the old count.
func (p *Planner) replacedByManifest(t *framework.Target, plugin framework.Plugin) bool {
	return p.snapshot.Origin(t.Object) == framework.LiveBeingReplaced &&
		slices.ContainsFunc(t.Claims, func(claim framework.Claim) bool {
			deploys := claim.Type == api.SourceChart || claim.Type == api.SourceGitOps || claim.Type == api.SourceManifest
			return deploys && claim.Plugin == plugin.Name()
		})
}
