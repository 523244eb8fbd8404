package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

const changesHelp = `List the changes that stand: each field that one has set, what that was before, who
made it, why and until when. The state is read from the cluster, so a change that a
deploy or a colleague has since overwritten shows as lost.`

const changesExamples = `  # What has been changed in this namespace?
  kubectl styrmin changes

  # What is past its expiry, anywhere?
  kubectl styrmin changes -A --expired

  # One change, for a script
  kubectl styrmin changes --change=INC-4211 -o json`

type changesOptions struct {
	*session
	targetFlags
	output *outputFlags
	filter engine.ChangeFilter
}

func newChanges(s *session) *cobra.Command {
	o := &changesOptions{session: s, output: newOutputFlags()}
	command := &cobra.Command{
		Use:     "changes [KIND/NAME... | KIND [NAME...]]",
		Short:   "List what has been changed, by whom, why and until when",
		Long:    changesHelp,
		Example: changesExamples,
		RunE:    s.run(o.changes),
	}
	o.addSelector(command)
	o.addAllNamespaces(command)
	o.addNamespaceSelector(command)
	o.addComponent(command)
	o.output.addFlags(command)
	command.Flags().StringVar(&o.filter.Name, "change", "", "Only the change of this `NAME`")
	command.Flags().BoolVar(&o.filter.Expired, "expired", false, "Only changes that are past their expiry")
	return command
}

func (o *changesOptions) changes(ctx context.Context, command *cobra.Command, args []string) error {
	targets, err := o.targets(o.session, args)
	if err = errors.Join(err, o.output.validate()); err != nil {
		return err
	}
	if err := override.ValidateName(o.filter.Name); err != nil && command.Flags().Changed("change") {
		return fmt.Errorf("--change: %w", err)
	}
	var result engine.Result
	if e, err := o.connect(); err != nil {
		result = engine.Failure(ctx, targets, err)
	} else {
		result = e.Changes(ctx, targets, o.filter)
	}
	if result.Outcome == "" && len(result.Items) == 0 && !o.output.structured() {
		_, err := fmt.Fprintln(o.ErrOut, "No changes found.")
		return errors.Join(err, render.Warnings(o.ErrOut, result.Findings))
	}
	return o.show(ctx, o.output, targets, result, func(reports []api.ReplicaReport) error {
		var unread []api.Finding
		for _, report := range reports {
			for _, finding := range report.Findings {
				if !slices.Contains(unread, finding) {
					unread = append(unread, finding)
				}
			}
		}
		spans := slices.ContainsFunc(reports, func(report api.ReplicaReport) bool { return report.Target.Namespace != targets.Namespace })
		return errors.Join(render.Changes(o.Out, reports, spans || targets.Spans(), time.Now()), render.Warnings(o.ErrOut, unread))
	})
}
