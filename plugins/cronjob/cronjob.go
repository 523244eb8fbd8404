// Package cronjob suspends CronJobs on --stop, and on --start resumes only those that it suspended.
package cronjob

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	kind        = schema.GroupKind{Group: "batch", Kind: "CronJob"}
	suspendPath = []string{"spec", "suspend"}
)

type plugin struct{}

var (
	_ override.Suspender   = plugin{}
	_ extension.Keeper     = plugin{}
	_ framework.Source     = plugin{}
	_ framework.Checker    = plugin{}
	_ framework.Forecaster = plugin{}
	_ framework.Auditor    = plugin{}
)

// New returns the plugin for CronJobs.
func New() framework.Plugin { return plugin{} }

func (plugin) Name() string { return "cronjob" }

func (plugin) Rules() []framework.Rule { return []framework.Rule{ruleSuspended} }

func (plugin) Suspends() schema.GroupKind { return kind }

func (plugin) Handles(framework.APIKind) bool { return false }

func (p plugin) Targets(_ *framework.Snapshot, object framework.Object) []*framework.Target {
	t := &framework.Target{Ref: framework.RefOf(object), Object: object, Kind: p}
	t.Reload = func(later *framework.Snapshot) *framework.Target {
		if objects, _ := later.Objects(framework.QueryFor(object)); len(objects) > 0 {
			return p.Targets(later, objects[0])[0]
		}
		return nil
	}
	return []*framework.Target{t}
}

// Pods returns none: the pods belong to Jobs, which keep running when their CronJob is suspended.
func (plugin) Pods(*framework.Snapshot, *framework.Target) ([]*corev1.Pod, framework.Read) {
	return nil, framework.Read{State: framework.Skipped}
}

func (plugin) Progress(*framework.Snapshot, *framework.Target, framework.Goal) framework.Progress {
	return framework.Progress{Done: true}
}

func (p plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	if t.Kind != p {
		return nil
	}
	claim := framework.Claim{Type: api.SourceManual, Display: "scheduled", InForce: true}
	switch j := load(s, t); {
	case j.ours(s):
		claim.Type, claim.Name, claim.Display = api.SourceOverride, "stop", "suspended (stop)"
		claim.Detail = "suspended" + override.Authorship(s, j.entry.Stamp)
	case j.suspended:
		claim.Display = "suspended"
	}
	return []framework.Claim{claim}
}
