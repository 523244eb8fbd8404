package engine

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
)

// swap is a compare-and-swap: the server applies the write only if the state that it replaces is still there. Sending
// it twice is therefore harmless.
type swap interface {
	send(ctx context.Context, dryRun bool) error
	// readState reads the object and compares it with the swap's old and new values.
	readState(ctx context.Context) (state, error)
	// String names what is written, for a message.
	String() string
}

// reversible is a swap that can be rolled back.
type reversible interface{ reversed() swap }

// alterable is a swap that can tell whether admission changed what it sent.
type alterable interface {
	altered() (ours, stored any, altered bool)
}

// state is what an object holds, seen from a swap.
type state int

const (
	stateBefore state = iota // the value that the swap replaces
	stateAfter               // the value that the swap writes
	stateOther               // any other value, or the object is gone
)

// swapResult is what became of a swap.
type swapResult int

const (
	// landed was written by us.
	landed swapResult = iota
	// alreadyDone was not written by us, because someone else had written the same.
	alreadyDone
	// conflicted was not written, because someone else had written something different.
	conflicted
	// rejected was not written, and the error says why.
	rejected
	// uncertain may have been written.
	uncertain
)

const sendAttempts = 4

var errOvertaken = errors.New("the answer was lost, and someone else has written since")

// commit sends a swap, with retries. After an error it reads the object to learn whether the write landed.
func commit(ctx context.Context, s swap) (swapResult, error) {
	var mayHaveLanded, mayYetLand bool
	for attempt := 1; ; attempt++ {
		err := s.send(ctx, false)
		if err == nil {
			return landed, nil
		}
		mayHaveLanded = mayHaveLanded || cluster.Ambiguous(err)
		mayYetLand = mayYetLand || cluster.Lingering(err)
		if !mayHaveLanded && apierrors.IsForbidden(err) {
			return rejected, err
		}
		now, readErr := s.readState(ctx)
		switch {
		case readErr != nil && mayHaveLanded:
			return uncertain, err
		case readErr != nil:
			return rejected, err
		case now != stateBefore:
			return resultOfChange(now, mayHaveLanded)
		}
		mayHaveLanded = mayYetLand
		// Do not retry a request that timed out: that would double the wait.
		lastAttempt := !worthRepeating(err) || cluster.Lingering(err) || attempt == sendAttempts
		if lastAttempt || !cluster.Pause(ctx, cluster.Backoff(err, attempt)) {
			if mayYetLand {
				return uncertain, err
			}
			return rejected, err
		}
	}
}

// commitDryRun is commit for a server dry run.
func commitDryRun(ctx context.Context, s swap) (swapResult, error) {
	err := s.send(ctx, true)
	if err == nil {
		return landed, nil
	}
	if now, readErr := s.readState(ctx); readErr == nil && now != stateBefore && !apierrors.IsForbidden(err) {
		return conflicted, nil
	}
	return rejected, err
}

func resultOfChange(now state, mayHaveLanded bool) (swapResult, error) {
	switch {
	case now == stateAfter && mayHaveLanded:
		return landed, nil
	case now == stateAfter:
		return alreadyDone, nil
	case mayHaveLanded:
		return uncertain, errOvertaken
	default:
		return conflicted, nil
	}
}

// worthRepeating says whether a retry may succeed. That includes a failed JSON patch test, which the server reports as
// Invalid with no cause: the value may have changed and changed back.
func worthRepeating(err error) bool {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsInvalid(err) {
		return status.ErrStatus.Details == nil || len(status.ErrStatus.Details.Causes) == 0
	}
	return cluster.Transient(err)
}
