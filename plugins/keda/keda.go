// Package keda predicts what a KEDA ScaledObject does with a count. KEDA itself only scales to and from zero.
// It leaves the rest to an HPA that it generates, whose health the hpa plugin checks.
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
		override.Paused: {"metadata", "annotations", annotationPausedReplicas},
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

// suspected says whether KEDA seems to scale a workload, for a user who may not read ScaledObjects.
// It looks for the generated HPA. A pause deletes that HPA, so it also looks for KEDA among the count's field managers.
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

func scaledObjectsOf(s *framework.Snapshot, t *framework.Target) []*scaledObject {
	workload, scalable := override.RefOf(t)
	if !scalable {
		return nil
	}
	all, read := scaledObjects.For(s, t.Ref.Namespace, workload)
	if read.State == framework.Denied {
		// Called for its reads: it raises NOT_CHECKED as a warning if there are signs of KEDA.
		system.Scalers(s, t.Ref.Namespace, workload)
	}
	return all
}

func (plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	var claims []framework.Claim
	for _, o := range scaledObjectsOf(s, t) {
		settings := o.settings()
		held := system.Held(s, t, settings)
		state := held.Cell(o.state(settings.Values))
		claim := framework.Claim{
			Type: api.SourceAutoscaler, Name: o.String(), Display: autoscaling.Cell(t, o.String(), state),
			Detail: fmt.Sprintf("KEDA scales on %s (%s)", o.triggerTypes(), state), InForce: true,
		}
		switch {
		case held.Stopped():
			// The stop is the source of the count. A new count is checked against the bounds that apply after it.
			claim.InForce, claim.Bounds = false, system.Bounds(held.Resumed())
		case !o.pausedInPlace(settings.Values):
			claim.Bounds = system.Bounds(settings.Values)
		}
		claims = append(claims, claim)
	}
	return claims
}

// state formats the settings for a table cell, such as "2-8, idle 0".
func (o *scaledObject) state(values override.Values) string {
	if o.pausedInPlace(values) {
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
		ref := autoscaling.TargetRef{Object: o.object, Name: o.String(), Target: o.Target(), Field: "scaleTargetRef", Scales: true}
		audited = append(audited, ref.Audit(s)...)
	}
	return audited
}
