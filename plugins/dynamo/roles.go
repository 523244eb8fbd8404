package dynamo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

const twoRoles = "list leader and worker once each, or remove roles"

func (j judge) roles() []api.Finding {
	if j.Multinode == nil {
		return j.rolesWithoutMultinode()
	}
	if j.Roles == nil || j.nodeCount() < defaultNodeCount {
		return nil
	}
	var findings []api.Finding
	seen := map[string]bool{}
	for i, role := range j.Roles {
		entry := strconv.Itoa(i)
		switch share, known := j.podsOfRole(role.Name); {
		case !known:
			findings = append(findings, j.at(ruleRoleReplicas.Raise(twoRoles, "%s has the unknown role %q", j.Name, role.Name), "roles", entry, "name"))
		case seen[role.Name]:
			findings = append(findings, j.at(ruleRoleReplicas.Raise(twoRoles, "%s lists the role %s twice", j.Name, role.Name), "roles", entry, "name"))
		case role.Replicas != nil && *role.Replicas != share:
			findings = append(findings, j.at(ruleRoleReplicas.Raise(fmt.Sprintf("set it to %d, or leave it out", share),
				"the role %s of %s has replicas %d, but with nodeCount %d it must be %d; pods follow nodeCount whatever it says",
				role.Name, j.Name, *role.Replicas, j.nodeCount(), share), "roles", entry, "replicas"))
		}
		seen[role.Name] = true
	}
	for _, name := range j.roleNames() {
		if !seen[name] {
			findings = append(findings, j.at(ruleRoleReplicas.Raise(twoRoles, "%s lists roles, but not %s", j.Name, name), "roles"))
		}
	}
	return findings
}

// rolesWithoutMultinode rejects the roles leader and worker. It accepts other names, which some component types define.
func (j judge) rolesWithoutMultinode() []api.Finding {
	var findings []api.Finding
	for i, role := range j.Roles {
		switch _, ofMultinode := j.podsOfRole(role.Name); {
		case ofMultinode:
			findings = append(findings, j.at(ruleRoleReplicas.Raise("add multinode, or remove roles",
				"%s has the role %s, which only a multinode component has", j.Name, role.Name), "roles"))
		case role.Replicas != nil && *role.Replicas < 1:
			findings = append(findings, j.at(ruleRoleReplicas.Raise("set it to 1 or more, or leave it out",
				"the role %s of %s has replicas %d", role.Name, j.Name, *role.Replicas), "roles", strconv.Itoa(i), "replicas"))
		}
	}
	return findings
}

// UnknownComponent recognises a role, given alone or as COMPONENT/ROLE or COMPONENT.ROLE.
func (plugin) UnknownComponent(s *framework.Snapshot, components []*framework.Target, name string) []api.Finding {
	var findings []api.Finding
	for _, t := range components {
		m := locate(s, t.Object, t.Ref.Component).component
		if m == nil {
			continue
		}
		role := strings.TrimPrefix(strings.TrimPrefix(name, m.Name+"/"), m.Name+".")
		if !slices.Contains(m.roleNames(), role) {
			continue
		}
		finding := ruleRoleNotScalable.Raise(framework.Remedy("to add one whole instance", s.Styrmin("scale", t, "--by=1")),
			"%s is a role of %s, and only whole instances can be scaled", role, m.Name)
		if share, _ := m.podsOfRole(role); m.Multinode != nil {
			finding.Message += fmt.Sprintf(": nodeCount %d gives each %s, and it runs %s", m.nodeCount(), phrase.Count(share, role), m.layout(t.Desired()))
		}
		findings = append(findings, finding)
	}
	return findings
}
