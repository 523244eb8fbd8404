package e2e

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/cmd"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// handsBack sets a count, and then gives the field to a manager.
type handsBack struct{ to string }

func (handsBack) Name() string            { return "hands-back" }
func (handsBack) Rules() []framework.Rule { return nil }

func (p handsBack) Decide(_ *framework.Snapshot, t *framework.Target, r framework.Request) *framework.Decision {
	count := framework.FieldWrite{Object: t.Object, Set: []framework.Field{{Path: t.Count.Path, Value: r.Count}}}
	return &framework.Decision{
		Moves:  []framework.Move{{Target: t, To: r.Count}},
		Forget: []framework.Write{override.HandBack{FieldWrite: count, From: []string{framework.FieldManager}, To: p.to}},
	}
}

func scaleAndHandBack(h *harness.H, to, replicas string) {
	var kubeconfig string
	for _, variable := range h.Environ() {
		if path, ok := strings.CutPrefix(variable, "KUBECONFIG="); ok {
			kubeconfig = path
		}
	}
	var out bytes.Buffer
	all := slices.Concat([]framework.Plugin{handsBack{to}}, plugins.All())
	command := cmd.New("dev", all, genericiooptions.IOStreams{Out: &out, ErrOut: &out})
	command.SetArgs([]string{
		"scale", "deploy/web", "--replicas=" + replicas, "--wait=false",
		"-n", h.Namespace, "--kubeconfig", kubeconfig, "--cache-dir", h.TempDir(),
	})
	if err := command.Execute(); err != nil {
		h.Fatalf("%v\n%s", err, &out)
	}
}

func TestAFieldThatWasHandedBackConflictsWithNoApply(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		apply := func(replicas *int32) *harness.Result {
			web := harness.Deployment("web", 0)
			web.Spec.Replicas = replicas
			return h.WithStdin(h.YAML(web)).TryKubectl("apply --server-side --field-manager=deploys -f -")
		}
		apply(new(int32(2))).Exits(0)
		h.Styrmin("scale deploy/web --replicas=4 --wait=false").Exits(0)
		apply(new(int32(3))).Exits(1)

		scaleAndHandBack(h, "", "2")
		h.WantReplicas("deploy/web", 2)
		apply(new(int32(3))).Exits(0)
		h.WantReplicas("deploy/web", 3)

		// Only a manager that owns the field again resets it by leaving it out.
		scaleAndHandBack(h, "deploys", "5")
		apply(nil).Exits(0)
		h.WantReplicas("deploy/web", 1)
		scaleAndHandBack(h, "never-applied", "5")
		apply(nil).Exits(0)
		h.WantReplicas("deploy/web", 5)

		if managers := h.Field("deploy/web", ".metadata.managedFields[*].manager"); strings.Contains(managers, "styrmin") ||
			strings.Contains(managers, "never-applied") {
			h.Errorf("the managers are %s", managers)
		}
	})
}

func TestWhatAnApplyDeclaredOutlastsARestoreFromBackup(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.WithStdin(h.YAML(harness.Deployment("web", 2))).Kubectl("apply --server-side -f -")
		h.Styrmin("scale deploy/web --replicas=4").Exits(0)
		deployments := h.Client.AppsV1().Deployments(h.Namespace)
		backup, err := deployments.Get(h.Context(), "web", metav1.GetOptions{})
		h.Must(err)
		h.Kubectl("delete deploy/web")
		backup.UID, backup.ResourceVersion = "", ""
		_, err = deployments.Create(h.Context(), backup, metav1.CreateOptions{})
		h.Must(err)
		// A create gives every field to its own manager, so backup tools put the old ones back.
		owners, err := json.Marshal(backup.ManagedFields)
		h.Must(err)
		h.Kubectl("patch deploy/web --type=merge -p", `{"metadata": {"managedFields": `+string(owners)+`}}`)

		scaleEach(h, "deploy/web --replicas=5", "deploy/web --clear")
		h.WantReplicas("deploy/web", 2)
	})
}
