package forecast

import (
	"fmt"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// A deploy during the hold copies the suspension into what it applies, which must not pass for the manifest's own.
func TestHeldSuspensionOutlastsADeploy(t *testing.T) {
	needsAll(t)
	for name, arrange := range map[string]func(*harness.H, []string) estate{
		"Application":                          lineage{automated: selfHeal}.arrange,
		"Application that applies server-side": lineage{automated: selfHeal, options: serverSide}.arrange,
		"Kustomization":                        kustomized,
	} {
		t.Run(name, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				manifest := func(revision int) []string {
					return []string{asJSON(h, fmt.Sprintf(`{apiVersion: batch/v1, kind: CronJob, metadata: {name: report, namespace: %s},
					  spec: {suspend: false, schedule: "0 0 1 1 *", jobTemplate: {spec: {template: {spec:
					    {restartPolicy: Never, containers: [{name: web, image: %q}]}}}}}}`, h.Namespace, imageOf(revision)))}
				}
				want := func(suspend bool, revision int) {
					h.Helper()
					got := h.Field("cronjob/report", ".spec.suspend} {.spec.jobTemplate.spec.template.spec.containers[0].image")
					if want := fmt.Sprint(suspend, " ", imageOf(revision)); got != want {
						h.Fatalf("the CronJob has %s, want %s", got, want)
					}
				}
				e := arrange(h, manifest(0))
				e.idle()
				before := e.states(e.edited)
				h.Styrmin("scale cronjob/report --stop --dry-run=client -o json").Finding(willRevert, "--hold")

				h.Styrmin("scale --all --stop --cronjobs --hold --change=window -o json").Exits(0).LacksFinding(willRevert)
				e.idle()
				want(true, 0)
				e.deploy(manifest(1))
				e.idle()
				want(true, 1)
				h.Styrmin("changes").Exits(0).Contains("ignoring").Lacks("lost")

				h.Styrmin("undo window -o json").Exits(0).LacksFinding("UNDO_LEFT_FIELD")
				want(false, 1)
				wantSame(h, "after the undo", before, e.states(e.edited))
				e.deploy(manifest(2))
				want(false, 2)
			}, harness.LocalOnly)
		})
	}
}
