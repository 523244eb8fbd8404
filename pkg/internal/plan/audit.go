package plan

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// AuditReport is the report on a thing that is not a target.
type AuditReport struct {
	Report api.ReplicaReport
	// Object is nil for a thing that only the ledger knows.
	Object framework.Object
}

// Audit reports on the things in a namespace that are not targets. The namespace is "" for all.
func (p *Planner) Audit(namespace string) ([]AuditReport, []snapshot.Gap) {
	var all []AuditReport
	trace := p.store.Observe(func() {
		for _, auditor := range framework.Implementing[framework.Auditor](p.snapshot) {
			for _, audited := range auditor.Audit(p.snapshot, namespace) {
				report := NewReport(audited.Ref)
				report.Findings = Tidy(audited.Findings)
				p.addPositions(report.Findings, audited.Object)
				all = append(all, AuditReport{Report: report, Object: audited.Object})
			}
		}
	})
	return all, trace.Gaps
}
