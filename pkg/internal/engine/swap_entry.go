package engine

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/ledger"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// entrySwap replaces one ledger entry, or two in the same ConfigMap. It tests only those keys and the format, so
// commands on different targets never conflict. Each entry holds our write id, so a rollback never reverts another
// command's write.
type entrySwap struct {
	reader  cluster.Reader
	entries []plan.EntryStep
	// texts is shared by the swaps of a plan, and holds what each has left under its key.
	texts map[[2]string]string
}

func newEntrySwap(reader cluster.Reader, step plan.Step, author string, texts map[[2]string]string) (_ swap, err error) {
	s := entrySwap{reader, []plan.EntryStep{*step.Entry}, texts}
	if step.With != nil {
		s.entries = append(s.entries, *step.With)
	}
	for i := range s.entries {
		entry := &s.entries[i]
		// A second write of one entry replaces whatever the first one left there.
		if text, again := texts[idOf(*entry)]; again {
			entry.From = text
		}
		texts[idOf(*entry)] = entry.From
		if entry.To != "" && err == nil {
			entry.To, err = ledger.Stamp(entry.To, rand.Text()[:12], author, time.Now())
		}
	}
	return s, err
}

func idOf(entry plan.EntryStep) [2]string { return [2]string{entry.Namespace, entry.Key} }

func (s entrySwap) String() string { return "the ledger" }

func (s entrySwap) createsPage() bool {
	return all(s.entries, func(entry plan.EntryStep) bool { return entry.NewPage && entry.From == "" })
}

func (s entrySwap) page() *corev1.ConfigMap {
	page := ledger.NewPage(s.entries[0].Namespace, s.entries[0].Key, s.entries[0].To)
	for _, entry := range s.entries[1:] {
		page.Data[entry.Key] = entry.To
	}
	return page
}

func (s entrySwap) noteLanded() {
	for _, entry := range s.entries {
		s.texts[idOf(entry)] = entry.To
	}
}

func (s entrySwap) send(ctx context.Context, dryRun bool) (err error) {
	defer func() {
		if err == nil && !dryRun {
			s.noteLanded()
		}
	}()
	if s.createsPage() {
		if err := s.reader.Create(ctx, s.page(), dryRun); !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	patch := []patchOp{test(ledger.Format, "data", ledger.FormatKey)}
	for _, entry := range s.entries {
		found := orAbsent(entry.From)
		if entry.Blank {
			found = ""
		}
		patch = append(patch, test(found, "data", entry.Key), set(orAbsent(entry.To), "data", entry.Key))
	}
	_, err = s.reader.Patch(ctx, framework.QueryFor(s.page()), types.JSONPatchType, patch, dryRun)
	return err
}

func orAbsent(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (s entrySwap) readState(ctx context.Context) (state, error) {
	result := s.reader.Fetch(ctx, framework.QueryFor(s.page()))
	if !result.Known() {
		return stateOther, result.Err
	}
	if result.State == framework.Absent {
		if s.createsPage() {
			return stateBefore, nil
		}
		return stateOther, nil
	}
	page, ok := result.Objects[0].(*corev1.ConfigMap)
	switch {
	case !ok || page.Data[ledger.FormatKey] != ledger.Format:
		return stateOther, nil
	case all(s.entries, func(entry plan.EntryStep) bool { return page.Data[entry.Key] == entry.From }):
		return stateBefore, nil
	case all(s.entries, func(entry plan.EntryStep) bool { return page.Data[entry.Key] == entry.To }):
		s.noteLanded()
		return stateAfter, nil
	default:
		return stateOther, nil
	}
}

func (s entrySwap) reversed() swap {
	s.entries = slices.Clone(s.entries)
	for i := range s.entries {
		entry := &s.entries[i]
		entry.From, entry.To, entry.NewPage, entry.Blank = entry.To, entry.From, false, false
	}
	return s
}
