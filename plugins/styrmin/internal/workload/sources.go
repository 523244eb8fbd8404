package workload

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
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
	author := rules.Authorship(s, r.Stamp)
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

// Declared returns the claim of the deploy tool or manifest that declares a known count, or nil.
func Declared(t *framework.Target) *framework.Claim {
	for _, source := range []api.SourceType{api.SourceGitOps, api.SourceChart, api.SourceManifest} {
		for i, claim := range t.Claims {
			if claim.Type == source && claim.Declares && claim.Count != nil {
				return &t.Claims[i]
			}
		}
	}
	return nil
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
