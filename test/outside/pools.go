package main

import (
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// pools takes the test bed's Pool kind away from the general plugin for custom resources.
type pools struct{}

var (
	_ framework.Plugin         = pools{}
	_ framework.Kind           = pools{}
	_ framework.Historian      = pools{}
	_ framework.Shaper         = pools{}
	_ framework.Resizer        = pools{}
	_ framework.ComponentJudge = pools{}
)

var ruleWhole = framework.Rule{Code: "OUTSIDE_POOL_IS_WHOLE", Severity: api.SeverityError}

type pool struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Workers struct {
			Count *int32 `json:"count"`
		} `json:"workers"`
	} `json:"spec"`
}

func (pools) Name() string { return "pools" }

func (pools) Rules() []framework.Rule { return []framework.Rule{ruleWhole} }

func (pools) Handles(kind framework.APIKind) bool { return kind.Kind == "Pool" }

func (pools) Targets(s *framework.Snapshot, object framework.Object) []*framework.Target {
	return []*framework.Target{{
		Ref: framework.RefOf(object), Object: object,
		Replicas: api.Replicas{Desired: framework.As[pool](s, object).Spec.Workers.Count},
		Count:    &framework.CountField{Object: object, Path: []string{"spec", "workers", "count"}},
	}}
}

func (pools) Pods(s *framework.Snapshot, t *framework.Target) ([]*corev1.Pod, framework.Read) {
	query := framework.Query{Kind: schema.GroupKind{Kind: "Pod"}, Namespace: t.Ref.Namespace, Labels: "app=" + t.Ref.Name}
	return framework.List[corev1.Pod](s, query)
}

// Progress believes an annotation, which no other plugin would look at.
func (pools) Progress(_ *framework.Snapshot, t *framework.Target, goal framework.Goal) framework.Progress {
	working, _ := strconv.Atoi(t.Object.GetAnnotations()["outside.example/working"])
	return framework.Progress{Done: working == int(goal.Count), Status: fmt.Sprintf("%d of %d at work", working, goal.Count)}
}

func (pools) Revisions(_ *framework.Snapshot, t *framework.Target) []api.Revision {
	return []api.Revision{{Revision: 41, Name: t.Ref.Name + "-41", Desired: t.Desired(), IsCurrent: true}}
}

func (pools) Shape(*framework.Snapshot, *framework.Target) *framework.Shape {
	requests := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m")}
	template := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		Containers: []corev1.Container{{Name: "worker", Resources: corev1.ResourceRequirements{Requests: requests}}},
	}}
	return &framework.Shape{Pods: []framework.PodSet{{Template: template, Count: 1}}}
}

func (pools) Resize(_ *framework.Snapshot, t *framework.Target, spec *corev1.PodSpec) {
	if cpu := annotation(t, "cpu"); cpu != "" {
		spec.Containers[0].Resources.Requests[corev1.ResourceCPU] = resource.MustParse(cpu)
	}
}

func (pools) UnknownComponent(_ *framework.Snapshot, _ []*framework.Target, name string) []api.Finding {
	return []api.Finding{ruleWhole.Raise("", "a pool has no part named %s", name)}
}

// annotation returns one of the annotations by which a test switches these plugins on for a target.
func annotation(t *framework.Target, name string) string {
	if t.Object == nil {
		return ""
	}
	return t.Object.GetAnnotations()["outside.example/"+name]
}
