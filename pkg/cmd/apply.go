package cmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
)

const applyHelp = `Store Styrmin driver and deployment manifests in the namespace's ledger, and bring
the counts of their components in line. Styrmin is OpsMill's platform for
deploying applications; for other manifests, use kubectl apply.

Every manifest and every count is checked before anything is stored. Applying the
same manifests again changes nothing. The exit codes are those of scale.`

const applyExamples = `  # Store a driver and a deployment, scale the components, and wait
  kubectl styrmin apply -f driver.styrmin.yml -f shop.yaml

  # See what a directory of manifests would change
  kubectl styrmin apply -f deploy/ --dry-run`

type applyOptions struct {
	*session
	counts countFlags
	files  fileFlags
	writes writeFlags
}

func newApply(s *session) *cobra.Command {
	o := &applyOptions{session: s}
	command := &cobra.Command{
		Use:     "apply -f FILE",
		Short:   "Store Styrmin manifests, and bring the counts in line",
		Long:    applyHelp,
		Example: applyExamples,
		RunE:    s.run(o.apply),
	}
	o.files.addFlags(command, "Driver and deployment manifests")
	o.writes.addFlags(s, command)
	command.Flags().Int32Var(&o.counts.limit, "limit", 0, "Refuse a new override above `N`")
	return command
}

func (o *applyOptions) apply(ctx context.Context, command *cobra.Command, args []string) error {
	if !o.files.given() || len(args) > 0 {
		return errors.New("give the manifests with -f")
	}
	request, err := o.counts.request(command, framework.ActionApply)
	if err = errors.Join(err, o.writes.validate(o.session)); err != nil {
		return err
	}
	request.Allow = o.writes.codes
	return o.writes.write(ctx, o.session, o.again(command, args), func(options engine.WriteOptions) engine.Result {
		e, err := o.connect()
		if err == nil {
			e.Settings.Documents, err = o.files.readInNamespace(ctx, o.session)
		}
		if err != nil {
			return engine.Unwritten(ctx, engine.Targets{}, err)
		}
		return e.Apply(ctx, request, options)
	})
}
