package cmd

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

const explainHelp = `Say why a target runs the count that it does: the sources in order with the winner
marked, who wrote it last, autoscalers, revisions, stuck pods and findings.

With --replicas it runs every check of scale, and writes nothing. It exits 0
whatever it finds.`

const explainExamples = `  # Why does it run this count?
  kubectl styrmin explain deploy/web

  # What would happen at 12?
  kubectl styrmin explain deploy/web --replicas=12

  # Start from a pod
  kubectl styrmin explain pod/web-7d4b9c5f68-x2x7q`

type explainOptions struct {
	*session
	targetFlags
	counts countFlags
	output *outputFlags
}

func newExplain(s *session) *cobra.Command {
	o := &explainOptions{session: s, output: newOutputFlags()}
	command := &cobra.Command{
		Use:     "explain (KIND/NAME | KIND NAME)",
		Short:   "Say why a target runs its count, or what another would do",
		Long:    explainHelp,
		Example: explainExamples,
		RunE:    s.run(o.explain),
	}
	o.addComponent(command)
	o.counts.addFlags(command, "Say what would happen at a count of `N`")
	o.output.addFlags(command)
	o.addNamespaceSelector(command)
	return command
}

func (o *explainOptions) explain(ctx context.Context, command *cobra.Command, args []string) error {
	targets, err := o.targets(o.session, args)
	if err = errors.Join(err, o.output.validate()); err != nil {
		return err
	}
	if !targets.Named() {
		return errors.New("give a target by name, such as deploy/web")
	}
	targets.Follow = true
	verb, err := o.verb(command)
	if err != nil {
		return err
	}
	var result engine.Result
	if e, err := o.connect(); err != nil {
		result = engine.Failure(ctx, targets, err)
	} else {
		e.Explain = true
		result = verb(ctx, e, targets)
	}
	return o.show(ctx, o.output, targets, result, func(reports []api.ReplicaReport) error { return render.Explain(o.Out, reports, time.Now()) })
}

type explainVerb func(context.Context, *engine.Engine, engine.Targets) engine.Result

func (o *explainOptions) verb(command *cobra.Command) (explainVerb, error) {
	if !command.Flags().Changed("replicas") {
		if slices.ContainsFunc([]string{"autoscaler", "limit"}, command.Flags().Changed) {
			return nil, errors.New("--autoscaler and --limit need --replicas")
		}
		return func(ctx context.Context, e *engine.Engine, targets engine.Targets) engine.Result {
			return e.Get(ctx, targets)
		}, nil
	}
	request, err := o.counts.request(command, framework.ActionSet)
	return func(ctx context.Context, e *engine.Engine, targets engine.Targets) engine.Result {
		return e.Preview(ctx, targets, request)
	}, err
}
