package e2e

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

func TestChangeIncidentRunbook(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		newCart(h, 4).upgrade("replicas=2").Exits(0)
		helm, err := testbed.Helm(h.Context(), 4)
		h.Must(err)
		h.Must(os.Symlink(helm, filepath.Join(h.BinDir(), "helm")))
		h.Apply(harness.Deployment("api", 3, harness.CPURequest), harness.HPA("api", 3, 10), harness.StatefulSet("cache", 1))
		blocks := runbookBlocks(h, "changes.md", "Runbook: an incident", "sh")
		run := func(blocks []string) *harness.Result {
			return h.Shell("set -e\n" + strings.ReplaceAll(strings.Join(blocks, ""), "=shop", "="+h.Namespace)).Exits(0)
		}

		run(blocks[:len(blocks)-1]).Matches(`INC-4211 +statefulset/cache +1 +3 .* in (47h|2d) `)
		wantCounts(h, counts{"api": 6, "cart": 4})
		wantBounds(h, "api", "6-20")

		run(blocks[len(blocks)-1:])
		h.WantReplicas("deploy/cart", 2)
		h.WantReplicas("sts/cache", 1)
		wantBounds(h, "api", "3-10")
	})
}

func TestChangeExpiryRunbook(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		const section = "Runbook: ending expired changes"
		own := strings.NewReplacer("styrmin-ops", h.Namespace, "clusterrolebinding expiry", "clusterrolebinding "+h.Namespace)
		h.Cleanup(func() {
			h.Must(h.Client.RbacV1().ClusterRoleBindings().Delete(context.Background(), h.Namespace, metav1.DeleteOptions{}))
		})
		h.Shell("set -e\n" + own.Replace(runbookBlocks(h, "changes.md", section, "sh")[0])).Exits(0)
		manifest := own.Replace(runbookBlocks(h, "changes.md", section, "yaml")[0])
		h.WithStdin(manifest).Kubectl("create --dry-run=server -f -")
		var job batchv1.CronJob
		h.Must(yaml.UnmarshalStrict([]byte(manifest), &job))
		pod := job.Spec.JobTemplate.Spec.Template.Spec
		account := h.WithKubeconfig(func(_ *clientcmdapi.Cluster, auth *clientcmdapi.AuthInfo, _ *clientcmdapi.Context) {
			auth.Impersonate = "system:serviceaccount:" + h.Namespace + ":" + pod.ServiceAccountName
		})
		h.Eventually("the binding", func() bool { return account.TryKubectl("auth can-i patch hpa").ExitCode == 0 })

		other := h.NewNamespace()
		other.Apply(harness.Deployment("web", 2), harness.Deployment("pay", 1), harness.Deployment("api", 2, harness.CPURequest), harness.HPA("api", 2, 8))
		scaleEach(other, "deploy/web deploy/api --times=2 --hold --change=brief --expires-in=1s", "deploy/pay --replicas=3 --expires-in=1h")
		h.Eventually("the change to expire", func() bool { return states(other, "--expired") != "" })

		for range 2 {
			account.Styrmin("", append(pod.Containers[0].Args, "-o", "json")...).Exits(0).LacksFinding("NOT_CHECKED", "NOT_RECORDED")
			wantCounts(other, counts{"web": 2, "pay": 3})
			wantBounds(other, "api", "2-8")
		}
	}, harness.Alone)
}
