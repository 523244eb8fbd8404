// Package standin has small controllers that take the place of operators which cannot run on the test bed.
// They make real pods, and keep the habits of the real ones that mislead a reader of the status.
package standin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

// HoldAnnotation on a custom resource stops its stand-in halfway, until it is removed:
// no clone finishes and no surplus pod is removed, while the status goes on being written.
const HoldAnnotation = "standin/hold"

const (
	image  = "registry.k8s.io/pause:3.10"
	period = 200 * time.Millisecond
)

// Operator makes one pass over its resources.
type Operator func(ctx context.Context, c *Cluster) error

// Cluster is one namespace, as the stand-ins see it.
type Cluster struct {
	client    kubernetes.Interface
	dynamic   dynamic.Interface
	namespace string
}

// Run runs the operators in a namespace until the context ends. A pass that loses a race is made again; any other error ends the run.
func Run(ctx context.Context, config *rest.Config, namespace string, operators ...Operator) error {
	config = rest.CopyConfig(config)
	// The field manager is named after the user agent, and "manager" is what real operators send.
	config.QPS, config.UserAgent = -1, "manager"
	client, clientErr := kubernetes.NewForConfig(config)
	untyped, untypedErr := dynamic.NewForConfig(config)
	if err := errors.Join(clientErr, untypedErr); err != nil {
		return err
	}
	cluster := &Cluster{client, untyped, namespace}
	for {
		for _, operator := range operators {
			err := operator(ctx, cluster)
			if err != nil && ctx.Err() == nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) && !apierrors.IsAlreadyExists(err) {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(period):
		}
	}
}

// resource is what every custom resource has.
type resource struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}

func (r *resource) held() bool { return r.Annotations[HoldAnnotation] != "" }

func (r *resource) owning(name string, labels map[string]string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Labels: labels, OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(r, r.GroupVersionKind())}}
}

func list[T any](ctx context.Context, c *Cluster, kind schema.GroupVersionResource) ([]*T, error) {
	found, err := c.dynamic.Resource(kind).Namespace(c.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	items := make([]*T, len(found.Items))
	for i, item := range found.Items {
		items[i] = new(T)
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, items[i]); err != nil {
			return nil, fmt.Errorf("%s %s: %w", kind.Resource, item.GetName(), err)
		}
	}
	return items, nil
}

func each[T any](ctx context.Context, c *Cluster, kind schema.GroupVersionResource, reconcile func(context.Context, *T) error) error {
	items, err := list[T](ctx, c, kind)
	for _, item := range items {
		if err := reconcile(ctx, item); err != nil {
			return err
		}
	}
	return err
}

func (c *Cluster) create(ctx context.Context, kind schema.GroupVersionResource, object any) error {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err == nil {
		_, err = c.dynamic.Resource(kind).Namespace(c.namespace).Create(ctx, &unstructured.Unstructured{Object: content}, metav1.CreateOptions{})
	}
	return err
}

type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

// set writes one field, unless the resource has changed since it was read.
func (c *Cluster) set(ctx context.Context, kind schema.GroupVersionResource, r *resource, path string, value any, subresource ...string) error {
	patch, err := json.Marshal([]operation{{"replace", "/metadata/resourceVersion", r.ResourceVersion}, {"add", path, value}})
	if err == nil {
		_, err = c.dynamic.Resource(kind).Namespace(c.namespace).Patch(ctx, r.Name, types.JSONPatchType, patch, metav1.PatchOptions{}, subresource...)
	}
	return err
}

func (c *Cluster) setStatus(ctx context.Context, kind schema.GroupVersionResource, r *resource, status any) error {
	return c.set(ctx, kind, r, "/status", status, "status")
}

func (c *Cluster) pods(ctx context.Context, labels map[string]string) (map[string]*corev1.Pod, error) {
	selector := metav1.FormatLabelSelector(&metav1.LabelSelector{MatchLabels: labels})
	found, err := c.client.CoreV1().Pods(c.namespace).List(ctx, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return nil, err
	}
	pods := map[string]*corev1.Pod{}
	for i := range found.Items {
		pods[found.Items[i].Name] = &found.Items[i]
	}
	return pods, nil
}

func (c *Cluster) createPod(ctx context.Context, pod *corev1.Pod) error {
	_, err := c.client.CoreV1().Pods(c.namespace).Create(ctx, pod, metav1.CreateOptions{})
	// A new namespace has no default ServiceAccount for a moment, and a quota may be full: an operator tries again.
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

func (c *Cluster) deletePod(ctx context.Context, name string) error {
	return c.client.CoreV1().Pods(c.namespace).Delete(ctx, name, metav1.DeleteOptions{})
}

func ready(pod *corev1.Pod) bool {
	if pod == nil || pod.DeletionTimestamp != nil {
		return false
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			return condition.Status == corev1.ConditionTrue
		}
	}
	return false
}

func condition(r *resource, name string, holds bool, reason string) metav1.Condition {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	// A fixed time keeps an unchanged status from being a write.
	return metav1.Condition{Type: name, Status: status, Reason: reason, ObservedGeneration: r.Generation, LastTransitionTime: r.CreationTimestamp}
}
