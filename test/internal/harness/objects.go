package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"
)

// Apply runs "kubectl apply" on YAML strings and typed objects.
func (h *H) Apply(objects ...any) {
	h.Helper()
	// Older versions of kubectl take a stream that starts with a brace for JSON.
	h.WithStdin("---\n" + h.YAML(objects...)).Kubectl("apply -f -")
}

// YAML joins YAML strings and typed objects, which need their apiVersion and kind, into one manifest.
func (h *H) YAML(objects ...any) string {
	h.Helper()
	var documents []string
	for _, object := range objects {
		text, ok := object.(string)
		if !ok {
			data, err := yaml.Marshal(object)
			h.Must(err)
			text = string(data)
		}
		documents = append(documents, text)
	}
	return strings.Join(documents, "\n---\n")
}

// SetStatus merges YAML or JSON into the status of a target such as "mysql/orders".
func (h *H) SetStatus(target, status string) {
	h.Helper()
	patch, err := yaml.YAMLToJSON([]byte(status))
	h.Must(err)
	h.Kubectl("patch --subresource=status --type=merge "+target, fmt.Sprintf(`--patch={"status":%s}`, patch))
}

// Field returns the value of a JSONPath such as ".spec.replicas" in a target such as "deploy/web".
func (h *H) Field(target, path string) string {
	h.Helper()
	return h.Kubectl("get "+target, "--output=jsonpath={"+path+"}").Stdout
}

// WaitField waits until Field returns the value.
func (h *H) WaitField(target, path, want string) {
	h.Helper()
	h.Until(func() error {
		if got := h.TryKubectl("get "+target, "--output=jsonpath={"+path+"}"); got.ExitCode != 0 || got.Stdout != want {
			return fmt.Errorf("want %q:\n%s", want, got)
		}
		return nil
	})
}

// WantReplicas asserts a target's .spec.replicas.
func (h *H) WantReplicas(target string, want int) {
	h.Helper()
	if got := h.Field(target, ".spec.replicas"); got != strconv.Itoa(want) {
		h.Fatalf("%s has %s replicas, want %d", target, got, want)
	}
}

// WaitRollout waits until Deployments and StatefulSets, such as "deploy/web", have rolled out.
func (h *H) WaitRollout(targets ...string) {
	h.Helper()
	for _, target := range targets {
		h.Kubectl("rollout status "+target, "--timeout="+Patience.String())
	}
}

// Pods returns the namespace's pods that match a label selector.
func (h *H) Pods(selector string) []corev1.Pod {
	h.Helper()
	pods, err := h.Client.CoreV1().Pods(h.Namespace).List(h.Context(), metav1.ListOptions{LabelSelector: selector})
	h.Must(err)
	return pods.Items
}

// WaitPods waits until exactly n pods that match a label selector are in a state, as PodState names it.
func (h *H) WaitPods(selector string, n int, state string) {
	h.Helper()
	h.Until(func() error {
		states := map[string]int{}
		for _, pod := range h.Pods(selector) {
			states[PodState(&pod)]++
		}
		if states[state] != n {
			return fmt.Errorf("want %d %s pods with %s, have %v", n, state, selector, states)
		}
		return nil
	})
}

// PodState returns "Terminating", "Unschedulable", a waiting reason such as "ImagePullBackOff", "Ready",
// "Unready" or "Pending".
func PodState(pod *corev1.Pod) string {
	if pod.DeletionTimestamp != nil {
		return "Terminating"
	}
	for _, container := range pod.Status.ContainerStatuses {
		if container.State.Waiting != nil {
			return container.State.Waiting.Reason
		}
	}
	for _, condition := range pod.Status.Conditions {
		switch {
		case condition.Reason == corev1.PodReasonUnschedulable:
			return "Unschedulable"
		case condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue:
			return "Ready"
		case condition.Type == corev1.PodReady && pod.Status.Phase == corev1.PodRunning:
			return "Unready"
		}
	}
	return "Pending"
}

// ReleasePods takes HoldFinalizer off the namespace's pods.
func (h *H) ReleasePods() {
	h.Helper()
	h.Must(h.releasePods(h.Context()))
}

func (h *H) releasePods(ctx context.Context) error {
	const patch = `{"metadata":{"$deleteFromPrimitiveList/finalizers":["` + HoldFinalizer + `"]}}`
	client := h.Client.CoreV1().Pods(h.Namespace)
	pods, err := client.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var errs []error
	for _, pod := range pods.Items {
		if !slices.Contains(pod.Finalizers, HoldFinalizer) {
			continue
		}
		if _, err := client.Patch(ctx, pod.Name, types.StrategicMergePatchType, []byte(patch), metav1.PatchOptions{}); !apierrors.IsNotFound(err) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
