package framework

import "github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/ledger"

// LedgerPage returns the name of the ConfigMap that holds a key, for a message that points to an entry.
func LedgerPage(key string) string { return ledger.PageOf(key) }
