package manifest

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
)

// DeploymentKind is the type of a deployment manifest.
var DeploymentKind = schema.GroupVersionKind{Group: "styrmin", Version: "v1", Kind: "Deployment"}

// Deployment is a deployment manifest. It may be used only when it has no Problems.
type Deployment struct {
	// Clashes reports another environment's deployment of the same name. That matters only if both go to one namespace.
	Clashes []api.Finding

	Name, Driver string
	// Version is the application's.
	Version string
	Place   Place
	// Replaces says that the manifest has a config, which replaces every stored override with Overrides.
	Replaces  bool
	Overrides []Override
	// Parameters are never stored.
	Parameters map[string]any
	Problems   []api.Finding

	environment string
}

// Override is one count of a deployment manifest.
type Override struct {
	Component string
	Count     int32
	Place     Place
}

// ReadDeployment reads a document of [DeploymentKind]. As in styrminctl,
// STYRMIN_NAME and STYRMIN_VERSION come before the file.
func ReadDeployment(document *framework.Document, getenv func(string) string) Deployment {
	var deployment Deployment
	top := root(document, &deployment.Problems).only("apiVersion", "kind", "metadata", "spec")
	deployment.Place = top.Place
	name := top.child("metadata").only("name").child("name")
	if deployment.Name = overridable(name, "STYRMIN_NAME", getenv); strings.Contains(deployment.Name, "/") {
		name.reject("must not hold a slash")
	}
	spec := top.child("spec").only("driver", "version", "environment", "cluster", "config", "parameters")
	deployment.Driver = spec.child("driver").name()
	version := spec.child("version")
	if deployment.Version = overridable(version, "STYRMIN_VERSION", getenv); deployment.Version != "" {
		if err := model.ValidateVersion(deployment.Version); err != nil {
			version.reject("%v", err)
		}
	}
	deployment.environment = spec.child("cluster").text() + "/" + spec.child("environment").text()
	deployment.Parameters, _ = typed[map[string]any](spec.child("parameters"), "a mapping")
	config := spec.child("config")
	deployment.Replaces = slices.ContainsFunc(rejectMisspellings(config, "components", "component"), func(key string) bool {
		return config.child(key).present() && key != "service_name_overrides" && key != "serviceNameOverrides"
	})
	deployment.Overrides = readOverrides(config.child("components"))
	return deployment
}

func overridable(f field, variable string, getenv func(string) string) string {
	if value := getenv(variable); value != "" {
		f.value = value
	}
	if !f.present() || f.value == "" {
		f.reject("is required, here or in %s", variable)
	}
	return f.text()
}

// rejectMisspellings returns the keys of a mapping that may hold any. It rejects only a misspelling of the key that we
// read, which would silently clear overrides.
func rejectMisspellings(f field, right string, stems ...string) []string {
	keys := f.keys()
	for _, key := range keys {
		slip := slices.ContainsFunc(stems, func(stem string) bool { return strings.TrimSuffix(strings.ToLower(key), "s") == stem })
		if slip && key != right {
			f.child(key).reject("is not a field; the one that is meant is %s", right)
		}
	}
	return keys
}

func readOverrides(components field) []Override {
	var overrides []Override
	seen := map[string]bool{}
	for _, block := range components.items() {
		if _, ok := typed[map[string]any](block.required(), "a mapping"); !ok {
			continue
		}
		rejectMisspellings(block, "replicas", "replica", "replicacount", "replica_count", "count")
		name := block.child("name").name()
		if seen[name] && name != "" {
			*block.problems = append(*block.problems, block.At("name").Locate(
				rules.DuplicateComponent.Raise("join the two entries", "component %s is listed twice", name)))
		}
		seen[name] = true
		if count := block.child("replicas").count(); count != nil {
			overrides = append(overrides, Override{Component: name, Count: *count, Place: block.At("replicas")})
		}
	}
	return overrides
}
