package standin

import (
	"context"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var rabbitClusters = schema.GroupVersionResource{Group: "rabbitmq.com", Version: "v1beta1", Resource: "rabbitmqclusters"}

const beforeZeroAnnotation = "rabbitmq.com/before-zero-replicas-configured"

type rabbitCluster struct {
	resource `json:",inline"`
	Spec     struct {
		Replicas int32 `json:"replicas"`
	} `json:"spec"`
}

// RabbitMQ stands in for its cluster operator. It grows the StatefulSet, shrinks it only to 0,
// and from there goes back only to the count that it had.
func RabbitMQ(ctx context.Context, c *Cluster) error {
	return each(ctx, c, rabbitClusters, c.reconcileRabbitMQ)
}

func (c *Cluster) reconcileRabbitMQ(ctx context.Context, r *rabbitCluster) error {
	if r.Labels["rabbitmq.com/pauseReconciliation"] == "true" || r.held() {
		return nil
	}
	sets, identity := c.client.AppsV1().StatefulSets(c.namespace), r.owning(r.Name+"-server", map[string]string{"app.kubernetes.io/name": r.Name})
	set, err := sets.Get(ctx, identity.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		_, err = sets.Create(ctx, &appsv1.StatefulSet{ObjectMeta: identity, Spec: appsv1.StatefulSetSpec{
			Replicas: &r.Spec.Replicas, PodManagementPolicy: appsv1.ParallelPodManagement,
			Selector: &metav1.LabelSelector{MatchLabels: identity.Labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: identity.Labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "rabbitmq", Image: image}}},
			},
		}}, metav1.CreateOptions{})
		return err
	}
	if err != nil {
		return err
	}
	wanted, running, before := r.Spec.Replicas, *set.Spec.Replicas, r.Annotations[beforeZeroAnnotation]
	switch {
	case wanted == running, wanted > 0 && wanted < running, running == 0 && before != "" && before != strconv.Itoa(int(wanted)):
		return nil
	case wanted == 0 && before != strconv.Itoa(int(running)):
		metav1.SetMetaDataAnnotation(&r.ObjectMeta, beforeZeroAnnotation, strconv.Itoa(int(running)))
		return c.set(ctx, rabbitClusters, &r.resource, "/metadata/annotations", r.Annotations)
	}
	set.Spec.Replicas = &wanted
	_, err = sets.Update(ctx, set, metav1.UpdateOptions{})
	return err
}
