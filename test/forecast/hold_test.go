package forecast

import (
	"encoding/json"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const blocksDeploys = "HOLD_BLOCKS_DEPLOYS"

// estate is one Application, Kustomization or HelmRelease with its parents, and the real controllers that serve them.
type estate struct {
	// home is the namespace of the tool's objects. Edited names those that a hold has to edit, and spared those that it must not.
	home           *harness.H
	edited, spared []string
	// deploy commits the objects, and waits until the tool has applied them.
	deploy func(objects []string)
	// commit changes the source of every parent, and that of the workloads in a way that leaves them as they are.
	// It is nil where the tool has no such commit. The number tells one commit from another.
	commit func(number int)
	// idle gives every controller one whole chance to act by itself.
	idle func()
}

// holdProof is one way to be deployed, and what --hold has to say of it.
type holdProof struct {
	name    string
	arrange func(h *harness.H, objects []string) estate
	// resets says that a deploy resets the count, and blocks that it does not reach the workload.
	resets, blocks bool
	// lenient says that the tool does not undo drift by itself.
	lenient bool
	alone   bool
}

// tenant is a namespace with one workload, and the request that is held there.
type tenant struct {
	*harness.H
	manifest manifest
	flags    string
	// object and path lead to the value that has to last.
	object, path   string
	declared, held string
}

func counted(h *harness.H) *tenant {
	return &tenant{h, declares, "--replicas=5", "deploy/web", ".spec.replicas", "3", "5"}
}

func stopped(h *harness.H) *tenant {
	return &tenant{h, declares, "--stop", "deploy/web", ".spec.replicas", "3", "0"}
}

func pinnedAbove(h *harness.H) *tenant {
	return &tenant{h, autoscaled, "--replicas=9 --autoscaler=pin", "hpa/web", ".spec.minReplicas}-{.spec.maxReplicas", "2-8", "9-9"}
}

func (n *tenant) want(value, when string) {
	n.Helper()
	if got := n.Field(n.object, n.path); got != value {
		n.Fatalf("%s, %s of %q has %s, want %s", when, n.object, n.flags, got, value)
	}
}

func (n *tenant) image() string {
	return n.Field("deploy/web", ".spec.template.spec.containers[0].image")
}

func (n *tenant) release() { n.Styrmin("undo incident --wait=false -o json").Exits(0) }

func TestHoldsComeTrue(t *testing.T) {
	needsAll(t)
	for _, p := range append(argoProofs(), fluxProofs()...) {
		marks := []harness.Mark{harness.LocalOnly}
		if p.alone {
			marks = append(marks, harness.Alone)
		}
		t.Run(p.name+"/a count and a stop, first in first out", func(t *testing.T) {
			harness.Run(t, func(h *harness.H) { p.prove(h, counted(h), stopped(h.NewNamespace()), false) }, marks...)
		})
		t.Run(p.name+"/a count and a pin, last in first out", func(t *testing.T) {
			harness.Run(t, func(h *harness.H) { p.prove(h, counted(h), pinnedAbove(h.NewNamespace()), true) }, marks...)
		})
	}
}

// trial is one run of a proof.
type trial struct {
	holdProof
	estate
	tenants  []*tenant
	revision int
}

func (r *trial) objects() (objects []string) {
	for _, n := range r.tenants {
		n.manifest.revision = r.revision
		objects = append(objects, n.manifest.documents(n.H)...)
	}
	return objects
}

func (p holdProof) prove(h *harness.H, first, second *tenant, lastOutFirst bool) {
	r := &trial{holdProof: p, tenants: []*tenant{first, second}}
	r.estate = p.arrange(h, r.objects())
	if second.manifest.hpa {
		second.WaitField("deploy/web", ".spec.replicas", "2")
	}
	r.idle()
	edited, spared, workloads := r.states(r.edited), r.states(r.spared), r.marks()

	r.hold(first)
	r.hold(second)
	r.idle()
	r.wantHeld("after the tool had its chance", first, second)
	for name, now := range r.states(r.edited) {
		if cmp.Equal(now, edited[name]) {
			h.Fatalf("%s was not edited", name)
		}
	}
	wantSame(h, "during the hold", spared, r.states(r.spared))
	if r.commit != nil {
		r.commit(1)
		r.wantHeld("after an unrelated commit", first, second)
	}
	r.newImage(first, second)

	if lastOutFirst {
		first, second = second, first
	}
	first.release()
	r.idle()
	first.want(first.declared, "after its release")
	r.wantHeld("after the other release", second)
	if r.commit != nil {
		r.commit(0)
	}
	r.newImage(second)
	second.release()
	wantSame(h, "after both releases", edited, r.states(r.edited))
	r.idle()
	wantSame(h, "once the tool has seen both releases", edited, r.states(r.edited))
	wantSame(h, "after both releases", spared, r.states(r.spared))
	wantSame(h, "after both releases", workloads, r.marks())
	for _, n := range r.tenants {
		n.want(n.declared, "after both releases")
		n.Styrmin("check -o json").LacksFinding(willRevert, blocksDeploys, "HOLD_LOST", "HOLD_NOT_RELEASED", "HOLD_ORPHANED", "NOT_CHECKED")
	}
	r.wantInCharge()
}

func (r *trial) verdict() api.Verdict {
	if r.resets {
		return untilDeploy
	}
	return holds
}

// hold checks that the command says beforehand what will happen.
func (r *trial) hold(n *tenant) {
	scale := "scale deploy/web --hold --change=incident --wait=false -o json " + n.flags
	for _, result := range []*harness.Result{n.Styrmin(scale + " --dry-run=client"), n.Styrmin(scale)} {
		r.wantSaid(result.Exits(0))
	}
}

func (r *trial) wantSaid(result *harness.Result) {
	result.Verdict(r.verdict()).LacksFinding("HOLD_LOST", "NOT_CHECKED")
	for code, said := range map[string]bool{willRevert: r.resets, blocksDeploys: r.blocks} {
		if said {
			result.HasFinding(code)
		} else {
			result.LacksFinding(code)
		}
	}
}

func (r *trial) wantHeld(when string, tenants ...*tenant) {
	for _, n := range tenants {
		n.want(n.held, when)
		r.wantSaid(n.Styrmin("explain deploy/web -o json").Exits(0))
	}
}

func (r *trial) newImage(held ...*tenant) {
	r.revision++
	r.deploy(r.objects())
	r.idle()
	for _, n := range held {
		// Under a pin, only the autoscaler is sure to be skipped.
		if arrived := n.image() == imageOf(r.revision); arrived == r.blocks && (!r.blocks || !n.manifest.hpa) {
			n.Fatalf("%s is deployed and the image is %s; the command said that deploys are blocked: %t", imageOf(r.revision), n.image(), r.blocks)
		}
		if r.resets {
			n.want(n.declared, "after the upgrade that was to reset it")
			r.hold(n)
			r.idle()
		}
	}
	r.wantHeld("after a new image", held...)
}

// wantInCharge has the tool undo a count that was set by hand, and deploy another.
func (r *trial) wantInCharge() {
	n := r.tenants[0]
	n.Kubectl("scale deploy/web --replicas=7")
	if !r.lenient {
		n.Eventually("the tool to undo a count that is not held", func() bool {
			r.idle()
			return n.Field(n.object, n.path) == n.declared
		})
	}
	r.revision, n.manifest.replicas = r.revision+1, "4"
	r.deploy(r.objects())
	n.want("4", "after a deploy with another count")
	for _, n := range r.tenants {
		if n.image() != imageOf(r.revision) {
			n.Fatalf("after the release, a deploy of %s left %s", imageOf(r.revision), n.image())
		}
	}
}

func imageOf(revision int) string { return "registry.example/web:" + strconv.Itoa(revision) }

// state is all of an object but what its controllers write by themselves.
type state struct {
	Metadata struct{ Labels, Annotations map[string]string }
	Spec     any
}

func stateOf(h *harness.H, object string) (s state) {
	h.Must(json.Unmarshal([]byte(h.Kubectl("get -o json", object).Stdout), &s))
	for _, key := range []string{corev1.LastAppliedConfigAnnotation, "deployment.kubernetes.io/revision", requestedAt} {
		delete(s.Metadata.Annotations, key)
	}
	if len(s.Metadata.Annotations) == 0 {
		s.Metadata.Annotations = nil
	}
	return s
}

func (e estate) states(objects []string) map[string]state {
	states := map[string]state{}
	for _, object := range objects {
		states[object] = stateOf(e.home, object)
	}
	return states
}

// marks returns the labels and annotations of what is held. Its spec moves on with each deploy.
func (r *trial) marks() map[string]state {
	states := map[string]state{}
	for _, n := range r.tenants {
		for _, object := range []string{"deploy/web", n.object} {
			states[n.Namespace+"/"+object] = state{Metadata: stateOf(n.H, object).Metadata}
		}
	}
	return states
}

func wantSame(h *harness.H, when string, before, now map[string]state) {
	h.Helper()
	if diff := cmp.Diff(before, now); diff != "" {
		h.Fatalf("%s, the objects differ (-before +now):\n%s", when, diff)
	}
}

// forsake removes, when the test ends, the finalizers of a controller that is started after this call.
func forsake(h *harness.H, kinds string) {
	h.Cleanup(func() {
		h.Shell(`kubectl get ` + kinds + ` -o name | xargs -r kubectl patch --type=merge -p '{"metadata": {"finalizers": null}}'`).Exits(0)
	})
}
