package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"
	"k8s.io/apimachinery/pkg/api/validate/content"
)

// Driver is what one version of a driver says about counts.
type Driver struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// SupportedVersions is a PEP 440 range of application versions.
	SupportedVersions string `json:"supportedVersions"`
	// Components are in the order of the manifest, since the later of two that select one workload wins.
	Components []Declaration `json:"components,omitempty"`
}

// Declaration is what a driver declares for one component.
type Declaration struct {
	Name      string `json:"name"`
	Label     Label  `json:"label"`
	Replicas  *int32 `json:"replicas,omitempty"`
	Singleton bool   `json:"singleton,omitempty"`
}

// Label selects a component's workloads by their own labels.
type Label struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

func (l Label) String() string { return l.Key + "=" + l.Value }

// Matches says whether the labels hold this one.
func (l Label) Matches(labels map[string]string) bool {
	value, present := labels[l.Key]
	return present && value == l.Value
}

// Validate rejects a label that no object can carry.
func (l Label) Validate() error {
	if problems := slices.Concat(content.IsLabelKey(l.Key), content.IsLabelValue(l.Value)); len(problems) > 0 {
		return fmt.Errorf("is not a Kubernetes label: %s", problems[0])
	}
	return nil
}

// Validate rejects a declaration that Styrmin would not load.
func (d Declaration) Validate() error {
	switch {
	case d.Name == "":
		return errors.New("has no name")
	case d.Replicas != nil && *d.Replicas < 1:
		return fmt.Errorf("has replicas %d, and the least is 1", *d.Replicas)
	case d.Singleton && d.Replicas != nil && *d.Replicas > 1:
		return fmt.Errorf("is a singleton, so it cannot have replicas %d", *d.Replicas)
	}
	return d.Label.Validate()
}

func (d Driver) String() string {
	if d.Version == "" {
		return "driver " + d.Name
	}
	return fmt.Sprintf("driver %s version %s", d.Name, d.Version)
}

// Component returns the named component, declared or not, with nothing stored for it.
func (d Driver) Component(name string) Component {
	for _, declaration := range d.Components {
		if declaration.Name == name {
			return Component{Declaration: declaration, Declared: true}
		}
	}
	return Component{Declaration: Declaration{Name: name}}
}

// Names returns the names of the declared components, sorted.
func (d Driver) Names() []string {
	names := make([]string, len(d.Components))
	for i, declaration := range d.Components {
		names[i] = declaration.Name
	}
	slices.Sort(names)
	return names
}

// Select returns the name of the component that sets the count of a workload with these labels, or "".
func (d Driver) Select(labels map[string]string) string {
	for _, declaration := range slices.Backward(d.Components) {
		if declaration.Label.Matches(labels) {
			return declaration.Name
		}
	}
	return ""
}

// ValidateRange rejects text that is no PEP 440 range. The empty range admits every version.
func ValidateRange(text string) error {
	if _, err := pep440.NewSpecifiers(cmp.Or(strings.TrimSpace(text), "*")); err != nil {
		return fmt.Errorf("%.80q is not a PEP 440 range, such as \">=2,<3\"", text)
	}
	return nil
}

// ValidateVersion rejects text that is no PEP 440 version.
func ValidateVersion(text string) error {
	if _, err := pep440.Parse(text); err != nil {
		return fmt.Errorf("%.80q is not a PEP 440 version, such as \"2.1.0\"", text)
	}
	return nil
}

// Supports says whether the driver's range admits an application version.
func (d Driver) Supports(application string) bool {
	version, err := pep440.Parse(application)
	if err != nil {
		return false
	}
	admitted, err := pep440.NewSpecifiers(cmp.Or(strings.TrimSpace(d.SupportedVersions), "*"))
	return err == nil && admitted.Check(version)
}

// CompareVersions orders driver versions, so that "10" follows "9". Text that is no version comes first.
func CompareVersions(a, b Driver) int {
	first, firstErr := pep440.Parse(a.Version)
	second, secondErr := pep440.Parse(b.Version)
	switch {
	case firstErr == nil && secondErr == nil:
		return cmp.Or(first.Compare(second), strings.Compare(a.Version, b.Version))
	case firstErr == nil:
		return 1
	case secondErr == nil:
		return -1
	}
	return strings.Compare(a.Version, b.Version)
}

// Pick returns the highest of a driver's versions that supports an application version.
func Pick(versions []Driver, application string) (Driver, bool) {
	fitting := slices.DeleteFunc(slices.Clone(versions), func(d Driver) bool { return !d.Supports(application) })
	if len(fitting) == 0 {
		return Driver{}, false
	}
	return slices.MaxFunc(fitting, CompareVersions), true
}
