package profile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

var (
	countPath  = regexp.MustCompile(`^(spec(?:\.[\w-]+)+?)(?:\[([\w-]+)\]((?:\.[\w-]+)+))?$`)
	customKind = regexp.MustCompile(`^[A-Za-z]\w*(\.[a-z0-9-]+){2,}$`)
	anyKind    = regexp.MustCompile(`^[A-Za-z]\w*(\.[a-z0-9-]+)*$`)
	identifier = regexp.MustCompile(`^[A-Za-z]\w*$`)
)

// Place splits the path: spec.nodeSets[name].count gives spec.nodeSets, name and count. Without a list, only outer is
// set.
func (c *Count) Place() (outer []string, key string, inner []string) {
	parts := countPath.FindStringSubmatch(c.Path)
	return strings.Split(parts[1], "."), parts[2], strings.Split(parts[3], ".")[1:]
}

// GroupKind returns the kind that the profile describes.
func (p *OperatorProfile) GroupKind() schema.GroupKind { return schema.ParseGroupKind(p.Resource) }

func oneOf[T ~string](value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%.40q is none of %v", value, allowed)
}

// validateValue checks one part of a profile by itself.
func validateValue(value any) error {
	switch value := value.(type) {
	case Pattern:
		return value.invalid
	case Effect:
		return oneOf(value, Refuses, Ignores, Clamps, Reverts, Halts, LosesData, Warns, Notes)
	case Code:
		return oneOf(value, CodeOperatorRule, CodePostgresBelowSync, CodePostgresDeletesVolumes)
	case api.Verdict:
		return oneOf(value, api.VerdictHolds, api.VerdictAutoscaled, api.VerdictUntilNextDeploy, api.VerdictReverts, api.VerdictUnknown)
	case api.Severity:
		return oneOf(value, api.SeverityError, api.SeverityWarning)
	case api.SourceType:
		return oneOf(value, api.SourceGitOps, api.SourceManifest, api.SourceAutoscaler)
	case Rule:
		return unless(value.Remedy != nil || value.Effect == Notes, "it needs a remedy")
	case Related:
		return unless(anyKind.MatchString(value.Resource) && value.Resource != "Secret", "its resource must be Kind.group, and no Secret")
	case Workloads:
		return errors.Join(
			unless(anyKind.MatchString(value.Resource) && value.Resource != "Secret", "its resource must be Kind.group, such as StatefulSet.apps"),
			unless(value.Name.IsSet() || !value.Unowned, "it needs a name, since it is unowned"))
	case Sign:
		return unless(len(value.Labels)+len(value.Annotations) > 0 || value.Manager || value.Related != "", "it is empty, and would match everything")
	}
	return nil
}

func unless(valid bool, problem string) error {
	if valid {
		return nil
	}
	return errors.New(problem)
}

func (p *OperatorProfile) validate() (string, error) {
	switch {
	case !customKind.MatchString(p.Resource):
		return "resource", errors.New("must be a custom kind with its group, such as RabbitmqCluster.rabbitmq.com")
	case len(p.Counts) == 0 && p.Instead == "":
		return "counts", errors.New("it is required, unless instead says what to scale")
	}
	for i, w := range p.Workloads {
		if field, err := validateOutcomes(w.Outcomes); err != nil {
			return fmt.Sprintf("workloads[%d].%s", i, field), err
		}
	}
	for i := range p.Counts {
		if field, err := p.Counts[i].validate(p.Counts[:i]); err != nil {
			return fmt.Sprintf("counts[%d]%s", i, field), err
		}
	}
	return "", nil
}

func (c *Count) validate(earlier []Count) (string, error) {
	if !countPath.MatchString(c.Path) {
		return ".path", errors.New("must be a field of the object's own spec, such as spec.replicas or spec.nodeSets[name].count")
	}
	_, key, _ := c.Place()
	switch {
	case c.Scale && key != "":
		return ".scale", errors.New("a scale subresource cannot lead into a list")
	case c.isMain() && slices.ContainsFunc(earlier, func(other Count) bool { return other.isMain() }):
		return ".component", errors.New("only one count can go without a component, or have scale")
	case c.Minimum < 0:
		return ".minimum", errors.New("cannot be negative")
	case c.Maximum != nil && *c.Maximum < c.Minimum:
		return ".maximum", errors.New("is below the minimum")
	case !c.HasPods() && !c.Ready.IsSet():
		return "", errors.New("it needs podLabels, selector, children or ready, to prove that a count is reached")
	}
	return "", nil
}

// isMain says that a command without --component means this count.
func (c *Count) isMain() bool {
	return c.Scale || !c.Component.IsSet() && !strings.Contains(c.Path, "[")
}

// HasPods says whether the count is carried by pods.
func (c *Count) HasPods() bool {
	return len(c.PodLabels) > 0 || c.Selector.IsSet() || c.Children != nil
}

func (p *WriterProfile) validate() (string, error) {
	for i, sign := range p.Signs {
		if _, defined := p.Related[sign.Related]; sign.Related != "" && !defined {
			return fmt.Sprintf("signs[%d].related", i), errors.New("the profile's related has no such entry")
		}
		if sign.Manager && p.Manager.pattern == nil {
			return "manager", errors.New("it is required, since a sign goes by it")
		}
	}
	if last := len(p.Outcomes) - 1; last < 0 || p.Outcomes[last].When.IsSet() {
		return "outcomes", errors.New("the last must have no when, so that one always holds")
	}
	return validateOutcomes(p.Outcomes)
}

// validateOutcomes requires a remedy with each severity. The outcomes of children need none: theirs is to scale the
// owner.
func validateOutcomes(outcomes []Outcome) (string, error) {
	if i := slices.IndexFunc(outcomes, func(o Outcome) bool { return o.Severity != "" && o.Remedy == nil }); i >= 0 {
		return fmt.Sprintf("outcomes[%d].remedy", i), errors.New("it is required with a severity")
	}
	return "", nil
}

// checkDefinitions refuses a variable that is defined through itself, whose evaluation would never end.
func (s *source) checkDefinitions() error {
	uses := map[string][]string{}
	for _, e := range s.expressions {
		section, rest, _ := strings.Cut(e.field, ".")
		if section != "variables" && section != "related" {
			continue
		}
		if section == "related" {
			rest = strings.TrimSuffix(rest, ".name")
		}
		if !identifier.MatchString(rest) {
			return s.fault(e.field, errors.New("its name must be letters and digits"))
		}
		for _, reference := range e.ast.NativeRep().ReferenceMap() {
			// A related object's name may not depend on other definitions, which keeps a profile's reads few.
			if section == "related" && strings.Contains(reference.Name, ".") {
				return s.fault(e.field, errors.New("it cannot use variables or related"))
			}
			uses[section+"."+rest] = append(uses[section+"."+rest], reference.Name)
		}
	}
	for _, e := range s.expressions {
		if reaches(uses, e.field, e.field, map[string]bool{}) {
			return s.fault(e.field, errors.New("it is defined through itself"))
		}
	}
	return nil
}

func reaches(uses map[string][]string, from, to string, seen map[string]bool) bool {
	if seen[from] {
		return false
	}
	seen[from] = true
	return slices.ContainsFunc(uses[from], func(used string) bool { return used == to || reaches(uses, used, to, seen) })
}
