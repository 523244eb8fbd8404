package api

// Outcome says how a command ended for a target.
type Outcome string

// The outcomes of a command.
const (
	// OutcomeScaled means written and reached.
	OutcomeScaled Outcome = "SCALED"
	// OutcomeReached means that `wait` saw the count run on the newest revision.
	OutcomeReached Outcome = "REACHED"
	// OutcomeUnchanged means that there was nothing to write.
	OutcomeUnchanged Outcome = "UNCHANGED"
	// OutcomeDryRun means that every check passed and nothing was written.
	OutcomeDryRun Outcome = "DRY_RUN"
	// OutcomeWritten means written and not waited for, or stored with no pods to wait for.
	OutcomeWritten Outcome = "WRITTEN"
	// OutcomeSkipped means that the request does not apply to this one of many targets.
	OutcomeSkipped Outcome = "SKIPPED"
	// OutcomeFailed means an error, with nothing written.
	OutcomeFailed Outcome = "FAILED"
	// OutcomeRefused means an error finding, with nothing written.
	OutcomeRefused Outcome = "REFUSED"
	// OutcomeNotReached means written, but not reached in time.
	OutcomeNotReached Outcome = "NOT_REACHED"
	// OutcomeOverwritten means written, then changed by someone else.
	OutcomeOverwritten Outcome = "OVERWRITTEN"
	// OutcomeIncomplete means an error after a write that happened, or may have.
	OutcomeIncomplete Outcome = "INCOMPLETE"
	// OutcomeInterrupted means that a signal ended the command.
	OutcomeInterrupted Outcome = "INTERRUPTED"
)

// WriteState says whether a command changed anything.
type WriteState string

// The states of a command's writes.
const (
	WrittenNo      WriteState = "NO"
	WrittenYes     WriteState = "YES"
	WrittenPartly  WriteState = "PARTLY"
	WrittenUnknown WriteState = "UNKNOWN"
)
