package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// wantEvents waits for exactly these Events of ours, each a pattern for "NAME REASON MESSAGE", by workload and then in order.
func wantEvents(h *harness.H, patterns ...string) {
	h.Helper()
	h.Until(func() error {
		list, err := h.Client.CoreV1().Events(h.Namespace).List(h.Context(), metav1.ListOptions{FieldSelector: "source=kubectl-styrmin"})
		h.Must(err)
		var got []string
		for _, event := range list.Items {
			got = append(got, event.InvolvedObject.Name+" "+event.Reason+" "+event.Message)
		}
		if !slices.EqualFunc(got, patterns, func(text, pattern string) bool { return regexp.MustCompile(pattern).MatchString(text) }) {
			return fmt.Errorf("the Events are %q, want %q", got, patterns)
		}
		return nil
	})
}

func TestEventsTellOfEachWriteAndOfNothingElse(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.StatefulSet("db", 1), harness.Deployment("web", 2))
		user := h.AsClusterUser(nil, documentedRole(h, "styrmin-full"))
		user.Styrmin("scale deploy/web --replicas=9 --dry-run=server").Exits(0)
		user.Styrmin("scale deploy/web --replicas=9 --dry-run=client").Exits(0)
		user.Styrmin("scale deploy/web --replicas=900").Exits(2)
		user.Styrmin("scale deploy/web --replicas=2").Exits(0)
		for _, request := range []string{"deploy/web --replicas=3", "--all --stop", "--all --start", "deploy/web --clear"} {
			user.Styrmin("scale " + request).Exits(0)
		}
		wantEvents(h,
			"^db Stopped Replicas from 1 to 0; by user-", "^db Started Replicas from 0 to 1; by user-",
			"^web Scaled Replicas from 2 to 3; by user-", "^web Stopped Replicas from 3 to 0", "^web Started Replicas from 0 to 3",
			"^web Cleared Replicas from 3 to 2")
		h.Kubectl("describe deploy/web").Matches(`Normal +Scaled +\S+ +kubectl-styrmin +Replicas from 2 to 3`)

		// A scale to zero leaves no field manager, and only an Event could blame a program.
		h.Kubectl("scale deploy/web --replicas=0")
		h.Styrmin("get deploy/web -o json").Exits(0).Source(api.SourceManual)
	})
}

func TestEventsThatFailDoNoHarm(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 9))
		proxy, count := faultProxy(h), 9
		for name, fault := range map[string]faultproxy.Fault{
			"forbidden": faultproxy.Status(http.StatusForbidden), "failing": faultproxy.Status(http.StatusInternalServerError),
			"dropped": faultproxy.Drop, "hanging": faultproxy.Hang,
		} {
			for wait, outcome := range map[string]api.Outcome{"--wait=true": api.OutcomeScaled, "--wait=false": api.OutcomeWritten} {
				proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
					if request.Event {
						return fault
					}
					return nil
				})
				count--
				// With this timeout, a command that waited for the answer would outlast the harness.
				result := h.WithServer(proxy.URL).Styrmin("scale deploy/web --by=-1 --request-timeout=1h -o json", wait).
					Exits(0).Outcome(outcome).Healthy().Lacks("injected", "events", "error")
				h.WantReplicas("deploy/web", count)
				sent := slices.DeleteFunc(proxy.Seen(), func(request faultproxy.Request) bool { return !request.Event })
				result.Expect(len(sent) == 1 && !sent[0].Write, "%s: want one try at an Event, have %v", name, sent)
			}
		}
		wantEvents(h)
	}, harness.LocalOnly)
}

func TestEventsAndPagesTellOfAChangeFromStartToEnd(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("api", 3), harness.HPA("api", 3, 10), harness.Deployment("web", 2), harness.StatefulSet("db", 1))
		h.WaitRollout("deploy/api", "deploy/web")
		const reason = "traffic x3 $(id) %s"
		doubled := h.Styrmin("scale --all --times=2 --hold --change=INC-4211 --expires-in=40h", "--reason="+reason).Exits(0).
			Matches(`deployment/api +3 → 6 +hpa/api 3-10 → 6-20 +yes`).Matches(`statefulset/db +1 +skipped: `).
			Matches(`\nscaled 2 \(\+5 pods, ready in \w+\), skipped 1. To undo:  kubectl styrmin undo INC-4211 -n ` + h.Namespace + `\n$`)
		quoted := regexp.QuoteMeta(reason)
		h.Styrmin("get -o wide").Exits(0).Matches(`deployment/web .* INC-4211 "` + quoted + `" \(\S+, \w+ ago, expires in 39h, in effect\)`)
		h.Styrmin("explain deploy/web").Exits(0).Matches(`INC-4211 +\S+ +\w+ +in 39h +in effect +` + quoted)
		scaled := []string{
			"^api Scaled Replicas from 3 to 6, hpa/api spec.minReplicas set to 6, hpa/api spec.maxReplicas set to 20; by .*, change INC-4211: " + quoted + "$",
			"^web Scaled Replicas from 2 to 4; by .*, change INC-4211: " + quoted + "$",
		}
		wantEvents(h, scaled...)
		h.Styrmin("explain deploy/web").Contains("kubectl-styrmin").Lacks("our record")

		// Kubernetes would delete them after an hour.
		h.Kubectl("delete events --field-selector=source=kubectl-styrmin")
		h.Styrmin("explain deploy/web").Matches(`our record +deployment/web spec.replicas from 2 to 4; by \S+, change INC-4211: ` + quoted)

		_, undo, _ := strings.Cut(doubled.Stdout, "To undo:  ")
		h.Shell(undo).Exits(0).Matches(`deployment/web +4 → 2`).Contains("hpa/api 6-20 → 3-10", "restored 2").Lacks("To undo")
		wantEvents(h, "^api Undone Replicas .*, undoing INC-4211$", "^web Undone Replicas from 4 to 2; by .*, undoing INC-4211$")

		one := h.Styrmin("scale deploy/api --replicas=8 --hold --change=sale").Exits(0).Contains("hpa/api: 3-10 → 8-10", "to undo:  kubectl styrmin undo sale")
		one.Lacks("--clear")
	}, harness.LocalOnly)
}

func TestEventsTellOfASuspendedCronJob(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.Kubectl("create cronjob report --schedule=@yearly --image", harness.Image)
		h.Styrmin("scale --stop --all --cronjobs").Exits(0).Matches(`cronjob\S*/report +- +suspended`)
		wantEvents(h, "^report Stopped cronjob\\S*/report spec.suspend set to true; by ", "^web Stopped ")
	})
}
