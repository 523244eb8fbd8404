package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestAppsScaleEveryBuiltInKind(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("deploy", 1), harness.StatefulSet("sts", 1),
			&appsv1.ReplicaSet{
				TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "ReplicaSet"}, ObjectMeta: metav1.ObjectMeta{Name: "rs"},
				Spec: appsv1.ReplicaSetSpec{Selector: harness.Deployment("rs", 1).Spec.Selector, Template: harness.PodTemplate("rs")},
			},
			&corev1.ReplicationController{
				TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ReplicationController"}, ObjectMeta: metav1.ObjectMeta{Name: "rc"},
				Spec: corev1.ReplicationControllerSpec{Template: new(harness.PodTemplate("rc"))},
			})
		for _, name := range []string{"deploy", "sts", "rs", "rc"} {
			for _, count := range []int{3, 1, 0} {
				result := h.Styrmin(fmt.Sprintf("scale %s/%s --replicas=%d -o json", name, name, count)).Exits(0).Outcome(api.OutcomeScaled).Healthy()
				// Done means done: the pods are read at once, with no waiting.
				pods := h.Pods("app=" + name)
				result.Expect(len(pods) == count && int(*result.Report().Replicas.Ready) == count, "%d pods are left, want %d", len(pods), count)
				for i := range pods {
					result.Expect(harness.PodState(&pods[i]) == "Ready", "pod %s is not ready", pods[i].Name)
				}
			}
		}
	})
}

func TestAppsScaleTakesKubectlsArguments(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		web, backend, db := harness.Deployment("web", 1), harness.Deployment("api", 1), harness.StatefulSet("db", 1)
		h.Apply(web, backend, db)
		h.WriteFile("files/web.yaml", h.YAML(web))
		h.WriteFile("files/deep/db.yaml", h.YAML(db))
		h.WriteFile("base/api.yaml", h.YAML(backend))
		h.WriteFile("base/kustomization.yaml", "resources: [api.yaml]\n")
		const counts = `jsonpath={range .items[*]}{.metadata.name}={.spec.replicas} {end}`
		for _, step := range []struct{ args, want string }{
			{"deploy web api --replicas 2", "api=2 web=2 db=1 "},
			{"deployment.apps/web statefulsets.v1.apps/db --replicas=3", "api=2 web=3 db=3 "},
			{"deploy,sts -l app=db --replicas=4", "api=2 web=3 db=4 "},
			{"deployments --all --replicas=5", "api=5 web=5 db=4 "},
			{"-f files --replicas=1", "api=5 web=1 db=4 "},
			{"-f files -R --replicas=2", "api=5 web=2 db=2 "},
			{"-k base --replicas=1", "api=1 web=2 db=2 "},
			{"-f - --replicas=3", "api=1 web=3 db=2 "},
			{"deploy/web --current-replicas=3 --replicas=1 --record", "api=1 web=1 db=2 "},
			{"deploy/web --replicas=9 --dry-run=client", "api=1 web=1 db=2 "},
			{"deploy/web --replicas=9 --dry-run=server", "api=1 web=1 db=2 "},
			{"deploy/web sts/db --by=2", "api=1 web=3 db=4 "},
			{"deploy/web --by=-3", "api=1 web=0 db=4 "},
		} {
			result := h.WithStdin(h.YAML(web)).Styrmin("scale --timeout=0 " + step.args).Exits(0)
			got := h.Kubectl("get deploy,sts -o", counts).Stdout
			result.Expect(got == step.want, "the counts are %q, want %q", got, step.want)
		}
	})
}

func TestAppsScaleHasEveryFlagOfKubectl(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		help := h.Styrmin("scale --help").Exits(0)
		flags := appsHelpFlag.FindAllStringSubmatch(h.Kubectl("scale --help").Stdout, -1)
		help.Expect(len(flags) > 10, "found only %d flags in kubectl's help", len(flags))
		for _, flag := range flags {
			h.Styrmin("scale --help", flag[1]+"="+appsFlagValue(flag[2])).Exits(0)
		}
	})
}

var appsHelpFlag = regexp.MustCompile(`(?m)^\s+(?:-\w, )?(--[a-z-]+)=(\S*):$`)

// appsFlagValue turns a default, as kubectl's help prints it, into an argument.
func appsFlagValue(printed string) string { return strings.Trim(printed, "'[]") }

func TestAppsScaleOutput(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.WaitRollout("deploy/web")
		plain := h.Styrmin("scale deploy/web --replicas=2").Exits(0).Lacks("warning", "\x1b", "\r")
		plain.Expect(strings.HasPrefix(plain.Stdout, currentContext(h)+" "+h.Namespace+" deployment/web: 1 → 2 pods\n"), "stdout does not open with the result").Contains("ready 2/2")
		named := h.Styrmin("scale deploy/web --replicas=3 -o name").Exits(0)
		named.Expect(named.Stdout == h.Kubectl("scale deploy/web --replicas=3 -o name").Stdout, "the name differs from kubectl's")
		h.Styrmin("scale deploy/web --replicas=3 -o json").Exits(0).Outcome(api.OutcomeUnchanged)
		h.Styrmin("scale deploy/web --replicas=4 --wait=false -o json").Exits(0).Outcome(api.OutcomeWritten)
		h.Styrmin("scale deploy/web --replicas=5 --dry-run -o yaml").Exits(0).Contains("outcome: DRY_RUN", "previous: 4", "requested: 5")
		h.Styrmin("scale deploy/web --replicas=0 -o jsonpath={.replicas.previous}/{.replicas.ready}").Exits(0).Contains("4/0")
	})
}

func TestAppsScalePreconditions(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.WaitRollout("deploy/web")
		h.Styrmin("scale deploy/web --current-replicas=2 --replicas=3 -o json").Exits(1).Outcome(api.OutcomeFailed)
		h.Styrmin("scale deploy/web --resource-version=1 --replicas=3").Exits(1).StderrContains("nothing was written")
		h.WantReplicas("deploy/web", 1)
		h.Styrmin("scale deploy/web --replicas=3 --resource-version", h.Field("deploy/web", ".metadata.resourceVersion")).Exits(0)
		h.WantReplicas("deploy/web", 3)
	})
}

func TestAppsRefusalWritesNothing(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		db := harness.StatefulSet("db", 2, harness.Unschedulable)
		db.Spec.PodManagementPolicy = appsv1.ParallelPodManagement
		db.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: "Delete"}
		db.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{
			ObjectMeta: metav1.ObjectMeta{Name: "data"},
			Spec: corev1.PersistentVolumeClaimSpec{
				AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
				Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Mi")}},
			},
		}}
		h.Apply(harness.Deployment("web", 2), db)
		h.WaitRollout("deploy/web")
		h.WaitPods("app=db", 2, "Unschedulable")

		h.Styrmin("scale deploy/web sts/db --replicas=1 -o json").Exits(2).Outcome(api.OutcomeRefused).HasFinding("SCALE_DOWN_DELETES_VOLUMES", "data-db-1")
		h.Styrmin("scale deploy/web --replicas=200").Exits(2).StderrContains("LARGE_CHANGE", "--allow=LARGE_CHANGE", "nothing was written")
		h.Styrmin("scale deploy/web --replicas=5 --limit=4 -o json").Exits(2).HasFinding("REPLICA_COUNT_ABOVE_MAXIMUM")
		h.WantReplicas("deploy/web", 2)
		h.WantReplicas("sts/db", 2)
		h.Kubectl("get configmaps -o name").Lacks("styrmin")

		// What was foretold comes true when it is allowed.
		h.Styrmin("scale sts/db --replicas=1 --wait=false --allow=SCALE_DOWN_DELETES_VOLUMES").Exits(0)
		h.Eventually("the claim is deleted", func() bool { return h.TryKubectl("get pvc data-db-1").ExitCode != 0 })
		h.Kubectl("get pvc data-db-0")
	})
}

func TestAppsOwnedReplicaSet(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.WaitRollout("deploy/web")
		set := strings.TrimSpace(h.Kubectl("get rs -o name").Stdout)
		refusal := h.Styrmin("scale --replicas=3 -o json", set).Exits(2).Source(api.SourceOwner).Verdict(api.VerdictReverts).Finding("OWNED_BY_CONTROLLER")
		h.Styrmin("scale --replicas=3 --allow=OWNED_BY_CONTROLLER --verify-for=2m -o json", set).Exits(4).StderrContains("kube-controller-manager")
		h.Shell(appsCommandOf(refusal.Remedy)).Exits(0)
		h.WantReplicas(set, 3)
	})
}

// appsCommandOf returns the command that ends a remedy.
func appsCommandOf(remedy string) string {
	_, command, _ := strings.Cut(remedy, ":  ")
	return command
}

func TestAppsScaleWithTheLeastRights(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.AsUser(harness.Rule("get", "apps", "deployments")).Styrmin("scale deploy/web --replicas=2").Exits(1).StderrContains("forbidden", "nothing was written")
		h.WantReplicas("deploy/web", 1)
		user := h.AsUser(harness.Rule("get", "apps", "deployments"), harness.Rule("patch", "apps", "deployments/scale"))
		user.Styrmin("scale deploy/web --replicas=2 -o json").Exits(0).Outcome(api.OutcomeScaled).Verdict(api.VerdictUnknown).HasFinding("NOT_CHECKED", "list pods")
		if ready := h.Field("deploy/web", ".status.availableReplicas"); ready != "2" {
			h.Fatalf("done with %s pods available", ready)
		}
	})
}
