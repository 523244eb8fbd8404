package interleavings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// The original count and bounds.
const originalCount, originalMin, originalMax = 2, 2, 8

// command is the flags of "scale" on a state's target, or the whole line where it names no target.
type command string

const (
	override   command = "--replicas=3"
	toOriginal command = "--replicas=2"
	byOne      command = "--by=1"
	stop       command = "--stop"
	start      command = "--start"
	giveBack   command = "--clear"
	pin        command = "--replicas=5 --autoscaler=pin"
	floor      command = "--replicas=6 --autoscaler=floor"
	stopAll    command = "scale --all --stop"
	startAll   command = "scale --all --start"
	apply      command = "apply -f override.yaml"
	double     command = "--times=2 --hold --change=peak"
	widen      command = "--min=4 --max=12 --change=peak"
	undo       command = "undo peak"
)

var (
	plainCommands      = []command{override, toOriginal, byOne, stop, start, giveBack, stopAll, startAll}
	autoscaledCommands = []command{override, stop, start, giveBack, pin, floor}
	changeCommands     = []command{double, undo, stop, giveBack}
	boundsCommands     = []command{widen, undo, pin, giveBack}
	componentCommands  = []command{override, byOne, stop, start, giveBack, apply}
)

// state is how a case starts: deploy/web with no pods, maybe an autoscaler, and some commands that ran before.
// Nothing declares the count unless the state says so, which leaves the ledger as the only way back.
type state struct {
	name       string
	autoscaler *autoscaler
	// applied makes the Deployment by a server-side apply, to whose manager the count has to be handed back.
	applied   bool
	component bool
	prelude   []command
	commands  []command
}

var states = []state{
	{name: "plain", commands: plainCommands},
	{name: "overridden", prelude: []command{"--replicas=4"}, commands: plainCommands},
	{name: "overridden after a server-side apply", applied: true, prelude: []command{"--replicas=4"}, commands: plainCommands},
	{name: "stopped", prelude: []command{stop}, commands: plainCommands},
	{name: "stopped by --all", prelude: []command{stopAll}, commands: plainCommands},
	{name: "stopped over an override", prelude: []command{"--replicas=4", stop}, commands: plainCommands},
	{name: "under an HPA", autoscaler: hpa, commands: autoscaledCommands},
	{name: "with a floor", autoscaler: hpa, prelude: []command{"--replicas=3 --autoscaler=floor"}, commands: autoscaledCommands},
	{name: "pinned", autoscaler: hpa, prelude: []command{pin}, commands: autoscaledCommands},
	{name: "under a ScaledObject", autoscaler: scaledObject, commands: autoscaledCommands},
	{name: "paused by a ScaledObject", autoscaler: scaledObject, prelude: []command{stop}, commands: autoscaledCommands},
	{name: "doubled", prelude: []command{double}, commands: []command{undo, stop, start}},
	{name: "doubled over an override", prelude: []command{"--replicas=4", double}, commands: changeCommands},
	{name: "stopped by a change", prelude: []command{stop + " --change=peak"}, commands: []command{undo, stop, start}},
	{name: "doubled under an HPA", autoscaler: hpa, prelude: []command{double}, commands: boundsCommands},
	{name: "a doubled component", component: true, prelude: []command{double}, commands: []command{undo, stop, override}},
	{name: "a component", component: true, commands: componentCommands},
	{name: "an overridden component", component: true, prelude: []command{"--replicas=4"}, commands: componentCommands},
}

// autoscaler is an object that scales deploy/web between the original bounds.
type autoscaler struct {
	resource schema.GroupVersionResource
	manifest string
}

var (
	hpa = &autoscaler{
		autoscalingv2.SchemeGroupVersion.WithResource("horizontalpodautoscalers"),
		harness.HPA("web", originalMin, originalMax),
	}
	// No controller acts on this one.
	scaledObject = &autoscaler{
		schema.GroupVersionResource{Group: "keda.sh", Version: "v1alpha1", Resource: "scaledobjects"},
		fmt.Sprintf(`
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec: {scaleTargetRef: {name: web}, minReplicaCount: %d, maxReplicaCount: %d, triggers: [{type: cron}]}
`, originalMin, originalMax),
	}
)

const componentManifests = `
apiVersion: styrmin.io/v1
kind: ApplicationDriver
metadata: {name: shop}
spec:
  version: "1"
  supported_versions: ">=1"
  components:
    web: {identifier: {label: {app: web}}}
---
apiVersion: styrmin/v1
kind: Deployment
metadata: {name: shop}
spec:
  driver: shop
  version: "1.0.0"
`

func writeManifests(h *harness.H) {
	h.WriteFile("shop.yaml", componentManifests)
	h.WriteFile("override.yaml", componentManifests+"  config: {components: [{name: web, replicas: 5}]}\n")
}

// line returns a command's arguments after "kubectl styrmin".
func (s state) line(c command) string {
	line := string(c)
	switch {
	case !strings.HasPrefix(line, "--"):
	case s.component:
		line = "scale styrmin/shop --component=web " + line
	default:
		line = "scale deploy/web " + line
	}
	return line + " --wait=false"
}

// run runs the plugin's binary directly, since kubectl's start-up would double the time. The two commands that
// overlap go through kubectl.
func (s state) run(h *harness.H, c command) *harness.Result {
	return h.Start(h.Plugin(), strings.Fields(s.line(c))...).Wait()
}

// createDeployment makes a Deployment that is paused from the start, and so gets no pods.
func createDeployment(h *harness.H, name string, count int32, applied bool) {
	web := harness.Deployment(name, count, harness.CPURequest)
	web.Spec.Paused = true
	client := h.Client.AppsV1().Deployments(h.Namespace)
	var err error
	if applied {
		_, err = client.Patch(h.Context(), name, types.ApplyPatchType, []byte(h.YAML(web)), metav1.PatchOptions{FieldManager: "kubectl"})
	} else {
		_, err = client.Create(h.Context(), web, metav1.CreateOptions{FieldManager: "kubectl-create"})
	}
	h.Must(err)
}

// arrange empties the namespace and builds the state. It returns the autoscaler's settings before any command.
func (s state) arrange(h *harness.H) string {
	ctx, all := h.Context(), metav1.ListOptions{}
	for _, a := range []*autoscaler{hpa, scaledObject} {
		h.Must(h.Dynamic.Resource(a.resource).Namespace(h.Namespace).DeleteCollection(ctx, metav1.DeleteOptions{}, all))
	}
	h.Must(h.Client.AppsV1().Deployments(h.Namespace).DeleteCollection(ctx, metav1.DeleteOptions{}, all))
	h.Must(h.Client.CoreV1().ConfigMaps(h.Namespace).DeleteCollection(ctx, metav1.DeleteOptions{}, ledgerPages))

	createDeployment(h, "web", originalCount, s.applied)
	if s.autoscaler != nil {
		var object unstructured.Unstructured
		h.Must(yaml.Unmarshal([]byte(s.autoscaler.manifest), &object))
		_, err := h.Dynamic.Resource(s.autoscaler.resource).Namespace(h.Namespace).
			Create(ctx, &object, metav1.CreateOptions{FieldManager: "kubectl-create"})
		h.Must(err)
	}
	original := s.settings(h)
	if s.component {
		s.run(h, "apply -f shop.yaml").Exits(0)
	}
	for _, c := range s.prelude {
		s.run(h, c).Exits(0)
	}
	return original
}

var ledgerPages = metav1.ListOptions{LabelSelector: "kubectl-styrmin/ledger=true"}

// settings returns the autoscaler's bounds, and its annotations, which is where a pause is.
func (s state) settings(h *harness.H) string {
	if s.autoscaler == nil {
		return "no autoscaler"
	}
	object, err := h.Dynamic.Resource(s.autoscaler.resource).Namespace(h.Namespace).Get(h.Context(), "web", metav1.GetOptions{})
	h.Must(err)
	spec, _, err := unstructured.NestedMap(object.Object, "spec")
	h.Must(err)
	return fmt.Sprintf("bounds %v-%v, annotations %v", cmp.Or(spec["minReplicas"], spec["minReplicaCount"]),
		cmp.Or(spec["maxReplicas"], spec["maxReplicaCount"]), object.GetAnnotations())
}

func count(h *harness.H) int32 {
	scale, err := h.Client.AppsV1().Deployments(h.Namespace).GetScale(h.Context(), "web", metav1.GetOptions{})
	h.Must(err)
	return scale.Spec.Replicas
}

// describe says what the cluster and the ledger hold.
func (s state) describe(h *harness.H) string {
	pages, err := h.Client.CoreV1().ConfigMaps(h.Namespace).List(h.Context(), ledgerPages)
	h.Must(err)
	lines := []string{fmt.Sprintf("count %d, %s", count(h), s.settings(h))}
	for _, page := range pages.Items {
		for key, entry := range page.Data {
			if key != "format" && !strings.HasPrefix(key, "driver_") && !strings.HasPrefix(key, "deployment_") {
				lines = append(lines, key+": "+entry)
			}
		}
	}
	slices.Sort(lines[1:])
	return strings.Join(lines, "\n    ")
}
