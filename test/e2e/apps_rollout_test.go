package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// appsStall leaves a Deployment between a revision that serves and one whose image does not pull.
func appsStall(h *harness.H, name string, replicas int32, surge, unavailable string) {
	h.Helper()
	secret := func(pod *corev1.PodTemplateSpec) {
		pod.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "PASSWORD", Value: "hunter2"}}
	}
	deployment := harness.Deployment(name, replicas)
	deployment.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.Parse(surge)), MaxUnavailable: new(intstr.Parse(unavailable))}
	h.Apply(deployment)
	h.WaitRollout("deploy/" + name)
	deployment.Spec.Template = harness.PodTemplate(name, harness.WithImage(harness.MissingImage), secret)
	deployment.Annotations = map[string]string{"kubernetes.io/change-cause": "try the new shop"}
	h.Apply(deployment)
}

func TestAppsExplainAStalledRollout(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		appsStall(h, "web", 4, "25%", "25%")
		h.WaitPods("app=web", 2, "ImagePullBackOff")
		page := h.Styrmin("explain deploy/web").Exits(0).Lacks("hunter2").
			Contains(harness.Image+" → "+harness.MissingImage, "env PASSWORD added", "try the new shop", "Stuck pods")
		page.Expect(strings.Index(page.Stdout, "ROLLOUT_STALLED") < strings.Index(page.Stdout, "Replicas:"), "the cause does not come first")
		h.Styrmin("get").Matches(`deployment/web +4 \(manifest\) +3/4 +1, 2 +- +ROLLOUT_STALLED`)
		h.Styrmin("get deploy/web --revisions").Matches(`1 \(serving, previous\) +3 +3 +3 `).Matches(`2 \(current\) +2 +2 +0 .* try the new shop`)

		for _, pod := range h.Pods("app=web") {
			want := map[string]string{harness.Image: "runs revision 1", harness.MissingImage: "runs revision 2"}[pod.Spec.Containers[0].Image]
			h.Styrmin("explain pod/"+pod.Name).Exits(0).Contains("belongs to deployment/web", want)
		}

		// The revision that serves can carry two, but never eight.
		h.Styrmin("scale deploy/web --replicas=8 --timeout=1s -o json").Exits(3).HasFinding("ROLLOUT_STALLED")
		finding := h.Styrmin("scale deploy/web --replicas=2 -o json").Exits(0).Finding("ROLLOUT_STALLED")
		h.Shell(appsCommandOf(finding.Remedy)).Exits(0)
		h.WaitRollout("deploy/web")
		h.Until(func() error { return h.Styrmin("explain deploy/web").Has("no findings") })
	})
}

func TestAppsSplitComesTrue(t *testing.T) {
	for _, c := range []struct {
		replicas           int32
		surge, unavailable string
		broken             int
		paused             bool
		counts             []int
	}{
		{4, "25%", "25%", 2, false, []int{8, 3, 11, 1}},
		{10, "3", "2", 5, false, []int{15, 6, 9}},
		{6, "100%", "0", 6, false, []int{7, 2}},
		{5, "0", "40%", 2, false, []int{12, 4}},
		{10, "3", "2", 5, true, []int{15, 6, 9, 1}},
		{4, "25%", "25%", 2, true, []int{9, 2, 5}},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				appsStall(h, "web", c.replicas, c.surge, c.unavailable)
				h.WaitPods("app=web", c.broken, "ImagePullBackOff")
				if c.paused {
					h.Kubectl("rollout pause deploy/web")
				}
				for _, count := range c.counts {
					foretold := appsForetoldSplit(h, count)
					h.Kubectl(fmt.Sprint("scale deploy/web --replicas=", count))
					h.Until(func() error { return appsHasSplit(h, foretold) })
				}
			})
		})
	}
}

// appsForetoldSplit returns the sizes that explain predicts, oldest revision first.
func appsForetoldSplit(h *harness.H, count int) []string {
	h.Helper()
	result := h.Styrmin(fmt.Sprint("explain deploy/web -o json --replicas=", count)).Exits(0)
	details := result.Report().Details
	i := slices.IndexFunc(details, func(section api.Section) bool { return strings.HasSuffix(section.Title, "would be split") })
	result.Expect(i >= 0, "no split is shown")
	var sizes []string
	for _, row := range details[i].Rows {
		sizes = append(sizes, row[2])
	}
	return sizes
}

// appsHasSplit accepts the sizes only once the controller has nothing left to do.
func appsHasSplit(h *harness.H, want []string) error {
	deployment, err := h.Client.AppsV1().Deployments(h.Namespace).Get(h.Context(), "web", metav1.GetOptions{})
	h.Must(err)
	sets, err := h.Client.AppsV1().ReplicaSets(h.Namespace).List(h.Context(), metav1.ListOptions{})
	h.Must(err)
	got, total, serving := make([]string, 2), int32(0), int32(0)
	for i := range sets.Items {
		size := *sets.Items[i].Spec.Replicas
		if total += size; sets.Items[i].Spec.Template.Spec.Containers[0].Image == harness.Image {
			got[0], serving = fmt.Sprint(size), size
		} else {
			got[1] = fmt.Sprint(size)
		}
	}
	status := deployment.Status
	if status.ObservedGeneration < deployment.Generation || status.Replicas != total || status.AvailableReplicas != serving || !slices.Equal(got, want) {
		return fmt.Errorf("at %d replicas the ReplicaSets have %v, foretold %v", *deployment.Spec.Replicas, got, want)
	}
	return nil
}

func TestAppsRollbackTargetIsKubectls(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1), harness.StatefulSet("db", 1))
		h.WaitRollout("deploy/web", "sts/db")
		// The last step returns to the first template, which takes revision 4.
		for _, change := range []string{"STEP=1", "STEP=2", "STEP-"} {
			h.Kubectl("set env deploy/web sts/db", change)
			h.WaitRollout("deploy/web", "sts/db")
		}
		for _, target := range []string{"deploy/web", "sts/db"} {
			result := h.Styrmin("get --revisions -o json", target).Exits(0).Healthy()
			before := result.Report().Revisions
			result.Expect(len(before) == 3 && before[1].IsRollbackTarget && before[2].IsCurrent && before[2].Revision == 4 && before[2].Ready == 1 &&
				before[0].Desired == 0 && slices.Equal(before[0].Images, []string{harness.Image}), "the history is wrong")
			h.Kubectl("rollout undo", target)
			h.WaitRollout(target)
			result = h.Styrmin("explain -o json", target)
			after := result.Report().Revisions[2]
			result.Expect(after.IsCurrent && after.Name == before[1].Name, "the undo did not go to %s", before[1].Name)
		}
	})
}
