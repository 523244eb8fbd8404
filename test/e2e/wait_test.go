package e2e

import (
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestWaitFollowsRolloutsToTheirNewestRevision(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		deploy := func(image string) {
			h.WriteFile("deploy/all.yaml", h.YAML(harness.Deployment("web", 3, harness.WithImage(image)), harness.StatefulSet("db", 3, harness.WithImage(image))))
			h.Kubectl("apply -f deploy")
		}
		viewer := h.AsBuiltIn("view")
		for _, image := range []string{harness.Image, harness.NextImage} {
			deploy(image)
			viewer.Styrmin("wait -f deploy -o json").Exits(0).Outcome(api.OutcomeReached)
			lasting := slices.DeleteFunc(h.Pods("app"), func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
			if len(lasting) != 6 || slices.ContainsFunc(lasting, func(pod corev1.Pod) bool {
				return pod.Spec.Containers[0].Image != image || harness.PodState(&pod) != "Ready"
			}) {
				h.Fatalf("the wait ended before 6 pods ran %s:\n%s", image, h.Kubectl("get pods").Stdout)
			}
		}
		viewer.Styrmin("wait --all --timeout=0").Exits(0).Contains("deployment/web: ready 3/3", "statefulset/db", "revision 2")
		viewer.Styrmin("wait deploy/web deploy/wob").Exits(1).StderrContains("not found")
		viewer.Styrmin("wait -l app=none").Exits(1)
		viewer.Styrmin("wait deploy/web --for=condition=Available").Exits(1).StderrContains("kubectl wait")
	})
}

func TestAStalledRolloutEndsTheWaitWithTheWayBack(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2), harness.Deployment("slow", 1, harness.Unready))
		h.WaitRollout("deploy/web")
		stalling := harness.Deployment("web", 2, harness.WithImage(harness.MissingImage))
		stalling.Spec.ProgressDeadlineSeconds = new(int32(2))
		h.Apply(stalling)

		// The harness would kill a wait that ran for its hour.
		result := h.Styrmin("wait --all --timeout=1h -o json").Exits(3).Outcome(api.OutcomeNotReached).StderrContains("0 of 2 targets reached", "still under way")
		_, back, _ := strings.Cut(result.Finding("ROLLOUT_STALLED").Remedy, ":  ")
		h.Styrmin("scale deploy/web --replicas=2").Exits(0)
		h.Shell(back).Exits(0)
		h.Styrmin("wait deploy/web").Exits(0)
	})
}

func TestWaitOnRolloutsThatStandStill(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("paused", 1), harness.Deployment("slow", 1), harness.StatefulSet("canary", 2), harness.StatefulSet("manual", 1))
		h.Styrmin("wait --all").Exits(0)
		h.Kubectl("rollout pause deploy/paused")
		h.Kubectl("patch sts/canary -p", `{"spec": {"updateStrategy": {"rollingUpdate": {"partition": 1}}}}`)
		h.Kubectl("patch sts/manual -p", `{"spec": {"updateStrategy": {"type": "OnDelete", "rollingUpdate": null}}}`)
		h.Kubectl("set image deploy/paused sts/canary sts/manual app=" + harness.NextImage)
		h.Apply(harness.Deployment("slow", 1, harness.Unready))

		h.Styrmin("wait deploy/paused --timeout=1h").Exits(3).StderrContains("the rollout is paused")
		h.Styrmin("wait sts/manual --timeout=1h").Exits(3).StderrContains("OnDelete")
		h.Styrmin("wait sts/canary").Exits(0)
		h.Kubectl("rollout status sts/canary --watch=false").Contains("complete")
		h.WaitPods("app=slow", 1, "Unready")
		h.Styrmin("wait deploy/slow --timeout=1s").Exits(3).StderrContains("timed out", "rollout undo deployment/slow --to-revision=1")

		waiting := h.StartStyrmin("wait deploy/slow").WaitFor("waiting for")
		h.Kubectl("delete deploy/slow")
		waiting.Wait().Exits(3).StderrContains("was deleted")
	})
}

func TestWaitLooksBelowAnOperator(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(`{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: events}, spec: {replicas: 2}}`)
		child := harness.StatefulSet("events-server", 2, func(pod *corev1.PodTemplateSpec) {
			pod.Labels["app.kubernetes.io/name"], pod.Labels["app.kubernetes.io/component"] = "events", "rabbitmq"
		})
		child.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
		child.OwnerReferences = []metav1.OwnerReference{{
			APIVersion: "rabbitmq.com/v1beta1", Kind: "RabbitmqCluster", Name: "events", Controller: new(true),
			UID: types.UID(h.Field("rabbitmqcluster/events", ".metadata.uid")),
		}}
		h.Apply(child)
		h.Styrmin("wait rabbitmqcluster/events").Exits(0)

		// The test plays the operator, which replaces each pod itself.
		h.Kubectl("set image sts/events-server app=" + harness.NextImage)
		h.Styrmin("wait rabbitmqcluster/events --timeout=1s").Exits(3).StderrContains("statefulset/events-server is at")
		// kubectl would wait for the names to be gone, and may miss the moment before the StatefulSet takes them again.
		h.Kubectl("delete pods --all --wait=false")
		h.Styrmin("wait rabbitmqcluster/events").Exits(0)
	})
}
