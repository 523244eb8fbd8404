package fit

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
	// allowed is how far above the emptiest domain one may be and still take the pod.
	allowed int

	// domainOf is, by host, an index into names and counts, or noDomain.
	domainOf []int
	names    []string
	counts   []int
	// least is the lowest count, and atLeast the number of domains that have it.
	least, atLeast int
	// perNode says that no domain has two nodes.
	perNode bool

	skewed, unlabelled *Stop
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
			selector: narrow(compile(constraint.LabelSelector), pod, selection.In, constraint.MatchLabelKeys),
			skewed:   &Stop{Reason: Spread},
			// A missing label excludes a node as node affinity does, and must not pass for the rule that binds.
			unlabelled: &Stop{Reason: NodeAffinity, Detail: "topology spread needs the label " + constraint.TopologyKey},
		}
		if s.selector.Matches(labels.Set(pod.Labels)) {
			s.allowed--
		}
		s.findDomains(sim.hosts, eligible, hard)
		for _, r := range sim.residents[pod.Namespace] {
			s.note(r)
		}
		spreads[i] = s
	}
	return spreads
}

// findDomains takes the nodes that have the labels of all constraints and pass this one's policies.
func (s *spread) findDomains(hosts []*host, eligible eligibility, all []corev1.TopologySpreadConstraint) {
	honourAffinity := ptr.Deref(s.constraint.NodeAffinityPolicy, "") != corev1.NodeInclusionPolicyIgnore
	honourTaints := ptr.Deref(s.constraint.NodeTaintsPolicy, "") == corev1.NodeInclusionPolicyHonor
	indexes := map[string]int{}
	s.domainOf, s.perNode = make([]int, len(hosts)), true
	for i, h := range hosts {
		unlabelled := slices.ContainsFunc(all, func(c corev1.TopologySpreadConstraint) bool {
			_, ok := h.Labels[c.TopologyKey]
			return !ok
		})
		if unlabelled || honourAffinity && !eligible[i].selected || honourTaints && eligible[i].taint != nil {
			s.domainOf[i] = noDomain
			continue
		}
		name := h.Labels[s.constraint.TopologyKey]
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

func (s *spread) note(r *resident) {
	domain := s.domainOf[r.host.index]
	if domain == noDomain || r.DeletionTimestamp != nil || r.Namespace != s.pod.Namespace || s.selector.Empty() || !s.selector.Matches(labels.Set(r.Labels)) {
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

// count returns the matching pods in the host's domain.
func (s *spread) count(h *host) int {
	if domain := s.domainOf[h.index]; domain != noDomain {
		return s.counts[domain]
	}
	return 0
}

func (s *spread) stops(h *host) *Stop {
	floor := s.least
	if s.lacksDomains() {
		floor = 0
	}
	if s.count(h)-floor > s.allowed {
		return s.skewed
	}
	return nil
}

// needs keeps a new node out of the domains that are too far ahead.
func (s *spread) needs(hosts []*host) need {
	key := s.constraint.TopologyKey
	var ahead []string
	for _, h := range hosts {
		if value, ok := h.Labels[key]; ok && s.stops(h) != nil {
			ahead = append(ahead, value)
		}
	}
	return needOf("their topology spread", key, corev1.NodeSelectorOpNotIn, unique(ahead)...)
}

// labelled is the filter for the label that a spread constraint needs.
type labelled struct{ *spread }

func (l labelled) stops(h *host) *Stop {
	if _, ok := h.Labels[l.constraint.TopologyKey]; !ok {
		return l.unlabelled
	}
	return nil
}

func (labelled) note(*resident) {}

// describe names the domains that hold the others back, once no more pods fit.
func (s *spread) describe() {
	key := s.constraint.TopologyKey
	if s.lacksDomains() {
		s.skewed.Detail = fmt.Sprintf("%s has %s and minDomains is %d", key, phrase.Count(int64(len(s.names)), "domain"), *s.constraint.MinDomains)
		missing := slices.DeleteFunc(listedValues(s.pod, key), func(name string) bool { return slices.Contains(s.names, name) })
		if len(missing) > 0 {
			s.skewed.Detail += ": " + some(missing) + " short, with no eligible node"
		}
		return
	}
	var short []string
	for domain, count := range s.counts {
		if count == s.least {
			short = append(short, s.names[domain])
		}
	}
	s.skewed.Detail = fmt.Sprintf("%s %s short, at %s with maxSkew %d", key, some(unique(short)), phrase.Count(s.least, "pod"), s.constraint.MaxSkew)
}

// some lists a few names with their verb, such as "a is" or "a, b, c and 7 more are".
func some(names []string) string {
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
