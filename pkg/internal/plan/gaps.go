package plan

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/ledger"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

var notChecked = framework.RuleNotChecked.Code

// GapFindings turns denied and failed reads into findings. Reads that lack the same permission share one.
func (p *Planner) GapFindings(gaps []snapshot.Gap) []api.Finding {
	var findings []api.Finding
	for _, gap := range gaps {
		findings = append(findings, p.gapFinding(gap))
	}
	return Tidy(findings)
}

func (p *Planner) gapFinding(gap snapshot.Gap) api.Finding {
	if format, ok := errors.AsType[*ledger.FormatError](gap.Err); ok {
		finding := formatFinding(format)
		finding.Severity = api.SeverityWarning
		return finding
	}
	if damaged, ok := errors.AsType[*ledger.DamagedError](gap.Err); ok {
		edit := p.snapshot.Kubectl(damaged.Namespace, "edit", "configmap/"+damaged.Page)
		return ruleLedgerDamaged.Raise(framework.Remedy("to mend or remove it", edit), "%v", damaged)
	}
	switch {
	case profile.IsUsers(gap.Err):
		return ruleProfileInvalid.Raise("correct that field of the profile", "%v", gap.Err)
	case gap.Query == framework.Query{}:
		return framework.RuleNotChecked.Raise("mend the object that is named", "%v", gap.Err)
	case gap.Harmless:
		finding := framework.RuleNotChecked.Raise("", "missing permission: %s", p.access(gap.Query))
		finding.Severity = api.SeverityInfo
		return finding
	case gap.State == framework.Denied:
		return framework.RuleNotChecked.Raise("ask for that permission to get every check", "missing permission: %s", p.access(gap.Query))
	default:
		return framework.RuleNotChecked.Raise("run the command again", "could not %s: %v", p.access(gap.Query), gap.Err)
	}
}

func formatFinding(err *ledger.FormatError) api.Finding {
	return ruleLedgerFormat.Raise("upgrade kubectl-styrmin to the release that wrote it", "%v", err)
}

// access describes a query in RBAC terms, such as "list pods in namespace shop".
func (p *Planner) access(q framework.Query) string {
	verb, resource := "list", q.Kind.Kind
	kind, served := p.snapshot.APIKind(q.Kind)
	if served {
		resource = kind.Resource
	}
	if q.Kind.Group != "" {
		resource += "." + q.Kind.Group
	}
	switch {
	case q.DryRunPatch != "":
		verb = "patch"
	case q.Scale:
		verb, resource = "get", resource+"/scale"
	case q.Name != "":
		verb = "get"
	}
	switch {
	case q.Namespace != "":
		return fmt.Sprintf("%s %s in namespace %s", verb, resource, q.Namespace)
	case kind.Namespaced:
		return fmt.Sprintf("%s %s in all namespaces", verb, resource)
	default:
		return verb + " " + resource
	}
}

// markHarmlessDenials marks a forbidden list of a custom kind as harmless if no pod or workload has an owner of that
// kind.
func (p *Planner) markHarmlessDenials(gaps []snapshot.Gap) {
	for i, gap := range gaps {
		if q := gap.Query; gap.State == framework.Denied && q.Name == "" && strings.Contains(q.Kind.Group, ".") {
			owners, known := p.ownerKinds(q.Namespace)
			gaps[i].Harmless = known && !owners[q.Kind]
		}
	}
}

// ownerKinds returns the kinds that own the pods and workloads of a namespace, and whether all of those could be read.
func (p *Planner) ownerKinds(namespace string) (kinds map[schema.GroupKind]bool, known bool) {
	kinds = framework.Memo(p.snapshot, ownersIn(namespace), func() map[schema.GroupKind]bool {
		found, complete := map[schema.GroupKind]bool{}, true
		for _, q := range []framework.Query{
			{Kind: podKind, MetadataOnly: true}, {Kind: statefulSetKind},
			{Kind: schema.GroupKind{Group: "apps", Kind: "Deployment"}}, {Kind: schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}},
		} {
			q.Namespace, q.Optional = namespace, true
			objects, read := p.snapshot.Objects(q)
			complete = complete && read.Known()
			for _, object := range objects {
				for _, owner := range object.GetOwnerReferences() {
					found[schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind()] = true
				}
			}
		}
		if !complete {
			return nil
		}
		return found
	})
	return kinds, kinds != nil
}

// ownersIn is the memo key of [Planner.ownerKinds]: a namespace.
type ownersIn string
