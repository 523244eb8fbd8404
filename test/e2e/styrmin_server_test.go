package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/styrmintest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const servedChartCount = 2

// served is a deployment of a stand-in server, whose tasks play Styrmin's operator in the test's namespace.
type served struct {
	*styrmintest.Server
	deployment *styrmintest.Deployment
	// connected is the harness with the server's address and token.
	connected *harness.H
}

func startServed(h *harness.H) served {
	d := &styrmintest.Deployment{
		ID: string(uuid.NewUUID()), Name: "shop-" + h.Namespace,
		Components: map[string]*styrmintest.Component{"web": {Replicas: 2}, "db": {Singleton: true}, "cache": {}},
		Config: map[string]any{
			"env_vars":   map[string]any{"DB_PASSWORD": "hunter2"},
			"components": map[string]any{"mailer": map[string]any{"replicas": int64(2)}},
		},
	}
	for name := range d.Components {
		workload := componentWorkload(name, name, 1)
		workload.Labels["styrmin/component"], workload.Labels["styrmin/deployment_id"] = name, d.ID
		_, err := h.Client.AppsV1().Deployments(h.Namespace).Create(h.Context(), workload, metav1.CreateOptions{})
		h.Must(err)
	}
	h.Must(servedDeploy(h, d))
	h.SetStatus("sd/styrmin-"+d.ID, "{phase: Ready}")
	server := styrmintest.Start(h, d)
	server.Edit(func() { server.Deploy = func(d *styrmintest.Deployment) error { return servedDeploy(h, d) } })
	return served{server, d, h.WithEnv("STYRMIN_ADDRESS="+server.URL, "STYRMIN_TOKEN="+styrmintest.Token)}
}

// servedDeploy writes the StyrminDeployment, and sets the counts as its Helm release would.
func servedDeploy(h *harness.H, d *styrmintest.Deployment) error {
	components := map[string]any{}
	for name, c := range d.Components {
		config := map[string]any{"singleton": c.Singleton, "identifier": map[string]any{"label": map[string]any{"tier": name}}}
		if c.Replicas > 0 {
			config["replicas"] = c.Replicas
		}
		components[name] = map[string]any{"enabled": !c.Stopped, "config": config}
		_, count := d.Count(name)
		if count = cmp.Or(count, servedChartCount); c.Stopped {
			count = 0
		}
		patch := fmt.Appendf(nil, `{"spec": {"replicas": %d}}`, count)
		if _, err := h.Client.AppsV1().Deployments(h.Namespace).Patch(h.Context(), name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: "helm-controller"}); err != nil {
			return err
		}
	}
	resource := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "styrmin.io/v1alpha1", "kind": "StyrminDeployment", "metadata": map[string]any{"name": "styrmin-" + d.ID},
		"spec": map[string]any{
			"deploymentId": d.ID, "releaseReference": "shop", "appName": "shop", "appVersion": "2.1.0",
			"helm":    map[string]any{"values_template": "password: hunter2"},
			"context": map[string]any{"components": components, "deployment": map[string]any{"config": d.Config}},
		},
	}}
	resources := h.Dynamic.Resource(schema.GroupVersionResource{Group: "styrmin.io", Version: "v1alpha1", Resource: "styrmindeployments"})
	_, err := resources.Namespace(h.Namespace).Apply(h.Context(), resource.GetName(), resource, metav1.ApplyOptions{FieldManager: "agent"})
	return err
}

func TestServerIsReadFromTheClusterAlone(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		id := startServed(h).deployment.ID
		h.Styrmin("get").Exits(0).Contains("2 (driver default)", "1 (driver default, singleton)", "2 (override, not applied: no longer declared)")
		h.Styrmin("explain -n default -o json styrmin/" + id[:8]).Exits(0).Contains(`"chart"`).Lacks("hunter2")
		h.Styrmin("scale deploy/web --replicas=3 -o json").Exits(2).HasFinding("STYRMIN_SERVER_REQUIRED", "STYRMIN_ADDRESS")
		h.WantReplicas("deploy/web", 2)
		h.Styrmin("scale deploy/web --replicas=3 --allow=STYRMIN_SERVER_REQUIRED -o json").Exits(0).Verdict(api.VerdictUntilNextDeploy)
		h.WantReplicas("deploy/web", 3)
		refused := componentApply(h, componentDriver("9", componentDeclarations), componentManifest("{}"))
		refused.Exits(2).HasFinding("STYRMIN_SERVER_REQUIRED", "styrminctl")
		if stored := overrideEntries(h, ""); len(stored) > 0 {
			h.Errorf("stored: %v", stored)
		}
	}, harness.LocalOnly)
}

func TestServerTakesEveryChange(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		server := startServed(h)
		scale := func(line string) *harness.Result {
			return server.connected.Styrmin("scale -o json styrmin/" + server.deployment.Name + " --component " + line).Lacks("hunter2")
		}
		scale("web --replicas=3 --dry-run=server").Exits(0).Outcome(api.OutcomeDryRun)
		scale("web --replicas=3").Exits(0).Outcome(api.OutcomeScaled).Verdict(api.VerdictHolds).
			LacksFinding("STYRMIN_CONFIG_CHANGED").LacksFinding("STYRMIN_CONFIG_UNMAPPABLE").LacksFinding("STYRMIN_CLUSTER_MISMATCH")
		scale("web --replicas=3").Exits(0).Outcome(api.OutcomeUnchanged).LacksFinding("NOT_RECORDED")
		scale("web --replicas=3 --change=peak").Exits(0).HasFinding("NOT_RECORDED", "Styrmin server").Lacks("styrmin undo")
		scale("web --replicas=31").Exits(2).HasFinding("REPLICA_COUNT_ABOVE_MAXIMUM", "30").Lacks("--allow")
		scale("web --stop").Exits(0)
		overrideCell(h, "deploy/web", "3 (override), stopped: 0 pods")
		scale("web --start").Exits(0)
		h.WantReplicas("deploy/web", 3)

		// The forecast of a write past the server comes true at its next deploy.
		h.Styrmin("scale deploy/web --replicas=1 --allow=STYRMIN_SERVER_REQUIRED").Exits(0)
		h.WriteFile(".local/share/styrminctl/token", fmt.Sprintf(`{"schema_version": 1, "tokens": {%q: %q}}`, server.URL, styrmintest.Token))
		h.WithEnv("STYRMIN_ADDRESS="+server.URL+"/", "XDG_DATA_HOME=").Styrmin("scale deploy/cache --replicas=1").Exits(0)
		h.WantReplicas("deploy/web", 3)
		scale("cache --clear").Exits(0)
		h.WantReplicas("deploy/cache", servedChartCount)
		server.Edit(func() {
			want := "map[components:map[mailer:map[replicas:2] web:map[replicas:3]] env_vars:map[DB_PASSWORD:hunter2]]"
			if got := fmt.Sprint(server.deployment.Config); got != want || len(server.Mutations) != 5 {
				h.Errorf("after %v the config is %s", server.Mutations, got)
			}
		})
	}, harness.LocalOnly)
}

func TestServerFaultsAreNamed(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		server := startServed(h)
		scale := func(flags string) *harness.Result {
			return server.connected.Styrmin("scale deploy/web -o json "+flags).Lacks("hunter2", styrmintest.Token)
		}
		server.connected.WithEnv("STYRMIN_TOKEN=expired").Styrmin("scale deploy/web --replicas=3").Exits(1).StderrContains("UNAUTHENTICATED")

		server.Edit(func() { server.deployment.Config["mesh"] = "hunter2" })
		scale("--replicas=3").Exits(2).HasFinding("STYRMIN_CONFIG_UNMAPPABLE", "mesh")
		server.Edit(func() {
			delete(server.deployment.Config, "mesh")
			server.Intercept = func(string) error {
				if len(server.Mutations) == 1 {
					server.deployment.Config["db_size"] = "hunter2"
				}
				return nil
			}
		})
		scale("--replicas=3").Exits(0).HasFinding("STYRMIN_CONFIG_CHANGED", "db_size")

		elsewhere := &styrmintest.Deployment{ID: string(uuid.NewUUID()), Name: "elsewhere", Components: server.deployment.Components}
		server.Edit(func() {
			server.Deploy = func(*styrmintest.Deployment) error { return errors.New("upgrade timed out") }
			server.Deployments = append(server.Deployments, elsewhere)
		})
		scale("--replicas=4").Exits(3).StderrContains("Helm release", "upgrade timed out")
		server.connected.Styrmin("scale styrmin/elsewhere --component web --replicas=3 -o json").Exits(2).HasFinding("STYRMIN_CLUSTER_MISMATCH", elsewhere.ID)
		server.Edit(func() { server.Deployments = server.Deployments[1:] })
		scale("--replicas=5").Exits(2).HasFinding("STYRMIN_CLUSTER_MISMATCH", server.deployment.ID)

		server.PredateOverrides()
		scale("--replicas=5").Exits(1).StderrContains("older than replica overrides")
		h.WantReplicas("deploy/web", 3)
	}, harness.LocalOnly)
}
