// Package operatorbase is the base of a Go plugin for an operator's custom resources. It calls the plugin's rules only for
// the plugin's own targets, and refuses to scale the workloads that the operator controls.
package operatorbase

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/controlled"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// Plugin is embedded by an operator's plugin, which adds Rules, Targets and Progress.
type Plugin struct {
	// Folder is the plugin's name.
	Folder string
	Kinds  []schema.GroupKind
	// Judge returns the rules for a target. It is called only for targets that this plugin made.
	Judge func(Case) Judge
	// Parent, if set, returns the operator's object that controls a workload, or nil.
	Parent func(*framework.Snapshot, *framework.Target) *controlled.Parent
}

// Judge holds an operator's rules for one target. Embedding [Case] gives every method a default that does nothing.
type Judge interface {
	Check() []api.Finding
	Claims() []framework.Claim
	Forecast() *api.Forecast
	Explain() []api.Section
}

// Name implements [framework.Plugin].
func (p *Plugin) Name() string { return p.Folder }

// Handles implements [framework.Kind].
func (p *Plugin) Handles(kind framework.APIKind) bool {
	return slices.Contains(p.Kinds, kind.GroupKind())
}

// Pods implements [framework.Kind].
func (*Plugin) Pods(s *framework.Snapshot, t *framework.Target) ([]*corev1.Pod, framework.Read) {
	return pods.Selected(s, t.Ref.Namespace, t.Selector)
}

// Check implements [framework.Checker].
func (p *Plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if parent := p.parentOf(s, t); parent != nil {
		return parent.Check(t, c)
	}
	return p.judge(s, t, c).Check()
}

// Claims implements [framework.Source].
func (p *Plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	if parent := p.parentOf(s, t); parent != nil {
		return []framework.Claim{parent.Claim(t)}
	}
	return p.judge(s, t, nil).Claims()
}

// Forecast implements [framework.Forecaster].
func (p *Plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	if parent := p.parentOf(s, t); parent != nil {
		return parent.Forecast(c)
	}
	return p.judge(s, t, c).Forecast()
}

// Explain implements [framework.Explainer].
func (p *Plugin) Explain(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Section {
	return p.judge(s, t, c).Explain()
}

func (p *Plugin) parentOf(s *framework.Snapshot, t *framework.Target) *controlled.Parent {
	if p.Parent == nil || t.Object == nil {
		return nil
	}
	return p.Parent(s, t)
}

func (p *Plugin) judge(s *framework.Snapshot, t *framework.Target, c *framework.Change) Judge {
	if maker, ok := t.Kind.(framework.Plugin); !ok || maker.Name() != p.Folder {
		return silent{}
	}
	return p.Judge(NewCase(s, t, c))
}

// silent is a Judge with no rules.
type silent struct{}

func (silent) Check() []api.Finding      { return nil }
func (silent) Claims() []framework.Claim { return nil }
func (silent) Forecast() *api.Forecast   { return nil }
func (silent) Explain() []api.Section    { return nil }

// NewTarget returns the target for an object whose count is at path. If count is nil, the target has the fallback.
func NewTarget(object framework.Object, count *int32, fallback int32, path ...string) *framework.Target {
	return &framework.Target{
		Ref:      framework.RefOf(object),
		Object:   object,
		Replicas: api.Replicas{Desired: new(ptr.Deref(count, fallback))},
		Count:    &framework.CountField{Object: object, Path: path, Unset: count == nil},
	}
}

// Describe is the remedy that shows an object's status and events.
func Describe(s *framework.Snapshot, object framework.Object) string {
	return framework.Remedy("to see what the operator reports", s.Kubectl(object.GetNamespace(), "describe", framework.RefOf(object).Display))
}

// PodState says in a word where a pod stands.
func PodState(pod *corev1.Pod) string {
	switch {
	case pods.Terminating(pod):
		return "terminating"
	case pods.Ready(pod):
		return "ready"
	case pods.Unscheduled(pod):
		return "unscheduled"
	default:
		return "not ready"
	}
}

// Unseen is the progress of a count that the operator has not looked at yet.
var Unseen = framework.Progress{Status: "the operator has not seen the count yet"}
