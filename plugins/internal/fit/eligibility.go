package fit

import (
	corev1 "k8s.io/api/core/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
)

// eligibility holds, by host, the rules that depend on no other pod.
type eligibility []nodeEligibility

type nodeEligibility struct {
	selected, cordoned bool
	// taint is the first one that the pod does not tolerate.
	taint *Stop
}

var (
	notSelected = &Stop{Reason: NodeAffinity}
	cordoned    = &Stop{Reason: Cordon}
)

func newEligibility(pod *corev1.Pod, hosts []*host) eligibility {
	required := nodeaffinity.GetRequiredNodeAffinity(pod)
	cordon := []corev1.Taint{{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}}
	e := make(eligibility, len(hosts))
	for i, h := range hosts {
		// The scheduler, too, takes a term that does not parse as no match.
		matches, _ := required.Match(h.Node)
		if pod.Spec.NodeName != "" {
			// Such a pod never meets the scheduler, so cordons and taints do not keep it off.
			e[i].selected = matches && pod.Spec.NodeName == h.Name
			continue
		}
		e[i].selected = matches
		e[i].cordoned = h.Spec.Unschedulable && untolerated(pod, cordon) != nil
		e[i].taint = untolerated(pod, h.Spec.Taints)
	}
	return e
}

func untolerated(pod *corev1.Pod, taints []corev1.Taint) *Stop {
	excludes := func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }
	taint, found := schedulinghelper.FindMatchingUntoleratedTaint(klog.Logger{}, taints, pod.Spec.Tolerations, excludes, true)
	if !found {
		return nil
	}
	return &Stop{Reason: Taint, Detail: taint.Key}
}

func (e eligibility) stops(h *host) *Stop { return e[h.index].stop() }

func (node nodeEligibility) stop() *Stop {
	switch {
	case !node.selected:
		return notSelected
	case node.cordoned:
		return cordoned
	default:
		return node.taint
	}
}

func (eligibility) note(*resident) {}
