package standin

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// deployment returns an operator's child, which it creates with the count when it is missing.
func (c *Cluster) deployment(ctx context.Context, identity metav1.ObjectMeta, pod corev1.PodSpec, count int32) (*appsv1.Deployment, error) {
	deployments := c.client.AppsV1().Deployments(c.namespace)
	live, err := deployments.Get(ctx, identity.Name, metav1.GetOptions{})
	if !apierrors.IsNotFound(err) {
		return live, err
	}
	return deployments.Create(ctx, &appsv1.Deployment{ObjectMeta: identity, Spec: appsv1.DeploymentSpec{
		Replicas: &count,
		Selector: &metav1.LabelSelector{MatchLabels: identity.Labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: identity.Labels}, Spec: pod},
	}}, metav1.CreateOptions{})
}

// resize sets a child's count, and so undoes a direct scale of it.
func (c *Cluster) resize(ctx context.Context, child *appsv1.Deployment, count int32) error {
	if *child.Spec.Replicas == count {
		return nil
	}
	child.Spec.Replicas = &count
	_, err := c.client.AppsV1().Deployments(c.namespace).Update(ctx, child, metav1.UpdateOptions{})
	return err
}
