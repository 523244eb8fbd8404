package override

import (
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/memo"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Untouched says that a listed namespace has no ledger. Most have none, and their targets then need not each look for
// a dozen entries. It is false for named targets, whose waits should watch only the pages that they need.
func Untouched(s *framework.Snapshot, namespace string) bool {
	type untouched bool
	if !s.Wide || namespace == "" {
		return false
	}
	if answer, ok := memo.Recall[untouched](s.Store, namespace); ok {
		return bool(answer)
	}
	return bool(framework.Memo(s, namespace, func() untouched {
		return untouched(!slices.ContainsFunc(framework.LedgerQueries(namespace), func(page framework.Query) bool {
			page.Optional = true
			_, read := s.Objects(page)
			return read.State != framework.Absent
		}))
	}))
}
