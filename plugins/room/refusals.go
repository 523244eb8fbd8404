package room

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

// refusal is a reason for admission to refuse every new replica, however much quota is left.
type refusal struct {
	message, remedy string
	// ofPod says that the reason lies in the pod's requests and limits, which a default or a webhook may change.
	ofPod bool
}

// refusals returns the reasons to refuse the pods and volume claims of the next replica.
func (d *demand) refusals() []refusal {
	var all []refusal
	for _, set := range d.Pods {
		all = append(all, d.podRefusals(set.Pod)...)
	}
	var claims []*corev1.PersistentVolumeClaim
	if len(d.newClaims) > 0 {
		claims = slices.Clone(d.newClaims[0])
	}
	for _, set := range d.ephemeral {
		claims = append(claims, set.claim)
	}
	for _, claim := range claims {
		all = append(all, d.claimRefusals(claim)...)
	}
	return all
}

func (d *demand) podRefusals(pod *corev1.Pod) []refusal {
	var all []refusal
	for _, quota := range d.quotas {
		if lacking := missingResources(quota, pod); len(lacking) > 0 {
			all = append(all, refusal{
				message: fmt.Sprintf("resourcequota/%s admits no new pod: every container must specify what it limits, and %s",
					quota.Name, strings.Join(lacking, "; ")),
				remedy: "set them in the pod template, or give the namespace a LimitRange with defaults", ofPod: true,
			})
		}
	}
	for _, limitRange := range d.Ranges {
		var faults []string
		for _, item := range limitRange.Spec.Limits {
			faults = append(faults, podFaults(item, pod)...)
		}
		if len(faults) > 0 {
			all = append(all, rangeRefusal(limitRange, "pod", faults))
		}
	}
	return all
}

func rangeRefusal(limitRange *corev1.LimitRange, noun string, faults []string) refusal {
	return refusal{
		message: fmt.Sprintf("limitrange/%s admits no new %s: %s", limitRange.Name, noun, strings.Join(faults, "; ")),
		remedy:  "bring the template's resources inside the range, or widen the LimitRange", ofPod: noun == "pod",
	}
}

// missingResources lists the containers that lack a cpu or memory request or limit which the quota requires.
func missingResources(quota *corev1.ResourceQuota, pod *corev1.Pod) []string {
	if !countsPod(quota, pod) || resourcehelper.IsPodLevelResourcesSet(pod) {
		return nil
	}
	var unmet []string
	for _, container := range scheduling.Containers(&pod.Spec) {
		var lacking []string
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			needsRequest := has(quota.Spec.Hard, name) || has(quota.Spec.Hard, "requests."+name)
			if needsRequest && !has(container.Resources.Requests, name) {
				lacking = append(lacking, "requests."+string(name))
			}
			if has(quota.Spec.Hard, "limits."+name) && !has(container.Resources.Limits, name) {
				lacking = append(lacking, "limits."+string(name))
			}
		}
		if len(lacking) > 0 {
			unmet = append(unmet, fmt.Sprintf("container %s lacks %s", container.Name, strings.Join(lacking, ", ")))
		}
	}
	return unmet
}

func has(list corev1.ResourceList, name corev1.ResourceName) bool {
	_, ok := list[name]
	return ok
}

func podFaults(item corev1.LimitRangeItem, pod *corev1.Pod) []string {
	var faults []string
	switch item.Type {
	case corev1.LimitTypeContainer:
		for _, container := range scheduling.Containers(&pod.Spec) {
			faults = append(faults, rangeFaults(item, "container "+container.Name, container.Resources)...)
		}
	case corev1.LimitTypePod:
		options := resourcehelper.PodResourcesOptions{ExcludeOverhead: true}
		faults = rangeFaults(item, "the pod", corev1.ResourceRequirements{
			Requests: resourcehelper.PodRequests(pod, options), Limits: resourcehelper.PodLimits(pod, options),
		})
	}
	return faults
}

func (d *demand) claimRefusals(claim *corev1.PersistentVolumeClaim) []refusal {
	var all []refusal
	storage := claim.Spec.Resources.Requests.Storage()
	for _, limitRange := range d.Ranges {
		for _, item := range limitRange.Spec.Limits {
			low, high := item.Min.Storage(), item.Max.Storage()
			var fault string
			switch {
			case item.Type != corev1.LimitTypePersistentVolumeClaim:
			case storage.Cmp(*low) < 0:
				fault = fmt.Sprintf("%s asks for %s, below the minimum of %s", claim.Name, storage, low)
			case has(item.Max, corev1.ResourceStorage) && storage.Cmp(*high) > 0:
				fault = fmt.Sprintf("%s asks for %s, above the maximum of %s", claim.Name, storage, high)
			}
			if fault != "" {
				all = append(all, rangeRefusal(limitRange, "claim", []string{fault}))
			}
		}
	}
	return all
}

// rangeFaults checks the resources of a container or a pod against one item of a LimitRange.
func rangeFaults(item corev1.LimitRangeItem, subject string, resources corev1.ResourceRequirements) []string {
	names := corev1.ResourceList{}
	for _, list := range []corev1.ResourceList{item.Min, item.Max, item.MaxLimitRequestRatio, item.Default} {
		maps.Copy(names, list)
	}
	var faults []string
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if fault := rangeFault(item, name, resources); fault != "" {
			faults = append(faults, subject+" "+fault)
		}
	}
	return faults
}

func rangeFault(item corev1.LimitRangeItem, name corev1.ResourceName, resources corev1.ResourceRequirements) string {
	request, requested := resources.Requests[name]
	limit, limited := resources.Limits[name]
	low, hasLow := item.Min[name]
	high, hasHigh := item.Max[name]
	ratio, hasRatio := item.MaxLimitRequestRatio[name]
	switch {
	case hasLow && (!requested || request.Cmp(low) < 0):
		return fmt.Sprintf("requests %s %s, below the minimum of %s", &request, name, &low)
	case hasLow && limited && limit.Cmp(low) < 0:
		return fmt.Sprintf("is limited to %s %s, below the minimum of %s", &limit, name, &low)
	case (hasHigh || hasRatio) && !limited:
		return fmt.Sprintf("has no %s limit", name)
	case hasHigh && limit.Cmp(high) > 0:
		return fmt.Sprintf("is limited to %s %s, above the maximum of %s", &limit, name, &high)
	case hasHigh && request.Cmp(high) > 0:
		return fmt.Sprintf("requests %s %s, above the maximum of %s", &request, name, &high)
	case has(item.Default, name) && request.Cmp(limit) > 0:
		return fmt.Sprintf("requests %s %s, above its default limit of %s", &request, name, &limit)
	case hasRatio && (request.IsZero() || exact(limit).Cmp(new(big.Rat).Mul(exact(request), exact(ratio))) > 0):
		return fmt.Sprintf("requests %s %s and is limited to %s, above the ratio of %s", &request, name, &limit, &ratio)
	default:
		return ""
	}
}
