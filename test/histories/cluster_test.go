package histories

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"
)

var (
	deployments = appsv1.SchemeGroupVersion.WithResource("deployments")
	hpas        = autoscalingv2.SchemeGroupVersion.WithResource("horizontalpodautoscalers")
)

// observe returns each app's values, once the HPA's controller has brought the counts inside the bounds.
func (y *history) observe(controllerMayLag bool) map[string]values {
	if controllerMayLag {
		y.waitForController()
	}
	h, live := y.h, map[string]values{}
	h.Until(func() error {
		workloads, err := h.Client.AppsV1().Deployments(h.Namespace).List(h.Context(), metav1.ListOptions{})
		h.Must(err)
		for _, workload := range workloads.Items {
			live[workload.Name] = values{int(*workload.Spec.Replicas), none, none}
		}
		autoscalers, err := h.Client.AutoscalingV2().HorizontalPodAutoscalers(h.Namespace).List(h.Context(), metav1.ListOptions{})
		h.Must(err)
		for _, hpa := range autoscalers.Items {
			now := values{live[hpa.Name].count, int(*hpa.Spec.MinReplicas), int(hpa.Spec.MaxReplicas)}
			if now.enforce(now.count) != now.count {
				return fmt.Errorf("the HPA's controller leaves %s at %s", hpa.Name, now)
			}
			live[hpa.Name] = now
		}
		return nil
	})
	return live
}

// waitForController returns when the HPA's controller no longer acts on old bounds. It has then synced an HPA
// that was created after they changed.
func (y *history) waitForController() {
	h := y.h
	client := h.Client.AutoscalingV2().HorizontalPodAutoscalers(h.Namespace)
	marker, err := client.Create(h.Context(), &autoscalingv2.HorizontalPodAutoscaler{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "marker-"},
		Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: "marker"},
			MaxReplicas:    1,
		},
	}, metav1.CreateOptions{})
	h.Must(err)
	h.Eventually("a sync of "+marker.Name, func() bool {
		now, err := client.Get(h.Context(), marker.Name, metav1.GetOptions{})
		h.Must(err)
		return len(now.Status.Conditions) > 0
	})
	h.Must(client.Delete(h.Context(), marker.Name, metav1.DeleteOptions{}))
}

// recreate deletes the objects of a resource and creates them again, with their managed fields.
func (y *history) recreate(resource schema.GroupVersionResource) {
	h := y.h
	client := h.Dynamic.Resource(resource).Namespace(h.Namespace)
	backup, err := client.List(h.Context(), metav1.ListOptions{})
	h.Must(err)
	for _, object := range backup.Items {
		h.Must(client.Delete(h.Context(), object.GetName(), metav1.DeleteOptions{}))
		object.SetResourceVersion("")
		object.SetUID("")
		_, err := client.Create(h.Context(), &object, metav1.CreateOptions{})
		h.Must(err)
		// A create gives every field to its own manager.
		patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"managedFields": object.GetManagedFields()}})
		h.Must(err)
		_, err = client.Patch(h.Context(), object.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
		h.Must(err)
	}
}

// releaseManifest returns the values that Helm has stored for a revision, and that a rollback applies.
func (y *history) releaseManifest(number int) map[string]values {
	h := y.h
	secret, err := h.Client.CoreV1().Secrets(h.Namespace).Get(h.Context(), fmt.Sprint("sh.helm.release.v1.shop.v", number), metav1.GetOptions{})
	h.Must(err)
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(secret.Data["release"])))
	h.Must(err)
	var release struct{ Manifest string }
	h.Must(json.NewDecoder(unzipped).Decode(&release))

	stored := map[string]values{}
	for _, a := range y.apps {
		stored[a.name] = values{none, none, none}
	}
	for document := range strings.SplitSeq(release.Manifest, "\n---") {
		var object struct {
			Metadata struct{ Name string }
			Spec     struct{ Replicas, MinReplicas, MaxReplicas *int }
		}
		h.Must(yaml.Unmarshal([]byte(document), &object))
		old, spec := stored[object.Metadata.Name], object.Spec
		stored[object.Metadata.Name] = values{
			ptr.Deref(spec.Replicas, old.count), ptr.Deref(spec.MinReplicas, old.min), ptr.Deref(spec.MaxReplicas, old.max),
		}
	}
	return stored
}
