package room

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

// entry is one of several counts that are judged together.
type entry struct {
	quotaCheck
	// replaced is the live workload's demand, if the target is a manifest that changes its pods. Otherwise it is nil.
	replaced *demand
}

func newEntry(s *framework.Snapshot, t *framework.Target, d *demand, c *framework.Change) entry {
	return entry{quotaCheck: quotaCheck{demand: d, s: s, t: t, c: c, count: int64(c.To)}}
}

// CheckTogether reports a quota, or a lack of nodes, that the targets of a command exceed together but not one by one.
func (plugin) CheckTogether(s *framework.Snapshot, r framework.Request, moves []framework.Move) map[*framework.Target][]api.Finding {
	growing := slices.DeleteFunc(slices.Clone(moves), func(move framework.Move) bool { return move.To <= move.Target.Desired() })
	if len(growing) < 2 {
		return nil
	}
	if r.Hold == framework.HoldFloor {
		// A floor lowers no count.
		moves = growing
	}
	certain, likely := entriesOf(s, r, moves)
	found := map[*framework.Target][]api.Finding{}
	for _, b := range book(certain) {
		for _, finding := range b.findings(2, "of this command") {
			// These counts ran together before the stop. A refusal would keep an arbitrary workload at 0.
			if r.All && r.Action == framework.ActionStart {
				finding.Severity = api.SeverityWarning
			}
			found[b.last.t] = append(found[b.last.t], finding)
		}
	}
	if placed := place(s, likely, false); placed != nil && !placed.explainedAlone(s) {
		if t, finding := placed.finding(s, "of this command"); t != nil {
			found[t] = append(found[t], finding)
		}
	}
	return found
}

// entriesOf returns two entries for each move. The certain one leaves out whatever a webhook may not add again, so it
// can justify a refusal. The likely one includes that, and is used to place pods on nodes.
func entriesOf(s *framework.Snapshot, r framework.Request, moves []framework.Move) (certain, likely []entry) {
	for _, move := range moves {
		t, c := move.Target, &framework.Change{Request: r, From: move.Target.Desired(), To: move.To}
		shape := s.Shape(t)
		if shape == nil || !c.Moves() {
			continue
		}
		d := newDemand(s, t, shape, scheduling.Gather(s, t, c, shape), false)
		if d == nil {
			continue
		}
		if c.Shrinks() && int64(c.To) > d.existingReplicas() {
			// This scale-down frees nothing.
			continue
		}
		likely = append(likely, newEntry(s, t, d, c))
		if d.Doubt() != "" {
			d = newDemand(s, t, shape, scheduling.Evidence{}, false)
		}
		certain = append(certain, newEntry(s, t, d, c))
	}
	return certain, likely
}

// placement is the result of placing the entries' new pods on today's nodes.
type placement struct {
	*scheduling.Joint
	loads []scheduling.Load
}

// place returns nil if no pod needs a node, or if the nodes cannot be read. For readAll, see [scheduling.EstimateAll].
func place(s *framework.Snapshot, entries []entry, readAll bool) *placement {
	var loads []scheduling.Load
	var leaving []*corev1.Pod
	for _, e := range entries {
		leaving = append(leaving, e.leaving()...)
		if e.needsNodes() {
			loads = append(loads, e.load())
		}
	}
	if len(loads) == 0 {
		return nil
	}
	loads[0].Leaving = leaving
	if joint, _ := scheduling.EstimateAll(s, loads, readAll); joint != nil {
		return &placement{joint, loads}
	}
	return nil
}

func (e entry) needsNodes() bool {
	return e.count > 0 && (e.replaced != nil || e.count > e.Placed(e.t))
}

func (e entry) load() scheduling.Load {
	t := e.t
	if e.replaced != nil {
		// Every pod is a new one.
		t = &framework.Target{Ref: t.Ref}
	}
	return scheduling.Load{Target: t, Replica: e.Replica, Count: scheduling.Clamp(e.count)}
}

// leaving returns the pods that the change removes. It assumes that the controller removes the newest first.
func (e entry) leaving() []*corev1.Pod {
	if e.replaced != nil {
		return e.replaced.Own
	}
	lasting := slices.DeleteFunc(slices.Clone(e.Own), func(pod *corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || pod.Spec.NodeName == ""
	})
	slices.SortStableFunc(lasting, func(a, b *corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	return lasting[min(e.count*e.Size(), int64(len(lasting))):]
}

// short returns the indexes of the loads that do not get all their replicas.
func (p *placement) short() (indexes []int) {
	for i, room := range p.Rooms {
		if room.Total < p.loads[i].Count {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// explainedAlone says whether each target that falls short would get no more replicas by itself.
// The targets' own findings then cover the shortage.
func (p *placement) explainedAlone(s *framework.Snapshot) bool {
	return !p.Tight && !slices.ContainsFunc(p.short(), func(i int) bool {
		load := p.loads[i]
		load.Leaving = nil
		alone, _ := scheduling.Estimate(s, load)
		return alone == nil || alone.Total > p.Rooms[i].Total
	})
}

func (p *placement) supply(s *framework.Snapshot) scheduling.Supply {
	counts := make([]int32, len(p.loads))
	for i, load := range p.loads {
		counts[i] = load.Count
	}
	return scheduling.SupplyFor(s, p.Rooms, counts)
}

// pods counts the new pods that are wanted, and those of them that find a node.
func (p *placement) pods() (wanted, placed int64) {
	for i, room := range p.Rooms {
		size := p.loads[i].Replica.Size()
		wanted += int64(max(p.loads[i].Count-room.Placed, 0)) * size
		placed += int64(room.Total-room.Placed) * size
	}
	return wanted, placed
}

// finding returns the finding for a shortage, and the target to report it on. The target is nil if all pods fit.
func (p *placement) finding(s *framework.Snapshot, whose string) (*framework.Target, api.Finding) {
	short := p.short()
	wanted, placed := p.pods()
	what := phrase.Count(wanted, "new pod")
	if len(p.loads) > 1 {
		what = fmt.Sprintf("the %s that %s %s need together", what, phrase.Count(len(p.loads), "target"), whose)
	}
	if len(short) == 0 && !p.Tight {
		return nil, api.Finding{}
	}
	if p.Tight {
		finding := scheduling.Rule.Raise("add a node, or raise the target with the largest pods first",
			"today's nodes take %s only if they are packed well, and the scheduler tends to spread them", what)
		if p.supply(s).OnDemand {
			finding.Severity = api.SeverityInfo
		}
		return p.loads[len(p.loads)-1].Target, finding
	}
	var names []string
	for _, i := range short {
		names = append(names, fmt.Sprintf("%s gets %d of %d", p.loads[i].Target, p.Rooms[i].Total, p.loads[i].Count))
	}
	first := p.Rooms[short[0]]
	finding := scheduling.Rule.Raise(capacityRemedy(first),
		"today's nodes take %d of %s: %s; %s", placed, what, phrase.Some(names, ", "), first.Why())
	if len(first.Unmodelled) > 0 {
		finding.Message += "; not modelled: " + strings.Join(first.Unmodelled, ", ")
	}
	return p.loads[short[0]].Target, withNewNodes(finding, first, p.supply(s))
}
