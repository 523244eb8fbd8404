package server

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/client"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
)

const howToConnect = "to connect, set STYRMIN_ADDRESS, and either set STYRMIN_TOKEN (or STYRMIN_USERNAME and STYRMIN_PASSWORD) or log in with styrminctl"

// Decide implements [component.Backend].
func (b Backend) Decide(s *framework.Snapshot, u component.Subject, r framework.Request) *framework.Decision {
	if reason := skipReason(s, u, r); reason != "" {
		return &framework.Decision{Skip: reason}
	}
	members := u.Workloads(s)
	if d := b.deployment(s, u.Key.Namespace, u.Key.Deployment); d != nil && d.elsewhere {
		return &framework.Decision{Findings: []api.Finding{b.elsewhere(d)}}
	}
	server, err := b.connect()
	if err != nil {
		return direct(s, u, members, r, err)
	}
	allowed := slices.Contains(r.Allow, rules.ServerRequired.Code)
	stored, read := b.stored(s, u.Key.Deployment)
	switch {
	case stored != nil:
		return delegate(s, u, members, r, server, stored)
	case read.Err != nil && allowed:
		return direct(s, u, members, r, fmt.Errorf("the one at %s cannot be used: %w", server.Address, read.Err))
	case read.Err != nil:
		return &framework.Decision{Err: fmt.Errorf(
			"the Styrmin server at %s cannot be used: %w; --allow=%s sets the count in the cluster until the next deploy",
			server.Address, read.Err, rules.ServerRequired.Code)}
	case allowed:
		return direct(s, u, members, r, fmt.Errorf("the one at %s does not have it", server.Address))
	}
	return &framework.Decision{Findings: []api.Finding{rules.ClusterMismatch.Raise("set STYRMIN_ADDRESS to the server that manages this cluster",
		"this cluster has deployment %s, but the server at %s does not", u.Key.Deployment, server.Address)}}
}

func skipReason(s *framework.Snapshot, u component.Subject, r framework.Request) string {
	switch {
	case r.Action != framework.ActionStop && r.Action != framework.ActionStart:
		return ""
	case u.Orphaned():
		return "it is no longer declared, so it has no workloads"
	case r.All:
		// The server does not keep who stopped what, so --start --all could not tell its own stops from others.
		return "a Styrmin server deploys it; " + framework.Remedy("to "+string(r.Action)+" it there", s.Styrmin("scale", u.Named(), "--"+string(r.Action)))
	}
	return ""
}

func limit(r framework.Request) *model.Maximum {
	if r.Limit == nil {
		return nil
	}
	return &model.Maximum{Count: *r.Limit, Setting: "--limit"}
}

// checkRules starts a decision with the findings of Styrmin's rules. over says that the request is refused for good.
func checkRules(
	s *framework.Snapshot, u component.Subject, members []*framework.Target, r framework.Request,
) (decision *framework.Decision, over bool) {
	decision = &framework.Decision{Restores: r.Action != framework.ActionSet || ptr.Equal(u.Override, &r.Count)}
	if refusal := u.Refusal(s, r, component.HighestCount(members), limit(r)); refusal != nil {
		decision.Findings, over = []api.Finding{*refusal}, refusal.Code != framework.RuleAboveMaximum.Code
	}
	if !over {
		decision.Notes = u.Notes(members)
	}
	return decision, over
}

// delegate leaves the write to the server. It takes the component's state from the API, which is newer than the
// StyrminDeployment.
func delegate(
	s *framework.Snapshot, u component.Subject, members []*framework.Target, r framework.Request,
	server *client.Client, stored *client.Deployment,
) *framework.Decision {
	answer, inCluster, fresh := deploymentFromAPI(stored, u.Key.Namespace), u.Component.Component, *u.Component
	fresh.Component, fresh.Driver = answer.component(u.Name), answer.driver
	fresh.Label = inCluster.Label
	if fresh.Replicas == nil && fresh.Override != nil {
		// The API does not show a driver's default behind an override.
		fresh.Replicas = inCluster.Replicas
	}
	u.Component = &fresh
	decision, over := checkRules(s, u, members, r)
	if over {
		return decision
	}
	write := change{server: server, id: stored.ID, action: r.Action, after: fresh.After(r)}
	if write.storedIn(answer) {
		// The server has this state already and would do nothing. Once it has finished deploying, only a write to the
		// cluster can undo a drift.
		decision.Delegated = u.Settling || inCluster.Cell() != fresh.Cell()
		decision.Findings = append(decision.Findings, u.Findings...)
	} else {
		if _, err := write.input(stored); err != nil {
			decision.Findings = append(decision.Findings, unmappable(err))
			return decision
		}
		decision.Delegated, decision.Save = true, []framework.Write{framework.RemoteWrite{Do: write.do}}
	}
	addMoves(decision, members, r, write.after)
	return decision
}

func addMoves(decision *framework.Decision, members []*framework.Target, r framework.Request, after model.Component) {
	if r.Action == framework.ActionSet && after.Stopped {
		decision.Requested = component.HighestCount(members)
		decision.Notes = append(decision.Notes, fmt.Sprintf("the component is stopped, so %d is stored for its start", r.Count))
		return
	}
	wanted := after.Wanted()
	for _, member := range members {
		decision.Moves = append(decision.Moves, framework.Move{Target: member, To: ptr.Deref(wanted, 0), Open: wanted == nil})
	}
	if after.Declared && (r.Action == framework.ActionClear || r.Action == framework.ActionStart) {
		decision.Notes = append(decision.Notes, fmt.Sprintf("the component returns to %q", after.Cell()))
	}
}

// direct scales the workloads without the server. That needs --allow, since the server's next deploy undoes it.
func direct(s *framework.Snapshot, u component.Subject, members []*framework.Target, r framework.Request, cause error) *framework.Decision {
	decision, over := checkRules(s, u, members, r)
	if over {
		return decision
	}
	decision.Findings = append(decision.Findings, rules.ServerRequired.Raise(howToConnect,
		"a Styrmin server deploys component %s, and only a count that it stores outlasts its next deploy, but %v", u.Name, cause))
	after := u.After(r)
	after.Stopped = r.Action == framework.ActionStop
	switch {
	case r.Action == framework.ActionClear && (u.Override != nil || u.Stopped):
		decision.Err = errors.New("only the server can clear an override that it stores; give a count with --replicas")
	case len(members) == 0:
		decision.Err = errors.New("the component has no workload, so only the server can take a count for it")
	case after.Wanted() == nil:
		decision.Err = errors.New("only the server can bring back the chart's count; give a count with --replicas")
	default:
		addMoves(decision, members, r, after)
	}
	return decision
}

// Forecast says whether the server's next deploy keeps a workload's count.
func Forecast(s *framework.Snapshot, u component.Subject, c *framework.Change) *api.Forecast {
	const by = "the Styrmin server"
	count, wanted := c.Count(u.Target), u.Wanted()
	switch {
	case !u.ServerManaged || u.Target.Count == nil:
		return nil
	case c != nil && c.Delegated, wanted != nil && *wanted == count:
		return &api.Forecast{Verdict: api.VerdictHolds, By: by, Message: "the Styrmin server stores this count, and sets it at every deploy"}
	case count == u.Target.Desired() && (u.Unreadable || u.Settling || u.InForce(s)):
		return nil
	}
	next := "the chart's count"
	if wanted != nil {
		next = fmt.Sprint(*wanted)
	} else if u.Unreadable {
		next = "the count that it stores"
	}
	flag := fmt.Sprintf("--replicas=%d", count)
	if count == 0 {
		flag = "--stop"
	}
	return &api.Forecast{
		Verdict: api.VerdictUntilNextDeploy, By: by, Count: wanted,
		Message: "the Styrmin server's next deploy of this deployment sets " + next,
		Remedy:  framework.Remedy(fmt.Sprintf("to keep %d, connect to the server and run", count), s.Styrmin("scale", u.Named(), flag)),
	}
}

// Veto refuses to keep a deployment in the ledger when a server owns its namespace or its name.
func (b Backend) Veto(s *framework.Snapshot, given manifest.Deployment, stored bool) *framework.Decision {
	owner := b.owner(s, given.Name, stored)
	if owner == "" {
		return nil
	}
	command := framework.ShellCommand("styrminctl", "deployments", "apply", "-f", given.Place.Document.File)
	finding := rules.ServerRequired.Raise(framework.Remedy("to apply it to the server", command),
		"%s; its manifest is applied with styrminctl", owner)
	return &framework.Decision{
		Findings: []api.Finding{given.Place.At("metadata", "name").Locate(finding)},
		Err:      fmt.Errorf("%s, and no flag lets the ledger keep it; use styrminctl", owner),
	}
}

func (b Backend) owner(s *framework.Snapshot, name string, stored bool) string {
	local, read := deployments(s, s.Namespace)
	if len(local) > 0 || !read.Known() && strings.HasPrefix(s.Namespace, namespacePrefix) {
		return fmt.Sprintf("namespace %s belongs to a deployment of a Styrmin server", s.Namespace)
	}
	if stored || !installed(s) {
		return ""
	}
	listed, _ := b.named(s, name)
	for _, one := range listed {
		if d := b.deployment(s, namespacePrefix+one.ID, one.ID); d != nil && !d.elsewhere {
			return fmt.Sprintf("a Styrmin server deploys %s in namespace %s", name, d.namespace)
		}
	}
	return ""
}
