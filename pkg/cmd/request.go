package cmd

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// countFlags are the flags that ask for a count. They are text, because a count
// that is no whole number is a finding with a report, not a usage error.
type countFlags struct {
	replicas, by, times string
	least, most         int32
	autoscaler          string
	hold                bool
	limit               int32
}

func (f *countFlags) addFlags(command *cobra.Command, replicasUsage string) {
	flags := command.Flags()
	flags.StringVar(&f.replicas, "replicas", "", replicasUsage)
	flags.StringVar(&f.autoscaler, "autoscaler", "", "Make the autoscaler keep the count: floor (at least) or pin (exactly)")
	flags.BoolVar(&f.hold, "hold", false, "Make the count last under an autoscaler, Argo CD or Flux, until it is undone")
	flags.Int32Var(&f.limit, "limit", 0, "Refuse to raise a count above `N`")
}

// addRelative adds the ways of asking that only a write has.
func (f *countFlags) addRelative(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.by, "by", "", "Change the count by `N`, which may be negative")
	flags.StringVar(&f.times, "times", "", "Multiply the running count by `F`, rounding up; with no kind, databases and StatefulSets are skipped")
	flags.Int32Var(&f.least, "min", 0, "Set the autoscaler's minimum to `N`")
	flags.Int32Var(&f.most, "max", 0, "Set the autoscaler's maximum to `N`")
}

func (f *countFlags) addBounds(command *cobra.Command, request *framework.Request) error {
	if command.Flags().Changed("min") {
		request.Min = &f.least
	}
	if command.Flags().Changed("max") {
		request.Max = &f.most
	}
	switch {
	case request.Min == nil && request.Max == nil:
	case request.Action != framework.ActionSet && request.Action != framework.ActionBound, f.replicas == "0":
		return errors.New("--min and --max cannot be used with --clear, --start or a stop")
	case request.Hold == framework.HoldPin:
		return errors.New("a pin sets both bounds, so it cannot be used with --min or --max")
	case f.least < 0 || request.Max != nil && f.most < max(f.least, 1):
		return errors.New("--min cannot be negative, and --max has to be at least 1 and at least --min")
	}
	return nil
}

func (f *countFlags) request(command *cobra.Command, action framework.Action) (plan.Request, error) {
	flags := command.Flags()
	request := plan.Request{Request: framework.Request{Action: action, Hold: framework.HoldMode(f.autoscaler), Lasting: f.hold}}
	switch {
	case request.Hold != "" && request.Hold != framework.HoldFloor && request.Hold != framework.HoldPin:
		return request, fmt.Errorf("--autoscaler must be floor or pin, not %q", f.autoscaler)
	case request.Hold != "" && action != framework.ActionSet:
		return request, errors.New("--autoscaler needs --replicas, --by or --times; --clear releases a floor or a pin")
	case flags.Changed("limit") && f.limit < 1:
		return request, errors.New("--limit must be at least 1")
	case flags.Changed("limit"):
		request.Limit = &f.limit
	}
	if err := f.addBounds(command, &request.Request); err != nil || action != framework.ActionSet {
		return request, err
	}
	if flags.Changed("times") {
		var err error
		if request.Times, err = plan.ParseFactor(f.times); err != nil {
			err = fmt.Errorf("--times: %w", err)
		}
		return request, err
	}
	text, relative := f.replicas, flags.Changed("by")
	if relative {
		text = f.by
	}
	count, err := strconv.ParseInt(text, 10, 32)
	switch {
	case text == "":
		return request, errors.New("the count is empty")
	case count < 0 && !relative:
		return request, fmt.Errorf("--replicas=%s: a count cannot be negative; --by lowers one", text)
	case err != nil:
		request.Malformed = text
	case relative:
		request.By = new(count)
	default:
		request.Count = int32(count)
	}
	return request, nil
}
