package override

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// SuspensionFamily is the ledger family in which a plugin records that a stop has suspended an object with no count.
const SuspensionFamily = "cronjob"

// Recorder is a plugin that keeps the entry on which a target's changes stack.
type Recorder interface {
	Record(s *framework.Snapshot, t *framework.Target) (Record, bool)
}

// Suspender knows a kind that has no count, and that a stop can suspend. Its objects are targets only of the
// commands that ask for them, so it handles no kind as a [framework.Kind].
type Suspender interface {
	framework.Kind
	Recorder
	Suspends() schema.GroupKind
	// Suspended returns the names of the objects for which a namespace's ledger has a suspension.
	Suspended(s *framework.Snapshot, namespace string) []string
	// Render returns the edits that keep a suspension through a deploy.
	Render(s *framework.Snapshot, rendered Rendered) ([]Edit, error)
	// Recorded returns the targets that have an entry in a namespace, or with "" in any.
	Recorded(s *framework.Snapshot, namespace string) ([]*framework.Target, error)
}

// Suspension is the field that a stop has written in place of a count.
type Suspension struct {
	api.ChangedField
	// Lost is the field itself, once it no longer has our value.
	Lost *Field
}

func (k *Stack) describeSuspension(d *description) {
	if suspension := k.record.Suspension; suspension != nil {
		if d.Fields = append(d.Fields, suspension.ChangedField); suspension.Lost != nil {
			d.lost = lostTo(k.s, *suspension.Lost, suspension.Before.String())
		}
	}
}

// The findings that a suspension shares with a count.
var (
	RuleLeftOver  = ruleLeftOver
	RuleLeftField = ruleLeftField
)

// CheckChanges lists a target's changes, and warns of those past their expiry.
func CheckChanges(s *framework.Snapshot, t *framework.Target) []api.Finding {
	return checkChanges(s, t)
}

// EntriesOf returns the entries of a family, those that are set aside included.
func EntriesOf[T any](s *framework.Snapshot, namespace, family string) []framework.StoredEntry[T] {
	return entriesOf[T](s, namespace, family)
}

// Removal is the remedy that removes an entry by hand.
func Removal(s *framework.Snapshot, namespace, key string) string {
	return (&auditor{s: s}).removal(namespace, key)
}
