package plan_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	pkgcluster "github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/ledger"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// memoryCluster serves the objects of a rule case.
type memoryCluster struct {
	objects          []framework.Object
	documents        []framework.Document
	scalable, denied []string
}

var (
	clusterScoped = []string{
		"Node", "Namespace", "PersistentVolume", "StorageClass", "RuntimeClass", "PriorityClass", "CustomResourceDefinition",
		"NodePool", "DeviceClass", "ResourceSlice", "ValidatingAdmissionPolicy", "ValidatingWebhookConfiguration",
	}
	builtInScalable = []string{"Deployment.apps", "StatefulSet.apps", "ReplicaSet.apps", "ReplicationController"}
)

func newMemoryCluster(t *testing.T, file caseFile, c ruleCase) *memoryCluster {
	t.Helper()
	cluster := &memoryCluster{scalable: slices.Concat(file.Scalable, builtInScalable), denied: c.Denied}
	for i, content := range patched(t, file.Objects, c.With) {
		if slices.Contains(c.Without, content.GetKind()+"/"+content.GetName()) {
			continue
		}
		cluster.documents = append(cluster.documents, framework.Document{
			Content: content.DeepCopy(), File: "case.yaml", Index: i + 1,
			Line: func(...string) int { return i + 1 },
			Keys: func(path ...string) []string { return sortedKeys(content, path) },
		})
		fillMetadata(content, slices.Contains(c.Mode, "offline"))
		object, err := snapshot.Typed(content)
		if err != nil {
			t.Fatal(err)
		}
		if !c.in("offline") {
			pkgcluster.Trim(object, c.in("wide"))
		}
		cluster.objects = append(cluster.objects, object)
	}
	pages := map[string]*corev1.ConfigMap{}
	for _, entry := range c.Ledger {
		if page := pages[ledger.PageOf(entry.Key)]; page != nil {
			page.Data[entry.Key] = string(entry.Entry)
			continue
		}
		page := ledger.NewPage(caseNamespace, entry.Key, string(entry.Entry))
		pages[page.Name], cluster.objects = page, append(cluster.objects, page)
	}
	return cluster
}

func sortedKeys(content *unstructured.Unstructured, path []string) []string {
	mapping, _, _ := unstructured.NestedMap(content.Object, path...)
	var keys []string
	for key := range mapping {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// patched merges each patch into the object of its kind and name, or adds it as a new object.
func patched(t *testing.T, objects, patches []json.RawMessage) []*unstructured.Unstructured {
	t.Helper()
	decode := func(text []byte) *unstructured.Unstructured {
		content := &unstructured.Unstructured{}
		if err := utiljson.Unmarshal(text, &content.Object); err != nil {
			t.Fatal(err)
		}
		return content
	}
	var all []*unstructured.Unstructured
	for _, text := range objects {
		all = append(all, decode(text))
	}
	for _, text := range patches {
		patch := decode(text)
		i := slices.IndexFunc(all, func(o *unstructured.Unstructured) bool {
			return o.GetKind() == patch.GetKind() && o.GetName() == patch.GetName()
		})
		if i < 0 {
			all = append(all, patch)
			continue
		}
		original, _ := all[i].MarshalJSON()
		merged, err := jsonpatch.MergePatch(original, text)
		if err != nil {
			t.Fatal(err)
		}
		all[i] = decode(merged)
	}
	return all
}

func fillMetadata(content *unstructured.Unstructured, offline bool) {
	if content.GetNamespace() == "" && !slices.Contains(clusterScoped, content.GetKind()) {
		content.SetNamespace(caseNamespace)
	}
	if offline {
		return
	}
	if content.GetUID() == "" {
		content.SetUID(types.UID("uid-" + strings.ToLower(content.GetKind()) + "-" + content.GetName()))
	}
	if _, given, _ := unstructured.NestedString(content.Object, "metadata", "resourceVersion"); !given {
		content.SetResourceVersion("1")
	}
	if content.GetGeneration() == 0 {
		content.SetGeneration(1)
	}
	if created := content.GetCreationTimestamp(); created.IsZero() {
		content.SetCreationTimestamp(metav1.NewTime(caseTime.Add(-24 * time.Hour)))
	}
}

func (m *memoryCluster) ofKind(kind schema.GroupKind) []framework.Object {
	return slices.DeleteFunc(slices.Clone(m.objects), func(object framework.Object) bool { return framework.KindOf(object) != kind })
}

func (m *memoryCluster) APIKind(kind schema.GroupKind) (framework.APIKind, bool) {
	served := framework.APIKind{
		GroupVersionKind: kind.WithVersion("v1"),
		Namespaced:       !slices.Contains(clusterScoped, kind.Kind),
		Scalable:         slices.Contains(m.scalable, kind.String()),
	}
	plural, _ := meta.UnsafeGuessKindToResource(served.GroupVersionKind)
	served.Resource = plural.Resource
	if objects := m.ofKind(kind); len(objects) > 0 {
		served.GroupVersionKind = objects[0].GetObjectKind().GroupVersionKind()
		return served, true
	}
	// The cluster is older than 1.36 unless a case has a MutatingAdmissionPolicy.
	if kind.Kind == "MutatingAdmissionPolicy" {
		return served, false
	}
	builtIn := !strings.Contains(kind.Group, ".") || (strings.HasSuffix(kind.Group, ".k8s.io") && kind.Group != "autoscaling.k8s.io")
	return served, builtIn || served.Scalable || slices.Contains(m.denied, kind.Kind)
}

func (*memoryCluster) Unserved(schema.GroupKind) framework.Read {
	return framework.Read{State: framework.Absent}
}

func (m *memoryCluster) Fetch(_ context.Context, q framework.Query) snapshot.Result {
	if slices.Contains(m.denied, q.Kind.Kind) {
		err := apierrors.NewForbidden(schema.GroupResource{Resource: q.Kind.Kind}, q.Name, errors.New("denied by the case"))
		return snapshot.Result{Read: framework.Read{State: framework.Denied, Err: err}}
	}
	if q.DryRunCreate != "" {
		return m.admitPod(q.DryRunCreate)
	}
	result := snapshot.Select(m.ofKind(q.Kind), q)
	result.Objects = slices.DeleteFunc(slices.Clone(result.Objects), func(object framework.Object) bool { return !matchesFields(object, q.Fields) })
	if q.Limit > 0 && len(result.Objects) > q.Limit {
		return snapshot.Result{Read: framework.Read{State: framework.Skipped}}
	}
	for i, object := range result.Objects {
		switch {
		case q.DryRunPatch != "":
			return admit(object, q.DryRunPatch)
		case q.MetadataOnly:
			partial := meta.AsPartialObjectMetadata(object)
			partial.SetGroupVersionKind(object.GetObjectKind().GroupVersionKind())
			result.Objects[i] = partial
		case q.Scale:
			result.Objects[i] = scaleOf(object)
		}
	}
	return result
}

// admitPod answers as the annotations of the pod's template say: case/refused is the server's reason, case/only the one
// image that it holds for, and case/sidecar the cpu of a container that is added. With none, the user may create no pod.
func (m *memoryCluster) admitPod(text string) snapshot.Result {
	pod := &corev1.Pod{}
	_ = json.Unmarshal([]byte(text), pod)
	reason, only, sidecar := pod.Annotations["case/refused"], pod.Annotations["case/only"], pod.Annotations["case/sidecar"]
	switch {
	case reason == "" && sidecar == "":
		reason = `User "case" cannot create resource "pods"`
	case sidecar != "":
		requests := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(sidecar)}
		pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: "sidecar", Resources: corev1.ResourceRequirements{Requests: requests}})
	case only != "" && pod.Spec.Containers[0].Image != only:
		reason = ""
	}
	if reason == "" {
		return snapshot.Result{Objects: []framework.Object{pod}, Read: framework.Read{State: framework.Loaded}}
	}
	err := apierrors.NewForbidden(schema.GroupResource{Resource: "pods"}, pod.Name, errors.New(reason))
	return snapshot.Result{Read: framework.Read{State: framework.Denied, Err: err}}
}

// admit plays a webhook, which rejects every change to an object with the annotation case/rejected,
// or with case/only those whose patch has that text.
func admit(object framework.Object, patch string) snapshot.Result {
	reason, rejected := object.GetAnnotations()["case/rejected"]
	if !rejected || !strings.Contains(patch, object.GetAnnotations()["case/only"]) {
		return snapshot.Result{Objects: []framework.Object{object}, Read: framework.Read{State: framework.Loaded}}
	}
	err := apierrors.NewBadRequest(`admission webhook "case.example.com" denied the request: ` + reason)
	return snapshot.Result{Read: framework.Read{State: framework.Failed, Err: err}}
}

func matchesFields(object framework.Object, selector string) bool {
	content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	parsed, values := fields.ParseSelectorOrDie(selector), fields.Set{}
	for _, requirement := range parsed.Requirements() {
		values[requirement.Field], _, _ = unstructured.NestedString(content, strings.Split(requirement.Field, ".")...)
	}
	return parsed.Matches(values)
}

func scaleOf(object framework.Object) *autoscalingv1.Scale {
	content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	desired, _, _ := unstructured.NestedInt64(content, "spec", "replicas")
	current, _, _ := unstructured.NestedInt64(content, "status", "replicas")
	selector, _, _ := unstructured.NestedString(content, "status", "selector")
	return &autoscalingv1.Scale{
		ObjectMeta: meta.AsPartialObjectMetadata(object).ObjectMeta,
		Spec:       autoscalingv1.ScaleSpec{Replicas: int32(desired)},
		Status:     autoscalingv1.ScaleStatus{Replicas: int32(current), Selector: selector},
	}
}
