package manifest

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
)

// DriverKind is the type of a driver manifest.
var DriverKind = schema.GroupVersionKind{Group: "styrmin.io", Version: "v1", Kind: "ApplicationDriver"}

const mostComponents = 500

// Driver is a driver manifest. It may be used only when it has no Problems.
type Driver struct {
	model.Driver
	Place Place
	// Defaults holds the default of each declared parameter. It is never stored.
	Defaults map[string]any
	Problems []api.Finding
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
	return driver
}

func readDeclarations(components field) []model.Declaration {
	names := components.keys()
	if len(names) > mostComponents {
		components.reject("has %d components, and the most is %d", len(names), mostComponents)
		return nil
	}
	var declarations []model.Declaration
	for _, name := range names {
		component, sound := components.child(name), len(*components.problems)
		if len(name) > longestName {
			components.reject("has a name of more than %d characters", longestName)
		}
		if _, ok := typed[map[string]any](component.required(), "a mapping"); !ok {
			continue
		}
		declaration := model.Declaration{
			Name: name, Label: readLabel(component.child("identifier").child("label")),
			Replicas: component.child("replicas").count(), Singleton: component.child("singleton").flag(),
		}
		if err := declaration.Validate(); err != nil && len(*components.problems) == sound {
			component.reject("%v", err)
		}
		declarations = append(declarations, declaration)
	}
	return declarations
}

// readLabel returns the first pair, which is the only one that Styrmin selects by.
func readLabel(labels field) model.Label {
	sound := len(*labels.problems)
	var pairs []model.Label
	for _, key := range labels.required().keys() {
		pairs = append(pairs, model.Label{Key: key, Value: labels.child(key).required().text()})
	}
	switch {
	case len(*labels.problems) > sound:
	case len(pairs) == 0:
		labels.reject("needs a label that selects the component's workloads")
	case pairs[0].Validate() != nil:
		labels.child(pairs[0].Key).reject("%v", pairs[0].Validate())
	default:
		return pairs[0]
	}
	return model.Label{}
}
