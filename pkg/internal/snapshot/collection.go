package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// collection is a fetched result that narrower queries are answered from without a scan.
type collection struct {
	Result
	query framework.Query
	asked bool
	// byLabel is built for a namespace and a label key when a selector first uses them.
	byLabel map[[2]string]map[string][]framework.Object
	// byName is built when a name is first looked for across namespaces.
	byName map[string][]framework.Object
	// byNode is built when footprints are first answered from whole pods.
	byNode map[string][]framework.Object
}

func newCollection(q framework.Query, result Result) *collection {
	byName := func(a, b framework.Object) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	}
	if !slices.IsSortedFunc(result.Objects, byName) {
		result.Objects = slices.Clone(result.Objects)
		slices.SortStableFunc(result.Objects, byName)
	}
	result.Objects = slices.Clip(result.Objects)
	return &collection{Result: result, query: q}
}

func (c *collection) answer(q framework.Query) ([]framework.Object, framework.Read) {
	c.asked = true
	if q == c.query || c.State != framework.Loaded {
		return c.Objects, c.Read
	}
	objects := c.Objects
	if name := nameField(q); name != "" {
		objects = c.named(name)
	}
	if q.Namespace != "" {
		objects = equalRange(objects, q.Namespace, framework.Object.GetNamespace)
	}
	if q.Name != "" {
		if objects = equalRange(objects, q.Name, framework.Object.GetName); len(objects) == 0 {
			return nil, framework.Read{State: framework.Absent}
		}
	}
	if q.Labels == "" || q.Labels == c.query.Labels {
		return objects, c.Read
	}
	selector, err := labels.Parse(q.Labels)
	if err != nil {
		return nil, framework.Read{State: framework.Failed, Err: fmt.Errorf("bad label selector: %w", err)}
	}
	if q.Name == "" && !hasNameField(q) {
		objects = c.candidates(q.Namespace, objects, selector)
	}
	var matching []framework.Object
	for _, object := range objects {
		if selector.Matches(labelsOf(object)) {
			matching = append(matching, object)
		}
	}
	return matching, c.Read
}

// onNode answers a query for footprints, those of one node or all, from a list of every pod.
func (c *collection) onNode(q framework.Query) ([]framework.Object, framework.Read) {
	node, narrow := strings.CutPrefix(q.Fields, "spec.nodeName=")
	if c.asked = true; !narrow {
		return c.Objects, c.Read
	}
	if c.byNode == nil {
		c.byNode = map[string][]framework.Object{}
		for _, object := range c.Objects {
			if pod, ok := object.(*corev1.Pod); ok {
				c.byNode[pod.Spec.NodeName] = append(c.byNode[pod.Spec.NodeName], pod)
			}
		}
	}
	return c.byNode[node], c.Read
}

func (c *collection) named(name string) []framework.Object {
	if c.byName == nil {
		c.byName = map[string][]framework.Object{}
		for _, object := range c.Objects {
			c.byName[object.GetName()] = append(c.byName[object.GetName()], object)
		}
	}
	return c.byName[name]
}

// candidates narrows the objects of a namespace by the selector's rarest exact label.
func (c *collection) candidates(namespace string, objects []framework.Object, selector labels.Selector) []framework.Object {
	if c.byLabel == nil {
		c.byLabel = map[[2]string]map[string][]framework.Object{}
	}
	fewest := objects
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		key := requirement.Key()
		value, exact := selector.RequiresExactMatch(key)
		if !exact {
			continue
		}
		index := c.byLabel[[2]string{namespace, key}]
		if index == nil {
			index = map[string][]framework.Object{}
			for _, object := range objects {
				if value, ok := labelsOf(object).Lookup(key); ok {
					index[value] = append(index[value], object)
				}
			}
			c.byLabel[[2]string{namespace, key}] = index
		}
		if len(index[value]) < len(fewest) {
			fewest = index[value]
		}
	}
	return fewest
}

func equalRange(sorted []framework.Object, value string, of func(framework.Object) string) []framework.Object {
	first := sort.Search(len(sorted), func(i int) bool { return of(sorted[i]) >= value })
	end := sort.Search(len(sorted), func(i int) bool { return of(sorted[i]) > value })
	return sorted[first:end:end]
}
