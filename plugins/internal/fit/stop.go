package fit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// Reason is a rule that keeps a pod off a node.
type Reason int

// The reasons, in the order in which a node is tested. The last one that stops
// any node is the one that binds, since that node has passed all before it.
const (
	NodeAffinity Reason = iota
	Cordon
	Taint
	Resources
	PodLimit
	Devices
	HostPort
	KeptVolume
	Volume
	PodAntiAffinity
	PodAffinity
	Spread
)

// String names the rule.
func (r Reason) String() string {
	return [...]string{
		"node affinity", "cordon", "taint", "resources", "pod limit", "devices", "host port", "kept volume", "volume",
		"pod anti-affinity", "pod affinity", "topology spread",
	}[r]
}

// Stop is one reason for which some nodes take no further pod.
type Stop struct {
	Reason Reason
	// Detail gives the particulars, such as the taint or the domain that is short.
	Detail string
	// Resource is the one that runs out, for [Resources].
	Resource string
	Nodes    int
}

// String names the rule with its particulars.
func (s Stop) String() string {
	if s.Detail == "" {
		return s.Reason.String()
	}
	return fmt.Sprintf("%s (%s)", s.Reason, s.Detail)
}

// Why says in one clause which rules keep the next pod off the nodes.
func (r *Room) Why() string {
	if r.Nodes == 0 {
		return "the cluster has no nodes"
	}
	const shown = 4
	var clauses []string
	var others int
	for i, stop := range r.Stops {
		if i < shown {
			clauses = append(clauses, fmt.Sprintf("%s on %s", stop, phrase.Count(stop.Nodes, "node")))
		} else {
			others += stop.Nodes
		}
	}
	if others > 0 {
		clauses = append(clauses, "other rules on "+phrase.Count(others, "node"))
	}
	return "the limit is " + strings.Join(clauses, "; ")
}

// tally turns the stop of each node into the list of a Room.
func tally(nodes map[Stop]int) []Stop {
	stops := make([]Stop, 0, len(nodes))
	for stop, count := range nodes {
		stop.Nodes = count
		stops = append(stops, stop)
	}
	slices.SortFunc(stops, func(a, b Stop) int {
		return cmp.Or(cmp.Compare(b.Reason, a.Reason), cmp.Compare(b.Nodes, a.Nodes), cmp.Compare(a.Detail, b.Detail))
	})
	return stops
}
