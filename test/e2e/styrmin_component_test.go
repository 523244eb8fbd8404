package e2e

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const componentDeclarations = `
    web: {replicas: 2, identifier: {label: {tier: web, aardvark: ignored}}}
    db: {singleton: true, identifier: {label: {tier: db}}}
    cache: {identifier: {label: {tier: cache}}}`

func componentDriver(version, declarations string) string {
	return fmt.Sprintf(`---
apiVersion: styrmin.io/v1
kind: ApplicationDriver
metadata: {name: acme/shop}
spec:
  version: %q
  supported_versions: ">=2,<3"
  components:%s
`, version, declarations)
}

func componentManifest(config string) string {
	return `---
apiVersion: styrmin/v1
kind: Deployment
metadata: {name: eu}
spec:
  driver: acme/shop
  version: 2.1.0
  parameters: {password: hunter2}
  config: ` + config + "\n"
}

func componentWorkload(name, tier string, replicas int32) *appsv1.Deployment {
	workload := harness.Deployment(name, replicas)
	workload.Labels = map[string]string{"tier": tier}
	return workload
}

// componentChart installs workloads as a chart would: web has two, and the chart gives db more than a singleton may run.
func componentChart(h *harness.H) {
	sessions := harness.StatefulSet("sessions", 1)
	sessions.Labels = map[string]string{"tier": "web"}
	h.Apply(componentWorkload("web", "web", 1), sessions, componentWorkload("db", "db", 2), componentWorkload("cache", "cache", 2))
}

func componentApply(h *harness.H, documents ...string) *harness.Result {
	return h.WithStdin(strings.Join(documents, "")).Styrmin("apply -f - -o json")
}

func componentCounts(h *harness.H, web, db, cache int) {
	h.Helper()
	h.WantReplicas("deploy/web", web)
	h.WantReplicas("sts/sessions", web)
	h.WantReplicas("deploy/db", db)
	h.WantReplicas("deploy/cache", cache)
}

func TestComponentApplyFollowsTheManifest(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		componentChart(h)
		h.Apply(`{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, labels: {tier: web}},
  spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: job, image: "registry.k8s.io/pause:3.10"}]}}}}`)
		driver := componentDriver("9", componentDeclarations)
		overridden := componentManifest("{env_vars: [{name: KEY, value: hunter2}], components: [{name: web, replicas: 3}, {name: cache, replicas: 1}]}")
		h.WithStdin(overridden + driver).Styrmin("apply -f - --dry-run=client").Exits(0)
		componentCounts(h, 1, 2, 2)
		componentApply(h, overridden, driver).Exits(0).LacksFinding("OVERRIDE_DRIFT")
		componentCounts(h, 3, 1, 1)
		h.Styrmin("get styrmin/eu").Exits(0).Contains("3 (override)", "1 (override)", "1 (driver default, singleton)")
		overrideCell(h, "sts/sessions", "3 (override)")
		if stored := fmt.Sprint(overrideEntries(h, "")); strings.Contains(stored, "hunter2") || h.Field("job/migrate", ".metadata.generation") != "1" {
			h.Errorf("a secret is stored, or the Job was touched: %s", stored)
		}

		for _, same := range []string{overridden + driver, componentManifest("null"), componentManifest("{}")} {
			again := componentApply(h, same).Exits(0)
			again.Expect(again.List().Outcome == api.OutcomeUnchanged, "want nothing to change")
		}
		componentApply(h, componentManifest("{components: [{name: web, replicas: 3}]}")).Exits(0)
		componentCounts(h, 3, 1, 2)
		componentApply(h, componentManifest("{components: []}")).Exits(0)
		componentCounts(h, 2, 1, 2)
		overrideCell(h, "styrmin/eu --component cache", "chart")

		componentApply(h, componentDriver("9", strings.Replace(componentDeclarations, "replicas: 2", "replicas: 1", 1))).Exits(0)
		componentCounts(h, 1, 1, 2)
	})
}

func TestWorkloadsOfOneComponentShareAWrite(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Styrmin("scale --stop --all").Exits(0).StderrContains("nothing to stop")
		componentChart(h)
		componentApply(h, componentDriver("9", componentDeclarations), componentManifest("{}")).Exits(0)
		h.Styrmin("scale --stop -l tier=wbe").Exits(1).StderrContains("nothing matches")
		// The quota has room for the two new pods once, but not twice.
		h.Kubectl("create quota pods --hard=pods=9")
		h.Kubectl("wait quota/pods --timeout=3m --for=jsonpath={.status.used.pods}=7")
		h.Styrmin("scale deploy/web sts/sessions --current-replicas=2 --by=1").Exits(0).
			Matches(`deployment/web +2 → 3 .*\nstatefulset/sessions +2 → 3 `)
		h.Styrmin("scale --stop --all").Exits(0).Lacks("unchanged")
		h.Styrmin("scale --start --all").Exits(0).Lacks("skipped")
		componentCounts(h, 3, 1, 2)
	})
}

func TestComponentScaleStopAndStart(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		componentChart(h)
		componentApply(h, componentDriver("9", componentDeclarations), componentManifest("{}")).Exits(0)
		h.Styrmin("scale deploy/db --replicas=2 -o json").Exits(2).HasFinding("SINGLETON_REPLICA_OVERRIDE")
		h.Styrmin("scale styrmin/eu --component wbe --replicas=2 -o json").Exits(2).HasFinding("UNKNOWN_COMPONENT_REPLICA_OVERRIDE", "cache, db, web")
		h.Styrmin("get styrmin/eu --component wbe").Exits(1).StderrContains("cache, db, web")
		h.WithEnv("STYRMIN_MAX_REPLICA_COUNT=2").Styrmin("scale deploy/web --replicas=3 -o json").Exits(2).HasFinding("REPLICA_COUNT_ABOVE_MAXIMUM")
		h.Styrmin("scale deploy/web --replicas=3").Exits(0).Contains("statefulset/sessions")
		h.Styrmin("scale styrmin/eu --component cache --by=1").Exits(0)
		componentCounts(h, 3, 1, 3)

		h.Styrmin("scale styrmin/eu --stop").Exits(0)
		h.Styrmin("scale styrmin/eu --stop").Exits(0)
		h.Styrmin("scale styrmin/eu --component web --replicas=1").Exits(0).Contains("stored for its start").Lacks("→")
		h.Styrmin("scale styrmin/eu --component cache --clear").Exits(0)
		componentApply(h, componentManifest("{}")).Exits(0)
		componentCounts(h, 0, 0, 0)
		overrideCell(h, "styrmin/eu --component web", "1 (override), stopped: 0 pods").Healthy()
		overrideCell(h, "styrmin/eu --component cache", "chart, stopped: 0 pods").Source(api.SourceChart)
		overrideCell(h, "deploy/cache", "chart, stopped: 0 pods").Verdict(api.VerdictUntilNextDeploy)
		h.WithStdin(h.YAML(componentWorkload("cache", "cache", 2))).Styrmin("post-render -n " + h.Namespace).Exits(0).Contains("replicas: 0")
		h.Styrmin("scale styrmin/eu --start").Exits(0)
		componentCounts(h, 1, 1, 2)
		h.Styrmin("scale styrmin/eu --component web --clear").Exits(0)
		componentCounts(h, 2, 1, 2)

		h.Styrmin("scale styrmin/eu --component db --stop").Exits(0)
		h.Styrmin("scale --all --stop").Exits(0)
		componentCounts(h, 0, 0, 0)
		h.Styrmin("scale --all --start").Exits(0)
		componentCounts(h, 2, 0, 2)
	})
}

func TestComponentDriverVersionChange(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		componentChart(h)
		both := componentManifest("{components: [{name: web, replicas: 3}, {name: cache, replicas: 3}]}")
		componentApply(h, componentDriver("9", componentDeclarations), both).Exits(0)
		// Version 10 makes web a singleton and drops cache.
		componentApply(h, componentDriver("10", "\n    web: {singleton: true, identifier: {label: {tier: web}}}")).Exits(0)
		componentCounts(h, 3, 1, 3)
		componentApply(h, componentManifest("{}")).Exits(2).HasFinding("SINGLETON_REPLICA_OVERRIDE", "version 10")
		componentApply(h, componentManifest("{components: [{name: cache, replicas: 4}]}")).Exits(2).HasFinding("UNKNOWN_COMPONENT_REPLICA_OVERRIDE")
		componentCounts(h, 3, 1, 3)

		orphaning := componentManifest("{components: [{name: cache, replicas: 3}]}")
		h.WithStdin(orphaning).Styrmin("apply -f -").Exits(0).StderrContains("ORPHANED_OVERRIDE", "stored but not applied", "components.cache")
		componentCounts(h, 1, 2, 2)
		componentApply(h, orphaning).Exits(0).LacksFinding("ORPHANED_OVERRIDE")
		h.Styrmin("get").Contains("3 (override, not applied: no longer declared)")
		h.Styrmin("scale styrmin/eu --component cache --clear").Exits(0).Lacks("ORPHANED_OVERRIDE")
		h.Styrmin("get").Lacks("not applied")
	})
}

func TestComponentMalformedManifestStoresNothing(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		componentChart(h)
		h.WriteFile("shop/a.yml", componentDriver("9", componentDeclarations))
		h.WriteFile("shop/b.yml", componentDriver("8", componentDeclarations)+componentManifest(`{components: [{name: web, replicas: "3"}]}`))
		for _, verb := range []string{"apply", "check"} {
			result := h.Styrmin(verb + " -f shop -o json").Exits(2)
			finding := result.Finding("VALIDATION_ERROR", "b.yml, document 2: spec.config.components.0.replicas")
			result.Expect(finding.Line == 20, "want line 20")
		}
		componentApply(h, componentDriver("9", componentDeclarations), "---\n", h.YAML(harness.Deployment("other", 1))).Exits(1).StderrContains("document 2")
		componentApply(h, componentManifest("{}")).Exits(2).StderrContains("neither among the files nor stored")
		if stored := overrideEntries(h, ""); len(stored) > 0 {
			h.Errorf("stored: %v", stored)
		}
		componentCounts(h, 1, 2, 2)
	})
}

func TestComponentMeetsTheOtherChecks(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(componentWorkload("web", "web", 3), `
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec: {minReplicas: 3, maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}`)
		driver := componentDriver("9", componentDeclarations)
		componentApply(h, driver, componentManifest("{components: [{name: web, replicas: 9}]}")).Exits(2).HasFinding("HPA_OUT_OF_BOUNDS")
		componentApply(h, driver, componentManifest("{}")).Exits(0).LacksFinding("OVERRIDE_DRIFT")
		h.Styrmin("scale styrmin/eu --component web --replicas=9 -o json").Exits(2).HasFinding("HPA_OUT_OF_BOUNDS")
		h.Styrmin("scale styrmin/eu --component web --stop").Exits(0)
		h.Styrmin("get deploy/web -o json").LacksFinding("HPA_DISABLED_AT_ZERO")
		h.Styrmin("scale styrmin/eu --component web --start").Exits(0)
		h.WantReplicas("deploy/web", 3)
	})
}

func TestComponentTakesOverAWorkloadsOwnRecord(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Kubectl("create deployment cache --replicas=2 --image=registry.k8s.io/pause:3.10")
		h.Kubectl("label deployment cache tier=cache")
		h.Styrmin("scale deploy/cache --stop").Exits(0)
		componentApply(h, componentDriver("9", componentDeclarations), componentManifest("{components: [{name: cache, replicas: 1}]}")).
			Exits(0).Contains("its own override or stop ends")
		h.Styrmin("scale deploy/cache --clear").Exits(0)
		h.WantReplicas("deploy/cache", 2)
		if left := overrideEntries(h, "workload"); len(left) > 0 {
			h.Errorf("left in the ledger: %v", left)
		}
	})
}
