package framework

import (
	"context"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Write is one step of a plan: a [FieldWrite], a [LedgerWrite] or a [RemoteWrite].
//
// A write succeeds only if the value that it replaces is still the one in the snapshot. Otherwise the engine rolls back
// the earlier steps and plans again. It also rolls them back when the server rejects a step.
type Write interface{ isWrite() }

// Field is a path in an object and the value there: a string, a number, a boolean, or nil for absent.
type Field struct {
	Path  []string
	Value any
}

// FieldWrite sets or removes fields of one object, all or none.
type FieldWrite struct {
	// Object is the object as the snapshot has it.
	Object Object
	Set    []Field
	// Guards must still hold for the write to be made.
	Guards []Field
}

// LedgerWrite stores or deletes one entry. A write that would change nothing but the stamp is left out.
type LedgerWrite struct {
	Namespace, Key string
	// Entry is a pointer to a struct that embeds [Stamp], or nil to delete.
	// Fields of the stored entry that the struct does not know are kept.
	Entry any
	// Optional lets the plan go on, with NOT_RECORDED, when the ledger cannot be written.
	Optional bool
}

// RemoteWrite is a write to a system outside Kubernetes. It is skipped in a dry run, and never retried or taken back.
type RemoteWrite struct {
	// Do makes the write. It also waits for the system to finish when wait is
	// set, until ctx ends, and reports each step of that through progress.
	Do func(ctx context.Context, wait bool, progress func(status string)) RemoteResult
}

// RemoteResult is how a [RemoteWrite] ended.
type RemoteResult struct {
	Written api.WriteState
	// Outcome is "" when all went well. Otherwise the plan ends with it, and Message says why.
	Outcome  api.Outcome
	Message  string
	Findings []api.Finding
}

func (FieldWrite) isWrite()  {}
func (LedgerWrite) isWrite() {}
func (RemoteWrite) isWrite() {}
