package dynamo

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	graphKind      = schema.GroupKind{Group: "nvidia.com", Kind: "DynamoGraphDeployment"}
	adapterKind    = schema.GroupKind{Group: "nvidia.com", Kind: "DynamoGraphDeploymentScalingAdapter"}
	standaloneKind = schema.GroupKind{Group: "nvidia.com", Kind: "DynamoComponentDeployment"}
)

const (
	graphLabel     = "nvidia.com/dynamo-graph-deployment-name"
	componentLabel = "nvidia.com/dynamo-component"
)

// graph is a DynamoGraphDeployment. v1beta1 has a list of components, and v1alpha1 a map of services.
type graph struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Components []componentSpec          `json:"components"`
		Services   map[string]componentSpec `json:"services"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64                       `json:"observedGeneration"`
		Components         map[string]*componentStatus `json:"components"`
		Services           map[string]*componentStatus `json:"services"`
	} `json:"status"`
}

// standalone is a DynamoComponentDeployment: one component, with its fields directly in the spec.
type standalone struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              componentSpec `json:"spec"`
	Status            struct {
		ObservedGeneration int64             `json:"observedGeneration"`
		PodSelector        map[string]string `json:"podSelector"`
		Component          *componentStatus  `json:"component"`
		Service            *componentStatus  `json:"service"`
	} `json:"status"`
}

// adapter is a DynamoGraphDeploymentScalingAdapter.
type adapter struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Replicas *int32 `json:"replicas"`
		Ref      struct {
			Name          string `json:"name"`
			ComponentName string `json:"componentName"`
			ServiceName   string `json:"serviceName"`
		} `json:"dgdRef"`
	} `json:"spec"`
}

// componentSpec has the fields of both versions.
type componentSpec struct {
	Name             string `json:"name"`
	Type             string `json:"type"`
	ComponentType    string `json:"componentType"`
	SubComponentType string `json:"subComponentType"`
	Replicas         *int32 `json:"replicas"`
	MinAvailable     *int32 `json:"minAvailable"`
	ScalingAdapter   *struct {
		Enabled bool `json:"enabled"`
	} `json:"scalingAdapter"`
	Multinode *struct {
		NodeCount *int32 `json:"nodeCount"`
	} `json:"multinode"`
	Roles            []role `json:"roles"`
	ProviderOverride struct {
		Value struct {
			MinAvailable *int32 `json:"minAvailable"`
			Spec         struct {
				MinAvailable *int32 `json:"minAvailable"`
			} `json:"spec"`
		} `json:"value"`
	} `json:"providerOverride"`
	EngineGroup  *struct{} `json:"engineGroup"`
	EPPConfig    *struct{} `json:"eppConfig"`
	Experimental struct {
		GPUMemoryService struct {
			Mode string `json:"mode"`
		} `json:"gpuMemoryService"`
	} `json:"experimental"`
	PodTemplate   *corev1.PodTemplateSpec `json:"podTemplate"`
	legacyPodSpec `json:",inline"`
}

type role struct {
	Name        string                  `json:"name"`
	Replicas    *int32                  `json:"replicas"`
	PodTemplate *corev1.PodTemplateSpec `json:"podTemplate"`
}

// componentStatus counts instances, not pods.
type componentStatus struct {
	Kind              string   `json:"componentKind"`
	Name              string   `json:"componentName"`
	Names             []string `json:"componentNames"`
	Replicas          int32    `json:"replicas"`
	UpdatedReplicas   int32    `json:"updatedReplicas"`
	ReadyReplicas     *int32   `json:"readyReplicas"`
	AvailableReplicas *int32   `json:"availableReplicas"`
}

// components returns the components in the order of the list, or of their names.
func (g *graph) components() []*component {
	var all []*component
	add := func(name string, spec componentSpec, status *componentStatus, path ...string) *component {
		spec.Name = name
		one := &component{
			componentSpec: spec, path: path, status: status,
			labels: map[string]string{graphLabel: g.Name, componentLabel: name},
			unseen: statusIsStale(g.Status.ObservedGeneration, g.Generation),
		}
		all = append(all, one)
		return one
	}
	for i, spec := range g.Spec.Components {
		one := add(spec.Name, spec, g.Status.Components[spec.Name], "spec", "components", strconv.Itoa(i))
		one.isListEntry, one.optsIn = true, spec.ScalingAdapter != nil
	}
	for _, name := range slices.Sorted(maps.Keys(g.Spec.Services)) {
		spec := g.Spec.Services[name]
		one := add(name, spec, g.Status.Services[name], "spec", "services", name)
		one.optsIn = spec.ScalingAdapter != nil && spec.ScalingAdapter.Enabled
	}
	return all
}

// component returns nil for a name that the graph does not have.
func (g *graph) component(name string) *component {
	for _, one := range g.components() {
		if one.Name == name {
			return one
		}
	}
	return nil
}

func (d *standalone) component() *component {
	one := &component{
		componentSpec: d.Spec, path: []string{"spec"}, status: d.Status.Component, labels: d.Status.PodSelector,
		unseen: statusIsStale(d.Status.ObservedGeneration, d.Generation),
	}
	one.Name = d.Name
	if one.status == nil {
		one.status = d.Status.Service
	}
	return one
}

// statusIsStale is false if observedGeneration is unset, since old releases do not write it.
func statusIsStale(observed, generation int64) bool { return observed != 0 && observed < generation }
