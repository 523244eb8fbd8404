package engine

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
)

// swap is a write that the server makes only while the state that it replaces is still there. So sending it twice is harmless.
type swap interface {
	send(ctx context.Context, dryRun bool) error
	// readState reads which state is there now.
	readState(ctx context.Context) (state, error)
	// String names what is written, for a message.
	String() string
}

// reversible is a swap that can be taken back.
type reversible interface{ reversed() swap }

// alterable is a swap that can tell whether admission changed what it sent.
type alterable interface {
	altered() (ours, stored any, altered bool)
}

type state int

const (
	stateBefore state = iota
	stateAfter
	stateOther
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

// commit sends a swap until its fate is known. After any doubtful failure it reads again before deciding.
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
		// A request that timed out has had its time, and a second would double the wait.
		if !worthRepeating(err) || cluster.Lingering(err) || attempt == sendAttempts || !cluster.Pause(ctx, cluster.Backoff(err, attempt)) {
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

// worthRepeating includes a failed patch test, which the server reports as
// invalid with no cause: the state went away and came back before we looked.
func worthRepeating(err error) bool {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsInvalid(err) {
		return status.ErrStatus.Details == nil || len(status.ErrStatus.Details.Causes) == 0
	}
	return cluster.Transient(err)
}
