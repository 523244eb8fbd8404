package e2e

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// parkingCronJob never comes due. The text goes into its spec.
func parkingCronJob(name, spec string) string {
	return fmt.Sprintf(`apiVersion: batch/v1
kind: CronJob
metadata: {name: %s, labels: {tier: batch}}
spec:
  schedule: "0 0 31 2 *"
  %s
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: %q}]}}}}
`, name, spec, harness.Image)
}

func wantSuspended(h *harness.H, name string, want bool) {
	h.Helper()
	if got := h.Field("cronjob/"+name, ".spec.suspend"); got != fmt.Sprint(want) {
		h.Fatalf("spec.suspend of cronjob/%s is %s, want %t", name, got, want)
	}
}

func inTier(tier string, d *appsv1.Deployment) *appsv1.Deployment {
	d.Labels["tier"] = tier
	return d
}

func wantEmptyLedger(h *harness.H) {
	h.Helper()
	if ledger := faultLedger(h); ledger != "map[]" {
		h.Fatalf("the ledger has %s", ledger)
	}
}

// turnReady lets the pods of an unready workload turn ready.
func turnReady(h *harness.H, app string, count int) {
	h.Helper()
	h.Eventually("the pods of "+app, func() bool { return len(h.Pods("app="+app)) == count })
	h.Kubectl("label pods -l app=" + app + " " + harness.StateLabel + "-")
}

func TestParkingInWavesByKind(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2, harness.StuckTerminating), harness.StatefulSet("db", 1, harness.Unready), parkingCronJob("report", ""))
		h.WaitRollout("deploy/web")
		const stop, start = "scale --stop --all --order=kind --cronjobs", "scale --start --all --order=recorded"

		h.Styrmin(stop+" --dry-run=server -o json").Exits(0).Contains("wave 1 of 3", "wave 3 of 3")
		wantEmptyLedger(h)

		// While the pods of web stay, the database is not touched, however often the command runs.
		for range 2 {
			h.Styrmin(stop+" --timeout=2s -o json").Exits(3).Contains("deployment/web of an earlier wave").
				HasFinding("STILL_RUNNING", "deployment/web (not reached)", "statefulset/db (skipped)")
			wantSuspended(h, "report", true)
			h.WantReplicas("deploy/web", 0)
			h.WantReplicas("sts/db", 1)
		}
		stopping := h.StartStyrmin(stop + " -o json")
		h.ReleasePods()
		stopping.Wait().Exits(0).LacksFinding("STILL_RUNNING")
		h.WantReplicas("sts/db", 0)

		// The second run finds the database started, and must still wait for it.
		for range 2 {
			h.Styrmin(start+" --timeout=2s -o json").Exits(3).Contains("statefulset/db of an earlier wave", "still at 0: deployment/web")
			h.WantReplicas("sts/db", 1)
			h.WantReplicas("deploy/web", 0)
			wantSuspended(h, "report", true)
		}
		starting := h.StartStyrmin(start)
		turnReady(h, "db", 1)
		starting.Wait().Exits(0)
		h.WantReplicas("deploy/web", 2)
		wantSuspended(h, "report", false)
	}, harness.LocalOnly)
}

// parkingWrites returns the names of the Deployments in the order in which a command changed their counts.
func parkingWrites(h *harness.H, command func()) string {
	deployments := h.Client.AppsV1().Deployments(h.Namespace)
	before, err := deployments.List(h.Context(), metav1.ListOptions{})
	h.Must(err)
	counts := map[string]int32{}
	for _, d := range before.Items {
		counts[d.Name] = *d.Spec.Replicas
	}
	watch, err := deployments.Watch(h.Context(), metav1.ListOptions{ResourceVersion: before.ResourceVersion})
	h.Must(err)
	defer watch.Stop()
	command()
	var names []string
	for event := range watch.ResultChan() {
		if d, ok := event.Object.(*appsv1.Deployment); ok && counts[d.Name] != *d.Spec.Replicas {
			counts[d.Name], names = *d.Spec.Replicas, append(names, d.Name)
		}
		if len(names) == len(counts) {
			break
		}
	}
	return strings.Join(names, " ")
}

func TestParkingInWavesByLabel(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		// The names are in no useful order, and the one in tier web belongs to a component.
		h.Apply(inTier("db", harness.Deployment("a", 1)), harness.Deployment("b", 1),
			inTier("queue", harness.Deployment("c", 1)), inTier("web", harness.Deployment("d", 1)))
		h.WithStdin(faultManifests).Styrmin("apply -f -").Exits(0)
		for _, step := range [][2]string{
			{"scale --stop --all --order=tier=web,unused,queue,db", "b d c a"},
			{"scale --start --all --order=recorded", "a c d b"},
		} {
			if got := parkingWrites(h, func() { h.Styrmin(step[0]).Exits(0) }); got != step[1] {
				h.Fatalf("%s wrote %s, want %s", step[0], got, step[1])
			}
			// The start goes by the record.
			h.Kubectl("label deploy a c tier=other --overwrite")
		}
		h.WantReplicas("deploy/d", 3)
	})
}

func TestParkingBadInputWritesNothing(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(inTier("web", harness.Deployment("web", 1)), inTier("db", harness.Deployment("db", 1)), parkingCronJob("report", ""))
		h.WaitRollout("deploy/web")
		child := strings.TrimSpace(h.Kubectl("get replicaset -l app=web -o name").Stdout)
		for flags, says := range map[string]string{
			"--stop --all --order=size":                        "give kind",
			"--stop --all --order=":                            "it is empty",
			"--stop --all --order=tier=web,web":                "twice",
			"--stop --all --order=tier=web,bd":                 "does not list tier=db, which deployment/db has",
			"--stop --all --order=teir=web,db":                 "none of the workloads has the label teir",
			"--stop --all --order=recorded":                    "needs --start",
			"--start --all --order=kind":                       "needs --stop",
			"deploy --all --replicas=2 --order=kind":           "needs --stop",
			"--stop --all --order=kind --wait=false":           "needs the wait",
			"--stop --all --order=kind --timeout=0":            "needs the wait",
			"--stop --all --exclude=deploy/wob":                "deployment/wob not found",
			"--stop --all --exclude=deploy/web,cronjob/x":      "cronjob/x not found",
			"--stop --all --exclude=web":                       "not KIND/NAME",
			"--stop --all --exclude=":                          "--exclude is empty",
			"--stop --all --exclude=service/web":               "no scale subresource",
			"--stop --all --exclude=" + child:                  "moves with deployment/web",
			"deploy/web --stop --exclude=deploy/db":            "needs --all or -l",
			"deploy/web --stop --cronjobs":                     "--cronjobs needs",
			"--clear --all --cronjobs":                         "--cronjobs needs",
			"cronjob/report --replicas=0":                      "no scale subresource",
			"--stop -l tier --strict":                          "--strict needs --all",
			"--stop --all --namespace-selector=":               "it is empty",
			"--stop --all --namespace-selector=a==(":           "--namespace-selector",
			"--stop --all --namespace-selector=a -n b":         "not both",
			"--stop -f x.yaml --namespace-selector=a":          "namespace-selector",
			"--stop --all --namespace-selector=" + h.Namespace: "no namespace matches",
		} {
			h.Styrmin("scale " + flags).Exits(1).StderrContains(says)
		}
		h.AsUser(harness.Rule("*", "apps,", "*")).Styrmin("scale --stop --all --cronjobs").Exits(1).StderrContains("list cronjobs.batch")
		h.WantReplicas("deploy/web", 1)
		h.WantReplicas("deploy/db", 1)
		wantSuspended(h, "report", false)
		wantEmptyLedger(h)
	})
}

func TestParkingCronJobs(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1), parkingCronJob("report", ""), parkingCronJob("retired", "suspend: true"),
			parkingCronJob("backup", ""), parkingCronJob("retiring", ""), parkingCronJob("single", ""))
		h.Styrmin("scale --stop --all").Exits(0).Lacks("cronjob/")
		wantSuspended(h, "report", false)

		h.Styrmin("scale cronjob/single --stop").Exits(0)
		for range 2 {
			h.Styrmin("scale --stop --all --cronjobs --strict --exclude=cronjob/backup -o json").Exits(0).
				HasFinding("STILL_RUNNING", "cronjob/backup (excluded)")
			wantSuspended(h, "report", true)
			wantSuspended(h, "backup", false)
		}
		h.Styrmin("check --fail-on=warning").Exits(0).Contains("CRONJOB_SUSPENDED", "cronjob/report").Lacks("cronjob/retired")
		h.Apply(parkingCronJob("retiring", "suspend: true"))

		h.Styrmin("scale --start --all").Exits(0).Contains("cronjob/report")
		for name, want := range map[string]bool{"report": false, "retired": true, "retiring": true, "single": true} {
			wantSuspended(h, name, want)
		}
		h.Styrmin("scale --start -l tier=batch").Exits(0)
		wantSuspended(h, "single", false)
		wantSuspended(h, "retired", true)
		h.Styrmin("check").Exits(0).Lacks("cronjob/")
	})
}

func TestParkingCronJobsThroughHelm(t *testing.T) {
	for _, major := range []int{3, 4} {
		t.Run(fmt.Sprint("Helm ", major), func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				helm, err := testbed.Helm(h.Context(), major)
				h.Must(err)
				h.Styrmin("post-render --install --helm", helm).Exits(0)
				h.WriteFile("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
				h.WriteFile("chart/templates/all.yaml", parkingCronJob("declared", "suspend: {{ .Values.suspend }}")+"---\n"+parkingCronJob("silent", ""))
				const upgrade = "upgrade --install shop ./chart --set suspend="
				through := " --post-renderer styrmin --post-renderer-args=--namespace=" + h.Namespace
				h.Helm(major, upgrade+"false").Exits(0)

				for range 2 {
					stop := h.Styrmin("scale --stop --all --cronjobs -o json").Exits(0)
					stop.Expect(stop.Item("declared").Forecast.Verdict == "UNTIL_NEXT_DEPLOY" && stop.Item("silent").Forecast.Verdict == "HOLDS",
						"want a warning only where the chart has the field")
					for range 2 {
						h.Helm(major, upgrade+"false"+through).Exits(0)
						wantSuspended(h, "declared", true)
						wantSuspended(h, "silent", true)
					}
					h.Styrmin("scale --start --all").Exits(0)
					wantSuspended(h, "declared", false)
					wantSuspended(h, "silent", false)
				}
				// The next deploys go as if we had never written.
				for _, suspend := range []bool{true, false} {
					h.Helm(major, upgrade+fmt.Sprint(suspend)).Exits(0)
					wantSuspended(h, "declared", suspend)
				}

				// A chart that suspends it during the stop has the last word.
				h.Styrmin("scale --stop --all --cronjobs").Exits(0)
				h.Helm(major, upgrade+"true"+through).Exits(0)
				h.Styrmin("scale --start --all").Exits(0)
				wantSuspended(h, "declared", true)
			})
		})
	}
}

func TestParkingExcludes(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("api", 2), harness.Deployment("vpn", 1), harness.Deployment("dns", 1),
			inTier("web", harness.Deployment("web", 1)), inTier("web", harness.Deployment("web-canary", 1)))
		h.WithStdin(faultManifests).Styrmin("apply -f -").Exits(0)
		h.Kubectl("annotate deploy/dns kubectl-styrmin/exclude=true")

		// A component stops as a whole, so sparing one of its workloads spares the other.
		h.Styrmin("scale --stop --all --strict --exclude=deploy/vpn,deploy/web-canary -o json").Exits(0).
			HasFinding("STILL_RUNNING", "deployment/dns (excluded)", "deployment/vpn (excluded)", "deployment/web (excluded)")
		for name, want := range map[string]int{"api": 0, "vpn": 1, "dns": 1, "web": 3, "web-canary": 3} {
			h.WantReplicas("deploy/"+name, want)
		}
		h.Styrmin("scale deploy -l app --replicas=2 --exclude=styrmin/shop,deploy/api").Exits(0)
		for name, want := range map[string]int{"api": 0, "vpn": 2, "dns": 1, "web": 3} {
			h.WantReplicas("deploy/"+name, want)
		}

		// An annotation that comes later strands nothing.
		h.Kubectl("annotate deploy/api deploy/vpn kubectl-styrmin/exclude=true")
		h.Styrmin("scale --start --all --exclude=deploy/api").Exits(0).StderrContains("still at 0: deployment/api")
		h.Styrmin("scale --start --all").Exits(0).Lacks("still at 0")
		h.Styrmin("scale --clear --all").Exits(0)
		h.WantReplicas("deploy/api", 2)
		h.WantReplicas("deploy/vpn", 1)
	})
}

func TestParkingStrict(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		daemons := &appsv1.DaemonSet{TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "DaemonSet"}, ObjectMeta: metav1.ObjectMeta{Name: "logs"}}
		daemons.Spec.Template = harness.PodTemplate("logs")
		daemons.Spec.Selector = &metav1.LabelSelector{MatchLabels: daemons.Spec.Template.Labels}
		h.Apply(harness.Deployment("web", 1), daemons)
		h.Kubectl("run debug --image=" + harness.Image)
		h.Kubectl("create job migrate --image=" + harness.Image)
		h.Eventually("the pods", func() bool { return len(h.Pods("app=logs")) > 0 && len(h.Pods("job-name=migrate")) > 0 })

		h.Styrmin("scale --stop --all --strict --dry-run=client").Exits(3)
		h.WantReplicas("deploy/web", 1)
		h.Styrmin("scale --stop --all --wait=false").Exits(0).StderrContains("STILL_RUNNING", "pod/debug", "job/migrate", "daemonset/logs")
		h.Styrmin("scale --stop --all --strict -o json").Exits(3).HasFinding("STILL_RUNNING", "pod/debug", "job/migrate")
		h.Kubectl("delete pod/debug job/migrate --cascade=foreground")
		h.Styrmin("scale --stop --all --strict -o json").Exits(0).HasFinding("STILL_RUNNING", "still running: daemonset/logs")
		h.AsUser(harness.Rule("*", "apps", "*"), harness.Rule("*", "", "configmaps")).
			Styrmin("scale --stop --all --strict").Exits(3).StderrContains("list pods", "not known")

		// A stop would delete this one's volume, which is an error.
		h.Styrmin("scale --start --all").Exits(0)
		h.Apply(parkingDeletesVolumes)
		h.Styrmin("scale --stop --all --strict").Exits(2)
		h.WantReplicas("deploy/web", 1)
		h.Styrmin("scale --stop --all -o json").Exits(0).HasFinding("STILL_RUNNING", "statefulset/db (skipped)")
		h.WantReplicas("deploy/web", 0)
		h.WantReplicas("sts/db", 1)
	})
}

const parkingDeletesVolumes = `
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 1
  persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}
  selector: {matchLabels: {app: db}}
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: "registry.k8s.io/pause:3.10"}]}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]`

// parkingNamespaces returns two namespaces that a selector matches, which the test's own does not.
func parkingNamespaces(h *harness.H) (a, b *harness.H, selector string) {
	a, b, selector = h.NewNamespace(), h.NewNamespace(), "park="+h.Namespace
	h.Kubectl("label namespace", a.Namespace, b.Namespace, selector)
	for _, in := range []*harness.H{h, a, b} {
		in.Apply(harness.Deployment("web", 2), harness.StatefulSet("cache", 1), parkingCronJob("report", ""))
	}
	return a, b, selector
}

func TestParkingByNamespaceSelector(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		a, b, selector := parkingNamespaces(h)
		flag := " --namespace-selector=" + selector
		h.Styrmin("get"+flag).Exits(0).Contains("NAMESPACE", a.Namespace, b.Namespace).Lacks(h.Namespace)
		h.Styrmin("explain deploy/web"+flag).Exits(0).Contains(a.Namespace, b.Namespace)
		h.Styrmin("get" + flag + "-typo").Exits(0).StderrContains("No scalable resources")
		h.Styrmin("check" + flag + "-typo").Exits(1).StderrContains("no namespace matches")
		h.AsUser(harness.Rule("*", "apps", "*")).Styrmin("scale --stop --all" + flag).Exits(1).StderrContains("list namespaces")

		// A refusal in one namespace holds the other back.
		b.Apply(parkingDeletesVolumes)
		refused := h.Styrmin("scale --stop --all --strict -o json" + flag).Exits(2)
		retry := refused.Item("db").Retry
		refused.Expect(strings.Contains(retry, flag) && !strings.Contains(retry, " -n "), "the suggested command is for other namespaces")
		wantEmptyLedger(a)

		stopped := h.Styrmin("scale --stop --all --cronjobs --strict --exclude=sts/db --change=night -o json"+flag).Exits(0).
			HasFinding("STILL_RUNNING", "statefulset/db -n "+b.Namespace).Contains("undo night" + flag)
		for _, in := range []*harness.H{a, b} {
			in.WantReplicas("deploy/web", 0)
			wantSuspended(in, "report", true)
		}
		h.WantReplicas("deploy/web", 2)
		checked := h.Styrmin("check -o json" + flag)
		checked.Expect(strings.Count(checked.Stdout, "CRONJOB_SUSPENDED") == 2, "want the CronJob of each namespace")
		h.Styrmin("changes"+flag).Exits(0).Contains(a.Namespace, b.Namespace, "cronjob/report")
		h.Styrmin("undo night" + flag + "-typo").Exits(1).StderrContains("no namespace matches")
		h.Shell(stopped.List().Undo).Exits(0)
		for _, in := range []*harness.H{a, b} {
			in.WantReplicas("deploy/web", 2)
			wantSuspended(in, "report", false)
		}
	})
}

func TestParkingReadsDoNotGrowWithTheTargets(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		proxy := faultProxy(h)
		reads := func(size int) int {
			in := h.NewNamespace()
			var objects []any
			for i := range size {
				name := fmt.Sprint("w", i)
				objects = append(objects, harness.Deployment(name, 1), parkingCronJob(name, ""))
			}
			in.Apply(objects...)
			in.Kubectl("wait deploy --all --for=condition=Available --timeout=3m")
			proxied := in.WithServer(proxy.URL)
			proxied.Styrmin("get").Exits(0)
			proxy.Inject(nil)
			proxied.Styrmin("scale --stop --all --cronjobs --order=kind --strict --exclude=deploy/w0 --dry-run=client").Exits(0)
			return len(proxy.Seen())
		}
		if few, many := reads(5), reads(15); many > few {
			h.Errorf("%d requests for 5 workloads, and %d for 15", few, many)
		}
	}, harness.LocalOnly)
}

func TestParkingBesideTheReleasedBinary(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(inTier("web", harness.Deployment("web", 1)), harness.StatefulSet("db", 2), parkingCronJob("report", ""))
		h.WithStdin(faultManifests).Styrmin("apply -f -").Exits(0)
		h.Styrmin("scale --stop --all --cronjobs --order=kind").Exits(0)
		released(h).Styrmin("check --fail-on=warning").Exits(0).Lacks("DAMAGED")
		released(h).Styrmin("scale --start --all").Exits(0)
		h.WantReplicas("deploy/web", 3)
		h.WantReplicas("sts/db", 2)
		// It does not know CronJobs, and keeps their entries.
		h.Styrmin("scale --start --all --order=recorded").Exits(0)
		wantSuspended(h, "report", false)
	})
}

func TestParkingUndoWaitsForEachWave(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2), harness.StatefulSet("queue", 1, harness.Unready), harness.StatefulSet("db", 1), parkingCronJob("report", ""))
		h.Styrmin("scale --stop --all --exclude=statefulset/db --order=kind --cronjobs --strict --change=db-migration", "--reason=schema 42").Exits(0)
		h.WantReplicas("sts/queue", 0)
		h.WantReplicas("sts/db", 1)
		wantSuspended(h, "report", true)
		h.Styrmin("changes").Exits(0).Contains("cronjob/report", "schema 42")

		// The second run finds the queue started, and must still wait for it.
		for range 2 {
			h.Styrmin("undo db-migration --timeout=2s").Exits(3)
			h.WantReplicas("sts/queue", 1)
			h.WantReplicas("deploy/web", 0)
			wantSuspended(h, "report", true)
		}
		turnReady(h, "queue", 1)
		h.Styrmin("undo db-migration").Exits(0)
		h.WantReplicas("deploy/web", 2)
		wantSuspended(h, "report", false)
		h.Styrmin("changes").Exits(0).Lacks("cronjob/report")
	}, harness.LocalOnly)
}

func TestParkingCronJobsInChanges(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(parkingCronJob("report", ""), parkingCronJob("backup", ""))
		h.Styrmin("scale --stop --all --cronjobs --change=night --reason=costs").Exits(0)
		h.Styrmin("scale cronjob/report --stop --change=audit --expires-in=1s").Exits(0)
		h.Styrmin("changes").Exits(0).Matches(`night +cronjob/report +false +true`).Contains("audit", "night: costs")
		h.Styrmin("changes -l tier=batch --change=audit").Exits(0).Contains("cronjob/report").Lacks("cronjob/backup")

		// The later change keeps its CronJob suspended.
		h.Styrmin("undo night").Exits(0)
		wantSuspended(h, "backup", false)
		wantSuspended(h, "report", true)
		h.Styrmin("undo night -o json").Exits(0).Contains("UNCHANGED")
		h.Until(func() error { return h.Styrmin("check").Has("CHANGE_EXPIRED") })
		h.Styrmin("undo --expired").Exits(0)
		wantSuspended(h, "report", false)

		h.Styrmin("scale --stop --all --cronjobs --change=again").Exits(0)
		h.Kubectl("patch cronjob report backup -p", `{"spec": {"suspend": false}}`)
		h.Styrmin("changes cronjob/report").Exits(0).Contains("lost", "kubectl-patch set false")
		h.Kubectl("patch cronjob backup -p", `{"spec": {"suspend": true}}`)
		h.Styrmin("undo again --only=cronjob/backup -o json").Exits(0).HasFinding("UNDO_LEFT_FIELD")
		wantSuspended(h, "backup", true)
		h.Styrmin("undo again").Exits(0)
		h.Styrmin("changes").Exits(0).Lacks("cronjob/")
	})
}

func TestParkingResumesCronJobsOnlyOnceTheLastWaveIsReady(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1, harness.Unready), parkingCronJob("report", ""))
		h.Styrmin("scale --stop --all --cronjobs --order=kind").Exits(0)
		for range 2 {
			h.Styrmin("scale --start --all --order=recorded --timeout=2s").Exits(3)
			wantSuspended(h, "report", true)
		}
		h.Styrmin("scale --start --all").Exits(0)
		wantSuspended(h, "report", false)
	})
}
