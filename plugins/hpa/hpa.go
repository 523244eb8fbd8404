// Package hpa predicts what a HorizontalPodAutoscaler does with a count, and reports why one does not scale.
// It also names the fields that --autoscaler edits.
package hpa

import (
	"fmt"
	"slices"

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

func (plugin) Name() string { return "hpa" }

func (plugin) Rules() []framework.Rule {
	own := []framework.Rule{ruleDisabledAtZero, ruleNoSelector, ruleDuplicate, ruleAtMaximum, ruleInactive, ruleInManifest}
	return slices.Concat(own, autoscaling.Rules())
}

func (plugin) Prefetch(_ *framework.Snapshot, namespace string) []framework.Query {
	return []framework.Query{autoscaling.HPAs.Query(namespace)}
}

var system = &override.System{
	Kind:       autoscaling.HPAs.Kind,
	Word:       "hpa",
	Paths:      map[override.Setting][]string{override.Min: {"spec", "minReplicas"}, override.Max: {"spec", "maxReplicas"}},
	DefaultMin: 1,
	Managers:   []string{autoscaling.HPAManager},
	Find: func(s *framework.Snapshot, namespace string, workload autoscaling.Ref) ([]override.Scaler, framework.Read) {
		all, read := autoscaling.HPAs.For(s, namespace, workload)
		var editable []override.Scaler
		for _, h := range all {
			if h.ScaledObject() == "" { // KEDA undoes any edit of its HPA
				editable = append(editable, settingsOf(h))
			}
		}
		return editable, read
	},
	Target: autoscaling.HPAs.Target,
}

func settingsOf(h *autoscaling.HPA) override.Scaler {
	values := override.Values{override.Max: h.Spec.MaxReplicas}
	values.Set(override.Min, h.Spec.MinReplicas)
	return override.Scaler{Object: h.Object, Values: values}
}

// hpasOf returns every HPA that scales the target, including those that KEDA generated.
func hpasOf(s *framework.Snapshot, t *framework.Target) []*autoscaling.HPA {
	workload, scalable := override.RefOf(t)
	if !scalable {
		return nil
	}
	all, _ := autoscaling.HPAs.For(s, t.Ref.Namespace, workload)
	return all
}

// handledByKEDA says whether the keda plugin checks the HPA's bounds: a ScaledObject generated the HPA, and
// ScaledObjects can be read.
func handledByKEDA(s *framework.Snapshot, h *autoscaling.HPA) bool {
	if h.ScaledObject() == "" {
		return false
	}
	_, read := s.Objects(framework.Query{Kind: autoscaling.ScaledObjectKind, Namespace: h.Namespace})
	return read.State == framework.Loaded
}

// sources returns the target's HPAs, except those that the keda plugin handles.
func sources(s *framework.Snapshot, t *framework.Target) []*autoscaling.HPA {
	return slices.DeleteFunc(slices.Clone(hpasOf(s, t)), func(h *autoscaling.HPA) bool { return handledByKEDA(s, h) })
}

func (plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	var claims []framework.Claim
	for _, h := range sources(s, t) {
		settings := settingsOf(h)
		state := system.Held(s, t, settings).Cell(system.Span(settings.Values))
		claim := framework.Claim{
			Type: api.SourceAutoscaler, Name: h.String(), Display: autoscaling.Cell(t, h.String(), state),
			Detail: fmt.Sprintf("scales on %s (%s)", metricNames(h), state), InForce: true, Bounds: system.Bounds(settings.Values),
		}
		if count, known := autoscaling.Count(s, t, nil); known && count == 0 && h.OffAtZero(s, h.Min()) {
			claim.InForce, claim.Detail = false, fmt.Sprintf("off while the count is 0 (%s)", state)
		}
		claims = append(claims, claim)
	}
	return claims
}

func (plugin) System() *override.System { return system }

func (plugin) Audit(s *framework.Snapshot, namespace string) []framework.Audited {
	all, _ := autoscaling.HPAs.All(s, namespace)
	var audited []framework.Audited
	for _, h := range all {
		if h.ScaledObject() == "" {
			ref := autoscaling.TargetRef{Object: h.Object, Name: h.String(), Target: h.Target(), Field: "scaleTargetRef", Scales: true}
			audited = append(append(audited, ref.Audit(s)...), auditBounds(s, h)...)
		}
	}
	return audited
}

// auditBounds reports bounds that the API server would reject, which only a manifest can have.
func auditBounds(s *framework.Snapshot, h *autoscaling.HPA) []framework.Audited {
	if h.Spec.MaxReplicas >= max(h.Min(), 1) {
		return nil
	}
	finding := framework.RuleValidation.Raise("correct the bounds: the API server would reject them",
		"maxReplicas is %d, and has to be at least %d", h.Spec.MaxReplicas, max(h.Min(), 1))
	ref := framework.RefOf(h.Object)
	ref.Display = h.String()
	return []framework.Audited{{Ref: ref, Object: h.Object, Findings: []api.Finding{s.Place(h.Object, finding, "spec", "maxReplicas")}}}
}
