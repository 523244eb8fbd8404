package scheduling

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

const noDomain = -1

// spread is the filter for one DoNotSchedule topology spread constraint.
type spread struct {
	constraint corev1.TopologySpreadConstraint
	pod        *corev1.Pod
	selector   labels.Selector
	// allowed is how many more matching pods than the emptiest domain a domain may have and still take the pod.
	allowed int

	// domainOf is, by node, an index into names and counts, or noDomain.
	domainOf []int
	names    []string
	counts   []int
	// least is the lowest count, and atLeast the number of domains that have it.
	least, atLeast int
	// perNode says that no domain has two nodes.
	perNode bool

	skewed, unlabelled *Rejection
}

func hardSpreads(pod *corev1.Pod) []corev1.TopologySpreadConstraint {
	return slices.DeleteFunc(slices.Clone(pod.Spec.TopologySpreadConstraints), func(c corev1.TopologySpreadConstraint) bool {
		return c.WhenUnsatisfiable == corev1.ScheduleAnyway
	})
}

func newSpreads(pod *corev1.Pod, eligible eligibility, sim *simulation) []*spread {
	hard := hardSpreads(pod)
	spreads := make([]*spread, len(hard))
	for i, constraint := range hard {
		s := &spread{
			constraint: constraint, pod: pod, allowed: int(constraint.MaxSkew),
			selector: withLabelKeys(compile(constraint.LabelSelector), pod, selection.In, constraint.MatchLabelKeys),
			skewed:   &Rejection{Reason: Spread},
			// Report a missing label as node affinity. As Spread it would sort first, and look like the main obstacle.
			unlabelled: &Rejection{Reason: NodeAffinity, Detail: "topology spread needs the label " + constraint.TopologyKey},
		}
		if s.selector.Matches(labels.Set(pod.Labels)) {
			s.allowed--
		}
		s.findDomains(sim.nodes, eligible, hard)
		for _, placed := range sim.podsIn[pod.Namespace] {
			s.addPod(placed)
		}
		spreads[i] = s
	}
	return spreads
}

// findDomains assigns a domain to each node that has the topology keys of all constraints and
// passes this one's node inclusion policies.
func (s *spread) findDomains(nodes []*nodeInfo, eligible eligibility, all []corev1.TopologySpreadConstraint) {
	honourAffinity := ptr.Deref(s.constraint.NodeAffinityPolicy, "") != corev1.NodeInclusionPolicyIgnore
	honourTaints := ptr.Deref(s.constraint.NodeTaintsPolicy, "") == corev1.NodeInclusionPolicyHonor
	indexes := map[string]int{}
	s.domainOf, s.perNode = make([]int, len(nodes)), true
	for i, n := range nodes {
		unlabelled := slices.ContainsFunc(all, func(c corev1.TopologySpreadConstraint) bool {
			_, ok := n.Labels[c.TopologyKey]
			return !ok
		})
		unselected := honourAffinity && !eligible[i].selected
		tainted := honourTaints && eligible[i].taint != nil
		if unlabelled || unselected || tainted {
			s.domainOf[i] = noDomain
			continue
		}
		name := n.Labels[s.constraint.TopologyKey]
		if _, seen := indexes[name]; seen {
			s.perNode = false
		} else {
			indexes[name] = len(s.names)
			s.names = append(s.names, name)
		}
		s.domainOf[i] = indexes[name]
	}
	s.counts, s.atLeast = make([]int, len(s.names)), len(s.names)
}

func (s *spread) addPod(placed *podInfo) {
	domain := s.domainOf[placed.node.index]
	if domain == noDomain || placed.DeletionTimestamp != nil || placed.Namespace != s.pod.Namespace {
		return
	}
	if s.selector.Empty() || !s.selector.Matches(labels.Set(placed.Labels)) {
		return
	}
	if s.counts[domain] == s.least {
		s.atLeast--
	}
	s.counts[domain]++
	if s.atLeast == 0 {
		s.least++
		for _, count := range s.counts {
			if count == s.least {
				s.atLeast++
			}
		}
	}
}

func (s *spread) lacksDomains() bool {
	return len(s.names) < int(ptr.Deref(s.constraint.MinDomains, 0))
}

// count returns the number of matching pods in the node's domain.
func (s *spread) count(n *nodeInfo) int {
	if domain := s.domainOf[n.index]; domain != noDomain {
		return s.counts[domain]
	}
	return 0
}

func (s *spread) rejects(n *nodeInfo) *Rejection {
	floor := s.least
	if s.lacksDomains() {
		floor = 0
	}
	if s.count(n)-floor > s.allowed {
		return s.skewed
	}
	return nil
}

// needs keeps a new node out of the domains where another pod would exceed maxSkew.
func (s *spread) needs(nodes []*nodeInfo) need {
	key := s.constraint.TopologyKey
	var ahead []string
	for _, n := range nodes {
		if value, ok := n.Labels[key]; ok && s.rejects(n) != nil {
			ahead = append(ahead, value)
		}
	}
	return needOf("their topology spread", key, corev1.NodeSelectorOpNotIn, unique(ahead)...)
}

// topologyKeyFilter rejects the nodes that lack a spread constraint's topology key.
type topologyKeyFilter struct{ *spread }

func (l topologyKeyFilter) rejects(n *nodeInfo) *Rejection {
	if _, ok := n.Labels[l.constraint.TopologyKey]; !ok {
		return l.unlabelled
	}
	return nil
}

func (topologyKeyFilter) addPod(*podInfo) {}

// describe fills in the rejection's detail once no more pods fit. It names the domains that have too few pods.
func (s *spread) describe() {
	key := s.constraint.TopologyKey
	if s.lacksDomains() {
		s.skewed.Detail = fmt.Sprintf("%s has %s and minDomains is %d", key,
			phrase.Count(int64(len(s.names)), "domain"), *s.constraint.MinDomains)
		missing := slices.DeleteFunc(listedValues(s.pod, key), func(name string) bool { return slices.Contains(s.names, name) })
		if len(missing) > 0 {
			s.skewed.Detail += ": " + namesWithVerb(missing) + " short, with no eligible node"
		}
		return
	}
	var short []string
	for domain, count := range s.counts {
		if count == s.least {
			short = append(short, s.names[domain])
		}
	}
	s.skewed.Detail = fmt.Sprintf("%s %s short, at %s with maxSkew %d", key,
		namesWithVerb(unique(short)), phrase.Count(s.least, "pod"), s.constraint.MaxSkew)
}

// namesWithVerb lists a few names with their verb, such as "a is" or "a, b, c and 7 more are".
func namesWithVerb(names []string) string {
	const shown = 3
	switch {
	case len(names) == 1:
		return names[0] + " is"
	case len(names) > shown:
		return fmt.Sprintf("%s and %d more are", strings.Join(names[:shown], ", "), len(names)-shown)
	default:
		return strings.Join(names, ", ") + " are"
	}
}
