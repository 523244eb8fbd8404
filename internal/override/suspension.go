package override

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// SuspensionFamily is the ledger family in which a plugin records that a stop has suspended an object with no count.
const SuspensionFamily = "cronjob"

// Recorder is a plugin that stores a target's count and stop in a ledger entry of its own.
type Recorder interface {
	Record(s *framework.Snapshot, t *framework.Target) (Record, bool)
}

// Suspender is the plugin for a kind that has no count and that a stop suspends, such as CronJob. Its Handles always
// returns false, so its objects are targets only of the commands that ask for them.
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
	// Lost is set once the field no longer has the value that we wrote.
	Lost *Field
}

func (k *Stack) describeSuspension(d *description) {
	if suspension := k.record.Suspension; suspension != nil {
		if d.Fields = append(d.Fields, suspension.ChangedField); suspension.Lost != nil {
			d.lost = lostTo(k.s, *suspension.Lost, suspension.Before.String())
		}
	}
}
