package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

const capacityHelp = `Say whether some counts fit together, and what runs out first. Nothing is written.

Each quota and each limit of the nodes gets a row, with what is free, needed and short.
With no count given, every autoscaler is taken at its maximum. With no target, it
covers the namespace.

Exit codes: 0 they fit, 2 they do not, 1 error.`

const capacityExamples = `  # Can every autoscaler reach its maximum at once?
  kubectl styrmin capacity

  # Is there room for three times the traffic?
  kubectl styrmin capacity --times=3

  # Two workloads at 20 each
  kubectl styrmin capacity deploy/web deploy/api --replicas=20`

type capacityOptions struct {
	*session
	targetFlags
	counts countFlags
	output *outputFlags
	at     string
}

func newCapacity(s *session) *cobra.Command {
	o := &capacityOptions{session: s, output: newOutputFlags()}
	command := &cobra.Command{
		Use:     "capacity [KIND/NAME... | KIND [NAME...]] [--at=max | --replicas=N | --by=N | --times=F]",
		Short:   "Say whether counts fit together, and what runs out first",
		Long:    capacityHelp,
		Example: capacityExamples,
		RunE:    s.run(o.capacity),
	}
	o.addSelector(command)
	o.addAllNamespaces(command)
	o.addComponent(command)
	o.addNamespaceSelector(command)
	o.output.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&o.at, "at", "max", "Judge each autoscaled target at its maximum; the only value is `max`")
	flags.StringVar(&o.counts.replicas, "replicas", "", "Judge each target at a count of `N`")
	flags.StringVar(&o.counts.by, "by", "", "Judge each target at `N` more")
	flags.StringVar(&o.counts.times, "times", "", "Judge each target at `F` times its count; with no kind, databases and StatefulSets stay as they are")
	command.MarkFlagsMutuallyExclusive("at", "replicas", "by", "times")
	completeFlag(command, "at", oneOf("max"))
	return command
}

func (o *capacityOptions) capacity(ctx context.Context, command *cobra.Command, args []string) error {
	targets, err := o.targets(o.session, args)
	request, requestErr := o.request(command, targets)
	if err = errors.Join(err, requestErr, o.output.validate()); err != nil {
		return err
	}
	var result engine.Result
	if e, err := o.connect(); err != nil {
		result = engine.Failure(ctx, engine.Targets{}, err)
	} else {
		result = o.inContext(e.Capacity(ctx, targets, request))
	}
	if o.output.structured() {
		err = o.output.print(o.Out, result.ReplicaReportList, false)
	} else {
		err = render.Capacity(o.Out, result.ReplicaReportList)
	}
	if err != nil {
		return err
	}
	o.printFailures(result)
	return exitFor(ctx, result.Outcome)
}

// request is nil for the autoscalers' maxima.
func (o *capacityOptions) request(command *cobra.Command, targets engine.Targets) (*plan.Request, error) {
	if o.at != "max" {
		return nil, fmt.Errorf("--at takes only max, not %.40q; for a count, use --replicas", o.at)
	}
	if !slices.ContainsFunc([]string{"replicas", "by", "times"}, command.Flags().Changed) {
		return nil, nil
	}
	request, err := o.counts.request(command, framework.ActionSet)
	if request.Malformed != "" {
		err = fmt.Errorf("%.40q is not a count: --replicas takes a whole number such as 3, and --by one such as 2 or -1", request.Malformed)
	}
	request.AnyKind = len(targets.Names) == 0 || targets.Names[0].Word == "all"
	return &request, err
}
