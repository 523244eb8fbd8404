package room

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/fit"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// Explain says how many more replicas there is room for: under the quotas always, on the nodes where that matters.
func (plugin) Explain(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Section {
	query := quotasOf(t.Ref.Namespace)
	query.Optional = true
	quotas, quotasRead := s.Objects(query)
	onNodes := fit.Matters(s, t, c) && !judgedElsewhere(s, t)
	if len(quotas) == 0 && !onNodes {
		return nil
	}
	shape := s.Shape(t)
	if shape == nil {
		return nil
	}
	d := newDemand(s, t, shape, fit.Gather(s, t, c, shape), c.Grows())
	if d == nil {
		return nil
	}
	var room *fit.Room
	if onNodes {
		room, _ = fit.Estimate(s, fit.Load{Target: t, Replica: fit.Admit(s, t, shape, fit.Gather(s, t, c, shape)), Count: fit.All})
	}
	from, total := int64(t.Desired()), d.fitting()
	section := quotaSection(d, from)
	scope := " by quota alone"
	switch {
	case room != nil:
		section.Lines = slices.Concat(section.Lines, nodeLines(room, from, int64(room.Total) <= total))
		total, scope = min(total, int64(room.Total)), ""
		if !quotasRead.Known() {
			scope = " by nodes alone"
		}
	case total == fit.All:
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
				quota.Name, string(line.name), line.used.String(), line.hard.String(), line.each().String(),
				fmt.Sprintf("%d more", max(line.total-from, 0)),
			})
		}
	}
	return section
}

// nodeLines does not repeat the section's first line where the nodes bind.
func nodeLines(room *fit.Room, from int64, bind bool) []string {
	lines := []string{"today's nodes set that limit"}
	if !bind {
		lines[0] = "today's nodes: " + roomFor(int64(room.Total), from)
	}
	if room.Nodes == 0 {
		lines = append(lines, room.Why())
	}
	for _, stop := range room.Stops {
		why := stop.String()
		if stop.Resource != "" {
			why = fmt.Sprintf("%s runs out (%s)", stop.Resource, stop.Detail)
		}
		lines = append(lines, fmt.Sprintf("  %s: %s", phrase.Count(stop.Nodes, "node"), why))
	}
	if len(room.Unmodelled) > 0 {
		lines = append(lines, "not modelled: "+strings.Join(room.Unmodelled, "; "))
	}
	return lines
}

// domainSections breaks the room down by each label, other than the host's name, that the pods must spread over.
func domainSections(d *demand, room *fit.Room) []api.Section {
	var sections []api.Section
	for _, constraint := range d.Pods[0].Pod.Spec.TopologySpreadConstraints {
		if room == nil || constraint.WhenUnsatisfiable == corev1.ScheduleAnyway || constraint.TopologyKey == corev1.LabelHostname {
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
