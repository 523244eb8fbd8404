package engine

import (
	"errors"
	"os"
)

// SignalError is the cause of a context that a signal ended.
type SignalError struct{ Signal os.Signal }

func (e *SignalError) Error() string { return "ended by a signal (" + e.Signal.String() + ")" }

// Interrupted says whether an error is only the effect of a signal.
func Interrupted(err error) bool {
	_, interrupted := errors.AsType[*SignalError](err)
	return interrupted
}
