package celld

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

const (
	noNode      = "(no node)"
	unknownZone = "(zone unknown)"
)

func (j judge) Explain() []api.Section {
	return []api.Section{j.policySection(), j.zonesSection(), j.sizingSection()}
}

func (j judge) zonesSection() api.Section {
	section := api.Section{
		Title: "Members per zone", Columns: []string{"ZONE", "MEMBERS", "READY"},
		Lines: []string{j.placementLine(), j.shrinkLine()},
	}
	room, zones := j.zoneCapacity()
	if room != nil {
		section.Columns = append(section.Columns, "HOSTS")
		fits := min(zones.maxMembers(), maxReplicas)
		section.Lines = append(section.Lines,
			fmt.Sprintf("The listed zones hold %s: room for %d more.", phrase.Count(fits, "member"), max(fits-room.Placed, 0)))
		if len(room.Unmodelled) > 0 {
			section.Lines = append(section.Lines, "Not modelled: "+strings.Join(room.Unmodelled, "; ")+".")
		}
	}
	names, members := j.membersByZone()
	for i, name := range names {
		tally := pods.Count(members[name])
		row := []string{name, fmt.Sprint(tally.Total), fmt.Sprint(tally.Ready)}
		if i < len(zones.all) {
			row = append(row, fmt.Sprint(zones.all[i].hosts))
		} else if room != nil {
			row = append(row, "-")
		}
		section.Rows = append(section.Rows, row)
	}
	return section
}

// membersByZone groups the pods by zone. The names are the listed zones, then any other that has a pod. It returns
// nothing if the pods cannot be read.
func (j judge) membersByZone() ([]string, map[string][]*corev1.Pod) {
	members, read := j.Pods()
	nodes, _ := j.Snapshot.Objects(framework.Query{Kind: schema.GroupKind{Kind: "Node"}, MetadataOnly: true, Optional: true})
	if !read.Known() {
		return nil, nil
	}
	zoneOf := map[string]string{"": noNode}
	for _, node := range nodes {
		zoneOf[node.GetName()] = node.GetLabels()[corev1.LabelTopologyZone]
	}
	names, byZone := slices.Clone(j.Spec.Placement.Zones), map[string][]*corev1.Pod{}
	for _, pod := range members {
		name := cmp.Or(zoneOf[pod.Spec.NodeName], unknownZone)
		byZone[name] = append(byZone[name], pod)
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, byZone
}

func (j judge) placementLine() string {
	switch {
	case !j.Spec.Placement.strict():
		return "Relaxed: only the listed zones, but an even spread and separate hosts are preferences, at a cost in fault isolation."
	case j.ordered():
		return "Strict: one member to a host, and the ordinals take the listed zones in turn. A member with no host stays Pending."
	default:
		return "Strict: one member to a host, and no zone more than 1 ahead of another. A member with no host stays Pending."
	}
}

func (j judge) shrinkLine() string {
	const steps = "A shrink removes one member at a time, so one unready member stalls it. "
	if !j.persistent() && !j.ordered() {
		return steps + "Kubernetes chooses which."
	}
	line := steps + "The highest ordinal goes first"
	if j.Change.Shrinks() && j.Count > 0 && j.runningCount() > j.Count {
		line += fmt.Sprintf(": %s-%d", j.Name, j.runningCount()-1)
		if j.runningCount()-1 > j.Count {
			line += fmt.Sprintf(" down to %s-%d", j.Name, j.Count)
		}
	}
	if j.persistent() {
		return line + ". Its volume stays, and holds the member to that zone when the fleet grows again."
	}
	return line + "."
}
