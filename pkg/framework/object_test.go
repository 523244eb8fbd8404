package framework

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestValueAt(t *testing.T) {
	document := map[string]any{"spec": map[string]any{"none": nil, "list": []any{"a", map[string]any{"n": 2}}}}
	pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app"}}}}
	for _, c := range []struct {
		node, want any
		path       string
		found      bool
	}{
		{document, 2, "spec.list.1.n", true},
		{document, nil, "spec.none", true},
		{document, nil, "spec.none.below", false},
		{document, nil, "spec.other", false},
		{document, nil, "spec.list.2", false},
		{document, nil, "spec.list.-1", false},
		{document, nil, "spec.list.first", false},
		{pod, "app", "spec.containers.0.name", true},
	} {
		if got, found := ValueAt(c.node, strings.Split(c.path, ".")...); got != c.want || found != c.found {
			t.Errorf("%s is %v, %t; want %v, %t", c.path, got, found, c.want, c.found)
		}
	}
}
