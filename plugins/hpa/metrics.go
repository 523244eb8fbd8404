package hpa

import (
	"fmt"
	"math"
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

// metric is one metric of an HPA, formatted for display. current is "" if the HPA has no reading.
type metric struct{ name, current, target string }

// metricsOf pairs the metrics with their readings, which the status lists in the same order.
func metricsOf(h *autoscaling.HPA) []metric {
	specs := h.Metrics()
	metrics := make([]metric, len(specs))
	for i, spec := range specs {
		name, target := describeSpec(spec)
		metrics[i] = metric{name: name, target: formatValue(target, autoscalingv2.MetricValueStatus{
			Value: target.Value, AverageValue: target.AverageValue, AverageUtilization: target.AverageUtilization,
		})}
		if i < len(h.Status.CurrentMetrics) && h.Status.CurrentMetrics[i].Type == spec.Type {
			metrics[i].current = formatValue(target, reading(h.Status.CurrentMetrics[i]))
		}
	}
	return metrics
}

func describeSpec(spec autoscalingv2.MetricSpec) (string, autoscalingv2.MetricTarget) {
	switch {
	case spec.Resource != nil:
		return string(spec.Resource.Name), spec.Resource.Target
	case spec.ContainerResource != nil:
		return fmt.Sprintf("%s of container %s", spec.ContainerResource.Name, spec.ContainerResource.Container), spec.ContainerResource.Target
	case spec.Pods != nil:
		return spec.Pods.Metric.Name, spec.Pods.Target
	case spec.Object != nil:
		object := spec.Object.DescribedObject
		return fmt.Sprintf("%s of %s/%s", spec.Object.Metric.Name, strings.ToLower(object.Kind), object.Name), spec.Object.Target
	case spec.External != nil:
		return spec.External.Metric.Name + " (external)", spec.External.Target
	}
	return string(spec.Type), autoscalingv2.MetricTarget{}
}

func reading(status autoscalingv2.MetricStatus) autoscalingv2.MetricValueStatus {
	switch {
	case status.Resource != nil:
		return status.Resource.Current
	case status.ContainerResource != nil:
		return status.ContainerResource.Current
	case status.Pods != nil:
		return status.Pods.Current
	case status.Object != nil:
		return status.Object.Current
	case status.External != nil:
		return status.External.Current
	}
	return autoscalingv2.MetricValueStatus{}
}

// formatValue formats a value in the unit of its target.
func formatValue(target autoscalingv2.MetricTarget, value autoscalingv2.MetricValueStatus) string {
	switch {
	case target.AverageValue != nil && value.AverageValue != nil:
		return value.AverageValue.String() + " per pod"
	case target.AverageUtilization != nil && value.AverageUtilization != nil:
		return fmt.Sprintf("%d%%", *value.AverageUtilization)
	case value.Value != nil:
		return value.Value.String()
	}
	return ""
}

func metricNames(h *autoscaling.HPA) string {
	var names []string
	for _, spec := range h.Metrics() {
		name, _ := describeSpec(spec)
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

func allMeasured(h *autoscaling.HPA) bool {
	statuses := h.Status.CurrentMetrics
	return len(statuses) == len(h.Metrics()) &&
		!slices.ContainsFunc(statuses, func(status autoscalingv2.MetricStatus) bool { return status.Type == "" })
}

// readings formats the metrics that have a reading, such as " (cpu is 95% against 70%)".
func readings(h *autoscaling.HPA) string {
	var words []string
	for _, m := range metricsOf(h) {
		if m.current != "" {
			words = append(words, fmt.Sprintf("%s is %s against %s", m.name, m.current, m.target))
		}
	}
	if words == nil {
		return ""
	}
	return " (" + strings.Join(words, ", ") + ")"
}

// whyNoFewer explains why an HPA does not scale down although utilization is under its target:
// with one pod fewer it would be over.
func whyNoFewer(h *autoscaling.HPA) (lines []string) {
	count := h.Status.CurrentReplicas
	if count != h.Status.DesiredReplicas || count <= max(h.Min(), 1) || !allMeasured(h) {
		return nil
	}
	for i, spec := range h.Metrics() {
		name, target := describeSpec(spec)
		now := reading(h.Status.CurrentMetrics[i]).AverageUtilization
		if now == nil || target.AverageUtilization == nil || *now >= *target.AverageUtilization {
			continue
		}
		if fewer := math.Round(float64(*now) * float64(count) / float64(count-1)); fewer > float64(*target.AverageUtilization) {
			lines = append(lines, fmt.Sprintf("%s is under its target, but %d stay: with %d it would be %.0f%%", name, count, count-1, fewer))
		}
	}
	return lines
}
