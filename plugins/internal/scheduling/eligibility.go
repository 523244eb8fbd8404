package scheduling

import (
	corev1 "k8s.io/api/core/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
)

// eligibility is the filter for the rules that depend on no other pod: node affinity, cordons and taints.
// It is indexed by node.
type eligibility []nodeEligibility

type nodeEligibility struct {
	selected, cordoned bool
	// taint is the first one that the pod does not tolerate.
	taint *Rejection
}

var (
	notSelected = &Rejection{Reason: NodeAffinity}
	cordoned    = &Rejection{Reason: Cordon}
)

func newEligibility(pod *corev1.Pod, nodes []*nodeInfo) eligibility {
	required := nodeaffinity.GetRequiredNodeAffinity(pod)
	cordon := []corev1.Taint{{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}}
	e := make(eligibility, len(nodes))
	for i, n := range nodes {
		// The scheduler, too, takes a term that does not parse as no match.
		matches, _ := required.Match(n.Node)
		if pod.Spec.NodeName != "" {
			// A pod with a nodeName bypasses the scheduler, so cordons and taints do not apply.
			e[i].selected = matches && pod.Spec.NodeName == n.Name
			continue
		}
		e[i].selected = matches
		e[i].cordoned = n.Spec.Unschedulable && untolerated(pod, cordon) != nil
		e[i].taint = untolerated(pod, n.Spec.Taints)
	}
	return e
}

func untolerated(pod *corev1.Pod, taints []corev1.Taint) *Rejection {
	excludes := func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }
	taint, found := schedulinghelper.FindMatchingUntoleratedTaint(klog.Logger{}, taints, pod.Spec.Tolerations, excludes, true)
	if !found {
		return nil
	}
	return &Rejection{Reason: Taint, Detail: taint.Key}
}

func (e eligibility) rejects(n *nodeInfo) *Rejection { return e[n.index].rejection() }

func (node nodeEligibility) rejection() *Rejection {
	switch {
	case !node.selected:
		return notSelected
	case node.cordoned:
		return cordoned
	default:
		return node.taint
	}
}

func (eligibility) addPod(*podInfo) {}
