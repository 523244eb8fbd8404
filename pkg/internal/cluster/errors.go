package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

func statusCode(err error) int32 {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return status.ErrStatus.Code
	}
	return 0
}

// Ambiguous says that the server may have acted on a write that ended in err.
func Ambiguous(err error) bool {
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return false
	}
	code := statusCode(err)
	return code == 0 || code == http.StatusRequestTimeout || code >= http.StatusInternalServerError
}

// Lingering says that a write which ended in err may still be on its way.
func Lingering(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) ||
		apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err)
}

// Transient says that the same request may succeed a moment later.
func Transient(err error) bool {
	code := statusCode(err)
	return code == 0 || code == http.StatusTooManyRequests || code == http.StatusConflict || Ambiguous(err)
}

// Pause waits, and says whether ctx outlasted it.
func Pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

// longestBackoff is the most that an overloaded API server asks for.
const longestBackoff = 32 * time.Second

// Backoff is the pause before a request is repeated: what the server asks for, within reason, or else a growing one.
func Backoff(err error, attempt int) time.Duration {
	if seconds, asked := apierrors.SuggestsClientDelay(err); asked {
		return min(time.Duration(seconds)*time.Second, longestBackoff)
	}
	return time.Duration(attempt*attempt) * 50 * time.Millisecond
}

const readAttempts = 3

// persist repeats a read that failed for a passing reason. One that timed out has had its time.
func persist(ctx context.Context, read func() error) error {
	for attempt := 1; ; attempt++ {
		err := read()
		final := err == nil || !Transient(err) || Lingering(err) || errors.Is(err, errNotAggregated) || errors.Is(err, errMalformed)
		if final || attempt == readAttempts || !Pause(ctx, Backoff(err, attempt)) {
			return err
		}
	}
}

var errTooSlow = fmt.Errorf("the server did not answer in time: %w", context.DeadlineExceeded)

// plain drops the request's URL from a network error, so that failures with one cause read the same.
func plain(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if failure.Timeout() {
			return errTooSlow
		}
		return failure.Err
	}
	return err
}

// failure says why the cluster did not do something, such as "list its kinds".
func (c *Client) failure(task string, err error) error {
	switch {
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("the cluster at %s does not accept your credentials: log in again", c.host)
	case statusCode(err) != 0:
		return fmt.Errorf("the cluster at %s does not %s: %w", c.host, task, err)
	default:
		return fmt.Errorf("cannot reach the cluster at %s: %w", c.host, plain(err))
	}
}

func failedRead(err error) framework.Read {
	switch {
	case apierrors.IsNotFound(err):
		return framework.Read{State: framework.Absent}
	case apierrors.IsForbidden(err):
		return framework.Read{State: framework.Denied, Err: err}
	default:
		return framework.Read{State: framework.Failed, Err: err}
	}
}
