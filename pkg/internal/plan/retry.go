package plan

import (
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// retryFlags returns the flags that let the refused plans go ahead. For GITOPS_WILL_REVERT it prefers --hold to --allow, since
// an allowed count would still be reverted.
func retryFlags(refused []*Plan, codes []string) (flags []string) {
	cannotHold := func(plan *Plan) bool {
		r := plan.Request
		holdable := r.Action == framework.ActionSet || r.Action == framework.ActionStop
		return !holdable || r.Lasting || slices.Contains(r.Allow, override.CodeWillRevert)
	}
	if i := slices.Index(codes, override.CodeWillRevert); i >= 0 && !slices.ContainsFunc(refused, cannotHold) {
		flags, codes = []string{"--hold"}, slices.Delete(codes, i, i+1)
	}
	if len(codes) > 0 {
		flags = append(flags, "--allow="+strings.Join(codes, ","))
	}
	return flags
}
