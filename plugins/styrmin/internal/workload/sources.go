package workload

import (
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/entries"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
)

// sourceWords name, in the cell of a stopped workload, where its count came from.
var sourceWords = map[api.SourceType]string{
	api.SourceOverride:   "override",
	api.SourceAutoscaler: "autoscaler",
	api.SourceGitOps:     "gitops",
	api.SourceChart:      "chart",
	api.SourceManifest:   "manifest",
	api.SourceManual:     "manual",
}

// Claims returns the say that the ledger has in a workload's count.
func Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	r := load(s, t)
	if r.empty() {
		return nil
	}
	claim := framework.Claim{Type: api.SourceOverride, Count: new(r.wanted()), InForce: t.Desired() == r.wanted()}
	if r.Override == nil {
		claim.Replaced = &framework.Replaced{Count: r.Stop.Count, Writers: r.Writers, At: r.At}
	} else if r.Replaced != nil {
		claim.Replaced = &framework.Replaced{Count: *r.Replaced, Writers: r.Writers, At: r.At}
	}
	author := entries.Authorship(s, r.Stamp)
	if r.Stop != nil {
		claim.Name, claim.Display = "stop", r.Stop.cell()
		claim.Detail = fmt.Sprintf("stopped%s; --start returns to %d", author, r.Stop.Count)
		return []framework.Claim{claim}
	}
	claim.Name, claim.Display, claim.Detail = "override", fmt.Sprintf("%d (override)", *r.Override), "set"+author
	if r.Replaced != nil {
		claim.Detail += fmt.Sprintf(", in place of %d", *r.Replaced)
	}
	return []framework.Claim{claim}
}

func (p *stop) cell() string {
	word, known := sourceWords[p.Source]
	if !known {
		word = "recorded"
	}
	return fmt.Sprintf("%d (%s)%s", p.Count, word, model.StoppedSuffix)
}

// Autoscaler returns the claim of whatever moves the target's count by itself, or nil.
func Autoscaler(t *framework.Target) *framework.Claim {
	for i, claim := range t.Claims {
		if claim.Type == api.SourceAutoscaler || claim.Bounds != nil {
			return &t.Claims[i]
		}
	}
	return nil
}

// declaration returns the claim of the deploy tool or manifest that declares a known count, or nil.
func declaration(t *framework.Target) *framework.Claim {
	for _, source := range []api.SourceType{api.SourceGitOps, api.SourceChart, api.SourceManifest} {
		for i, claim := range t.Claims {
			if claim.Type == source && claim.Declares && claim.Count != nil {
				return &t.Claims[i]
			}
		}
	}
	return nil
}

// Return is the count that a workload goes back to.
type Return struct {
	Count  int32
	Source api.SourceType
	// Origin says where the count comes from, in words that follow it and a comma.
	Origin string
}

// ReturnFrom picks what follows a count of ours: the one that is declared now, else the recorded one, else nil.
func ReturnFrom(t *framework.Target, ours int32, recorded *int32) *Return {
	const replaced = "the recorded count that it replaced"
	declared := declaration(t)
	switch {
	case declared == nil && recorded == nil:
		return nil
	case declared == nil:
		return &Return{Count: *recorded, Origin: replaced}
	case declared.Type == api.SourceChart && recorded != nil && *recorded != ours && slices.Contains([]int32{ours, 0}, *declared.Count):
		// Helm stores a release as post-render left it, so our own count there says nothing about the chart.
		return &Return{Count: *recorded, Origin: fmt.Sprintf("%s; %s has %d, which may be post-render's doing", replaced, declared.Name, *declared.Count)}
	}
	return &Return{Count: *declared.Count, Source: declared.Type, Origin: "which " + declared.Name + " declares now"}
}

// Resume returns the count that ends a stop, and says why. It takes no pods
// from a workload that someone has started already, and keeps to an autoscaler's bounds.
func Resume(t *framework.Target, count int32, origin string) (resumed int32, note string) {
	switch live, scaler := t.Desired(), Autoscaler(t); {
	case live > count || live > 0 && scaler != nil:
		return live, fmt.Sprintf("it runs %d already, which stands in place of %d, %s", live, count, origin)
	case scaler != nil && scaler.Bounds != nil && scaler.Bounds.Max > 0 && !scaler.Bounds.Contains(count):
		allowed := min(max(count, scaler.Bounds.Min), scaler.Bounds.Max)
		return allowed, fmt.Sprintf("returning to %d, the nearest that %s allows to %d, %s", allowed, scaler.Name, count, origin)
	}
	return count, fmt.Sprintf("returning to %d, %s", count, origin)
}

func owner(t *framework.Target) *framework.Claim {
	if claim := t.Claim(api.SourceOwner); claim != nil && claim.InForce {
		return claim
	}
	return nil
}

// presentSource says where the count that runs now came from.
func presentSource(t *framework.Target) api.SourceType {
	for _, source := range []api.SourceType{
		api.SourceAutoscaler, api.SourceOverride, api.SourceGitOps, api.SourceChart, api.SourceManifest, api.SourceManual,
	} {
		if claim := t.Claim(source); claim != nil && claim.InForce {
			return source
		}
	}
	return ""
}
