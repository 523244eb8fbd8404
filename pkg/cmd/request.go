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
	replicas, by string
	autoscaler   string
	hold         bool
	limit        int32
}

func (f *countFlags) addFlags(command *cobra.Command, replicasUsage string) {
	flags := command.Flags()
	flags.StringVar(&f.replicas, "replicas", "", replicasUsage)
	flags.StringVar(&f.autoscaler, "autoscaler", "", "Make the autoscaler keep the count: floor (at least) or pin (exactly)")
	flags.BoolVar(&f.hold, "hold", false, "Make the count last under an autoscaler, Argo CD or Flux, until it is undone")
	flags.Int32Var(&f.limit, "limit", 0, "Refuse to raise a count above `N`")
}

func (f *countFlags) request(command *cobra.Command, action framework.Action) (plan.Request, error) {
	flags := command.Flags()
	request := plan.Request{Request: framework.Request{Action: action, Hold: framework.HoldMode(f.autoscaler), Lasting: f.hold}}
	switch {
	case request.Hold != "" && request.Hold != framework.HoldFloor && request.Hold != framework.HoldPin:
		return request, fmt.Errorf("--autoscaler must be floor or pin, not %q", f.autoscaler)
	case request.Hold != "" && action != framework.ActionSet:
		return request, errors.New("--autoscaler needs --replicas or --by; --clear releases a floor or a pin")
	case flags.Changed("limit") && f.limit < 1:
		return request, errors.New("--limit must be at least 1")
	case flags.Changed("limit"):
		request.Limit = &f.limit
	}
	if action != framework.ActionSet {
		return request, nil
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
