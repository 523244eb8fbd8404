package cmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

const scaleHelp = `Check a new count, write it through the scale subresource, and wait until it is reached.

An error finding refuses the request, and nothing is written. With several targets,
all are checked before any is written, and one refusal holds them all back. Only
--start --all goes ahead beside a refused target, and then exits 5. A count, a bound
or a stop is recorded as a change, which changes lists and undo takes back.

Exit codes: 0 done, 1 error, 2 refused, 3 not reached, 4 overwritten by someone else,
5 an error after a write.`

const scaleExamples = `  # Scale, and wait until five pods are available
  kubectl styrmin scale deploy/web --replicas=5

  # Add two, and watch for a minute that nothing puts the old count back
  kubectl styrmin scale deploy/web --by=2 --verify-for=1m

  # Keep at least 12 under an autoscaler, and later release it
  kubectl styrmin scale deploy/search --replicas=12 --autoscaler=floor
  kubectl styrmin scale deploy/search --clear

  # Double a namespace, also under autoscalers, Argo CD and Flux, and later take that back
  kubectl styrmin scale --all --times=2 --hold --change=INC-4211 --reason='traffic x3' --expires-in=48h
  kubectl styrmin undo INC-4211

  # Give an autoscaler more room
  kubectl styrmin scale hpa/search --max=40

  # Park a namespace for the night, and resume it
  kubectl styrmin scale --stop --all
  kubectl styrmin scale --start --all

  # Stop StatefulSets last and suspend CronJobs; fail if anything still runs
  kubectl styrmin scale --stop --all --order=kind --cronjobs --strict
  kubectl styrmin scale --start --all --order=recorded

  # Scale one component
  kubectl styrmin scale styrmin/shop --component=web --replicas=3`

type scaleOptions struct {
	*session
	targetFlags
	counts countFlags
	change changeFlags
	files  fileFlags
	writes writeFlags
	park   parkFlags

	clear, stop, start, all bool
	currentReplicas         int32
	resourceVersion         string
}

func newScale(s *session) *cobra.Command {
	o := &scaleOptions{session: s}
	command := &cobra.Command{
		Use:     "scale (KIND/NAME... | KIND NAME... | -f FILE) (--replicas=N | --by=N | --times=F | --min=N | --max=N | --clear | --stop | --start)",
		Short:   "Check a count, write it, wait and confirm",
		Long:    scaleHelp,
		Example: scaleExamples,
		RunE:    s.run(o.scale),
	}
	o.addSelector(command)
	o.addComponent(command)
	o.counts.addFlags(command, "Set the count to `N`")
	o.files.addFlags(command, "Manifests that name the targets")
	o.files.addKustomize(command)
	o.counts.addRelative(command)
	o.change.addFlags(command)
	o.writes.addFlags(s, command)
	o.park.addFlags(command)
	o.addNamespaceSelector(command)
	flags := command.Flags()
	flags.BoolVar(&o.clear, "clear", false, "Undo an override, a floor or a pin")
	flags.BoolVar(&o.stop, "stop", false, "Run no pods, and keep the count for --start")
	flags.BoolVar(&o.start, "start", false, "Return to the count from before --stop")
	flags.BoolVar(&o.all, "all", false, "Every target of the kind in the namespace; with no kind, of every kind, unless --replicas or --by is given")
	flags.Int32Var(&o.currentReplicas, "current-replicas", -1, "Fail unless the count is `N` now; -1 for no condition")
	flags.StringVar(&o.resourceVersion, "resource-version", "", "Fail unless the object has this resource version")
	flags.Bool("record", false, "Accepted as kubectl has it, and ignored")
	cobra.CheckErr(flags.MarkDeprecated("record", "the ledger records who set a count"))
	return command
}

func (o *scaleOptions) scale(ctx context.Context, command *cobra.Command, args []string) error {
	request, err := o.request(command)
	if err != nil {
		return err
	}
	targets, err := o.targets(o.session, args)
	if err != nil {
		return err
	}
	if err := errors.Join(o.files.validate(args), o.validateTargets(targets, request)); err != nil {
		return err
	}
	request.Selected = !targets.Named() && !o.files.given()
	request.AnyKind = request.Selected && (len(targets.Names) == 0 || targets.Names[0].Word == "all")
	if err := o.park.complete(command, &request, &targets, o.writes.wait && o.writes.timeout > 0); err != nil {
		return err
	}
	return o.writes.write(ctx, o.session, o.again(command, args), func(options engine.WriteOptions) engine.Result {
		e, err := o.connect()
		if err == nil && o.files.given() {
			targets.Documents, err = o.readTargets(ctx)
		}
		if err != nil {
			return engine.Unwritten(ctx, targets, err)
		}
		return e.Scale(ctx, targets, request, options)
	})
}

func (o *scaleOptions) request(command *cobra.Command) (plan.Request, error) {
	var actions []framework.Action
	for _, choice := range []struct {
		given  bool
		action framework.Action
	}{
		{command.Flags().Changed("replicas"), framework.ActionSet},
		{command.Flags().Changed("by"), framework.ActionSet},
		{command.Flags().Changed("times"), framework.ActionSet},
		{o.clear, framework.ActionClear},
		{o.stop, framework.ActionStop},
		{o.start, framework.ActionStart},
	} {
		if choice.given {
			actions = append(actions, choice.action)
		}
	}
	if len(actions) == 0 && (command.Flags().Changed("min") || command.Flags().Changed("max")) {
		actions = append(actions, framework.ActionBound)
	}
	if len(actions) != 1 {
		return plan.Request{}, errors.New("give exactly one of --replicas=N, --by=N, --times=F, --clear, --stop and --start, or else --min or --max")
	}
	if o.currentReplicas < -1 {
		return plan.Request{}, errors.New("--current-replicas must be -1 or more")
	}
	if err := o.writes.validate(o.session); err != nil {
		return plan.Request{}, err
	}
	request, err := o.counts.request(command, actions[0])
	request.All, request.Allow, request.ResourceVersion = o.all, o.writes.codes, o.resourceVersion
	if o.currentReplicas >= 0 {
		request.CurrentReplicas = &o.currentReplicas
	}
	if err != nil {
		return request, err
	}
	err = o.change.complete(command, &request.Request)
	return request, err
}

func (o *scaleOptions) validateTargets(targets engine.Targets, request plan.Request) error {
	listing := o.all || o.selector != ""
	switch {
	case o.all && (targets.Named() || o.selector != "" || o.files.given()):
		return errors.New("--all cannot be used with names, a selector or manifests")
	case targets.Named() || o.files.given():
		return nil
	case len(targets.Names) > 0 && !listing:
		return errors.New("give a name, a selector (-l) or --all")
	case len(targets.Names) == 0 && (!listing || request.Action == framework.ActionSet && request.Times == nil):
		if listing {
			return errors.New("with a count, --all and -l need a kind, as in: scale deploy --all")
		}
		return errors.New("give a target, such as deploy/web")
	}
	return nil
}

func (o *scaleOptions) readTargets(ctx context.Context) ([]framework.Document, error) {
	documents, err := o.files.readInNamespace(ctx, o.session)
	if err == nil && len(documents) == 0 {
		err = errors.New("no objects passed to scale: the manifests are empty")
	}
	return documents, err
}
