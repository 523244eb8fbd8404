package forecast

import (
	"fmt"
	"strconv"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func fluxProofs() []holdProof {
	return []holdProof{
		{name: "Kustomization", arrange: kustomized},
		{name: "Kustomization whose parent declares spec.ignore", arrange: nested},
		{name: "Kustomization without spec.ignore", arrange: beforeIgnore, blocks: true, alone: true},
		{name: "HelmRelease with drift detection", arrange: released("enabled"), resets: true},
		{name: "HelmRelease without drift detection", arrange: released("disabled"), resets: true, lenient: true},
	}
}

func kustomized(h *harness.H, objects []string) estate {
	home := h.NewNamespace()
	startKustomizeController(home)
	apps := newKustomization(home, "apps", "interval: 1h")
	apps.deploy(objects)
	return estate{home: home, edited: []string{kustomizationName}, deploy: apps.deploy, idle: apps.reconcile, commit: func(int) { apps.deploy(apps.objects) }}
}

func nested(h *harness.H, objects []string) estate {
	home := h.NewNamespace()
	startKustomizeController(home)
	root, apps := newKustomization(home, "root", "interval: 1h"), newFluxSource(home, "apps")
	publish := func(number int) {
		spec := fmt.Sprintf("interval: %dh, ignore: [{paths: [/spec/paused], target: {kind: Deployment}}]", number+1)
		root.deploy([]string{asJSON(home, kustomizationOf(home, "apps", spec))})
	}
	publish(0)
	apps.deploy(objects)
	return estate{
		home: home, edited: []string{kustomizationName, root.kustomization}, deploy: apps.deploy,
		idle:   func() { root.reconcile(); apps.reconcile() },
		commit: func(number int) { publish(number); apps.deploy(apps.objects) },
	}
}

// beforeIgnore takes spec.ignore out of the CRD, as it is before kustomize-controller 1.9.
func beforeIgnore(h *harness.H, objects []string) estate {
	const (
		definition = "crd/kustomizations.kustomize.toolkit.fluxcd.io"
		property   = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/ignore"
	)
	schema := h.Field(definition, ".spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.ignore")
	h.Kubectl("patch --type=json", definition, "-p", `[{"op": "remove", "path": `+strconv.Quote(property)+`}]`)
	h.Cleanup(func() {
		h.Kubectl("patch --type=json", definition, "-p", `[{"op": "add", "path": `+strconv.Quote(property)+`, "value": `+schema+`}]`)
		probe := h.WithStdin("---\n" + kustomizationOf(h, "probe", "interval: 1h, ignore: [{paths: [/spec/replicas]}]"))
		h.Eventually("spec.ignore to be served again", func() bool { return probe.TryKubectl("create --dry-run=server -f -").ExitCode == 0 })
	})
	e := kustomized(h, objects)
	e.edited, e.spared = nil, e.edited
	return e
}

func released(driftDetection string) func(*harness.H, []string) estate {
	return func(h *harness.H, objects []string) estate {
		r := newHelmRelease(h, "driftDetection: {mode: "+driftDetection+"}", objects)
		e := estate{home: r.home, edited: []string{helmReleaseName}, deploy: r.deploy, idle: func() {
			r.reconcile()
			// An edit of the HelmRelease must not start an upgrade of its own.
			r.home.WaitField(helmReleaseName, ".status.history[0].version", strconv.Itoa(r.version))
		}}
		if driftDetection != "enabled" {
			e.edited, e.spared = nil, e.edited
		}
		return e
	}
}
