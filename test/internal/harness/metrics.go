package harness

import (
	"context"
	"fmt"

	"sigs.k8s.io/e2e-framework/pkg/envconf"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/metrics"
)

var metricsServer *metrics.Server

// ServeMetrics is a set-up step for Main that gives the local control plane a metrics API, for as long as the process lasts.
func ServeMetrics(ctx context.Context, _ *envconf.Config) (context.Context, error) {
	if controlPlane == nil {
		return ctx, nil
	}
	var err error
	metricsServer, err = metrics.Start(ctx, controlPlane.Config)
	return ctx, err
}

// SetLoad gives the pods of Deployment(name) as much CPU to share as makes HPA ask for the count. Mark the test LocalOnly.
func (h *H) SetLoad(name string, count int) {
	const millicoresPerPod = 50
	metricsServer.SetLoad(h.Namespace, "app="+name, int64(count)*millicoresPerPod)
}

// CPURequest is the PodOption that HPA and SetLoad reckon with.
var CPURequest = Requests("100m", "64Mi")

// HPA returns an HPA for the Deployment of its name that aims at 50% of the CPU request, and scales down without delay.
func HPA(name string, least, most int) string {
	return fmt.Sprintf(`
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: %[1]s}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %[1]s}
  minReplicas: %[2]d
  maxReplicas: %[3]d
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 0}
`, name, least, most)
}

// WaitHPASync waits until the controller has made one whole sync of an HPA that began after the call.
func (h *H) WaitHPASync(hpa string) {
	h.Helper()
	const stale = "9999"
	h.SetStatus(hpa, "{currentReplicas: "+stale+"}")
	h.Eventually("a sync of "+hpa, func() bool { return h.Field(hpa, ".status.currentReplicas") != stale })
}
