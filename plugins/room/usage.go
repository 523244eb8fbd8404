package room

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// podObjects is the only quota resource that also counts finished pods.
const podObjects = "count/pods"

var one = resource.MustParse("1")

// podUsage returns what a pod is charged, under every name by which a quota may limit it.
func podUsage(pod *corev1.Pod) corev1.ResourceList {
	usage := corev1.ResourceList{corev1.ResourcePods: one, podObjects: one}
	options := resourcehelper.PodResourcesOptions{UseStatusResources: true}
	for name, quantity := range resourcehelper.PodRequests(pod, options) {
		usage["requests."+name] = quantity
		if !strings.Contains(string(name), "/") {
			usage[name] = quantity
		}
	}
	limits := resourcehelper.PodLimits(pod, options)
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
		if quantity, ok := limits[name]; ok {
			usage["limits."+name] = quantity
		}
	}
	return usage
}

// lastingUsage returns what a quota charges for those of the pods that are not terminating.
func lastingUsage(quota *corev1.ResourceQuota, all []*corev1.Pod) corev1.ResourceList {
	sum := corev1.ResourceList{}
	for _, pod := range all {
		switch {
		case pods.Terminating(pod) || !countsPod(quota, pod):
		case pods.Finished(pod):
			charge(sum, corev1.ResourceList{podObjects: one}, 1)
		default:
			charge(sum, podUsage(pod), 1)
		}
	}
	return sum
}

// claimUsage is podUsage for a volume claim.
func claimUsage(claim *corev1.PersistentVolumeClaim) corev1.ResourceList {
	storage := *claim.Spec.Resources.Requests.Storage()
	usage := corev1.ResourceList{
		corev1.ResourcePersistentVolumeClaims: one, "count/persistentvolumeclaims": one, corev1.ResourceRequestsStorage: storage,
	}
	if class := volumehelper.GetPersistentVolumeClaimClass(claim); class != "" {
		prefix := corev1.ResourceName(class + ".storageclass.storage.k8s.io/")
		usage[prefix+corev1.ResourcePersistentVolumeClaims] = one
		usage[prefix+corev1.ResourceRequestsStorage] = storage
	}
	return usage
}

// deviceUsage is podUsage for a resource claim. With firstAvailable, each class is charged its largest subrequest.
func deviceUsage(spec *resourcev1.ResourceClaimSpec) corev1.ResourceList {
	usage := corev1.ResourceList{"count/resourceclaims.resource.k8s.io": one}
	for _, request := range spec.Devices.Requests {
		choices, most := request.FirstAvailable, map[string]int64{}
		if exact := request.Exactly; exact != nil {
			choices = []resourcev1.DeviceSubRequest{{
				DeviceClassName: exact.DeviceClassName, AllocationMode: exact.AllocationMode, Count: exact.Count,
			}}
		}
		for _, choice := range choices {
			if choice.AllocationMode == resourcev1.DeviceAllocationModeAll {
				choice.Count = resourcev1.AllocationResultsMaxSize
			}
			most[choice.DeviceClassName] = max(most[choice.DeviceClassName], choice.Count, 1)
		}
		for class, count := range most {
			charge(usage, corev1.ResourceList{corev1.ResourceName(class + corev1.ResourceClaimsPerClass): one}, count)
		}
	}
	return usage
}

// charge adds a multiple of some usage to a sum.
func charge(sum, usage corev1.ResourceList, count int64) {
	for name, quantity := range usage {
		sum[name] = plus(sum[name], quantity, count)
	}
}

// plus returns base + count × each, and changes neither.
func plus(base, each resource.Quantity, count int64) resource.Quantity {
	sum, product := base.DeepCopy(), each.DeepCopy()
	product.Mul(count)
	sum.Add(product)
	return sum
}
