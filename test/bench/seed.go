package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

const seedName = "seed-app"

// seed is one workload and one node as the real controllers leave them: defaults, status, managed fields and all.
type seed struct {
	node        *corev1.Node
	deployment  *appsv1.Deployment
	hpa         *autoscalingv2.HorizontalPodAutoscaler
	replicaSets []appsv1.ReplicaSet
	pods        []corev1.Pod
}

// growSeed rolls seed.yaml out three times on a whole control plane of its own.
func growSeed(ctx context.Context) (_ *seed, err error) {
	plane, err := testbed.Start(ctx, testbed.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, plane.Stop()) }()
	station, err := testbed.NewWorkstation(ctx, plane.Kubeconfig)
	if err != nil {
		return nil, err
	}
	if err := plane.AddNodes(ctx, 1, "32", "128Gi"); err != nil {
		return nil, err
	}
	err = station.Run(ctx, fmt.Sprintf(`
		for tag in 1 2 3; do
			sed "s/TAG/$tag/" %q | kubectl apply -f -
			kubectl rollout status deploy/seed-app --timeout=5m
		done
		until [ "$(kubectl get pods -o name | wc -l)" -eq 2 ]; do sleep 1; done`,
		filepath.Join(testbed.Root(), "test", "bench", "seed.yaml")))
	if err != nil {
		return nil, err
	}
	return readSeed(ctx, kubernetes.NewForConfigOrDie(plane.Config))
}

func readSeed(ctx context.Context, client kubernetes.Interface) (*seed, error) {
	const namespace = metav1.NamespaceDefault
	node, errNode := client.CoreV1().Nodes().Get(ctx, "node-1", metav1.GetOptions{})
	deployment, errDeployment := client.AppsV1().Deployments(namespace).Get(ctx, seedName, metav1.GetOptions{})
	hpa, errHPA := client.AutoscalingV2().HorizontalPodAutoscalers(namespace).Get(ctx, seedName, metav1.GetOptions{})
	replicaSets, errReplicaSets := client.AppsV1().ReplicaSets(namespace).List(ctx, metav1.ListOptions{})
	pods, errPods := client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{})
	if err := errors.Join(errNode, errDeployment, errHPA, errReplicaSets, errPods); err != nil {
		return nil, err
	}
	hpa.Status = steadyStatus()
	return &seed{node: node, deployment: deployment, hpa: hpa, replicaSets: replicaSets.Items, pods: pods.Items}, nil
}

// steadyStatus is what the HPA controller would write if the seed's cluster served metrics.
func steadyStatus() autoscalingv2.HorizontalPodAutoscalerStatus {
	now := metav1.Now()
	return autoscalingv2.HorizontalPodAutoscalerStatus{
		CurrentReplicas: 2,
		DesiredReplicas: 2,
		CurrentMetrics: []autoscalingv2.MetricStatus{{
			Type: autoscalingv2.ResourceMetricSourceType,
			Resource: &autoscalingv2.ResourceMetricStatus{
				Name: corev1.ResourceCPU, Current: autoscalingv2.MetricValueStatus{AverageUtilization: new(int32(65))},
			},
		}},
		Conditions: []autoscalingv2.HorizontalPodAutoscalerCondition{
			{Type: autoscalingv2.AbleToScale, Status: corev1.ConditionTrue, Reason: "ReadyForNewScale", LastTransitionTime: now},
			{Type: autoscalingv2.ScalingActive, Status: corev1.ConditionTrue, Reason: "ValidMetricFound", LastTransitionTime: now},
			{Type: autoscalingv2.ScalingLimited, Status: corev1.ConditionFalse, Reason: "DesiredWithinRange", LastTransitionTime: now},
		},
	}
}
