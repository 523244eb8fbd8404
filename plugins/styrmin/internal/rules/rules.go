// Package rules lists the findings about components, which every back end shares.
package rules

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// The findings of the plugin.
var (
	Singleton = framework.Rule{
		Code: "SINGLETON_REPLICA_OVERRIDE", Severity: api.SeverityError, Final: true,
		Meaning: "The count is above 1, and the driver marks the component as a singleton. " +
			"A stored override is refused too when a new driver version adds the mark.",
		Advice: "Use 1, or clear the override in the same request.",
	}
	UnknownComponent = framework.Rule{
		Code: "UNKNOWN_COMPONENT_REPLICA_OVERRIDE", Severity: api.SeverityError, Final: true,
		Meaning: "An override is new or changed, and the driver version does not declare its component.",
		Advice:  "Name one of the components in the message, or load a driver version that declares this one.",
	}
	DuplicateComponent = framework.Rule{
		Code: "DUPLICATE_COMPONENT_NAME", Severity: api.SeverityError, Final: true,
		Meaning: "A deployment manifest lists one component twice.",
		Advice:  "Join the two entries.",
	}
	RetiredParameter = framework.Rule{
		Code: "RETIRED_PARAMETER_VALUE", Severity: api.SeverityError,
		Meaning: "A deployment manifest sets a parameter, to other than its default, that the chosen driver version does not declare. " +
			"Parameters are never stored, so this shows only when that version is among the files.",
		Advice: "Take the parameter out. If it set a count, give that under `config.components`.",
	}
	Orphaned = framework.Rule{
		Code: "ORPHANED_OVERRIDE", Severity: api.SeverityWarning,
		Meaning: "An override is stored but not applied, because the driver version no longer declares its component.",
		Advice:  "Clear it or take it out of the manifest, or load a driver version that declares the component.",
	}
	Overlap = framework.Rule{
		Code: "COMPONENT_OVERLAP", Severity: api.SeverityError,
		Meaning: "Two deployments in one namespace select the same workload, and only the one whose name sorts last sets its count.",
		Advice:  "Give each deployment a namespace of its own, as Styrmin does.",
	}
	ServerRequired = framework.Rule{
		Code: "STYRMIN_SERVER_REQUIRED", Severity: api.SeverityError,
		Meaning: "A Styrmin server deploys the workload, and there is no address or credential to store the count there. " +
			"It also refuses `apply` of a deployment that a server owns.",
		Advice: "Set `STYRMIN_ADDRESS` and a credential. With `--allow=STYRMIN_SERVER_REQUIRED` the count is written to the cluster, " +
			"where it lasts until the server's next deploy. Apply a server's manifests with `styrminctl`.",
	}
	ClusterMismatch = framework.Rule{
		Code: "STYRMIN_CLUSTER_MISMATCH", Severity: api.SeverityError, Final: true,
		Meaning: "The server's deployment is not in this cluster, or this cluster's deployment is not on that server.",
		Advice:  "Point kubectl's context and `STYRMIN_ADDRESS` at the same installation.",
	}
	ConfigUnmappable = framework.Rule{
		Code: "STYRMIN_CONFIG_UNMAPPABLE", Severity: api.SeverityError, Final: true,
		Meaning: "The server replaces a deployment's whole config with each change, and the stored one has a key that this release cannot send back.",
		Advice:  "Upgrade kubectl-styrmin, or change the count in Styrmin's web interface.",
	}
	ConfigChanged = framework.Rule{
		Code: "STYRMIN_CONFIG_CHANGED", Severity: api.SeverityWarning,
		Meaning: "The config that was read back after a write differs in more than the count. Someone edited it at the same time, or the server altered a key.",
		Advice:  "Compare the keys that the message names with the deployment's manifest.",
	}
	DeployFailed = framework.Rule{
		Code: "STYRMIN_DEPLOY_FAILED", Severity: api.SeverityWarning,
		Meaning: "The last deploy by a Styrmin server has failed. After a rollback the earlier counts run, while the server still stores the new ones.",
		Advice:  "Remove the cause, then send another count or clear the override. Sending the same config again starts no deploy.",
	}
	DriverNotPortable = framework.Rule{
		Code: "DRIVER_NOT_PORTABLE", Severity: api.SeverityWarning,
		Meaning: "A driver works with `apply` and `post-render`, but a Styrmin server would refuse it, or might select other workloads by it.",
		Advice:  "Correct the field that the message names before you load the driver into a server.",
	}
	DriverValueIgnored = framework.Rule{
		Code: "DRIVER_VALUE_IGNORED", Severity: api.SeverityWarning,
		Meaning: "A driver that a server loaded earlier has an invalid `replicas` or `singleton`, which Styrmin passes over.",
		Advice:  "Correct the driver, and load it as a new version.",
	}
)

// All returns every rule.
func All() []framework.Rule {
	return []framework.Rule{
		Singleton, UnknownComponent, DuplicateComponent, RetiredParameter, Orphaned, Overlap,
		ServerRequired, ClusterMismatch, ConfigUnmappable, ConfigChanged, DeployFailed, DriverNotPortable, DriverValueIgnored,
	}
}
