package engine

import (
	"context"
	"crypto/rand"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/ledger"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// entrySwap replaces one ledger entry. It tests only that entry and the format,
// so commands on different targets never collide. The text holds our write id,
// so the reverse swap takes back only what is still ours.
type entrySwap struct {
	reader cluster.Reader
	plan.EntryStep
	// texts is shared by the swaps of a plan, and holds what each has left under its key.
	texts map[[2]string]string
}

func newEntrySwap(reader cluster.Reader, step plan.EntryStep, author string, texts map[[2]string]string) (swap, error) {
	s := entrySwap{reader, step, texts}
	// A second write of one entry replaces whatever the first one left there.
	if text, again := texts[s.id()]; again {
		s.From = text
	}
	texts[s.id()] = s.From
	var err error
	if s.To != "" {
		s.To, err = ledger.Stamp(s.To, rand.Text()[:12], author, time.Now())
	}
	return s, err
}

func (s entrySwap) id() [2]string { return [2]string{s.Namespace, s.Key} }

func (s entrySwap) String() string { return "the ledger" }

func (s entrySwap) page() *corev1.ConfigMap { return ledger.NewPage(s.Namespace, s.Key, s.To) }

func (s entrySwap) send(ctx context.Context, dryRun bool) (err error) {
	defer func() {
		if err == nil && !dryRun {
			s.texts[s.id()] = s.To
		}
	}()
	if s.NewPage && s.From == "" {
		if err := s.reader.Create(ctx, s.page(), dryRun); !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	patch := []patchOp{
		test(ledger.Format, "data", ledger.FormatKey),
		test(orAbsent(s.From), "data", s.Key),
		set(orAbsent(s.To), "data", s.Key),
	}
	if s.Blank {
		patch[1] = test("", "data", s.Key)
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

func (s entrySwap) look(ctx context.Context) (state, error) {
	result := s.reader.Fetch(ctx, framework.QueryFor(s.page()))
	if !result.Known() {
		return stateOther, result.Err
	}
	if result.State == framework.Absent {
		if s.NewPage && s.From == "" {
			return stateBefore, nil
		}
		return stateOther, nil
	}
	page, ok := result.Objects[0].(*corev1.ConfigMap)
	switch {
	case !ok || page.Data[ledger.FormatKey] != ledger.Format:
		return stateOther, nil
	case page.Data[s.Key] == s.From:
		return stateBefore, nil
	case page.Data[s.Key] == s.To:
		s.texts[s.id()] = s.To
		return stateAfter, nil
	default:
		return stateOther, nil
	}
}

func (s entrySwap) reversed() swap {
	s.From, s.To, s.NewPage, s.Blank = s.To, s.From, false, false
	return s
}
