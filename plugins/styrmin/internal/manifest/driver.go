package manifest

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
)

// DriverKind is the type of a driver manifest.
var DriverKind = schema.GroupVersionKind{Group: "styrmin.io", Version: "v1", Kind: "ApplicationDriver"}

const maxComponents = 500

// Driver is a driver manifest. It may be used only when it has no Problems.
type Driver struct {
	model.Driver
	Place Place
	// Defaults holds the default of each declared parameter. It is never stored.
	Defaults map[string]any
	Problems []api.Finding
	// Warnings are the problems that only a Styrmin server would have with it.
	Warnings []api.Finding
}

// ReadDriver reads a document of [DriverKind].
func ReadDriver(document *framework.Document) Driver {
	var driver Driver
	top := root(document, &driver.Problems).only("apiVersion", "kind", "metadata", "spec")
	driver.Place = top.Place
	driver.Name = top.child("metadata").only("name").child("name").name()
	spec := top.child("spec").only("version", "supported_versions", "default_version", "info", "helm",
		"components", "parameters", "services", "actions", "env_vars", "container_overrides")
	driver.Version = spec.child("version").name()
	supported := spec.child("supported_versions").required()
	driver.SupportedVersions = supported.text()
	if err := model.ValidateRange(driver.SupportedVersions); err != nil {
		supported.reject("%v", err)
	}
	driver.Components = readDeclarations(spec.child("components"))
	driver.Defaults = map[string]any{}
	for _, parameter := range spec.child("parameters").items() {
		driver.Defaults[parameter.child("name").text()] = parameter.child("default").value
	}
	if len(driver.Problems) == 0 {
		driver.Warnings = notPortable(spec, driver.Driver)
	}
	return driver
}

func notPortable(spec field, driver model.Driver) (warnings []api.Finding) {
	warn := func(at field, problem string) {
		warnings = append(warnings, at.Locate(rules.DriverNotPortable.Raise(
			"correct that before you load it into a Styrmin server", "%s %s", driver, problem)))
	}
	for _, key := range []string{"info", "helm"} {
		if !spec.child(key).present() {
			warn(spec, "has no spec."+key+", which a server requires")
		}
	}
	if removed := spec.child("container_overrides"); removed.present() {
		warn(removed, "has spec.container_overrides, which a server no longer takes")
	}
	if version, given := spec.child("default_version").value.(string); given && !driver.Supports(version) {
		warn(spec.child("default_version"), "has a default_version outside its supported_versions")
	}
	for _, declaration := range driver.Components {
		label := spec.child("components").child(declaration.Name).child("identifier").child("label")
		if slices.Min(label.keys()) != declaration.Label.Key {
			warn(label, "gives component "+declaration.Name+" several labels; the first one counts here, and a server may take them in alphabetical order")
		}
	}
	return warnings
}

func readDeclarations(components field) []model.Declaration {
	names := components.keys()
	if len(names) > maxComponents {
		components.reject("has %d components, and the most is %d", len(names), maxComponents)
		return nil
	}
	var declarations []model.Declaration
	for _, name := range names {
		component, earlierProblems := components.child(name), len(*components.problems)
		if len(name) > maxNameLength {
			components.reject("has a name of more than %d characters", maxNameLength)
		}
		if _, ok := typed[map[string]any](component.required(), "a mapping"); !ok {
			continue
		}
		declaration := model.Declaration{
			Name: name, Label: readLabel(component.child("identifier").child("label")),
			Replicas: component.child("replicas").count(), Singleton: component.child("singleton").flag(),
		}
		if err := declaration.Validate(); err != nil && len(*components.problems) == earlierProblems {
			component.reject("%v", err)
		}
		declarations = append(declarations, declaration)
	}
	return declarations
}

// readLabel returns the first pair, which is the only one that Styrmin selects by.
func readLabel(labels field) model.Label {
	earlierProblems := len(*labels.problems)
	var pairs []model.Label
	for _, key := range labels.required().keys() {
		pairs = append(pairs, model.Label{Key: key, Value: labels.child(key).required().text()})
	}
	switch {
	case len(*labels.problems) > earlierProblems:
	case len(pairs) == 0:
		labels.reject("needs a label that selects the component's workloads")
	case pairs[0].Validate() != nil:
		labels.child(pairs[0].Key).reject("%v", pairs[0].Validate())
	default:
		return pairs[0]
	}
	return model.Label{}
}
