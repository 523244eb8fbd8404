package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

const explainHelp = `Say why a target runs the count that it does: the sources in order with the winner
marked, who wrote it last, autoscalers, revisions, stuck pods, findings,
the changes that stand on it, and the history of the count.

With --replicas it runs every check of scale, and writes nothing. It exits 0
whatever it finds.`

const explainExamples = `  # Why does it run this count?
  kubectl styrmin explain deploy/web

  # What would happen at 12?
  kubectl styrmin explain deploy/web --replicas=12

  # What differs between revisions 3 and 5?
  kubectl styrmin explain deploy/web --diff=3,5

  # Start from a pod
  kubectl styrmin explain pod/web-7d4b9c5f68-x2x7q`

type explainOptions struct {
	*session
	targetFlags
	counts countFlags
	output *outputFlags

	diff       string
	showValues bool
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
	command.Flags().StringVar(&o.diff, "diff", "", "Say what differs between the pod templates of two revisions, given as `A,B`")
	command.Flags().BoolVar(&o.showValues, "show-values", false, "Show values that may be secret, such as env and args, where templates differ")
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
	verb, verbErr := o.verb(command)
	revisions, err := o.revisions(command)
	if err = errors.Join(verbErr, err); err != nil {
		return err
	}
	var result engine.Result
	if e, err := o.connect(); err != nil {
		result = engine.Failure(ctx, targets, err)
	} else {
		e.Explain, e.Diff, e.Settings.ShowValues = true, revisions, o.showValues
		result = verb(ctx, e, targets)
	}
	return o.show(ctx, o.output, targets, result, func(reports []api.ReplicaReport) error { return render.Explain(o.Out, reports, time.Now()) })
}

// revisions is nil without --diff.
func (o *explainOptions) revisions(command *cobra.Command) (*[2]int64, error) {
	if !command.Flags().Changed("diff") {
		return nil, nil
	}
	first, second, _ := strings.Cut(o.diff, ",")
	from, fromErr := strconv.ParseInt(first, 10, 64)
	to, toErr := strconv.ParseInt(second, 10, 64)
	if fromErr != nil || toErr != nil || from < 1 || to < 1 || from == to {
		return nil, fmt.Errorf("--diff takes the numbers of two different revisions, such as 3,5, not %.40q; get --revisions lists them", o.diff)
	}
	return &[2]int64{from, to}, nil
}

type explainVerb func(context.Context, *engine.Engine, engine.Targets) engine.Result

func (o *explainOptions) verb(command *cobra.Command) (explainVerb, error) {
	if !command.Flags().Changed("replicas") {
		if slices.ContainsFunc([]string{"autoscaler", "hold", "limit"}, command.Flags().Changed) {
			return nil, errors.New("--autoscaler, --hold and --limit need --replicas")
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
