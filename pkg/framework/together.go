package framework

import "github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"

// JointChecker judges the moves of one command as a whole, for what their targets share.
type JointChecker interface {
	// CheckTogether is given two or more moves, each of which has passed its own checks.
	CheckTogether(s *Snapshot, r Request, moves []Move) map[*Target][]api.Finding
}
