package component

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// serverDeployTools are the deploy tools that a Styrmin server drives.
var serverDeployTools = []string{"helm", "flux"}

// Claims lists the sources of the component's count. The one that wins is shown in the REPLICAS column.
func (u Subject) Claims(s *framework.Snapshot) []framework.Claim {
	if u.Unreadable {
		return []framework.Claim{{
			Type: api.SourceUnknown, Name: u.Named().String(), Display: "unknown", Detail: "a Styrmin server stores the count", Supersedes: serverDeployTools,
		}}
	}
	claims := u.sources(s)
	source, count := u.Resolve()
	winner := &claims[slices.IndexFunc(claims, func(claim framework.Claim) bool { return claim.Type == source })]
	winner.Display, winner.InForce = u.Cell(), u.InForce(s)
	if u.ServerManaged {
		winner.Supersedes = serverDeployTools
	}
	if u.Target.Count == nil {
		return claims
	}
	stop := framework.Claim{
		Type: api.SourceOverride, Name: "stop", Count: new(int32(0)), Display: u.Cell(),
		Detail: "stopped" + override.Authorship(s, u.Stamp),
	}
	if !u.ServerManaged {
		// Drop our generic chart claim. The plugin of whatever installed the workload makes a more exact one.
		stop.InForce, claims = winner.InForce && source == api.SourceChart, claims[:len(claims)-1]
	}
	if u.Stopped {
		stop.Base = count
		claims = append(claims, stop)
	}
	return claims
}

// sources returns the override, the driver's default and the chart, in that order. Only the chart is always there.
func (u Subject) sources(s *framework.Snapshot) []framework.Claim {
	var claims []framework.Claim
	if u.Override != nil {
		claims = append(claims, framework.Claim{
			Type: api.SourceOverride, Name: "override", Count: u.Override, Display: fmt.Sprintf("%d (override)", *u.Override),
			Detail: fmt.Sprintf("stored for %s%s", u.Named(), override.Authorship(s, u.Stamp)),
		})
	}
	if count := u.Default(); count != nil {
		claim := framework.Claim{
			Type: api.SourceDriverDefault, Name: u.Driver.String(), Count: count, Display: fmt.Sprintf("%d (driver default)", *count),
			Detail: "the default of component " + u.Name,
		}
		if u.Singleton {
			claim.Detail = "component " + u.Name + " is a singleton"
		}
		claims = append(claims, claim)
	}
	return append(claims, framework.Claim{
		Type: api.SourceChart, Name: "the chart", Display: "chart", Detail: "counts where the component has no override and no default",
	})
}

// InForce says whether the component's state accounts for the target's count.
func (u Subject) InForce(s *framework.Snapshot) bool {
	if u.Target.Count == nil || s.Origin(u.Target.Object) == framework.Manifest {
		return true
	}
	if wanted := u.Wanted(); wanted != nil {
		return *wanted == u.Target.Desired()
	}
	// The chart's count is not known, but one that came through the scale subresource is not the chart's.
	return !slices.ContainsFunc(u.Target.Writers(), func(writer api.Writer) bool { return writer.Subresource == "scale" })
}

// Explain says how the component selects a workload, or that it selects none.
func (u Subject) Explain() []api.Section {
	if u.Target.Count != nil {
		return []api.Section{{Title: "Component", Lines: []string{
			fmt.Sprintf("%s selects it by %s, under %s", u.Named(), u.Label, u.Driver),
		}}}
	}
	if !u.Declared || len(u.Target.Members) > 0 {
		return nil
	}
	return []api.Section{{Title: "Component", Lines: []string{
		fmt.Sprintf("no Deployment or StatefulSet has the label %s, by which %s selects it", u.Label, u.Driver),
	}}}
}

// Notes say what else a request on the subject moves, or that it moves nothing.
func (u Subject) Notes(members []*framework.Target) []string {
	if len(members) == 0 && u.Declared {
		return []string{fmt.Sprintf("no Deployment or StatefulSet has the label %s yet", u.Label)}
	}
	if u.Target.Count == nil {
		return nil
	}
	note := "it is " + u.Named().String()
	var siblings []string
	for _, member := range members[1:] {
		siblings = append(siblings, member.Ref.Display)
	}
	if len(siblings) > 0 {
		note += ", whose count is also that of " + strings.Join(siblings, ", ")
	}
	return []string{note}
}
