package forecast

import (
	"crypto/sha256"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const (
	helmController   = "github.com/fluxcd/helm-controller"
	sourceController = "github.com/fluxcd/source-controller"
	helmReleaseName  = "helmreleases.helm.toolkit.fluxcd.io/shop"
)

func helmReleaseSituations() group {
	const (
		corrects   = "driftDetection: {mode: enabled}"
		ignores    = "driftDetection: {mode: enabled, ignore: [{paths: [/spec/replicas], target: {kind: Deployment}}]}"
		clientSide = "install: {serverSideApply: false, disableWait: true}"
		forces     = "upgrade: {force: true, disableWait: true}"
	)
	waiting := func(name string, arrange arranger) situation {
		return situation{name: name, arrange: arrange, verdict: untilDeploy, finding: willRevert}
	}
	return group{"Flux HelmRelease", []situation{
		waiting("no drift detection", helmRelease(declares)),
		{name: "drift detection", arrange: helmRelease(declares, corrects), verdict: reverts, finding: willRevert},
		{name: "drift detection, the chart leaves the count out", arrange: helmRelease(omits, corrects), verdict: holds},
		{name: "drift detection, a pin on the chart's HPA", arrange: then(helmRelease(autoscaled, corrects), pinned), verdict: reverts, finding: willRevert},
		waiting("drift detection, held by the finding's command", then(helmRelease(declares, corrects), followRemedy(untilUndone))),
		waiting("drift detection, held by a user who may not edit the HelmRelease", then(helmRelease(declares, corrects), heldByTenant)),
		waiting("drift detection ignores the count", helmRelease(declares, ignores)),
		waiting("`driftDetection: disabled` on the object", helmRelease(declares.annotated("helm.toolkit.fluxcd.io/driftDetection", "disabled"), corrects)),
		{name: "client-side, a custom resource", arrange: helmRelease(widget, clientSide), verdict: holds},
		waiting("client-side with `upgrade.force`, a custom resource", helmRelease(widget, clientSide, forces)),
		waiting("client-side with `upgrade.force`, the chart leaves the count out", helmRelease(omits, clientSide, forces, corrects)),
		{name: "server-side with `upgrade.force`, the chart leaves the count out", arrange: helmRelease(omits, forces), verdict: holds},
	}}
}

// helmRelease takes further entries of the HelmRelease's spec.
func helmRelease(m manifest, spec ...string) arranger {
	return func(h *harness.H) scene {
		r := newHelmRelease(h, strings.Join(spec, ", "), m.documents(h))
		return scene{target: m.target(), idle: r.reconcile, deploy: func() bool {
			next := m
			next.revision = r.version
			r.deploy(next.documents(h))
			return true
		}}
	}
}

// fluxRelease is a HelmRelease with its own helm-controller, source-controller and chart repository.
type fluxRelease struct {
	home    *harness.H
	version int
	// files holds what the repository serves, by path.
	files sync.Map
}

// newHelmRelease puts the HelmRelease, and with it the release's storage, in another namespace than the workload.
func newHelmRelease(h *harness.H, spec string, objects []string) *fluxRelease {
	r := &fluxRelease{home: h.NewNamespace()}
	repository := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		stored, _ := r.files.Load(request.URL.Path)
		content, _ := stored.([]byte)
		_, _ = w.Write(content)
	}))
	h.Cleanup(repository.Close)
	r.publish(objects)
	for _, action := range []string{"install", "upgrade"} {
		if !strings.Contains(spec, action+":") {
			spec = action + ": {disableWait: true}, " + spec
		}
	}
	r.home.Apply(
		fmt.Sprintf(`{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: charts}, spec: {url: %q, interval: 1h}}`, repository.URL),
		fmt.Sprintf(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop}, spec: {interval: 1h, targetNamespace: %s,
		  chart: {spec: {chart: shop, sourceRef: {kind: HelmRepository, name: charts}}}, %s}}`, h.Namespace, spec))
	forsake(r.home, "helmreleases.helm.toolkit.fluxcd.io,helmcharts.source.toolkit.fluxcd.io,helmrepositories.source.toolkit.fluxcd.io")
	storage := freeAddress(h)
	startFlux(r.home, "helm-controller", sourceController, "--storage-path="+h.TempDir(), "--storage-addr="+storage, "--storage-adv-addr="+storage)
	startFlux(r.home, "helm-controller", helmController)
	r.awaitRelease()
	return r
}

// freeAddress is for a program that has to be told its port beforehand.
func freeAddress(h *harness.H) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	h.Must(err)
	h.Must(listener.Close())
	return listener.Addr().String()
}

func (r *fluxRelease) publish(objects []string) {
	r.version++
	metadata := fmt.Sprintf("apiVersion: v2, name: shop, version: 1.0.%d", r.version)
	chart := archive(r.home, fstest.MapFS{
		"shop/Chart.yaml":             {Data: []byte("{" + metadata + "}"), Mode: 0o600},
		"shop/templates/objects.yaml": {Data: []byte(blockStyle(r.home, objects)), Mode: 0o600},
	})
	file := fmt.Sprintf("shop-1.0.%d.tgz", r.version)
	r.files.Store("/"+file, chart)
	r.files.Store("/index.yaml", fmt.Appendf(nil, "apiVersion: v1\nentries:\n  shop: [{%s, urls: [%s], digest: \"%x\"}]\n", metadata, file, sha256.Sum256(chart)))
}

func (r *fluxRelease) deploy(objects []string) {
	r.publish(objects)
	requestReconcile(r.home, "helmrepositories.source.toolkit.fluxcd.io/charts")
	r.awaitRelease()
}

func (r *fluxRelease) awaitRelease() {
	r.home.WaitField(helmReleaseName, ".status.history[0].chartVersion} {.status.history[0].status", fmt.Sprintf("1.0.%d deployed", r.version))
}

func (r *fluxRelease) reconcile() { requestReconcile(r.home, helmReleaseName) }
