package autoscaling

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

var (
	ruleVPAConflict = framework.Rule{
		Code: "HPA_VPA_CONFLICT", Severity: api.SeverityWarning,
		Meaning: "An autoscaler aims at a share of the request for a resource, and a VPA changes that request. Each reacts to the other. " +
			"A VPA in mode `Off`, another resource and an `AverageValue` target are all fine.",
		Advice: "Take the resource out of the VPA's `controlledResources`, set its mode to `Off`, or scale on another metric.",
	}
	ruleMissingRequests = framework.Rule{
		Code: "HPA_MISSING_REQUESTS", Severity: api.SeverityWarning,
		Meaning: "An autoscaler aims at a share of the request for a resource, and a container or sidecar has no such request, " +
			"so the metric fails. Running pods are judged where there are any, else the template with its defaults.",
		Advice: "Give the container a request, or use a `ContainerResource` metric or an `AverageValue` target.",
	}
)

// VPAConflicts reports the metrics of an autoscaler whose requests a VPA changes.
func VPAConflicts(s *framework.Snapshot, t *framework.Target, autoscaler string, metrics []Utilization) []api.Finding {
	if len(metrics) == 0 {
		return nil
	}
	vpa := ActiveVPA(s, t)
	if vpa == nil {
		return nil
	}
	var findings []api.Finding
	for _, metric := range metrics {
		if !slices.ContainsFunc(countedNames(s, t, vpa, metric), func(name string) bool { return vpa.Policy(name).Controls(metric.Resource) }) {
			continue
		}
		remedy := fmt.Sprintf("take %s out of the controlledResources of %s, or scale on another metric", metric.Resource, vpa)
		if s.Origin(vpa.Object) != framework.Manifest {
			remedy += "\n" + framework.Remedy("to have the VPA only advise", vpa.Patch(s, `{"spec":{"updatePolicy":{"updateMode":"Off"}}}`))
		}
		findings = append(findings, ruleVPAConflict.Raise(remedy,
			"%s scales on %s as a share of the request, and %s (mode %s) changes that request, so each reacts to the other",
			autoscaler, metric.Resource, vpa, vpa.Mode()))
	}
	return findings
}

// countedNames returns the containers that a metric is taken from. Where the pod is not known, the VPA's policies name them.
func countedNames(s *framework.Snapshot, t *framework.Target, vpa *VPA, metric Utilization) []string {
	if metric.Container != "" {
		return []string{metric.Container}
	}
	var names []string
	for _, spec := range templates(s, t) {
		for _, container := range metric.Counted(spec) {
			names = append(names, container.Name)
		}
	}
	if names != nil {
		return names
	}
	for _, policy := range vpa.Spec.ResourcePolicy.ContainerPolicies {
		names = append(names, policy.ContainerName)
	}
	if names == nil {
		return []string{"*"}
	}
	return names
}

func templates(s *framework.Snapshot, t *framework.Target) []*corev1.PodSpec {
	shape := s.Shape(t)
	if shape == nil {
		return nil
	}
	var specs []*corev1.PodSpec
	for _, set := range shape.Pods {
		specs = append(specs, &set.Template.Spec)
	}
	return specs
}

// MissingRequests reports the metrics of an autoscaler that fail because a container has no request.
// A listing reads a target's pods only if its template lacks a request, or if suspected is set.
func MissingRequests(s *framework.Snapshot, t *framework.Target, autoscaler string, metrics []Utilization, suspected bool) []api.Finding {
	var findings []api.Finding
	for _, metric := range metrics {
		lacking := metric.lacking(templates(s, t))
		view := s
		if !suspected && len(lacking) == 0 {
			view = s.ForDetail()
		}
		if running := runningSpecs(view, t); len(running) > 0 {
			lacking = metric.lacking(running)
		} else if len(lacking) > 0 && defaulted(s, t.Ref.Namespace, metric.Resource) {
			continue
		}
		if len(lacking) > 0 {
			findings = append(findings, ruleMissingRequests.Raise(
				fmt.Sprintf("set resources.requests.%s there, or aim at an AverageValue, which needs no request", metric.Resource),
				"%s scales on %s as a share of the request, and cannot: there is no %s request in container %s",
				autoscaler, metric.Resource, metric.Resource, strings.Join(lacking, ", ")))
		}
	}
	return findings
}

func runningSpecs(s *framework.Snapshot, t *framework.Target) []*corev1.PodSpec {
	if t.Kind == nil {
		return nil
	}
	all, _ := t.Kind.Pods(s, t)
	var specs []*corev1.PodSpec
	for _, pod := range all {
		if !pods.Terminating(pod) {
			specs = append(specs, &pod.Spec)
		}
	}
	return specs
}

// lacking names the counted containers that have no request. A limit stands in for one, as the API server copies it.
func (u Utilization) lacking(specs []*corev1.PodSpec) []string {
	var names []string
	for _, spec := range specs {
		if u.Container == "" && spec.Resources != nil && u.requested(*spec.Resources) {
			continue
		}
		for _, container := range u.Counted(spec) {
			if !u.requested(container.Resources) && !slices.Contains(names, container.Name) {
				names = append(names, container.Name)
			}
		}
	}
	return names
}

func (u Utilization) requested(resources corev1.ResourceRequirements) bool {
	return has(resources.Requests, u.Resource) || has(resources.Limits, u.Resource)
}

// defaulted says whether a LimitRange gives containers a request for the resource.
// The API server derives the default request from default, max or min if it is not set.
func defaulted(s *framework.Snapshot, namespace string, resource corev1.ResourceName) bool {
	ranges, _ := framework.List[corev1.LimitRange](s, framework.Query{Kind: schema.GroupKind{Kind: "LimitRange"}, Namespace: namespace})
	for _, limitRange := range ranges {
		for _, item := range limitRange.Spec.Limits {
			if item.Type != corev1.LimitTypeContainer {
				continue
			}
			if has(item.DefaultRequest, resource) || has(item.Default, resource) || has(item.Max, resource) || has(item.Min, resource) {
				return true
			}
		}
	}
	return false
}

func has(list corev1.ResourceList, resource corev1.ResourceName) bool {
	_, present := list[resource]
	return present
}
