package override

import "github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"

// What a plugin needs to audit a family of its own.

// RuleLeftOver is raised for an entry whose object is gone.
var RuleLeftOver = ruleLeftOver

// EntriesOf returns the entries of a family, those that are set aside included.
func EntriesOf[T any](s *framework.Snapshot, namespace, family string) []framework.StoredEntry[T] {
	return entriesOf[T](s, namespace, family)
}

// Removal is the remedy that removes an entry by hand.
func Removal(s *framework.Snapshot, namespace, key string) string {
	return (&auditor{s: s}).removal(namespace, key)
}
