package scheduling

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/afterdeploy"
)

// LimitRangesOf returns the query for a namespace's LimitRanges.
func LimitRangesOf(namespace string) framework.Query {
	return framework.Query{Kind: schema.GroupKind{Kind: "LimitRange"}, Namespace: namespace}
}

// limitRanges returns a namespace's LimitRanges, and whether the list is complete.
// It applies the API server's defaults to each, because one from a manifest lacks them.
func limitRanges(s *framework.Snapshot, namespace string) ([]*corev1.LimitRange, bool) {
	query := LimitRangesOf(namespace)
	query.Optional = true
	ranges, read := afterdeploy.List[corev1.LimitRange](s, query)
	for i := range ranges {
		ranges[i] = ranges[i].DeepCopy()
		for j := range ranges[i].Spec.Limits {
			if item := &ranges[i].Spec.Limits[j]; item.Type == corev1.LimitTypeContainer {
				fill(&item.Default, item.Max)
				fill(&item.DefaultRequest, item.Default)
				fill(&item.DefaultRequest, item.Min)
			}
		}
	}
	return ranges, read.Known()
}

// defaultResources fills in requests and limits in the API server's order: a container's own limit comes before any LimitRange.
func defaultResources(pod *corev1.Pod, defaults corev1.ResourceRequirements) {
	containers := Containers(&pod.Spec)
	for _, container := range containers {
		fill(&container.Resources.Requests, container.Resources.Limits)
	}
	if podLevel := pod.Spec.Resources; podLevel != nil && len(podLevel.Limits) > 0 {
		summed := resourcehelper.AggregateContainerRequests(pod, resourcehelper.PodResourcesOptions{})
		for name := range summed {
			if name != corev1.ResourceCPU && name != corev1.ResourceMemory {
				delete(summed, name)
			}
		}
		fill(&podLevel.Requests, summed)
		fill(&podLevel.Requests, podLevel.Limits)
	}
	for _, container := range containers {
		fill(&container.Resources.Limits, defaults.Limits)
		fill(&container.Resources.Requests, defaults.Requests)
	}
}

// rangeDefaults returns the containers' default requests and limits, and whether the LimitRanges agree on them.
// If they do not, it takes the lowest, because Kubernetes does not define which one wins.
func rangeDefaults(ranges []*corev1.LimitRange) (defaults corev1.ResourceRequirements, agreed bool) {
	defaults, agreed = corev1.ResourceRequirements{Limits: corev1.ResourceList{}, Requests: corev1.ResourceList{}}, true
	lower := func(lowest, offered corev1.ResourceList) {
		for name, value := range offered {
			known, seen := lowest[name]
			if seen && !value.Equal(known) {
				agreed = false
			}
			if !seen || value.Cmp(known) < 0 {
				lowest[name] = value
			}
		}
	}
	for _, limitRange := range ranges {
		for _, item := range limitRange.Spec.Limits {
			if item.Type == corev1.LimitTypeContainer {
				lower(defaults.Limits, item.Default)
				lower(defaults.Requests, item.DefaultRequest)
			}
		}
	}
	return defaults, agreed
}

// fill copies into list the defaults that it does not have yet.
func fill(list *corev1.ResourceList, defaults corev1.ResourceList) {
	for name, value := range defaults {
		if _, set := (*list)[name]; set {
			continue
		}
		if *list == nil {
			*list = corev1.ResourceList{}
		}
		(*list)[name] = value.DeepCopy()
	}
}
