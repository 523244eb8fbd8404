package forecast

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing/fstest"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

const (
	kustomizeController = "github.com/fluxcd/kustomize-controller"
	kustomizationName   = "kustomizations.kustomize.toolkit.fluxcd.io/apps"
	ssaSwitch           = "kustomize.toolkit.fluxcd.io/ssa"
)

func kustomizationSituations() group {
	plain := func(m manifest) arranger { return kustomization{manifest: m}.arrange }
	ignoring := func(target string) arranger {
		return kustomization{manifest: declares, spec: "ignore: [{paths: [/spec/replicas], target: {" + target + "}}]"}.arrange
	}
	reverting := func(name string, arrange arranger) situation {
		return situation{name: name, arrange: arrange, verdict: reverts, finding: willRevert}
	}
	holding := func(name string, arrange arranger) situation {
		return situation{name: name, arrange: arrange, verdict: holds}
	}
	return group{"Flux Kustomization", []situation{
		reverting("the manifest declares the count", plain(declares)),
		reverting("the interval alone, with no request to reconcile", then(kustomization{manifest: declares, interval: "2s"}.arrange, unattended)),
		reverting("a custom resource", plain(widget)),
		reverting("a stop", then(plain(declares), with("--stop", "0"))),
		reverting("a pin on its HPA", then(plain(autoscaled), pinned)),
		reverting("scaled, cleared and scaled again", then(plain(declares), scaledAndCleared)),
		holding("the manifest leaves the count out", plain(omits)),
		reverting("the manifest leaves the count out, and `kubectl patch` set it", then(plain(omits), after("patch deploy/web -p", `{"spec": {"replicas": 5}}`))),
		{name: "suspended by the finding's command", arrange: then(plain(declares), followRemedy("suspend it")), verdict: untilDeploy},
		holding("`reconcile: disabled` on the live object", then(plain(declares), after("annotate deploy/web kustomize.toolkit.fluxcd.io/reconcile=Disabled"))),
		holding("`ssa: Ignore` on the live object", then(plain(declares), after("label deploy/web "+ssaSwitch+"=Ignore"))),
		holding("`ssa: IfNotPresent` in the source", plain(declares.annotated(ssaSwitch, "IfNotPresent"))),
		reverting("`ssa: IfNotPresent` only on the live object", then(plain(declares), after("annotate deploy/web "+ssaSwitch+"=IfNotPresent"))),
		reverting("`ssa: Merge`", plain(declares.annotated(ssaSwitch, "Merge"))),
		holding("`spec.ignore` has the count", ignoring(`kind: "Deployment|StatefulSet", labelSelector: app=web`)),
		reverting("`spec.ignore` has it for another name", ignoring("name: we")),
		{name: "the count was scaled by hand before", arrange: then(plain(declares), after("scale deploy/web --replicas=4")), verdict: unknown, truth: reverts},
	}}
}

func unattended(_ *harness.H, c scene) scene {
	c.racing, c.idle = true, nil
	return c
}

func scaledAndCleared(h *harness.H, c scene) scene {
	h.Styrmin("scale deploy/web --replicas=4 --wait=false").Exits(0)
	h.Styrmin("scale deploy/web --clear --wait=false").Exits(0)
	h.WantReplicas("deploy/web", 3)
	c.idle()
	return c
}

// kustomization is one Kustomization, with further entries of its spec.
type kustomization struct {
	manifest       manifest
	interval, spec string
}

// arrange runs a controller that watches the test's namespace alone. A loopback server stands in for source-controller.
func (k kustomization) arrange(h *harness.H) scene {
	program, err := testbed.Controller(h.Context(), "flux", kustomizeController)
	h.Must(err)

	h.Apply(`{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: apps}, spec: {url: "https://unused.invalid", interval: 1h}}`,
		fmt.Sprintf(`{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps},
		  spec: {interval: %s, prune: true, sourceRef: {kind: GitRepository, name: apps}, %s}}`, cmp.Or(k.interval, "1h"), k.spec))
	publish := serveArtifacts(h)
	publish(k.manifest)
	logOnFailure(h, h.WithEnv("RUNTIME_NAMESPACE="+h.Namespace, "TMPDIR="+h.Home).Start(program,
		"--watch-all-namespaces=false", "--metrics-addr=0", "--health-addr=127.0.0.1:0"))
	applied := func() {
		h.WaitField(kustomizationName, ".status.lastAppliedRevision", strconv.Itoa(k.manifest.revision))
	}
	applied()

	requests := 0
	reconcile := func() {
		requests++
		h.Kubectl("annotate --overwrite", kustomizationName, "reconcile.fluxcd.io/requestedAt="+strconv.Itoa(requests))
		h.WaitField(kustomizationName, ".status.lastHandledReconcileAt", strconv.Itoa(requests))
	}
	return scene{target: k.manifest.target(), idle: reconcile, deploy: func() bool {
		k.manifest.revision++
		publish(k.manifest)
		h.Kubectl("patch --type=merge", kustomizationName, "-p", `{"spec": {"suspend": false}}`)
		applied()
		return true
	}}
}

func serveArtifacts(h *harness.H) (publish func(manifest)) {
	var current atomic.Pointer[[]byte]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(*current.Load()) }))
	h.Cleanup(server.Close)
	return func(m manifest) {
		var artifact bytes.Buffer
		zipped := gzip.NewWriter(&artifact)
		archive := tar.NewWriter(zipped)
		h.Must(archive.AddFS(fstest.MapFS{"web.yaml": {Data: []byte(asYAML(h, m)), Mode: 0o600}}))
		h.Must(archive.Close())
		h.Must(zipped.Close())
		current.Store(new(artifact.Bytes()))
		h.SetStatus("gitrepositories.source.toolkit.fluxcd.io/apps", fmt.Sprintf(
			`{artifact: {url: %q, path: apps.tar.gz, revision: "%d", digest: "sha256:%x", lastUpdateTime: "2026-01-05T12:00:00Z"}}`,
			server.URL, m.revision, sha256.Sum256(artifact.Bytes())))
	}
}

func helmReleaseSituations() group {
	const ignored = `[{"paths": ["/spec/replicas"], "target": {"kind": "Deployment"}}]`
	situations := []situation{
		{name: "no drift detection", arrange: helmRelease{manifest: declares, mode: "disabled"}.arrange, verdict: untilDeploy, finding: willRevert},
		{name: "drift detection", arrange: helmRelease{manifest: declares, mode: "enabled"}.arrange, verdict: reverts, finding: willRevert},
		{name: "drift detection, the chart leaves the count out", arrange: helmRelease{manifest: omits, mode: "enabled"}.arrange, verdict: holds},
		{name: "drift detection, a pin on the chart's HPA", arrange: then(helmRelease{manifest: autoscaled, mode: "enabled"}.arrange, pinned), verdict: reverts, finding: willRevert},
		{name: "drift detection ignores the count", arrange: helmRelease{manifest: declares, mode: "enabled", ignore: ignored}.arrange, verdict: untilDeploy, finding: willRevert},
		{
			name:    "`driftDetection: disabled` on the object",
			arrange: helmRelease{manifest: declares.annotated("helm.toolkit.fluxcd.io/driftDetection", "disabled"), mode: "enabled"}.arrange,
			verdict: untilDeploy, finding: willRevert,
		},
	}
	for i := range situations {
		situations[i].proof = ownCode
	}
	return group{"Flux HelmRelease", situations}
}

// helmRelease plays helm-controller with the two things that it acts through: Helm 4, under the controller's name and
// forcing conflicts as it does, and Flux's diff package.
type helmRelease struct {
	manifest     manifest
	mode, ignore string
}

func (r helmRelease) arrange(h *harness.H) scene {
	drift, err := testbed.Controller(h.Context(), "flux", "./helm-drift")
	h.Must(err)
	helm4, err := testbed.Helm(h.Context(), 4)
	h.Must(err)
	controller := calledAs(h, helm4, "helm-controller")

	// The HelmRelease, and with it the release's storage, is in another namespace than the workload.
	home, ignore := h.NewNamespace(), cmp.Or(r.ignore, "[]")
	home.Apply(fmt.Sprintf(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop},
	  spec: {interval: 10m, targetNamespace: %s, driftDetection: {mode: %s, ignore: %s}}}`, h.Namespace, r.mode, ignore))
	r.manifest.labels = map[string]string{"helm.toolkit.fluxcd.io/name": "shop", "helm.toolkit.fluxcd.io/namespace": home.Namespace}
	upgrade := func() bool {
		r.manifest.revision++
		writeChart(h, r.manifest)
		return h.Start(controller, "upgrade", "--install", "--force-conflicts", "-n", home.Namespace, "shop", "./chart").Wait().ExitCode == 0
	}
	if !upgrade() {
		h.Fatal("the release could not be installed")
	}
	return scene{deploy: upgrade, idle: func() {
		if r.mode == "enabled" {
			h.WithStdin(h.Helm(4, "get manifest shop -n", home.Namespace).Exits(0).Stdout).Start(drift, ignore).Wait().Exits(0)
		}
	}}
}
