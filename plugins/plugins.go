// Package plugins lists the systems that kubectl styrmin knows.
package plugins

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/apps"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/argocd"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/celld"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/clusterautoscaler"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/cnmsql"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/cronjob"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/custom"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/dynamo"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/flux"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/helm"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/hpa"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/karpenter"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/keda"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/kubectl"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/operators"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/room"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/vpa"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/writers"
)

// All returns every plugin. The order matters in two ways: the first plugin that handles a kind gets it, and each
// [framework.Source] sees the claims of the sources before it.
func All() []framework.Plugin {
	return []framework.Plugin{
		// Operators come first, so that the general plugins do not take their kinds and children.
		operators.New(),
		celld.New(),
		cnmsql.New(),
		dynamo.New(),

		// Workloads: the built-in kinds, then any other with a scale subresource.
		apps.New(),
		custom.New(),

		// CronJobs have no count. A stop suspends them.
		cronjob.New(),

		// Autoscalers.
		keda.New(),
		hpa.New(),
		vpa.New(),

		// Deploy tools, and others that write counts.
		argocd.New(),
		flux.New(),
		writers.New(),
		helm.New(),
		deploytool.New(),

		// Styrmin components.
		styrmin.New(),

		// Any other field manager that wrote the count.
		kubectl.New(),

		// Node autoscalers, then quota and capacity.
		karpenter.New(),
		clusterautoscaler.New(),
		room.New(),
	}
}
