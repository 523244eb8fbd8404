package cmd

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

const waitHelp = `Wait until each target runs its count on its newest revision, or name the cause and
the way back. It does what kubectl rollout status does, for many targets and for
every kind that has a count. It needs only the right to read.

A rollout that has stalled ends the wait at once, for all the targets.

Exit codes: 0 reached, 3 not reached, 1 error.`

const waitExamples = `  # After a deploy
  kubectl apply -f deploy/
  kubectl styrmin wait -f deploy/ --timeout=10m

  # One release, which then has to stay up for a minute
  kubectl styrmin wait -l app.kubernetes.io/instance=shop --verify-for=1m`

type waitOptions struct {
	*session
	targetFlags
	files              fileFlags
	output             *outputFlags
	all                bool
	timeout, verifyFor time.Duration
}

func newWait(s *session) *cobra.Command {
	o := &waitOptions{session: s, output: newOutputFlags()}
	command := &cobra.Command{
		Use:     "wait (KIND/NAME... | KIND NAME... | -f FILE | -l SELECTOR | --all)",
		Short:   "Wait for rollouts, and name the cause of one that stalls",
		Long:    waitHelp,
		Example: waitExamples,
		RunE:    s.run(o.wait),
	}
	o.addSelector(command)
	o.addComponent(command)
	o.files.addFlags(command, "Manifests that name the targets")
	o.files.addKustomize(command)
	o.addNamespaceSelector(command)
	o.output.addFlags(command)
	flags := command.Flags()
	flags.BoolVar(&o.all, "all", false, "Every target of the kind in the namespace; with no kind, of every kind")
	flags.DurationVar(&o.timeout, "timeout", defaultTimeout, "How long to wait; 0 looks once")
	flags.DurationVar(&o.verifyFor, "verify-for", 0, "Keep watching this long after a target is reached")
	flags.StringArray("for", nil, "Not supported: use kubectl wait")
	flags.Lookup("for").Hidden = true
	return command
}

func (o *waitOptions) validate(command *cobra.Command, args []string, targets engine.Targets) error {
	selected := o.all || o.selector != ""
	switch {
	case command.Flags().Changed("for"):
		return errors.New("this waits only for a count on the newest revision; for a condition, use kubectl wait --for")
	case o.timeout < 0 || o.verifyFor < 0:
		return errors.New("--timeout and --verify-for cannot be negative")
	case selected && (targets.Named() || o.files.given()), o.all && o.selector != "":
		return errors.New("give only one of names, manifests, a selector (-l) and --all")
	case !selected && !targets.Named() && !o.files.given():
		return errors.New("give targets such as deploy/web, manifests (-f), a selector (-l) or --all")
	}
	return errors.Join(o.files.validate(args), o.output.validate())
}

func (o *waitOptions) wait(ctx context.Context, command *cobra.Command, args []string) error {
	targets, err := o.targets(o.session, args)
	if err = errors.Join(err, o.validate(command, args, targets)); err != nil {
		return err
	}
	e, err := o.connect()
	if err == nil && o.files.given() {
		targets.Documents, err = o.files.surveyInNamespace(ctx, o.session)
	}
	var result engine.Result
	if err != nil {
		result = engine.Failure(ctx, targets, err)
	} else {
		progress := render.NewProgress(o.ErrOut)
		options := engine.WriteOptions{Timeout: o.timeout, VerifyFor: o.verifyFor, Progress: progress.Update, Warn: func([]api.Finding) {}}
		result = o.inContext(e.Wait(ctx, targets, options))
		progress.Close()
	}
	out := o.Out
	if o.output.structured() {
		if err := o.output.print(out, result.ReplicaReportList, result.Single); err != nil {
			return err
		}
		out = io.Discard
	}
	if err := render.Waited(out, o.ErrOut, result.ReplicaReportList); err != nil {
		return err
	}
	return exitFor(ctx, result.Outcome)
}
