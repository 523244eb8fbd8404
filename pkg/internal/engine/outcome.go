package engine

import "github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"

// facts record what has happened to one target. [outcome] alone turns them into the reported outcome.
type facts struct {
	// ended is why the run was cut short, whether or not anything was written. It is "" while the run goes on.
	ended   api.Outcome
	written api.WriteState
	dryRun  bool
	// reached says that the wait saw the pods reach the count.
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

// unfinished says whether a signal may be what cut the run short.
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

// writtenOverall combines the targets' write states. If one was written and another failed, it is PARTLY.
func writtenOverall(reports []api.ReplicaReport) api.WriteState {
	seen := map[api.WriteState]bool{}
	failed := false
	for _, report := range reports {
		seen[report.Written] = true
		switch report.Outcome {
		case api.OutcomeFailed, api.OutcomeRefused:
			failed = true
		case api.OutcomeInterrupted:
			failed = failed || report.Written == api.WrittenNo
		}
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
