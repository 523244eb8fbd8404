// Package keda knows KEDA's ScaledObject. KEDA itself moves a count from and to
// zero, and leaves the rest to an HPA that it generates, whose health the hpa plugin judges.
package keda

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

type plugin struct{}

var (
	_ framework.Prefetcher = plugin{}
	_ framework.Source     = plugin{}
	_ override.Enforcer    = plugin{}
	_ framework.Checker    = plugin{}
	_ framework.Forecaster = plugin{}
	_ framework.Explainer  = plugin{}
	_ framework.Auditor    = plugin{}
)

// New returns the plugin.
func New() framework.Plugin { return plugin{} }

func (plugin) Name() string { return "keda" }

func (plugin) Rules() []framework.Rule {
	return []framework.Rule{ruleWillRevert, rulePaused, ruleNotReady}
}

func (plugin) Prefetch(_ *framework.Snapshot, namespace string) []framework.Query {
	return []framework.Query{scaledObjects.Query(namespace)}
}

var system = &override.System{
	Kind: scaledObjects.Kind,
	Word: "scaledobject",
	Paths: map[override.Setting][]string{
		override.Min:    {"spec", "minReplicaCount"},
		override.Max:    {"spec", "maxReplicaCount"},
		override.Idle:   {"spec", "idleReplicaCount"},
		override.Paused: {"metadata", "annotations", annotationPausedAt},
	},
	DefaultMax: defaultMaximum,
	Managers:   []string{autoscaling.HPAManager, "keda", "keda-operator"},
	Find: func(s *framework.Snapshot, namespace string, workload autoscaling.Ref) ([]override.Scaler, framework.Read) {
		all, read := scaledObjects.For(s, namespace, workload)
		editable := make([]override.Scaler, len(all))
		for i, o := range all {
			editable[i] = o.settings()
		}
		return editable, read
	},
	Target:    scaledObjects.Target,
	Suspected: suspected,
}

// suspected looks for KEDA's HPA. A pause deletes that, and leaves KEDA as the writer of the count.
func suspected(s *framework.Snapshot, namespace string, workload autoscaling.Ref) bool {
	hpas, read := autoscaling.HPAs.For(s, namespace, workload)
	if !read.Known() || slices.ContainsFunc(hpas, func(h *autoscaling.HPA) bool { return h.ScaledObject() != "" }) {
		return true
	}
	live, _ := s.Objects(framework.Query{Kind: workload.Kind, Namespace: namespace, Name: workload.Name, Optional: true})
	return len(live) > 0 && slices.ContainsFunc(framework.Writers(live[0], "spec", "replicas"), func(writer api.Writer) bool {
		return strings.HasPrefix(writer.Manager, "keda")
	})
}

func acting(s *framework.Snapshot, t *framework.Target) []*scaledObject {
	workload, scalable := override.RefOf(t)
	if !scalable {
		return nil
	}
	all, read := scaledObjects.For(s, t.Ref.Namespace, workload)
	if read.State == framework.Denied {
		// Asking through the system weighs the signs.
		system.Scalers(s, t.Ref.Namespace, workload)
	}
	return all
}

func (plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	var claims []framework.Claim
	for _, o := range acting(s, t) {
		settings := o.settings()
		held := system.Held(s, t, settings)
		state := held.Cell(o.state(settings.Values))
		claim := framework.Claim{
			Type: api.SourceAutoscaler, Name: o.String(), Display: autoscaling.Cell(t, o.String(), state),
			Detail: fmt.Sprintf("KEDA scales on %s (%s)", o.triggerTypes(), state), InForce: true,
		}
		switch {
		case held.Stopped():
			// The stop accounts for the count, and what matters to the next one is the bounds that it returns to.
			claim.InForce, claim.Bounds = false, system.Bounds(held.Resumed())
		case !o.frozen(settings.Values):
			claim.Bounds = system.Bounds(settings.Values)
		}
		claims = append(claims, claim)
	}
	return claims
}

// state spells the settings for a table cell, such as "2-8, idle 0".
func (o *scaledObject) state(values override.Values) string {
	if o.frozen(values) {
		return "paused"
	}
	if count, paused := values[override.Paused]; paused {
		return fmt.Sprintf("paused at %d", count)
	}
	state := system.Span(values)
	if idle, set := values[override.Idle]; set {
		state += fmt.Sprintf(", idle %d", idle)
	}
	if o.flag(annotationPausedIn) {
		state += ", scale-in paused"
	}
	if o.flag(annotationPausedOut) {
		state += ", scale-out paused"
	}
	return state
}

func (o *scaledObject) triggerTypes() string {
	types := make([]string, len(o.Spec.Triggers))
	for i, t := range o.Spec.Triggers {
		types[i] = t.Type
	}
	return strings.Join(types, ", ")
}

func (plugin) System() *override.System { return system }

func (plugin) Audit(s *framework.Snapshot, namespace string) []framework.Audited {
	all, _ := scaledObjects.All(s, namespace)
	var audited []framework.Audited
	for _, o := range all {
		aim := autoscaling.Aim{Object: o.object, Name: o.String(), Target: o.Target(), Field: "scaleTargetRef", Scales: true}
		audited = append(audited, aim.Audit(s)...)
	}
	return audited
}
