package e2e

import (
	"fmt"
	"maps"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// faultState is what a command may change: the count of deploy/web and the bounds of its HPA.
type faultState struct{ count, min, max int32 }

// faultScenario is a command that the faults are injected into.
type faultScenario struct {
	name       string
	autoscaled bool
	cronJob    bool
	// prelude brings the cluster from a count of 2 to the state before the command.
	prelude []string
	command string
	// again is the command with an absolute count, where that differs.
	again         string
	before, after faultState
	// undo proves that nothing stored was lost: each command must lead to its state.
	undo []faultUndo
}

type faultUndo struct {
	command string
	state   faultState
}

const faultManifests = `
apiVersion: styrmin.io/v1
kind: ApplicationDriver
metadata: {name: shop}
spec:
  version: "1"
  supported_versions: ">=1"
  info: {}
  helm: {main: {location: "oci://registry.example/shop", version: "1.0.0"}}
  components:
    web: {replicas: 5, identifier: {label: {tier: web}}}
---
apiVersion: styrmin/v1
kind: Deployment
metadata: {name: shop}
spec:
  driver: shop
  version: "1.0.0"
  environment: prod
  config: {components: [{name: web, replicas: 3}]}
`

func faultScenarios() []faultScenario {
	const (
		override = "scale deploy/web --replicas=4"
		stop     = "scale deploy/web --stop"
		start    = "scale deploy/web --start"
		release  = "scale deploy/web --clear"
		pin      = "scale deploy/web --replicas=6 --autoscaler=pin"
		double   = "scale deploy/web --times=2 --hold --change=peak"
		undo     = "undo peak"
		noWait   = " --wait=false"
	)
	count := func(n int32) faultState { return faultState{count: n} }
	return []faultScenario{
		{
			name: "scale", command: "scale deploy/web --by=2 --timeout=4s", again: override,
			before: count(2), after: count(4), undo: []faultUndo{{release, count(2)}},
		},
		{
			name: "stop", prelude: []string{override}, command: stop + noWait,
			before: count(4), after: count(0), undo: []faultUndo{{start, count(4)}, {release, count(2)}},
		},
		{
			name: "start", prelude: []string{override, stop}, command: start + noWait,
			before: count(0), after: count(4), undo: []faultUndo{{release, count(2)}},
		},
		{name: "clear", prelude: []string{override}, command: release + noWait, before: count(4), after: count(2)},
		{
			name: "pin", autoscaled: true, command: pin + noWait,
			before: faultState{2, 2, 8}, after: faultState{6, 6, 6}, undo: []faultUndo{{release, faultState{6, 2, 8}}},
		},
		{
			name: "unpin", autoscaled: true, prelude: []string{pin}, command: release + noWait,
			before: faultState{6, 6, 6}, after: faultState{6, 2, 8},
		},
		{
			name: "double", autoscaled: true, command: double + noWait,
			before: faultState{2, 2, 8}, after: faultState{4, 4, 16}, undo: []faultUndo{{undo, faultState{4, 2, 8}}},
		},
		{
			name: "undo bounds", autoscaled: true, prelude: []string{"scale deploy/web --min=3", double}, command: undo + noWait,
			before: faultState{6, 6, 16}, after: faultState{6, 3, 8}, undo: []faultUndo{{release, faultState{6, 2, 8}}},
		},
		{
			name: "undo", prelude: []string{override, double}, command: undo + noWait,
			before: count(8), after: count(4), undo: []faultUndo{{release, count(2)}},
		},
		{
			name: "apply", command: "apply -f shop.yaml" + noWait,
			before: count(2), after: count(3), undo: []faultUndo{{"scale styrmin/shop --component=web --clear", count(5)}},
		},
	}
}

// create makes the workload with no applied manifest, so that only the ledger can know an earlier count.
func (s faultScenario) create(h *harness.H) {
	web := harness.Deployment("web", 2)
	web.Labels = map[string]string{"tier": "web"}
	_, err := h.Client.AppsV1().Deployments(h.Namespace).Create(h.Context(), web, metav1.CreateOptions{FieldManager: "kubectl"})
	h.Must(err)
	h.WriteFile("shop.yaml", faultManifests)
	if s.autoscaled {
		_, err = h.Client.AutoscalingV2().HorizontalPodAutoscalers(h.Namespace).Create(h.Context(), &autoscalingv2.HorizontalPodAutoscaler{
			ObjectMeta: metav1.ObjectMeta{Name: "web"},
			Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
				ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"},
				MinReplicas:    ptr.To[int32](2), MaxReplicas: 8,
			},
		}, metav1.CreateOptions{})
		h.Must(err)
	}
	if s.cronJob {
		h.WithStdin(parkingCronJob("report", "")).Kubectl("create -f -")
	}
	h.WaitRollout("deploy/web")
}

func (s faultScenario) reset(h *harness.H) {
	ctx, options := h.Context(), metav1.PatchOptions{FieldManager: "kubectl"}
	h.Must(h.Client.CoreV1().ConfigMaps(h.Namespace).DeleteCollection(ctx, metav1.DeleteOptions{}, faultLedgerPages))
	if s.autoscaled {
		raised := s.state(h).min > 2
		bounds := []byte(`{"spec": {"minReplicas": 2, "maxReplicas": 8}}`)
		_, err := h.Client.AutoscalingV2().HorizontalPodAutoscalers(h.Namespace).Patch(ctx, "web", types.MergePatchType, bounds, options)
		// A sync that began under the higher minimum would raise the count again.
		if h.Must(err); raised {
			h.WaitHPASync("hpa/web")
		}
	}
	_, err := h.Client.AppsV1().Deployments(h.Namespace).Patch(ctx, "web", types.MergePatchType, []byte(`{"spec": {"replicas": 2}}`), options)
	h.Must(err)
	s.resetCronJob(h)
	for _, command := range s.prelude {
		faultRun(h, command+" --wait=false").Exits(0)
	}
}

var faultLedgerPages = metav1.ListOptions{LabelSelector: "kubectl-styrmin/ledger=true"}

func (s faultScenario) state(h *harness.H) faultState {
	scale, err := h.Client.AppsV1().Deployments(h.Namespace).GetScale(h.Context(), "web", metav1.GetOptions{})
	h.Must(err)
	state := faultState{count: scale.Spec.Replicas}
	if s.autoscaled {
		hpa, err := h.Client.AutoscalingV2().HorizontalPodAutoscalers(h.Namespace).Get(h.Context(), "web", metav1.GetOptions{})
		h.Must(err)
		state.min, state.max = *hpa.Spec.MinReplicas, hpa.Spec.MaxReplicas
	}
	return s.withCronJob(h, state)
}

// faultLedger returns the namespace's ledger entries as one text.
func faultLedger(h *harness.H) string {
	pages, err := h.Client.CoreV1().ConfigMaps(h.Namespace).List(h.Context(), faultLedgerPages)
	h.Must(err)
	entries := map[string]string{}
	for _, page := range pages.Items {
		maps.Copy(entries, page.Data)
	}
	delete(entries, "format")
	return fmt.Sprint(entries)
}
