package scheduling

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// devices holds a replica's requests for dynamic resource allocation (DRA), and the free devices on each node.
type devices struct {
	requests map[*corev1.Pod][]*deviceRequest
	// extended holds the extended resources that a DeviceClass provides.
	extended   map[corev1.ResourceName]bool
	onNode     map[string][]*device
	unmodelled []string
}

// deviceRequest is for some devices of one class.
type deviceRequest struct {
	count   int64
	matches func(*device) bool
	// resource is set for an extended resource, which a node may also offer without DRA.
	resource  corev1.ResourceName
	rejection *Rejection
}

// listDRA lists a DRA kind. It skips a cluster that serves only a beta version, whose fields differ.
func listDRA[T any](s *framework.Snapshot, kind, namespace, name string) ([]*T, framework.Read) {
	q := framework.Query{Kind: schema.GroupKind{Group: resourcev1.GroupName, Kind: kind}, Namespace: namespace, Name: name, Optional: true}
	if served, ok := s.APIKind(q.Kind); ok && served.Version != resourcev1.SchemeGroupVersion.Version {
		return nil, framework.Read{State: framework.Skipped}
	}
	return framework.List[T](s, q)
}

// DeviceClaims returns the specs of the ResourceClaims that are created from templates for each such pod.
// unknown names the other claims: shared ones, and those whose template cannot be read.
func DeviceClaims(s *framework.Snapshot, pod *corev1.Pod) (specs []*resourcev1.ResourceClaimSpec, unknown []string) {
	for _, claim := range pod.Spec.ResourceClaims {
		var templates []*resourcev1.ResourceClaimTemplate
		if name := ptr.Deref(claim.ResourceClaimTemplateName, ""); name != "" {
			templates, _ = listDRA[resourcev1.ResourceClaimTemplate](s, "ResourceClaimTemplate", pod.Namespace, name)
		}
		if len(templates) == 0 {
			unknown = append(unknown, claim.Name)
		} else {
			specs = append(specs, &templates[0].Spec.Spec)
		}
	}
	return specs, unknown
}

func readDevices(s *framework.Snapshot, replica *Replica) *devices {
	d := &devices{requests: map[*corev1.Pod][]*deviceRequest{}, extended: map[corev1.ResourceName]bool{}}
	for _, set := range replica.Pods {
		specs, unknown := DeviceClaims(s, set.Pod)
		for _, name := range unknown {
			d.leaveOut("the devices of resource claim " + name)
		}
		for _, spec := range specs {
			d.addClaim(s, set.Pod, spec)
		}
		requests := resourcehelper.PodRequests(set.Pod, resourcehelper.PodResourcesOptions{})
		for _, name := range slices.Sorted(maps.Keys(requests)) {
			if count := amount(name, requests[name]); count > 0 && strings.Contains(string(name), "/") {
				d.addResource(s, set.Pod, name, count)
			}
		}
	}
	if len(d.requests) == 0 {
		return d
	}
	inventory := readInventory(s)
	d.onNode = inventory.onNode
	if inventory.unmodelled != "" {
		d.leaveOut(inventory.unmodelled)
	}
	if inventory.onNode == nil {
		clear(d.requests)
	}
	for pod, requests := range d.requests {
		d.requests[pod] = slices.DeleteFunc(requests, func(r *deviceRequest) bool {
			pooled := slices.ContainsFunc(inventory.shared, r.matches)
			if pooled {
				d.leaveOut("devices that several nodes or several claims share")
			}
			return pooled
		})
	}
	return d
}

func (d *devices) leaveOut(what string) { d.unmodelled = append(d.unmodelled, what) }

func (d *devices) addClaim(s *framework.Snapshot, pod *corev1.Pod, spec *resourcev1.ResourceClaimSpec) {
	if len(spec.Devices.Constraints) > 0 {
		d.leaveOut("the constraints between the devices of a claim")
	}
	for _, request := range spec.Devices.Requests {
		exact := request.Exactly
		if exact == nil || exact.AllocationMode == resourcev1.DeviceAllocationModeAll || ptr.Deref(exact.AdminAccess, false) {
			d.leaveOut("device request " + request.Name + ", which is not for a fixed number of one class")
			continue
		}
		classes, read := listDRA[resourcev1.DeviceClass](s, "DeviceClass", "", "")
		i := slices.IndexFunc(classes, func(class *resourcev1.DeviceClass) bool { return class.Name == exact.DeviceClassName })
		switch {
		case i >= 0:
			d.add(s, pod, classes[i], &deviceRequest{count: max(exact.Count, 1)}, exact.Selectors)
		case read.Known():
			d.requests[pod] = append(d.requests[pod], &deviceRequest{
				count: 1, matches: func(*device) bool { return false },
				rejection: &Rejection{Reason: Devices, Detail: "deviceclass/" + exact.DeviceClassName + " does not exist"},
			})
		default:
			d.leaveOut("the devices of class " + exact.DeviceClassName + ", which could not be read")
		}
	}
}

// addResource adds a device request for an extended resource.
// Like the scheduler, it uses the newest class that provides it.
func (d *devices) addResource(s *framework.Snapshot, pod *corev1.Pod, name corev1.ResourceName, count int64) {
	classes, read := listDRA[resourcev1.DeviceClass](s, "DeviceClass", "", "")
	if read.Err != nil {
		d.leaveOut(fmt.Sprintf("whether DRA serves %s, since device classes could not be read", name))
	}
	classes = slices.DeleteFunc(classes, func(class *resourcev1.DeviceClass) bool {
		explicit, implicit := ptr.Deref(class.Spec.ExtendedResourceName, ""), resourcev1.ResourceDeviceClassPrefix+class.Name
		return explicit != string(name) && implicit != string(name)
	})
	if len(classes) > 0 {
		newest := slices.MaxFunc(classes, func(a, b *resourcev1.DeviceClass) int {
			return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(b.Name, a.Name))
		})
		d.extended[name] = true
		d.add(s, pod, newest, &deviceRequest{count: count, resource: name}, nil)
	}
}

func (d *devices) add(
	s *framework.Snapshot, pod *corev1.Pod, class *resourcev1.DeviceClass, r *deviceRequest, selectors []resourcev1.DeviceSelector,
) {
	var understood bool
	if r.matches, understood = deviceMatcher(s, slices.Concat(class.Spec.Selectors, selectors)); !understood {
		d.leaveOut("a selector on devices of class " + class.Name)
	}
	r.rejection = &Rejection{
		Reason: Devices, Detail: fmt.Sprintf("less than %s of class %s free", phrase.Count(r.count, "device"), class.Name),
	}
	d.requests[pod] = append(d.requests[pod], r)
}

// deviceFilter is the filter for the device requests of one kind of pod.
type deviceFilter struct {
	pod       *corev1.Pod
	requests  []*deviceRequest
	onNode    map[string][]*device
	allocated map[*device]bool
}

// choose returns the devices that the pod would get on a node, or the rejection of a request that finds too few.
func (f *deviceFilter) choose(n *nodeInfo) (chosen []*device, _ *Rejection) {
	free := func(r *deviceRequest) []*device {
		return slices.DeleteFunc(slices.Clone(f.onNode[n.Name]), func(d *device) bool {
			return f.allocated[d] || slices.Contains(chosen, d) || !r.matches(d)
		})
	}
	// Serve the request with the fewest matching devices first, so that a less demanding one does not take them.
	byChoice := func(a, b *deviceRequest) int { return len(free(a)) - len(free(b)) }
	for _, r := range slices.SortedStableFunc(slices.Values(f.requests), byChoice) {
		if r.resource != "" && offers(n, r.resource) {
			continue
		}
		suitable := free(r)
		if int64(len(suitable)) < r.count {
			return nil, r.rejection
		}
		chosen = append(chosen, suitable[:r.count]...)
	}
	return chosen, nil
}

func (f *deviceFilter) rejects(n *nodeInfo) *Rejection {
	_, rejection := f.choose(n)
	return rejection
}

func (f *deviceFilter) addPod(placed *podInfo) {
	if placed.Pod == f.pod {
		chosen, _ := f.choose(placed.node)
		for _, d := range chosen {
			f.allocated[d] = true
		}
	}
}
