package scheduling

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// Reason is a rule that keeps a pod off a node.
type Reason int

// The reasons, in the order in which a node is tested.
// The last one that rejects any node is the main obstacle, because that node has passed all the earlier ones.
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

// Rejection is one reason why some nodes cannot take another pod.
type Rejection struct {
	Reason Reason
	// Detail gives the particulars, such as the taint or the domain that is short.
	Detail string
	// Resource is the one that runs out, for [Resources].
	Resource string
	Nodes    int
}

// String names the rule with its particulars.
func (s Rejection) String() string {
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
	for i, rejection := range r.Rejections {
		if i < shown {
			clauses = append(clauses, fmt.Sprintf("%s on %s", rejection, phrase.Count(rejection.Nodes, "node")))
		} else {
			others += rejection.Nodes
		}
	}
	if others > 0 {
		clauses = append(clauses, "other rules on "+phrase.Count(others, "node"))
	}
	return "the limit is " + strings.Join(clauses, "; ")
}

// sortedRejections turns node counts by rejection into [Room.Rejections].
func sortedRejections(nodes map[Rejection]int) []Rejection {
	rejections := make([]Rejection, 0, len(nodes))
	for rejection, count := range nodes {
		rejection.Nodes = count
		rejections = append(rejections, rejection)
	}
	slices.SortFunc(rejections, func(a, b Rejection) int {
		return cmp.Or(cmp.Compare(b.Reason, a.Reason), cmp.Compare(b.Nodes, a.Nodes), cmp.Compare(a.Detail, b.Detail))
	})
	return rejections
}
