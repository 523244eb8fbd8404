package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/spelling"
)

// Resolve returns the kind that a word such as "deploy", "clusters.mysql" or
// "deployments.v1.apps" means. Where kubectl would pick one of several custom
// kinds by priority, it refuses: the wrong pick would scale the wrong thing.
func (c *Catalog) Resolve(word string) (framework.APIKind, error) {
	name, qualifier, _ := strings.Cut(strings.ToLower(word), ".")
	matches := c.matching(qualifier, func(kind Kind) bool {
		return name == kind.Resource || name == kind.Singular || strings.EqualFold(name, kind.Kind)
	})
	if len(matches) == 0 {
		matches = c.matching(qualifier, func(kind Kind) bool { return slices.Contains(kind.ShortNames, name) })
	}
	if len(matches) == 0 {
		return framework.APIKind{}, c.unknown(word)
	}
	for _, kind := range matches {
		// A built-in kind wins over a custom one of the same name. Only built-in groups have no dot.
		if !strings.Contains(kind.Group, ".") {
			return kind, nil
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	var spellings []string
	for _, kind := range matches {
		spellings = append(spellings, kind.Resource+"."+kind.Group)
	}
	slices.Sort(spellings)
	return framework.APIKind{}, fmt.Errorf("%q is ambiguous: write %s", word, strings.Join(spellings, " or "))
}

// Category returns the kinds of a category, such as "all".
func (c *Catalog) Category(word string) []framework.APIKind {
	return c.matching("", func(kind Kind) bool { return slices.Contains(kind.Categories, word) })
}

// matching returns the kinds that pass named and whose group fits the qualifier. The qualifier is GROUP or
// VERSION.GROUP, or, if neither matches anything, the first labels of a group.
func (c *Catalog) matching(qualifier string, named func(Kind) bool) []framework.APIKind {
	var exact, abbreviated []framework.APIKind
	version, group, _ := strings.Cut(qualifier, ".")
	for _, kind := range c.Kinds {
		switch {
		case !named(kind):
		case qualifier == "" || qualifier == kind.Group:
			exact = append(exact, kind.APIKind)
		case group == kind.Group && slices.Contains(kind.Versions, version):
			kind.Version = version
			exact = append(exact, kind.APIKind)
		case strings.HasPrefix(kind.Group, qualifier+"."):
			abbreviated = append(abbreviated, kind.APIKind)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return abbreviated
}

func (c *Catalog) unknown(word string) error {
	if len(c.Broken) > 0 {
		return fmt.Errorf("the server doesn't have a resource type %q, unless it is in a group that does not answer (%s)",
			word, strings.Join(c.Broken, ", "))
	}
	var words []string
	for _, kind := range c.Kinds {
		if kind.Scalable {
			words = append(append(words, kind.Singular, kind.Resource), kind.ShortNames...)
		}
	}
	return fmt.Errorf("the server doesn't have a resource type %q%s", word, spelling.Hint(word, "", words))
}
