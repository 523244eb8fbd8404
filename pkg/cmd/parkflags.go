package cmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// parkFlags are the flags of scale that shape a command on many targets.
type parkFlags struct {
	order            nonEmpty
	exclude          []string
	cronJobs, strict bool
}

func (f *parkFlags) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.Var(&f.order, "order", "Stop in waves, by kind or by a label (KEY=V1,V2); with --start, recorded runs them backwards")
	flags.BoolVar(&f.cronJobs, "cronjobs", false, "With --stop, also suspend CronJobs; --start resumes only those")
	flags.StringSliceVar(&f.exclude, "exclude", nil, "Leave each `KIND/NAME` out of --all or -l")
	flags.BoolVar(&f.strict, "strict", false, "With --all, refuse instead of skipping, and exit 3 if a stop leaves something running")
}

// complete puts the flags into the request and its targets.
func (f *parkFlags) complete(command *cobra.Command, request *plan.Request, targets *engine.Targets, waits bool) error {
	stops, starts := request.Action == framework.ActionStop, request.Action == framework.ActionStart
	switch {
	case f.strict && !request.All:
		return errors.New("--strict needs --all")
	case f.cronJobs && (!request.Selected || !stops && !starts):
		return errors.New("--cronjobs needs --stop or --start, with --all or -l; to suspend one CronJob, name it as cronjob/NAME")
	case f.cronJobs && stops:
		targets.CronJobs = engine.AllCronJobs
	case f.cronJobs, starts && len(targets.Names) == 0:
		targets.CronJobs = engine.SuspendedCronJobs
	case stops, starts:
		targets.CronJobs = engine.NamedCronJobs
	}
	request.Strict = f.strict
	return firstError(
		func() error { return f.completeOrder(request, waits) },
		func() error { return f.completeExclude(command, request, targets) },
	)
}

func (f *parkFlags) completeOrder(request *plan.Request, waits bool) (err error) {
	if f.order == "" {
		return nil
	}
	switch request.Order, err = plan.ParseOrder(string(f.order)); {
	case err != nil:
		return fmt.Errorf("--order=%.60q: %w", f.order, err)
	case f.order == plan.OrderRecorded && request.Action != framework.ActionStart:
		return errors.New("--order=recorded needs --start; a stop takes --order=kind or --order=KEY=V1,V2")
	case f.order != plan.OrderRecorded && request.Action != framework.ActionStop:
		return errors.New("this --order needs --stop; a start takes --order=recorded")
	case !waits:
		return errors.New("--order needs the wait that --wait=false or --timeout=0 turns off")
	}
	return nil
}

func (f *parkFlags) completeExclude(command *cobra.Command, request *plan.Request, targets *engine.Targets) error {
	switch {
	case !command.Flags().Changed("exclude"):
		return nil
	case !request.Selected:
		return errors.New("--exclude needs --all or -l")
	case len(f.exclude) == 0:
		return errors.New("--exclude is empty")
	}
	for _, target := range f.exclude {
		names, err := engine.ParseNames([]string{target})
		if err != nil || !strings.Contains(target, "/") {
			return fmt.Errorf("--exclude: %q is not KIND/NAME", target)
		}
		targets.Exclude = append(targets.Exclude, names...)
	}
	return nil
}

// nonEmpty is a text flag that a script's unset variable must not switch off.
type nonEmpty string

func (n *nonEmpty) Set(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("it is empty")
	}
	*n = nonEmpty(text)
	return nil
}

func (n *nonEmpty) String() string { return string(*n) }

func (*nonEmpty) Type() string { return "string" }
