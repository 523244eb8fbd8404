package forecast

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/client-go/util/cert"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

const (
	kedaModule  = "github.com/kedacore/keda/v2"
	kedaReverts = "KEDA_WILL_REVERT"

	// jobsTrigger is active while a pod of the Deployment "jobs" runs, and needs no system but the cluster.
	jobsTrigger = `{type: kubernetes-workload, metadata: {podSelector: app=jobs, value: "1"}}`
	cpuTrigger  = `{type: cpu, metricType: Utilization, metadata: {value: "50"}}`
)

func kedaSituations() group {
	var (
		busy     = scaledObject{jobs: 1}
		quiet    = scaledObject{}
		atLeast2 = scaledObject{spec: "minReplicaCount: 2,"}
		idling   = scaledObject{spec: "minReplicaCount: 2, idleReplicaCount: 0,"}
		onCPU    = scaledObject{spec: "minReplicaCount: 2,", trigger: cpuTrigger}
	)
	return group{"KEDA", []situation{
		{name: "above the maximum", arrange: contested(busy.deploy, "--replicas=9"), verdict: reverts, finding: outOfBounds},
		{name: "below the minimum", arrange: contested(atLeast2.deploy, "--replicas=1"), verdict: reverts, finding: outOfBounds},
		{name: "inside the bounds", arrange: settles(contested(onCPU.deploy, "--replicas=5"), 3), verdict: moves, finding: managed},
		{name: "no active trigger and a minimum of 0", arrange: contested(quiet.deploy, "--replicas=5"), verdict: reverts, finding: kedaReverts},
		{name: "no active trigger and an idle count", arrange: contested(idling.deploy, "--replicas=5"), verdict: reverts, finding: kedaReverts},
		{name: "no active trigger and a floor", arrange: settles(contested(idling.andCPU().deploy, "--replicas=3 --autoscaler=floor"), 4), verdict: moves},
		{name: "a floor above the maximum, over an idle count", arrange: contested(idling.deploy, "--replicas=9 --autoscaler=floor"), verdict: holds},
		{name: "a pin above the maximum", arrange: contested(busy.deploy, "--replicas=9 --autoscaler=pin"), verdict: holds},
		{name: "a stop with an active trigger", arrange: then(contested(busy.deploy, "--stop"), with("--stop", "0")), verdict: holds},
		{name: "scaled to zero below a minimum", arrange: contested(atLeast2.deploy, "--replicas=0"), verdict: holds},
		{name: "stopped while idle, and started", arrange: then(quiet.deploy, stoppedAndWoken), verdict: moves},
		{name: "`paused`", arrange: then(busy.annotated("paused", "true").deploy, with("--replicas=9", "9")), verdict: holds},
		{name: "`paused-replicas`, once KEDA restarts", arrange: busy.annotated("paused-replicas", "2").deploy, verdict: reverts, finding: outOfBounds},
		{name: "`paused-scale-in`, above the maximum", arrange: contested(busy.annotated("paused-scale-in", "true").deploy, "--replicas=9"), verdict: reverts, finding: outOfBounds},
		{
			name:    "`paused-scale-in` and `paused-scale-out`, with no active trigger",
			arrange: quiet.annotated("paused-scale-in", "true").annotated("paused-scale-out", "true").deploy, verdict: holds,
		},
	}}
}

// scaledObject describes a ScaledObject with a maximum of 6, which polls every second and has no cooldown.
type scaledObject struct {
	spec, annotations, trigger string
	jobs                       int32
}

func (o scaledObject) annotated(name, value string) scaledObject {
	o.annotations += fmt.Sprintf("autoscaling.keda.sh/%s: %q,", name, value)
	return o
}

func (o scaledObject) andCPU() scaledObject {
	o.trigger = jobsTrigger + ", " + cpuTrigger
	return o
}

func (o scaledObject) deploy(h *harness.H) scene {
	createWorkload(h, 3)
	h.Apply(harness.Deployment("jobs", o.jobs))
	h.WaitRollout("deploy/jobs")
	if o.trigger == "" {
		o.trigger = jobsTrigger
	}
	operator := startKEDA(h)
	h.Apply(fmt.Sprintf(`{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web, annotations: {%s}},
  spec: {scaleTargetRef: {name: web}, %s maxReplicaCount: 6, pollingInterval: 1, cooldownPeriod: 0, triggers: [%s],
    advanced: {horizontalPodAutoscalerConfig: {behavior: {scaleDown: {stabilizationWindowSeconds: 0}}}}}}`, o.annotations, o.spec, o.trigger))
	waitKEDA(h)
	// A restart makes KEDA look at everything again, which is the most that it does by itself.
	return scene{idle: func() {
		waitKEDA(h)
		operator.Signal(os.Kill).Wait()
		h.SetStatus("scaledobject/web", "{conditions: null}")
		operator = startKEDA(h)
		waitKEDA(h)
	}}
}

// stoppedAndWoken shows that no trigger wakes a stopped workload, and that one does after the start.
func stoppedAndWoken(h *harness.H, c scene) scene {
	h.WaitField("deploy/web", ".spec.replicas", "0")
	h.Styrmin("scale deploy/web --stop").Exits(0)
	waitKEDA(h)
	h.Kubectl("scale deploy/jobs --replicas=1")
	h.WaitRollout("deploy/jobs")
	c.idle()
	h.WantReplicas("deploy/web", 0)
	return scene{flags: "--start", racing: true, observe: func() api.Verdict {
		h.WaitField("deploy/web", ".spec.replicas", "1")
		return moves
	}}
}

// waitKEDA waits until KEDA has acted on the ScaledObject as it is now: paused it, or polled its triggers and synced its HPA.
func waitKEDA(h *harness.H) {
	condition := func(name string) string {
		return h.Field("scaledobject/web", fmt.Sprintf(`.status.conditions[?(@.type==%q)].status`, name))
	}
	h.Eventually("KEDA to accept the ScaledObject", func() bool { return condition("Ready") == "True" })
	annotations := h.Field("scaledobject/web", ".metadata.annotations")
	if strings.Contains(annotations, `/paused":"true"`) || strings.Contains(annotations, `/paused-replicas":"`) {
		h.Eventually("KEDA to pause", func() bool { return condition("Paused") == "True" && h.Kubectl("get hpa -o name").Stdout == "" })
		return
	}
	h.Eventually("KEDA to poll", func() bool { active := condition("Active"); return active == "True" || active == "False" })
	h.WaitHPASync("hpa/keda-hpa-web")
}

// startKEDA runs the real operator for the test's namespace. Its metrics adapter does not run,
// so the generated HPA enforces its bounds and acts on a CPU trigger, but gets no external metric.
func startKEDA(h *harness.H) *harness.Process {
	program, err := testbed.Controller(h.Context(), "keda", kedaModule+"/cmd/operator", testbed.Unoptimised)
	h.Must(err)
	forsake(h, "scaledobjects.keda.sh")
	certificate, key, err := cert.GenerateSelfSignedCertKey("localhost", nil, nil)
	h.Must(err)
	h.WriteFile("keda/tls.crt", string(certificate))
	h.WriteFile("keda/tls.key", string(key))
	certs := filepath.Dir(h.WriteFile("keda/ca.crt", string(certificate)))
	return h.WithEnv("WATCH_NAMESPACE="+h.Namespace, "POD_NAMESPACE="+h.Namespace, "KEDA_CLUSTER_OBJECT_NAMESPACE="+h.Namespace).Start(program,
		"--cert-dir="+certs, "--ca-dir="+certs, "--enable-prometheus-metrics=false",
		"--health-probe-bind-address=0", "--metrics-service-bind-address=127.0.0.1:0")
}
