// Package verdict orders forecasts from worst to best, so that the worst of several can be reported.
package verdict

import (
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

var worstFirst = []api.Verdict{
	api.VerdictReverts, api.VerdictUnknown, api.VerdictAutoscaled, api.VerdictUntilNextDeploy, api.VerdictHolds,
}

// Worse says whether a is less favourable than b.
func Worse(a, b api.Verdict) bool { return slices.Index(worstFirst, a) < slices.Index(worstFirst, b) }

// Worst returns the less favourable forecast, and of two equal ones the first. Either may be nil.
func Worst(a, b *api.Forecast) *api.Forecast {
	if a == nil || b != nil && Worse(b.Verdict, a.Verdict) {
		return b
	}
	return a
}
