package custom

import (
	"math"
	"regexp"
	"slices"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

func (p plugin) Targets(s *framework.Snapshot, object framework.Object) []*framework.Target {
	content, ok := object.(*unstructured.Unstructured)
	v, read := versionOf(s, object)
	if !ok || read.State == framework.Pending {
		return nil
	}
	t := &framework.Target{Ref: framework.RefOf(object), Object: object, Count: &framework.CountField{Object: object}}
	if v != nil {
		readByDefinition(t, content, v)
	} else {
		readByScale(s, t, content)
	}
	if _, err := labels.Parse(t.Selector); err != nil {
		t.Selector = ""
	}
	t.Replicas.PodsPerReplica = new(podsPerReplica(t, content))
	if slices.Equal(t.Count.Path, []string{"spec", "shards"}) {
		t.Replicas.Unit = "shard"
	}
	t.Replicas.Ready = readyCount(content, v, *t.Replicas.PodsPerReplica)
	if t.Replicas.Ready == nil {
		if selected, read := p.Pods(s, t); read.State == framework.Loaded {
			t.Replicas.Ready = new(pods.Count(selected).Ready / *t.Replicas.PodsPerReplica)
		}
	}
	return []*framework.Target{t}
}

func readByDefinition(t *framework.Target, content *unstructured.Unstructured, v *version) {
	paths := v.Subresources.Scale
	t.Count.Path = splitPath(paths.Spec)
	t.Replicas.Desired = countAt(content, t.Count.Path...)
	t.Replicas.Current = countAt(content, splitPath(paths.Status)...)
	t.Count.Unset = t.Replicas.Desired == nil
	t.Selector, _, _ = unstructured.NestedString(content.Object, splitPath(paths.Selector)...)
}

// unsetCount matches the API server's error for the Scale of an object whose count is not set.
var unsetCount = regexp.MustCompile(`the spec replicas field "([^"]+)" does not exist`)

func readByScale(s *framework.Snapshot, t *framework.Target, content *unstructured.Unstructured) {
	query := framework.QueryFor(content)
	query.Scale, query.Optional = true, true
	scale, read := framework.Get[autoscalingv1.Scale](s, query)
	if scale != nil {
		t.Replicas.Desired, t.Replicas.Current, t.Selector = new(scale.Spec.Replicas), new(scale.Status.Replicas), scale.Status.Selector
		// The Scale does not name the count's field. If only one field of the spec has its value, that must be it.
		if paths := fieldsWithValue(content.Object["spec"], int64(scale.Spec.Replicas), []string{"spec"}); len(paths) == 1 {
			t.Count.Path = paths[0]
		}
		return
	}
	if read.Err == nil {
		return
	}
	if match := unsetCount.FindStringSubmatch(read.Err.Error()); match != nil {
		t.Count.Path, t.Count.Unset = splitPath(match[1]), true
		return
	}
	s.Require(query)
}

func fieldsWithValue(node any, value int64, path []string) [][]string {
	if number, ok := node.(int64); ok && number == value {
		return [][]string{path}
	}
	var found [][]string
	children, _ := node.(map[string]any)
	for name, child := range children {
		found = append(found, fieldsWithValue(child, value, slices.Concat(path, []string{name}))...)
	}
	return found
}

// podsPerReplica is above 1 for a resource that scales by shards, each of which runs spec.replicas pods.
func podsPerReplica(t *framework.Target, content *unstructured.Unstructured) int32 {
	if !slices.Equal(t.Count.Path, []string{"spec", "shards"}) {
		return 1
	}
	return max(1, ptr.Deref(countAt(content, "spec", "replicas"), 1))
}

// readyCount reads status.readyReplicas.
// Controllers omit a 0, so a missing field is 0 if the CRD declares it and gives no selector to count pods by.
func readyCount(content *unstructured.Unstructured, v *version, podsPerReplica int32) *int32 {
	if ready := countAt(content, "status", "readyReplicas"); ready != nil {
		return new(*ready / podsPerReplica)
	}
	if v != nil && v.Subresources.Scale.Selector == "" {
		if _, declared := v.Schema.Root.at("status", "readyReplicas"); declared {
			return new(int32(0))
		}
	}
	return nil
}

func countAt(content *unstructured.Unstructured, path ...string) *int32 {
	count, found, _ := unstructured.NestedInt64(content.Object, path...)
	if !found || count < 0 || count > math.MaxInt32 {
		return nil
	}
	return new(int32(count))
}
