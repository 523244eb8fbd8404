package dynamo

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const mainContainer = "main"

// legacyPodSpec is how v1alpha1 describes a component's pods.
type legacyPodSpec struct {
	Resources struct {
		Requests legacyResources `json:"requests"`
		Limits   legacyResources `json:"limits"`
	} `json:"resources"`
	ExtraPodMetadata struct {
		Labels map[string]string `json:"labels"`
	} `json:"extraPodMetadata"`
	ExtraPodSpec struct {
		corev1.PodSpec `json:",inline"`
		MainContainer  corev1.Container `json:"mainContainer"`
	} `json:"extraPodSpec"`
}

type legacyResources struct {
	CPU     *resource.Quantity  `json:"cpu"`
	Memory  *resource.Quantity  `json:"memory"`
	GPU     *resource.Quantity  `json:"gpu"`
	GPUType corev1.ResourceName `json:"gpuType"`
	Custom  corev1.ResourceList `json:"custom"`
}

// Shape returns all pods of an instance as one replica, because an instance cannot run with only some of them.
func (plugin) Shape(s *framework.Snapshot, t *framework.Target) *framework.Shape {
	m := locate(s, t.Object, t.Ref.Component).component
	if m == nil || !m.hasOnlyNodePods() || m.nodeCount() < 1 {
		return nil
	}
	pods := m.podSets()
	for _, set := range pods {
		set.Template.Namespace = t.Ref.Namespace
	}
	return &framework.Shape{Pods: pods}
}

// podSets returns the pods of one instance. A role may have a template of its own.
func (m *component) podSets() []framework.PodSet {
	if !slices.ContainsFunc(m.Roles, func(r role) bool { return r.PodTemplate != nil }) {
		return []framework.PodSet{{Template: m.template(nil), Count: m.nodeCount()}}
	}
	var pods []framework.PodSet
	for _, r := range m.Roles {
		if count, known := m.podsOfRole(r.Name); known && count > 0 {
			pods = append(pods, framework.PodSet{Template: m.template(r.PodTemplate), Count: count})
		}
	}
	return pods
}

func (m *component) template(ofRole *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	template := cmp.Or(ofRole, m.PodTemplate).DeepCopy()
	if template == nil {
		template = m.legacyTemplate()
	}
	template.Labels = labels.Merge(template.Labels, m.labels)
	return template
}

func (l *legacyPodSpec) legacyTemplate() *corev1.PodTemplateSpec {
	main := *l.ExtraPodSpec.MainContainer.DeepCopy()
	main.Name = mainContainer
	main.Resources.Requests = l.Resources.Requests.over(main.Resources.Requests)
	main.Resources.Limits = l.Resources.Limits.over(main.Resources.Limits)
	template := &corev1.PodTemplateSpec{Spec: *l.ExtraPodSpec.DeepCopy()}
	template.Labels = l.ExtraPodMetadata.Labels
	template.Spec.Containers = slices.Insert(template.Spec.Containers, 0, main)
	return template
}

// over writes the resources over those of a container.
func (r legacyResources) over(list corev1.ResourceList) corev1.ResourceList {
	if list == nil {
		list = corev1.ResourceList{}
	}
	named := map[corev1.ResourceName]*resource.Quantity{
		corev1.ResourceCPU: r.CPU, corev1.ResourceMemory: r.Memory, cmp.Or(r.GPUType, "nvidia.com/gpu"): r.GPU,
	}
	for name, amount := range named {
		if amount != nil {
			list[name] = *amount
		}
	}
	maps.Copy(list, r.Custom)
	return list
}
