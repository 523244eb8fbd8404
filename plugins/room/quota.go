package room

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/afterdeploy"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

// quotaCheck checks one count against the quotas and LimitRanges of its namespace.
type quotaCheck struct {
	*demand
	s     *framework.Snapshot
	t     *framework.Target
	c     *framework.Change
	count int64
}

// lacksPods says whether the count calls for pods that do not exist yet.
func lacksPods(t *framework.Target, c *framework.Change) bool {
	if c.Grows() {
		return true
	}
	count, current := c.Count(t), t.Replicas.Current
	return count > 0 && current != nil && *current < count
}

func checkQuota(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if c.Count(t) == 0 {
		return nil
	}
	// If the target has all its pods, only `check` reads the quotas.
	lacking := lacksPods(t, c)
	quotaQuery, rangeQuery := quotasOf(t.Ref.Namespace), scheduling.LimitRangesOf(t.Ref.Namespace)
	quotaQuery.Inventory, rangeQuery.Inventory = !lacking, !lacking
	quotas, _ := s.Objects(quotaQuery)
	ranges, _ := s.Objects(rangeQuery)
	if len(quotas)+len(ranges) == 0 && !c.Grows() {
		return nil
	}
	shape := s.Shape(t)
	if shape == nil {
		return nil
	}
	// A listing reads pods only for a target that lacks some, or whose template shows a fault.
	evidence := scheduling.Gather(s.ForDetail(), t, c, shape)
	findings, doubt := judgeQuota(s, t, c, shape, evidence)
	if len(evidence.Own) == 0 && (lacking || len(findings) > 0) {
		findings, doubt = judgeQuota(s, t, c, shape, scheduling.Gather(s, t, c, shape))
	}
	if doubt == "" || !slices.ContainsFunc(findings, refuses) {
		return findings
	}
	// The controller's next pod may lack what a webhook added, so refuse only if the bare template is refused too.
	plain, _ := judgeQuota(s, t, c, shape, scheduling.Evidence{})
	for i := range findings {
		findings[i].Message += ", counting " + doubt
		if refuses(findings[i]) && !slices.ContainsFunc(plain, refuses) {
			findings[i].Severity = api.SeverityWarning
		}
	}
	return findings
}

func refuses(finding api.Finding) bool { return finding.Severity == api.SeverityError }

// judgeQuota returns the findings, and the [scheduling.Replica.Doubt] of the replica that they are based on.
func judgeQuota(
	s *framework.Snapshot, t *framework.Target, c *framework.Change, shape *framework.Shape, evidence scheduling.Evidence,
) ([]api.Finding, string) {
	d := newDemand(s, t, shape, evidence, c.Grows())
	if d == nil {
		return nil, ""
	}
	return quotaCheck{demand: d, s: s, t: t, c: c, count: int64(countToCheck(s, t, c))}.findings(), d.Doubt()
}

// countToCheck returns the count that the rules check.
// For a manifest that leaves the count to an autoscaler, that is at least the autoscaler's minimum.
func countToCheck(s *framework.Snapshot, t *framework.Target, c *framework.Change) int32 {
	count := c.Count(t)
	if _, set := autoscaling.Count(s, t, c); !set && t.Autoscaler() != nil {
		return max(count, t.Autoscaler().Bounds.Min)
	}
	return count
}

func (q quotaCheck) findings() []api.Finding {
	var findings []api.Finding
	for _, refused := range q.refusals() {
		findings = append(findings, q.refusalFinding(refused))
	}
	for _, quota := range q.quotas {
		if lines := q.headrooms(quota); len(lines) > 0 && lines[0].total < q.count {
			findings = append(findings, q.exceeded(quota, lines))
		}
	}
	if len(findings) > 0 {
		return findings
	}
	for _, quota := range q.quotas {
		findings = append(findings, q.surgeFindings(quota)...)
	}
	return findings
}

// severity is an error only for a change that needs pods which do not exist yet.
func (q quotaCheck) severity() api.Severity {
	if q.c.Grows() && q.count > q.existingReplicas() {
		return api.SeverityError
	}
	return api.SeverityWarning
}

func (q quotaCheck) refusalFinding(refused refusal) api.Finding {
	finding := phrase.As(q.severity(), ruleQuota.Raise(refused.remedy, "%s", refused.message))
	switch {
	case !refused.ofPod:
	case !q.DefaultsKnown:
		finding.Severity = api.SeverityInfo
		finding.Message += ", unless a LimitRange gives other defaults"
	case q.Sample != nil && len(q.podRefusals(q.Sample)) == 0:
		finding.Severity = api.SeverityWarning
		finding.Message += ", unless a webhook changes it: pod " + q.Sample.Name + " would pass"
	}
	return finding
}

func (q quotaCheck) exceeded(quota *corev1.ResourceQuota, lines []headroom) api.Finding {
	total := lines[0].total
	message := fmt.Sprintf("resourcequota/%s admits %s, so %d of %s: %s",
		quota.Name, moreReplicas(total-q.existingReplicas(), q.Size()), total, phrase.Count(q.count, "replica"), lines[0])
	if q.inManifest {
		message = fmt.Sprintf("resourcequota/%s admits at most %d of %s: %s", quota.Name, total, phrase.Count(q.count, "replica"), lines[0])
	}
	remedies := slices.Concat(scaleToRemedy(q.s, q.t, q.c, q.maxAdmitted()), []string{q.raiseRemedy(quota, lines, q.count)})
	finding := phrase.As(q.severity(), ruleQuota.Raise(strings.Join(remedies, "\n"), "%s", message))
	switch {
	case q.inManifest:
		finding.Severity = api.SeverityError
	case q.admitsSoon(quota, q.count):
		return asTemporary(finding)
	}
	return finding
}

// asTemporary lowers a finding to a warning, for a quota that will have room once terminating pods are gone.
func asTemporary(finding api.Finding) api.Finding {
	finding.Message += "; the rest can follow, since it still counts pods that are terminating or gone"
	return phrase.As(api.SeverityWarning, finding)
}

// maxAdmitted returns the highest count that every quota admits.
func (d *demand) maxAdmitted() int64 {
	if len(d.refusals()) > 0 && d.DefaultsKnown {
		return d.existingReplicas()
	}
	total := int64(scheduling.All)
	for _, quota := range d.quotas {
		if lines := d.headrooms(quota); len(lines) > 0 {
			total = min(total, lines[0].total)
		}
	}
	return total
}

// admitsSoon says whether a quota will admit a count once it stops charging for pods that are terminating or gone.
func (q quotaCheck) admitsSoon(quota *corev1.ResourceQuota, count int64) bool {
	if !q.c.Grows() {
		return false
	}
	used, known := q.usedSoon(quota)
	return known && q.headroomsAt(quota, used)[0].total >= count
}

// usedSoon returns what a quota is charged without the pods that are terminating or gone, and whether that is known.
func (q quotaCheck) usedSoon(quota *corev1.ResourceQuota) (corev1.ResourceList, bool) {
	// The target reports pods but none was read, so the pod list is less reliable than the quota's status.
	if len(q.Own) == 0 && q.created > 0 {
		return nil, false
	}
	all, read := framework.List[corev1.Pod](q.s, framework.Query{Kind: pods.Kind, Namespace: quota.Namespace, Optional: true})
	if !read.Known() {
		return nil, false
	}
	lasting, used := lastingUsage(quota, all), corev1.ResourceList{}
	maps.Copy(used, q.used(quota))
	for _, set := range q.Pods {
		for name := range podUsage(set.Pod) {
			used[name] = lasting[name]
		}
	}
	return used, true
}

func (q quotaCheck) surgeFindings(quota *corev1.ResourceQuota) []api.Finding {
	extra := surge(q.Shape, scheduling.Clamp(q.count))
	lines := q.headrooms(quota)
	if len(lines) == 0 || lines[0].total >= q.count+extra || q.admitsSoon(quota, q.count+extra) {
		return nil
	}
	finding := ruleSurge.Raise(q.raiseRemedy(quota, lines, q.count+extra)+"\n"+surgeRemedy,
		"%d fit, but the next rollout's surge adds %s and resourcequota/%s admits %d: it needs %s of %s, and allows %s",
		q.count, moreReplicas(extra, q.Size()), quota.Name, max(lines[0].total-q.count, 0),
		new(lines[0].needed(q.count+extra)), lines[0].name, &lines[0].hard)
	if !q.c.Grows() {
		finding.Severity = api.SeverityInfo
	}
	return []api.Finding{finding}
}

const surgeRemedy = "or let the rollout remove a pod first, with maxSurge 0 and maxUnavailable 1"

// raiseRemedy returns the remedy that raises every line of a quota which is too low for a count.
func (q quotaCheck) raiseRemedy(quota *corev1.ResourceQuota, lines []headroom, count int64) string {
	hard := corev1.ResourceList{}
	for _, line := range lines {
		if line.total < count {
			hard[line.name] = line.needed(count)
		}
	}
	return q.raiseToRemedy(quota, hard)
}

func (q quotaCheck) raiseToRemedy(quota *corev1.ResourceQuota, hard corev1.ResourceList) string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(hard)) {
		settings = append(settings, fmt.Sprintf("%s to %s", name, new(hard[name])))
	}
	patch, err := json.Marshal(map[string]corev1.ResourceQuotaSpec{"spec": {Hard: hard}})
	if err != nil || q.inManifest || afterdeploy.Replaces(q.s, quota) {
		return "raise the quota's " + strings.Join(settings, " and ")
	}
	return framework.Remedy("to raise the quota",
		q.s.Kubectl(quota.Namespace, "patch", "resourcequota", quota.Name, "--type=merge", "-p", string(patch)))
}

// scaleToRemedy returns the remedy for a scale-up that fits only in part, or nil.
func scaleToRemedy(s *framework.Snapshot, t *framework.Target, c *framework.Change, fitting int64) []string {
	if !c.Grows() || fitting <= int64(c.From) {
		return nil
	}
	flags := []string{fmt.Sprintf("--replicas=%d", fitting)}
	if c.Request.Hold != "" {
		flags = append(flags, "--autoscaler="+string(c.Request.Hold))
	}
	return []string{framework.Remedy(fmt.Sprintf("to scale to the %d that fit", fitting), s.Styrmin("scale", t, flags...))}
}
