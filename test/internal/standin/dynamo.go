package standin

import (
	"context"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
)

type dynamoGraph struct {
	resource `json:",inline"`
	Spec     struct {
		Components []dynamoComponent          `json:"components"`
		Services   map[string]dynamoComponent `json:"services"`
	} `json:"spec"`
}

type dynamoComponent struct {
	Name           string `json:"name"`
	Replicas       *int32 `json:"replicas"`
	ScalingAdapter *struct {
		Enabled bool `json:"enabled"`
	} `json:"scalingAdapter"`
	Multinode *struct {
		NodeCount int32 `json:"nodeCount"`
	} `json:"multinode"`
	PodTemplate corev1.PodTemplateSpec `json:"podTemplate"`
}

type dynamoStatus struct {
	Kind      string `json:"componentKind"`
	Replicas  int32  `json:"replicas"`
	Updated   int32  `json:"updatedReplicas"`
	Ready     *int32 `json:"readyReplicas,omitempty"`
	Available *int32 `json:"availableReplicas,omitempty"`
}

type dynamoAdapter struct {
	resource `json:",inline"`
	Spec     struct {
		Replicas int32             `json:"replicas"`
		Ref      map[string]string `json:"dgdRef"`
	} `json:"spec"`
}

// dynamo is the stand-in for one API version, with that version's words.
type dynamo struct {
	*Cluster
	graphs, adapters schema.GroupVersionResource
	// noun is "component" or "service".
	noun string
}

// Dynamo stands in for the Dynamo operator in v1beta1. An adapter passes its count to the graph, and when the
// graph refuses it, keeps it and records an event. The status counts instances, and drops surplus ones before their pods go.
func Dynamo(ctx context.Context, c *Cluster) error { return runDynamo(ctx, c, "v1beta1", "component") }

// DynamoV1alpha1 is [Dynamo] for an older release.
func DynamoV1alpha1(ctx context.Context, c *Cluster) error {
	return runDynamo(ctx, c, "v1alpha1", "service")
}

func runDynamo(ctx context.Context, c *Cluster, version, noun string) error {
	api := schema.GroupVersion{Group: "nvidia.com", Version: version}
	d := dynamo{c, api.WithResource("dynamographdeployments"), api.WithResource("dynamographdeploymentscalingadapters"), noun}
	return each(ctx, c, d.graphs, d.reconcile)
}

// components returns the components by the JSON pointer to each.
func (g *dynamoGraph) components() map[string]dynamoComponent {
	all := map[string]dynamoComponent{}
	for i, component := range g.Spec.Components {
		all[fmt.Sprintf("/spec/components/%d", i)] = component
	}
	for name, component := range g.Spec.Services {
		if component.Name = name; component.ScalingAdapter != nil && !component.ScalingAdapter.Enabled {
			component.ScalingAdapter = nil
		}
		all["/spec/services/"+name] = component
	}
	return all
}

func (m dynamoComponent) count() int32 { return ptr.Deref(m.Replicas, 1) }

func (g *dynamoGraph) child(m dynamoComponent) metav1.ObjectMeta {
	return g.owning(g.Name+"-"+strings.ToLower(m.Name),
		map[string]string{"nvidia.com/dynamo-graph-deployment-name": g.Name, "nvidia.com/dynamo-component": m.Name})
}

func (d dynamo) reconcile(ctx context.Context, g *dynamoGraph) error {
	statuses := map[string]dynamoStatus{}
	for pointer, m := range g.components() {
		if m.ScalingAdapter != nil {
			if err := d.adapt(ctx, g, pointer, m); err != nil {
				return err
			}
		}
		if len(m.PodTemplate.Spec.Containers) == 0 {
			m.PodTemplate.Spec.Containers = []corev1.Container{{Name: "main", Image: image}}
		}
		run := d.runDeployment
		if m.Multinode != nil {
			run = d.runInstances
		}
		var err error
		if statuses[m.Name], err = run(ctx, g, m); err != nil {
			return err
		}
	}
	return d.setStatus(ctx, d.graphs, &g.resource, map[string]any{"observedGeneration": g.Generation, d.noun + "s": statuses})
}

func (d dynamo) adapt(ctx context.Context, g *dynamoGraph, pointer string, m dynamoComponent) error {
	adapters, err := list[dynamoAdapter](ctx, d.Cluster, d.adapters)
	if err != nil {
		return err
	}
	fresh := &dynamoAdapter{resource: resource{
		metav1.TypeMeta{APIVersion: g.APIVersion, Kind: "DynamoGraphDeploymentScalingAdapter"}, g.child(m),
	}}
	fresh.Spec.Replicas, fresh.Spec.Ref = m.count(), map[string]string{"name": g.Name, d.noun + "Name": m.Name}
	for _, adapter := range adapters {
		if !maps.Equal(adapter.Spec.Ref, fresh.Spec.Ref) {
			continue
		}
		if adapter.Spec.Replicas == m.count() {
			return d.setStatus(ctx, d.adapters, &adapter.resource, map[string]any{"replicas": m.count(), "selector": labels.Set(fresh.Labels).String()})
		}
		err := d.set(ctx, d.graphs, &g.resource, pointer+"/replicas", adapter.Spec.Replicas)
		if apierrors.IsInvalid(err) {
			return d.recordFailure(ctx, adapter, err)
		}
		return err
	}
	return d.create(ctx, d.adapters, fresh)
}

func (d dynamo) recordFailure(ctx context.Context, adapter *dynamoAdapter, cause error) error {
	_, err := d.client.CoreV1().Events(d.namespace).Create(ctx, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Name: fmt.Sprintf("%s.%d", adapter.Name, adapter.Generation)},
		InvolvedObject: corev1.ObjectReference{Kind: adapter.Kind, Namespace: d.namespace, Name: adapter.Name, UID: adapter.UID},
		Type:           corev1.EventTypeWarning, Reason: "UpdateFailed", Message: cause.Error(), LastTimestamp: metav1.Now(),
	}, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

func (d dynamo) runDeployment(ctx context.Context, g *dynamoGraph, m dynamoComponent) (dynamoStatus, error) {
	child, err := d.deployment(ctx, g.child(m), m.PodTemplate.Spec, m.count())
	if err != nil {
		return dynamoStatus{}, err
	}
	seen := child.Status
	return dynamoStatus{"Deployment", seen.Replicas, seen.UpdatedReplicas, &seen.ReadyReplicas, &seen.AvailableReplicas}, d.resize(ctx, child, m.count())
}

// runInstances makes bare pods where Grove would, and like Grove's scaling group reports no ready count.
func (d dynamo) runInstances(ctx context.Context, g *dynamoGraph, m dynamoComponent) (dynamoStatus, error) {
	status := dynamoStatus{Kind: "PodCliqueScalingGroup", Replicas: m.count(), Updated: m.count(), Available: new(m.count())}
	pods, err := d.pods(ctx, g.child(m).Labels)
	for instance := range m.count() {
		whole := true
		for node := int32(0); node < m.Multinode.NodeCount && err == nil; node++ {
			pod := &corev1.Pod{ObjectMeta: g.child(m), Spec: m.PodTemplate.Spec}
			pod.Name += fmt.Sprintf("-%d-%d", instance, node)
			if whole = whole && ready(pods[pod.Name]); pods[pod.Name] == nil {
				err = d.createPod(ctx, pod)
			}
			delete(pods, pod.Name)
		}
		if !whole {
			*status.Available--
		}
	}
	for surplus := range pods {
		if err == nil && !g.held() {
			err = d.deletePod(ctx, surplus)
		}
	}
	return status, err
}
