package room

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

// Explain says how many more replicas the quotas admit and, if [scheduling.Matters], how many the nodes can take.
func (plugin) Explain(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Section {
	query := quotasOf(t.Ref.Namespace)
	query.Optional = true
	quotas, quotasRead := s.Objects(query)
	onNodes := scheduling.Matters(s, t, c) && !kindChecksCapacity(s, t)
	if len(quotas) == 0 && !onNodes {
		return nil
	}
	shape := s.Shape(t)
	if shape == nil {
		return nil
	}
	d := newDemand(s, t, shape, scheduling.Gather(s, t, c, shape), c.Grows())
	if d == nil {
		return nil
	}
	var room *scheduling.Room
	if onNodes {
		room, _ = scheduling.Estimate(s, scheduling.Load{Target: t, Replica: scheduling.Admit(s, t, shape, scheduling.Gather(s, t, c, shape)), Count: scheduling.All})
	}
	from, total := int64(t.Desired()), d.maxAdmitted()
	section := quotaSection(d, from)
	scope := " by quota alone"
	switch {
	case room != nil:
		section.Lines = slices.Concat(section.Lines, nodeLines(room, from, int64(room.Total) <= total))
		total, scope = min(total, int64(room.Total)), ""
		if !quotasRead.Known() {
			scope = " by nodes alone"
		}
	case total == scheduling.All:
		return nil
	}
	section.Lines = slices.Insert(section.Lines, 0, roomFor(total, from)+scope)
	return slices.Concat([]api.Section{section}, domainSections(d, room))
}

func roomFor(total, from int64) string {
	return fmt.Sprintf("room for %d more (%d in all)", max(total-from, 0), total)
}

func quotaSection(d *demand, from int64) api.Section {
	section := api.Section{Title: "Room"}
	for _, refused := range d.refusals() {
		if d.DefaultsKnown {
			section.Lines = append(section.Lines, refused.message)
		}
	}
	for _, quota := range d.quotas {
		for _, line := range d.headrooms(quota) {
			section.Columns = []string{"QUOTA", "RESOURCE", "USED", "HARD", "PER REPLICA", "ROOM FOR"}
			section.Rows = append(section.Rows, []string{
				quota.Name, string(line.name), line.used.String(), line.hard.String(), line.perReplica().String(),
				fmt.Sprintf("%d more", max(line.total-from, 0)),
			})
		}
	}
	return section
}

// nodeLines describes the room on the nodes.
// If the nodes are the tightest limit, the section's first line already has the number.
func nodeLines(room *scheduling.Room, from int64, tightest bool) []string {
	lines := []string{"today's nodes set that limit"}
	if !tightest {
		lines[0] = "today's nodes: " + roomFor(int64(room.Total), from)
	}
	if room.Nodes == 0 {
		lines = append(lines, room.Why())
	}
	for _, rejection := range room.Rejections {
		why := rejection.String()
		if rejection.Resource != "" {
			why = fmt.Sprintf("%s runs out (%s)", rejection.Resource, rejection.Detail)
		}
		lines = append(lines, fmt.Sprintf("  %s: %s", phrase.Count(rejection.Nodes, "node"), why))
	}
	if len(room.Unmodelled) > 0 {
		lines = append(lines, "not modelled: "+strings.Join(room.Unmodelled, "; "))
	}
	return lines
}

// domainSections breaks the room down by the topology key of each DoNotSchedule spread constraint, except the hostname.
func domainSections(d *demand, room *scheduling.Room) []api.Section {
	if room == nil {
		return nil
	}
	var sections []api.Section
	for _, constraint := range d.Pods[0].Pod.Spec.TopologySpreadConstraints {
		if constraint.WhenUnsatisfiable == corev1.ScheduleAnyway || constraint.TopologyKey == corev1.LabelHostname {
			continue
		}
		section := api.Section{Title: "Room by " + constraint.TopologyKey, Columns: []string{"DOMAIN", "NODES", "PODS", "ROOM FOR"}}
		for _, domain := range room.Domains(constraint.TopologyKey) {
			section.Rows = append(section.Rows, []string{
				domain.Name, strconv.Itoa(domain.Nodes), strconv.Itoa(domain.Placed), fmt.Sprintf("%d more", domain.More),
			})
		}
		sections = append(sections, section)
	}
	return sections
}
