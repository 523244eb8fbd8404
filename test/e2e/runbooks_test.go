package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// runbooks holds, for each page, what its reader starts from and what must come of following it.
var runbooks = map[string]struct {
	play func(*runbook)
	mark harness.Mark
}{
	"incident.md":           {play: playIncident, mark: harness.LocalOnly},
	"count-came-back.md":    {play: playCountCameBack, mark: harness.LocalOnly},
	"peak.md":               {play: playPeak, mark: harness.LocalOnly},
	"deploy-step.md":        {play: playDeployStep, mark: harness.LocalOnly},
	"ci-gate.md":            {play: playCIGate},
	"maintenance-window.md": {play: playMaintenanceWindow},
	"nightly-parking.md":    {play: playNightlyParking},
	"expired-changes.md":    {play: playExpiredChanges, mark: harness.Alone},
	"add-an-operator.md":    {play: playAddAnOperator},
}

func TestRunbooks(t *testing.T) {
	pages, err := os.ReadDir(runbookFolder)
	if err != nil || len(pages) != len(runbooks) {
		t.Fatalf("want a test for each of the %d runbooks: %v", len(pages), err)
	}
	for name, test := range runbooks {
		t.Run(name, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				b := openRunbook(h, name)
				if test.play(b); len(b.steps) > 0 {
					h.Errorf("%d commands of the page were not run", len(b.steps))
				}
			}, test.mark)
		})
	}
}

func putHelmOnPath(h *harness.H) {
	helm, err := testbed.Helm(h.Context(), 4)
	h.Must(err)
	h.Must(os.Symlink(helm, filepath.Join(h.BinDir(), "helm")))
}

// autoscaled starts a Deployment whose manifest leaves the count to an HPA, at the HPA's minimum.
func autoscaled(h *harness.H, name string, least, most int) {
	h.SetLoad(name, least)
	h.Apply(countless(name), harness.HPA(name, least, most))
	h.WaitField("deploy/"+name, ".status.availableReplicas", fmt.Sprint(least))
	h.WaitField("hpa/"+name, `.status.conditions[?(@.type=="ScalingActive")].status`, "True")
}

func playIncident(b *runbook) {
	newCart(b.H, 4).upgrade("replicas=2").Exits(0)
	putHelmOnPath(b.H)
	b.words = append(b.words, "on-call", b.Kubectl("auth whoami -o jsonpath={.status.userInfo.username}").Stdout)
	b.Apply(harness.StatefulSet("cache", 1))
	autoscaled(b.H, "api", 3, 10)
	b.Styrmin("wait --all").Exits(0)

	b.followUntil("Go back")
	wantCounts(b.H, counts{"api": 6, "cart": 4})
	wantBounds(b.H, "api", "6-20")

	b.followUntil("")
	b.WantReplicas("deploy/cart", 2)
	b.WantReplicas("sts/cache", 1)
	wantBounds(b.H, "api", "3-10")
}

func playCountCameBack(b *runbook) {
	autoscaled(b.H, "search", 2, 8)
	b.followUntil("Go back")
	b.WantReplicas("deploy/search", 12)
	b.followUntil("")
	wantBounds(b.H, "search", "2-8")
}

func playPeak(b *runbook) {
	b.Apply(harness.Deployment("web", 4, harness.CPURequest))
	autoscaled(b.H, "api", 4, 8)
	b.Styrmin("wait --all").Exits(0)
	b.Apply(roomQuota("2"))
	b.WaitField("quota/compute", `.status.used.requests\.cpu`, "800m")
	b.followUntil("Go back")
	b.WaitPods("app", 24, "Ready")
	b.followUntil("")
	b.WantReplicas("deploy/web", 4)
	wantBounds(b.H, "api", "4-8")
}

func playDeployStep(b *runbook) {
	b.Apply(harness.Deployment("web", 3))
	b.Styrmin("scale deploy/web --replicas=9 --change=INC-4211").Exits(0)
	next := harness.Deployment("web", 3, harness.WithImage(harness.MissingImage))
	b.WriteFile("deploy/web.yaml", b.YAML(next))
	b.followUntil("")
	b.WaitField("deploy/web", ".spec.template.spec.containers[0].image", harness.Image)
}

func playCIGate(b *runbook) {
	putHelmOnPath(b.H)
	web := harness.Deployment("web", 0)
	web.Spec.Replicas = nil
	sound := func(name string) *appsv1.Deployment { return harness.Deployment(name, 2, harness.CPURequest) }
	b.WriteFile("repo/web.yaml", b.YAML(web, harness.HPA("web", 2, 8)))
	b.WriteFile("repo/chart/Chart.yaml", "{apiVersion: v2, name: cart, version: 1.0.0}")
	b.WriteFile("repo/chart/templates/cart.yaml", b.YAML(sound("cart")))
	b.WriteFile("repo/worker/kustomization.yaml", "resources: [worker.yaml]")
	b.WriteFile("repo/worker/worker.yaml", b.YAML(sound("worker")))
	b.followUntil("")
	b.Shell("cat styrmin.sarif").Contains("HPA_MISSING_REQUESTS")
}

func playMaintenanceWindow(b *runbook) {
	b.Apply(harness.Deployment("web", 2), harness.StatefulSet("queue", 1), harness.StatefulSet("db", 1), parkingCronJob("report", ""))
	b.Styrmin("wait --all").Exits(0)
	b.followUntil("Go back")
	b.WantReplicas("sts/queue", 0)
	b.WantReplicas("sts/db", 1)
	wantSuspended(b.H, "report", true)
	b.followUntil("")
	b.WantReplicas("deploy/web", 2)
	wantSuspended(b.H, "report", false)
}

func playAddAnOperator(b *runbook) {
	b.Kubectl("create -f pool.yaml")
	b.SetStatus("pool/blue", "{workers: 3}")
	b.followUntil("")
}

// cronJobs returns the arguments of the page's CronJobs, and a handle that acts as their account.
func (b *runbook) cronJobs() (commands [][]string, account *harness.H) {
	b.Cleanup(func() {
		b.Must(b.Client.RbacV1().ClusterRoleBindings().Delete(context.Background(), b.Namespace, metav1.DeleteOptions{}))
	})
	b.WithStdin(b.manifests()).Kubectl("create --dry-run=server -f -")
	var name string
	for document := range strings.SplitSeq(b.manifests(), "---\n") {
		var job batchv1.CronJob
		b.Must(yaml.UnmarshalStrict([]byte(document), &job))
		pod := job.Spec.JobTemplate.Spec.Template.Spec
		commands, name = append(commands, append(pod.Containers[0].Args, "-o", "json")), pod.ServiceAccountName
	}
	return commands, b.WithKubeconfig(func(_ *clientcmdapi.Cluster, auth *clientcmdapi.AuthInfo, _ *clientcmdapi.Context) {
		auth.Impersonate = "system:serviceaccount:" + b.Namespace + ":" + name
	})
}

func playExpiredChanges(b *runbook) {
	b.words = append(b.words, "create namespace styrmin-ops", "get namespace "+b.Namespace,
		"styrmin-ops", b.Namespace, "clusterrolebinding expiry", "clusterrolebinding "+b.Namespace)
	b.followUntil("")
	commands, account := b.cronJobs()
	b.Eventually("the binding", func() bool { return account.TryKubectl("auth can-i patch hpa").ExitCode == 0 })

	other := b.NewNamespace()
	other.Apply(harness.Deployment("web", 2), harness.Deployment("pay", 1), harness.Deployment("api", 2, harness.CPURequest), harness.HPA("api", 2, 8))
	scaleEach(other, "deploy/web deploy/api --times=2 --hold --change=brief --expires-in=1s", "deploy/pay --replicas=3 --expires-in=1h")
	b.Eventually("the change to expire", func() bool { return states(other, "--expired") != "" })

	for range 2 {
		account.Styrmin("", commands[0]...).Exits(0).LacksFinding("NOT_CHECKED", "NOT_RECORDED")
		wantCounts(other, counts{"web": 2, "pay": 3})
		wantBounds(other, "api", "2-8")
	}
}

func playNightlyParking(b *runbook) {
	devA, devB, selector := parkingNamespaces(b.H)
	devA.Apply(harness.HPA("web", 2, 4))
	b.words = append(b.words, "create namespace parking-ops", "get namespace "+b.Namespace, "parking-ops", b.Namespace, "parking=nightly", selector,
		"dev-a", devA.Namespace, "dev-b", devB.Namespace, "clusterrolebinding parking", "clusterrolebinding "+b.Namespace)
	b.followUntil("Go back")
	commands, account := b.cronJobs()
	b.Eventually("the bindings", func() bool {
		return account.TryKubectl("auth can-i patch cronjobs -n "+devB.Namespace).ExitCode == 0 &&
			account.TryKubectl("auth can-i list namespaces").ExitCode == 0
	})
	run := func(args []string, web, cache int) {
		result := account.Styrmin("", args...).Exits(0).LacksFinding("NOT_RECORDED", "STILL_RUNNING")
		for _, finding := range result.Findings() {
			// The suite has scalable kinds of its own, which a user adds to the role.
			result.Expect(finding.Code != "NOT_CHECKED" || strings.Contains(finding.Message, "testbed.example"), "the role lacks a right: %s", finding.Message)
		}
		for _, in := range []*harness.H{devA, devB} {
			in.WantReplicas("deploy/web", web)
			in.WantReplicas("sts/cache", cache)
			wantSuspended(in, "report", web == 0)
		}
	}
	for range 2 {
		run(commands[0], 0, 0)
	}
	for range 2 {
		run(commands[1], 2, 1)
	}
	run(commands[0], 0, 0)
	b.followUntil("")
	devA.WantReplicas("deploy/web", 2)
	run(commands[1], 2, 1)

	devB.Styrmin("scale --stop --all --change=db-migration").Exits(0)
	account.Styrmin("", commands[0]...).Exits(0)
	account.Styrmin("", commands[1]...).Exits(0)
	devA.WantReplicas("deploy/web", 2)
	devB.WantReplicas("deploy/web", 0)
	account.Styrmin("scale --stop --all").Exits(2)
	b.WantReplicas("deploy/web", 2)
}
