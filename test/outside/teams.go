package main

import (
	"context"
	"fmt"
	"os"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// teams makes the Deployments with the label team=NAME one target, team/NAME, with the one component "crew".
type teams struct{}

var (
	_ framework.Finder           = teams{}
	_ framework.ComponentStandIn = teams{}
	_ framework.Keeper           = teams{}
	_ framework.Applier          = teams{}
)

var (
	ruleNoSuchCrew = framework.Rule{Code: "OUTSIDE_NO_SUCH_CREW", Severity: api.SeverityError}
	deploymentKind = schema.GroupKind{Group: "apps", Kind: "Deployment"}
)

func (teams) Name() string { return "teams" }

func (teams) Rules() []framework.Rule { return []framework.Rule{ruleNoSuchCrew} }

func (teams) Word() string { return "team" }

func (teams) Find(s *framework.Snapshot, namespace, name string) ([]*framework.Target, error) {
	if name == "" {
		return nil, nil
	}
	team := findTeam(s, namespace, name)
	if team == nil {
		return nil, fmt.Errorf("nobody is in team %s", name)
	}
	return []*framework.Target{team}, nil
}

func findTeam(s *framework.Snapshot, namespace, name string) *framework.Target {
	objects, _ := s.Objects(framework.Query{Kind: deploymentKind, Namespace: namespace, Labels: "team=" + name})
	if len(objects) == 0 {
		return nil
	}
	team := &framework.Target{
		Ref:    api.Target{Kind: "team", Namespace: namespace, Name: name, Component: "crew", Display: "team/" + name},
		Reload: func(s *framework.Snapshot) *framework.Target { return findTeam(s, namespace, name) },
	}
	for _, object := range objects {
		team.Members = append(team.Members, s.Targets(object)...)
	}
	return team
}

func (teams) StandIn(_ *framework.Snapshot, components []*framework.Target, name string) *framework.Target {
	ref := components[0].Ref
	ref.Component = name
	return &framework.Target{Ref: ref}
}

// Decide scales every member, and tells a system outside Kubernetes: a file in the working folder.
func (teams) Decide(_ *framework.Snapshot, t *framework.Target, r framework.Request) *framework.Decision {
	if t.Ref.Kind != "team" {
		return nil
	}
	if len(t.Members) == 0 {
		return &framework.Decision{Findings: []api.Finding{ruleNoSuchCrew.Raise("", "no %s to bring to %d", t.Ref.Component, r.Count)}}
	}
	tell := framework.RemoteWrite{Do: func(context.Context, bool, func(string)) framework.RemoteResult {
		if err := os.WriteFile(t.Ref.Name+".told", fmt.Append(nil, r.Count), 0o600); err != nil {
			return framework.RemoteResult{Written: api.WrittenNo, Outcome: api.OutcomeFailed, Message: err.Error()}
		}
		return framework.RemoteResult{Written: api.WrittenYes}
	}}
	return &framework.Decision{Moves: moveAll(t, r.Count), Save: []framework.Write{tell}}
}

func moveAll(team *framework.Target, count int32) []framework.Move {
	var moves []framework.Move
	for _, member := range team.Members {
		moves = append(moves, framework.Move{Target: member, To: count})
	}
	return moves
}

// Apply brings the team that has a manifest's name to three pods each, and notes that in the ledger.
func (teams) Apply(s *framework.Snapshot, _ framework.Request) (*framework.Application, error) {
	application := &framework.Application{}
	for _, document := range s.Documents {
		team := findTeam(s, s.Namespace, document.Content.GetName())
		if team == nil {
			continue
		}
		key := framework.LedgerKey("team", team.Ref.Name)
		application.Save = append(application.Save, framework.LedgerWrite{Namespace: s.Namespace, Key: key, Entry: &note{Count: 3}})
		application.Parts = append(application.Parts, framework.Part{Target: team, Decision: framework.Decision{Moves: moveAll(team, 3)}})
	}
	return application, nil
}
