package snapshot

import (
	"iter"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// mostNarrowReads is how many reads of one kind are cheaper than one list of it.
const mostNarrowReads = 3

// wider returns the lists that contain all that q asks for, narrowest first.
func wider(q framework.Query) iter.Seq[framework.Query] {
	return func(yield func(framework.Query) bool) {
		if q.Scale || q.DryRun() {
			return
		}
		for _, namespace := range slices.Compact([]string{q.Namespace, ""}) {
			for _, labels := range slices.Compact([]string{q.Labels, q.Within, ""}) {
				if list := listOf(q, namespace, labels); list != q && !yield(list) {
					return
				}
			}
		}
	}
}

func listOf(q framework.Query, namespace, labels string) framework.Query {
	q.Namespace, q.Labels, q.Name, q.Within = namespace, labels, "", ""
	if hasNameField(q) {
		q.Fields = ""
	}
	return q
}

// nameField returns the name that a query looks for with a field selector, as it must across namespaces, or "".
func nameField(q framework.Query) string {
	if name, ok := strings.CutPrefix(q.Fields, "metadata.name="); ok && !strings.ContainsAny(name, `,=\`) {
		return name
	}
	return ""
}

func hasNameField(q framework.Query) bool { return nameField(q) != "" }

// covering returns the fetched result that answers q, or nil.
func (s *Store) covering(q framework.Query) *collection {
	if held := s.fetched[q]; held != nil {
		return held
	}
	for list := range wider(q) {
		held := s.fetched[list]
		if held == nil {
			continue
		}
		// A user who may not list may still get by name, or list in one namespace.
		sameRight := q.Name == "" && q.Namespace == list.Namespace
		if held.State != framework.Denied || sameRight {
			return held
		}
	}
	return nil
}

// limited returns the same list as it was fetched with a limit, or nil. A rule that limits a list for a write
// asks for all of it once that is made, which is not worth another round.
func (s *Store) limited(q framework.Query) *collection {
	if q.Name != "" || q.Labels != "" || q.Limit != 0 {
		return nil
	}
	for other, held := range s.fetched {
		if q.Limit = other.Limit; q == other {
			return held
		}
	}
	return nil
}

// merge returns the requests of a round. It replaces many narrow queries by one
// list, so that the number of requests does not grow with the number of targets.
func (s *Store) merge() []framework.Query {
	round := map[framework.Query]bool{}
	groups := map[framework.Query][]framework.Query{}
	for q := range s.wanted {
		round[q] = true
		if listable(q) {
			everywhere := listOf(q, "", q.Within)
			groups[everywhere] = append(groups[everywhere], q)
		}
	}
	for everywhere, group := range groups {
		for _, list := range s.listsFor(everywhere, group) {
			round[list] = true
		}
	}
	var requests []framework.Query
	for q := range round {
		if !slices.ContainsFunc(slices.Collect(wider(q)), func(list framework.Query) bool { return round[list] }) {
			requests = append(requests, q)
		}
	}
	return requests
}

func (s *Store) listsFor(everywhere framework.Query, group []framework.Query) []framework.Query {
	perNamespace := map[string]int{}
	for _, q := range group {
		perNamespace[q.Namespace]++
	}
	scattered := len(perNamespace) > 1 && len(group) > mostNarrowReads
	if (scattered || perNamespace[""] > 1 && slices.ContainsFunc(group, hasNameField)) && s.fetched[everywhere] == nil {
		return []framework.Query{everywhere}
	}
	// In one namespace the ledger is read by name, so that a role can name its ConfigMaps.
	if isCore(everywhere, "ConfigMap") {
		return nil
	}
	var lists []framework.Query
	for namespace, count := range perNamespace {
		if list := listOf(everywhere, namespace, everywhere.Labels); count > mostNarrowReads && s.fetched[list] == nil {
			lists = append(lists, list)
		}
	}
	return lists
}

// listable is false where a list would bring far more data than the objects that were asked for.
func listable(q framework.Query) bool {
	switch {
	case q.Scale || q.DryRun() || q.Limit > 0:
		return false
	case isCore(q, "Secret"):
		return q.MetadataOnly
	case isCore(q, "ConfigMap"):
		return q.Within != ""
	default:
		return q.Kind.Kind != "CustomResourceDefinition"
	}
}

func isCore(q framework.Query, kind string) bool { return q.Kind.Group == "" && q.Kind.Kind == kind }
