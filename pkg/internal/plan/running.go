package plan

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var ruleStillRunning = framework.Rule{
	Code: "STILL_RUNNING", Severity: api.SeverityWarning,
	Meaning: "`--stop --all` names what still runs in the namespace: workloads that it skipped, DaemonSets, Jobs and pods with no controller. " +
		"It is info where those are only DaemonSets and excluded targets.",
	Advice: "Stop or delete what is named, or wait for it to end. With `--strict`, the warning makes the command exit 3.",
}

// leftover is a workload or pod that still runs, or will run again, after `--stop --all`.
type leftover struct {
	namespace, name string
	// why says why a target was not stopped. It is "" for pods that belong to no target.
	why string
	// expected marks what a stop is not meant to touch: DaemonSets and excluded objects.
	expected bool
}

// StillRunning reports what still runs after `--stop --all`. reports[i] is the final report of plans[i].
func (p *Planner) StillRunning(namespaces []string, plans []*Plan, reports []api.ReplicaReport) []api.Finding {
	var pods []*corev1.Pod
	trace := p.store.Observe(func() {
		for _, namespace := range namespaces {
			found, _ := framework.List[corev1.Pod](p.snapshot, framework.Query{Kind: podKind, Namespace: namespace})
			pods = append(pods, found...)
		}
	})
	var leftovers []leftover
	ofTargets := map[types.UID]bool{}
	for i, plan := range plans {
		if plan.Subject.Target == nil {
			continue
		}
		own := p.podsOf(plan.Subject.Target)
		for _, pod := range own {
			ofTargets[pod.UID] = true
		}
		if why := whyRunning(plan, reports[i], len(own)); why != "" {
			leftovers = append(leftovers, leftover{plan.Subject.Ref.Namespace, plan.Subject.Target.String(), why, plan.excluded})
		}
	}
	seen := map[leftover]bool{}
	for _, pod := range pods {
		finished := pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
		if r := leftoverOf(pod); !finished && !ofTargets[pod.UID] && !seen[r] {
			seen[r] = true
			leftovers = append(leftovers, r)
		}
	}
	return append(p.GapFindings(trace.Gaps), runningFindings(leftovers, len(namespaces) > 1)...)
}

// podsOf returns the pods of a target and its members. It ignores failed reads, which the list of all pods reports
// already.
func (p *Planner) podsOf(t *framework.Target) (pods []*corev1.Pod) {
	p.store.Observe(func() {
		for _, workload := range append([]*framework.Target{t}, t.Members...) {
			if workload.Kind != nil {
				own, _ := workload.Kind.Pods(p.snapshot, workload)
				pods = append(pods, own...)
			}
		}
	})
	return pods
}

// whyRunning is "" for a target that is stopped, or on its way there.
func whyRunning(plan *Plan, report api.ReplicaReport, pods int) string {
	t := plan.Subject.Target
	suspended, _ := framework.ValueAt(t.Object, "spec", "suspend")
	_, scheduled := t.Kind.(suspender)
	wanted := t.Desired() > 0 || (scheduled && suspended != true)
	switch report.Outcome {
	case api.OutcomeScaled, api.OutcomeWritten, api.OutcomeUnchanged, api.OutcomeDryRun:
		return ""
	case api.OutcomeSkipped:
		if !wanted && pods == 0 {
			return ""
		}
		if plan.excluded {
			return "excluded"
		}
		return "skipped"
	default:
		return strings.ToLower(strings.ReplaceAll(string(report.Outcome), "_", " "))
	}
}

// leftoverOf names a pod's workload from its owner reference and labels alone, to avoid another read.
func leftoverOf(pod *corev1.Pod) leftover {
	r := leftover{namespace: pod.Namespace, name: "pod/" + pod.Name}
	if annotatedExcluded(pod) {
		r.why, r.expected = "excluded", true
	}
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil || owner.Kind == "Node" {
		return r
	}
	r.name = framework.DisplayName(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind(), owner.Name)
	r.expected = r.expected || owner.Kind == "DaemonSet"
	hash := pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]
	if name, ok := strings.CutSuffix(owner.Name, "-"+hash); ok && owner.Kind == "ReplicaSet" {
		r.name = "deployment/" + name
	}
	return r
}

func runningFindings(leftovers []leftover, qualified bool) []api.Finding {
	if len(leftovers) == 0 {
		return nil
	}
	var wrong, expected []string
	for _, r := range leftovers {
		name := r.name
		if qualified {
			name += " -n " + r.namespace
		}
		if r.why != "" {
			name = fmt.Sprintf("%s (%s)", name, r.why)
		}
		if r.expected {
			expected = append(expected, name)
		} else {
			wrong = append(wrong, name)
		}
	}
	finding := ruleStillRunning.Raise("stop these yourself, or wait for them to end, before work that needs an idle namespace",
		"still running: %s", strings.Join(slices.Concat(wrong, expected), ", "))
	if len(wrong) == 0 {
		finding.Severity, finding.Remedy = api.SeverityInfo, ""
	}
	return []api.Finding{finding}
}
