package cmd

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

const defaultTimeout = 5 * time.Minute

// writeFlags are the flags of the verbs that write.
type writeFlags struct {
	allowFlag
	output    *outputFlags
	dryRun    string
	wait      bool
	timeout   time.Duration
	verifyFor time.Duration
}

func (f *writeFlags) addFlags(s *session, command *cobra.Command) {
	f.output = newOutputFlags()
	f.output.addFlags(command)
	f.addFlag(command, "Codes of errors to let through")
	flags := command.Flags()
	flags.StringVar(&f.dryRun, "dry-run", "none", "none, client (every check but admission) or server (also tries each write)")
	flags.Lookup("dry-run").NoOptDefVal = engine.DryRunClient
	flags.BoolVar(&f.wait, "wait", true, "Wait until the count is reached")
	flags.DurationVar(&f.timeout, "timeout", defaultTimeout, "How long to wait; 0 does not wait")
	flags.DurationVar(&f.verifyFor, "verify-for", 0, "Keep watching this long after the count is reached")
	flags.StringVar(&s.fieldManager, "field-manager", framework.FieldManager, "Field manager of the writes")
}

func (f *writeFlags) validate(s *session) error {
	// kubectl still takes the boolean spellings.
	modes := map[string]string{
		"none": "", "false": "", "true": engine.DryRunClient,
		engine.DryRunClient: engine.DryRunClient, engine.DryRunServer: engine.DryRunServer,
	}
	mode, known := modes[f.dryRun]
	switch {
	case !known:
		return fmt.Errorf("--dry-run must be none, client or server, not %q", f.dryRun)
	case f.timeout < 0 || f.verifyFor < 0:
		return errors.New("--timeout and --verify-for cannot be negative")
	case f.verifyFor > 0 && (!f.wait || f.timeout == 0):
		return errors.New("--verify-for needs the wait that --wait=false or --timeout=0 turns off")
	}
	f.dryRun = mode
	return firstError(f.output.validate, func() error { return f.allowFlag.validate(s) })
}

// write runs a writing verb with progress on stderr, and prints its result.
func (f *writeFlags) write(ctx context.Context, s *session, again []string, verb func(engine.WriteOptions) engine.Result) error {
	outliveClosedPipes()
	progress, started := render.NewProgress(s.ErrOut), time.Now()
	command := render.Command{Structured: f.output.structured()}
	options := engine.WriteOptions{
		DryRun: f.dryRun, VerifyFor: f.verifyFor, Again: again, FallbackAuthor: s.localAuthor(),
		Progress: progress.Update,
		Warn: func(findings []api.Finding) {
			command.Warned = append(command.Warned, findings...)
			_ = render.Warnings(s.ErrOut, findings)
		},
	}
	if f.wait {
		options.Timeout = f.timeout
	}
	result := verb(options)
	progress.Close()
	command.Action, command.Undoes, command.Took = result.Request.Action, result.Request.Undoes(), time.Since(started)
	return f.print(ctx, s, s.inContext(result), command)
}

func (f *writeFlags) print(ctx context.Context, s *session, result engine.Result, command render.Command) error {
	var err error
	if command.Structured {
		err = f.output.print(s.Out, result.ReplicaReportList, result.Single)
	}
	err = errors.Join(err, render.Results(s.Out, s.ErrOut, result.ReplicaReportList, command))
	exit := exitFor(ctx, result.Outcome)
	if err == nil {
		return exit
	}
	render.Error(s.ErrOut, err)
	switch {
	case exit != nil:
		return exit
	case result.Written != api.WrittenNo:
		// Exit code 1 would say that nothing was written.
		return errIncomplete
	default:
		return errFailed
	}
}
