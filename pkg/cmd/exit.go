package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// exitError ends the process with a code, after all has been said.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

func (e exitError) ExitCode() int { return int(e) }

const (
	errFailed      exitError = 1
	errRefused     exitError = 2
	errNotReached  exitError = 3
	errOverwritten exitError = 4
	errIncomplete  exitError = 5
	errInterrupted exitError = 130
	errTerminated  exitError = 143
)

var exitCodes = map[api.Outcome]exitError{
	api.OutcomeFailed:      errFailed,
	api.OutcomeRefused:     errRefused,
	api.OutcomeNotReached:  errNotReached,
	api.OutcomeOverwritten: errOverwritten,
	api.OutcomeIncomplete:  errIncomplete,
}

// exitFor returns nil for an outcome that means done.
func exitFor(ctx context.Context, outcome api.Outcome) error {
	if outcome == api.OutcomeInterrupted {
		return context.Cause(ctx)
	}
	if code, failed := exitCodes[outcome]; failed {
		return code
	}
	return nil
}

// run wraps a verb: it gives it a context that signals end, recovers its panics, and prints its error.
func (s *session) run(verb func(ctx context.Context, command *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		ctx, stop := untilSignal(command.Context())
		defer stop()
		err := firstError(s.setUpLogging, func() error { return s.loadProfiles(ctx) })
		if err == nil {
			panicked := snapshot.Recovered(func() { err = verb(ctx, command, args) })()
			err = errors.Join(err, panicked)
		}
		if err == nil {
			return nil
		}
		return s.fail(command, err)
	}
}

// fail prints an error that has not been reported yet, and turns it into an exit code.
func (s *session) fail(command *cobra.Command, err error) error {
	command.Root().SilenceErrors = true
	if code, reported := errors.AsType[exitError](err); reported {
		return code
	}
	if signalled, ok := errors.AsType[*engine.SignalError](err); ok {
		if signalled.Signal == syscall.SIGTERM {
			return errTerminated
		}
		return errInterrupted
	}
	render.Error(s.ErrOut, err)
	return errFailed
}

// untilSignal returns a context that the first SIGINT or SIGTERM ends. A second one kills the process.
func untilSignal(parent context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer signal.Stop(signals)
		select {
		case received := <-signals:
			cancel(&engine.SignalError{Signal: received})
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}
