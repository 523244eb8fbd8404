package vpa

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

func TestResize(t *testing.T) {
	cpu := func(amount string) corev1.ResourceList {
		if amount == "" {
			return nil
		}
		return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount)}
	}
	type policy = autoscaling.ContainerPolicy
	for name, c := range map[string]struct {
		policy                 policy
		request, limit         string
		wantRequest, wantLimit string
	}{
		"no request":                     {policy{}, "", "", "500m", "0"},
		"the limit keeps its ratio":      {policy{}, "100m", "300m", "500m", "1500m"},
		"a limit alone":                  {policy{}, "", "200m", "500m", "500m"},
		"requests only, under a limit":   {policy{ControlledValues: "RequestsOnly"}, "100m", "300m", "300m", "300m"},
		"the policy caps the advice":     {policy{MaxAllowed: cpu("400m")}, "100m", "", "400m", "0"},
		"the policy raises the advice":   {policy{MinAllowed: cpu("1")}, "100m", "", "1", "0"},
		"the container is exempt":        {policy{Mode: autoscaling.ModeOff}, "100m", "300m", "100m", "300m"},
		"the resource is not its affair": {policy{ControlledResources: &[]corev1.ResourceName{corev1.ResourceMemory}}, "100m", "", "100m", "0"},
	} {
		t.Run(name, func(t *testing.T) {
			resources := corev1.ResourceRequirements{Requests: cpu(c.request), Limits: cpu(c.limit)}
			resize(&resources, c.policy, cpu("500m"))
			if request, limit := resources.Requests.Cpu().String(), resources.Limits.Cpu().String(); request != c.wantRequest || limit != c.wantLimit {
				t.Errorf("request %s and limit %s, want %s and %s", request, limit, c.wantRequest, c.wantLimit)
			}
		})
	}
}
