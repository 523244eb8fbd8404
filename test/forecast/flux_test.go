package forecast

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing/fstest"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const (
	kustomizeController = "github.com/fluxcd/kustomize-controller"
	kustomizationName   = "kustomizations.kustomize.toolkit.fluxcd.io/apps"
	requestedAt         = "reconcile.fluxcd.io/requestedAt"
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
		holding("held by the finding's command", then(plain(declares), followRemedy(untilUndone))),
		holding("held by a user who may not edit the Kustomization", then(plain(declares), heldByTenant)),
		holding("held, a custom resource", then(plain(widget), with("--replicas=5 --hold", "5"))),
		{name: "suspended", arrange: then(plain(declares), after("patch --type=merge", kustomizationName, "-p", `{"spec": {"suspend": true}}`)), verdict: untilDeploy},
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

func (k kustomization) arrange(h *harness.H) scene {
	startKustomizeController(h)
	apps := newKustomization(h, "apps", "interval: "+cmp.Or(k.interval, "1h")+", "+k.spec)
	apps.deploy(k.manifest.documents(h))
	return scene{target: k.manifest.target(), idle: apps.reconcile, deploy: func() bool {
		k.manifest.revision++
		h.Kubectl("patch --type=merge", kustomizationName, "-p", `{"spec": {"suspend": false}}`)
		apps.deploy(k.manifest.documents(h))
		return true
	}}
}

// heldByTenant holds the count as a user who may edit workloads, and only read Flux's objects.
func heldByTenant(h *harness.H, c scene) scene {
	c.flags, c.user = "--replicas=5 --hold", h.AsClusterUser(
		[]rbacv1.PolicyRule{harness.Rule("get,list,create,patch", ",apps", "configmaps,deployments,deployments/scale")},
		[]rbacv1.PolicyRule{harness.Rule("get,list,watch", "*", "*")})
	return c
}

// startFlux runs a controller that watches the handle's namespace alone.
func startFlux(h *harness.H, module, controller string, flags ...string) {
	logOnFailure(h, h.WithEnv("RUNTIME_NAMESPACE="+h.Namespace, "TMPDIR="+h.Home).Start(build(h, module, controller),
		append(flags, "--watch-all-namespaces=false", "--metrics-addr=0", "--health-addr=127.0.0.1:0")...))
}

func startKustomizeController(h *harness.H) {
	forsake(h, "kustomizations.kustomize.toolkit.fluxcd.io")
	startFlux(h, "flux", kustomizeController)
}

// requestReconcile waits for one whole reconciliation of any of Flux's objects.
func requestReconcile(h *harness.H, object string) {
	request := rand.Text()
	h.Kubectl("annotate --overwrite --field-manager=flux", object, requestedAt+"="+request)
	h.WaitField(object, ".status.lastHandledReconcileAt", request)
}

// fluxSource is a GitRepository for the Kustomization of the same name. A loopback server stands in for source-controller.
type fluxSource struct {
	*harness.H
	name, kustomization, url string
	objects                  []string
	revision                 int
	artifact                 atomic.Pointer[[]byte]
}

func newFluxSource(h *harness.H, name string) *fluxSource {
	f := &fluxSource{H: h, name: name, kustomization: "kustomizations.kustomize.toolkit.fluxcd.io/" + name}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(*f.artifact.Load()) }))
	h.Cleanup(server.Close)
	f.url = server.URL
	h.Apply(fmt.Sprintf(`{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: %s}, spec: {url: %q, interval: 1h}}`, name, f.url))
	return f
}

func kustomizationOf(h *harness.H, name, spec string) string {
	return fmt.Sprintf(`{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: %[1]s, namespace: %s},
	  spec: {prune: true, sourceRef: {kind: GitRepository, name: %[1]s}, %[3]s}}`, name, h.Namespace, spec)
}

func newKustomization(h *harness.H, name, spec string) *fluxSource {
	source := newFluxSource(h, name)
	h.Apply(kustomizationOf(h, name, spec))
	return source
}

// deploy publishes a new revision, and waits until it is applied.
func (f *fluxSource) deploy(objects []string) {
	f.objects, f.revision = objects, f.revision+1
	artifact := archive(f.H, fstest.MapFS{"objects.yaml": {Data: []byte(blockStyle(f.H, objects)), Mode: 0o600}})
	f.artifact.Store(&artifact)
	f.SetStatus("gitrepositories.source.toolkit.fluxcd.io/"+f.name, fmt.Sprintf(
		`{artifact: {url: %q, path: apps.tar.gz, revision: "%d", digest: "sha256:%x", lastUpdateTime: "2026-01-05T12:00:00Z"}}`,
		f.url, f.revision, sha256.Sum256(artifact)))
	f.WaitField(f.kustomization, ".status.lastAppliedRevision", strconv.Itoa(f.revision))
}

func (f *fluxSource) reconcile() { requestReconcile(f.H, f.kustomization) }

func archive(h *harness.H, files fstest.MapFS) []byte {
	var content bytes.Buffer
	zipped := gzip.NewWriter(&content)
	packed := tar.NewWriter(zipped)
	h.Must(packed.AddFS(files))
	h.Must(packed.Close())
	h.Must(zipped.Close())
	return content.Bytes()
}
