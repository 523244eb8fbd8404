package cmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

const undoHelp = `Take a change back, with the checks, the wait and the exit codes of scale.

An earlier change on the same target stands again. With none, the count returns to
what its manifest, chart or Git declares now, else to the count from before. A later
change stays. A field that someone else has set since is left, with a warning.

An unknown name exits 1. A change that was taken back in the last week exits 0.`

const undoExamples = `  # The incident is over
  kubectl styrmin undo INC-4211

  # Take back a part of it
  kubectl styrmin undo INC-4211 --only=deploy/web

  # From a schedule: end whatever is past its expiry
  kubectl styrmin undo --expired -A`

type undoOptions struct {
	*session
	targetFlags
	writes  writeFlags
	only    []string
	expired bool
}

func newUndo(s *session) *cobra.Command {
	o := &undoOptions{session: s}
	command := &cobra.Command{
		Use:     "undo (NAME... | --expired)",
		Short:   "Take a change back, wait and confirm",
		Long:    undoHelp,
		Example: undoExamples,
		RunE:    s.run(o.undo),
	}
	o.addAllNamespaces(command)
	o.addNamespaceSelector(command)
	o.writes.addFlags(s, command)
	command.Flags().StringSliceVar(&o.only, "only", nil, "Only on these `TARGETS`, such as deploy/web,sts/db")
	command.Flags().BoolVar(&o.expired, "expired", false, "Every change that is past its expiry")
	return command
}

func (o *undoOptions) undo(ctx context.Context, command *cobra.Command, names []string) error {
	if len(names) > 0 == o.expired {
		return errors.New("give the names of changes, or --expired; 'kubectl styrmin changes' lists them")
	}
	for _, name := range names {
		if err := override.ValidateName(name); err != nil {
			return err
		}
	}
	targets, err := o.targets(o.session, o.only)
	if err == nil && command.Flags().Changed("only") && !targets.Named() {
		err = errors.New("give each target as KIND/NAME")
	}
	if err != nil {
		return fmt.Errorf("cannot pick the targets: %w", err)
	}
	if err := o.writes.validate(o.session); err != nil {
		return err
	}
	request := plan.Request{Expired: o.expired}
	request.Undo, request.Allow = names, o.writes.codes
	return o.writes.write(ctx, o.session, o.again(command, names), func(options engine.WriteOptions) engine.Result {
		e, err := o.connect()
		if err != nil {
			return engine.Unwritten(ctx, engine.Targets{}, err)
		}
		return e.Undo(ctx, targets, request, options)
	})
}
