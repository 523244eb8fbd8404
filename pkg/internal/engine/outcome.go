package engine

import "github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"

// facts are what has happened to one target. The pipeline only notes them, and [outcome] says what they come to.
type facts struct {
	// ended is the reason why the run was cut short, whatever had been written by then. It is "" while all is well.
	ended   api.Outcome
	written api.WriteState
	dryRun  bool
	// reached says that there were pods to wait for, and that the wait saw them.
	reached bool
	// signalled says that SIGINT or SIGTERM came before the report.
	signalled bool
}

func outcome(f facts) api.Outcome {
	wrote := f.written != api.WrittenNo
	switch {
	case f.signalled && f.unfinished():
		return api.OutcomeInterrupted
	case wrote && promisesNoWrite(f.ended):
		return api.OutcomeIncomplete
	case f.ended != "":
		return f.ended
	case f.dryRun:
		return api.OutcomeDryRun
	case !wrote:
		return api.OutcomeUnchanged
	case f.reached:
		return api.OutcomeScaled
	default:
		return api.OutcomeWritten
	}
}

// unfinished says that a signal may be why the run got no further.
func (f facts) unfinished() bool {
	switch f.ended {
	case api.OutcomeFailed, api.OutcomeIncomplete, api.OutcomeNotReached:
		return true
	default:
		return f.ended == "" && !f.reached
	}
}

func promisesNoWrite(outcome api.Outcome) bool {
	return outcome == api.OutcomeFailed || outcome == api.OutcomeRefused || outcome == api.OutcomeSkipped
}

// writtenOverall says what a command has changed. Beside a target that failed, a write is only a part of it.
func writtenOverall(reports []api.ReplicaReport) api.WriteState {
	seen := map[api.WriteState]bool{}
	failed := false
	for _, report := range reports {
		seen[report.Written] = true
		failed = failed || report.Outcome == api.OutcomeFailed || report.Outcome == api.OutcomeRefused ||
			(report.Outcome == api.OutcomeInterrupted && report.Written == api.WrittenNo)
	}
	switch {
	case seen[api.WrittenPartly], seen[api.WrittenYes] && (failed || seen[api.WrittenUnknown]):
		return api.WrittenPartly
	case seen[api.WrittenYes]:
		return api.WrittenYes
	case seen[api.WrittenUnknown]:
		return api.WrittenUnknown
	default:
		return api.WrittenNo
	}
}
