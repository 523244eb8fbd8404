package framework

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Few plugins need the interfaces of this file.

// Resizer is a plugin whose system changes the requests of new pods.
type Resizer interface {
	// Resize changes spec, which is the caller's own copy, as admission would.
	Resize(s *Snapshot, t *Target, spec *corev1.PodSpec)
}

// JointChecker checks all the moves of one command together, against what their targets share, such as a quota.
type JointChecker interface {
	// CheckTogether is given two or more moves, each of which has passed its own checks.
	CheckTogether(s *Snapshot, r Request, moves []Move) map[*Target][]api.Finding
}

// ComponentJudge is a [Kind] that raises its own finding when --component names none of its components.
type ComponentJudge interface {
	// UnknownComponent is given the components that exist. With no finding, the engine lists them in a plain error.
	UnknownComponent(s *Snapshot, components []*Target, name string) []api.Finding
}
