package main

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// roster is a made-up system that has a say in any workload with the annotation outside.example/roster.
type roster struct{}

var (
	_ framework.Prefetcher   = roster{}
	_ framework.Source       = roster{}
	_ framework.Checker      = roster{}
	_ framework.JointChecker = roster{}
	_ framework.Forecaster   = roster{}
	_ framework.Explainer    = roster{}
	_ framework.Auditor      = roster{}
	_ framework.Redirector   = roster{}
)

var (
	ruleModes       = framework.Rule{Code: "OUTSIDE_MODES", Severity: api.SeverityInfo, Passing: true}
	ruleUnlucky     = framework.Rule{Code: "OUTSIDE_UNLUCKY", Severity: api.SeverityError}
	ruleCrowded     = framework.Rule{Code: "OUTSIDE_CROWDED", Severity: api.SeverityError}
	ruleLoneService = framework.Rule{Code: "OUTSIDE_LONE_SERVICE", Severity: api.SeverityWarning}

	serviceKind = schema.GroupKind{Kind: "Service"}
)

func (roster) Name() string { return "roster" }

func (roster) Rules() []framework.Rule {
	return []framework.Rule{ruleModes, ruleUnlucky, ruleCrowded, ruleLoneService}
}

func onRoster(t *framework.Target) bool { return annotation(t, "roster") != "" }

// modes spells the snapshot's mode fields that are set.
func modes(s *framework.Snapshot) string {
	var set []string
	add := func(name string, on bool) {
		if on {
			set = append(set, name)
		}
	}
	add("wide", s.Wide)
	add("brief", s.Brief)
	add("audit", s.Audit)
	add("impatient", s.Impatient)
	add("offline", s.Offline)
	return "modes [" + strings.Join(set, " ") + "]"
}

// Prefetch names a kind that no rule reads, so a request for it shows that it was called.
func (roster) Prefetch(_ *framework.Snapshot, namespace string) []framework.Query {
	return []framework.Query{{Kind: schema.GroupKind{Kind: "PodTemplate"}, Namespace: namespace}}
}

func (roster) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	if !onRoster(t) {
		return nil
	}
	return []framework.Claim{{Type: api.SourceGitOps, Name: "the roster", Display: "roster, " + modes(s), InForce: true}}
}

func (roster) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	switch {
	case !onRoster(t):
		return nil
	case c.Grows() && c.To == 7:
		return []api.Finding{ruleUnlucky.Raise("", "%d to 7 is unlucky", c.From)}
	default:
		return []api.Finding{ruleModes.Raise("", "%s", modes(s))}
	}
}

func (roster) CheckTogether(_ *framework.Snapshot, _ framework.Request, moves []framework.Move) map[*framework.Target][]api.Finding {
	var total int32
	for _, move := range moves {
		if onRoster(move.Target) {
			total += move.To
		}
	}
	if total <= 10 {
		return nil
	}
	return map[*framework.Target][]api.Finding{moves[0].Target: {ruleCrowded.Raise("", "%d in all are too many", total)}}
}

func (roster) Forecast(_ *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	if !onRoster(t) {
		return nil
	}
	return &api.Forecast{Verdict: api.VerdictReverts, Message: fmt.Sprintf("the roster will not keep %d", c.Count(t))}
}

// Explain reads the workload again through a store of its own, and says what that was asked for.
func (roster) Explain(s *framework.Snapshot, t *framework.Target, _ *framework.Change) []api.Section {
	if !onRoster(t) {
		return nil
	}
	store := &recordingStore{inner: s.Store}
	query := framework.Query{Kind: deploymentKind, Namespace: t.Ref.Namespace, Name: t.Ref.Name}
	found, _ := framework.Get[shift](&framework.Snapshot{Store: store}, query)
	if found == nil {
		return nil
	}
	return []api.Section{{Title: "Roster", Lines: []string{fmt.Sprintf("read %s and found %s", store.asked, found.Name)}}}
}

func (roster) Audit(s *framework.Snapshot, namespace string) []framework.Audited {
	var audited []framework.Audited
	services, _ := s.Objects(framework.Query{Kind: serviceKind, Namespace: namespace})
	for _, service := range services {
		if _, read := behind(s, service); read.State == framework.Absent {
			findings := []api.Finding{ruleLoneService.Raise("", "nothing is behind service %s", service.GetName())}
			audited = append(audited, framework.Audited{Ref: framework.RefOf(service), Object: service, Findings: findings})
		}
	}
	return audited
}

func (roster) Redirects(kind schema.GroupKind) bool { return kind == serviceKind }

func (roster) Redirect(s *framework.Snapshot, service framework.Object) (*framework.Target, string, error) {
	deployments, _ := behind(s, service)
	if len(deployments) == 0 {
		return nil, "", errors.New("nothing is behind this service")
	}
	return s.Targets(deployments[0])[0], "reached through service " + service.GetName(), nil
}

func behind(s *framework.Snapshot, service framework.Object) ([]framework.Object, framework.Read) {
	return s.Objects(framework.Query{Kind: deploymentKind, Namespace: service.GetNamespace(), Name: service.GetName()})
}
