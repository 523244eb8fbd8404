package engine

import (
	"context"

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
}

func (s entrySwap) String() string { return "the ledger" }

func (s entrySwap) page() *corev1.ConfigMap { return ledger.NewPage(s.Namespace, s.Key, s.To) }

func (s entrySwap) send(ctx context.Context, dryRun bool) error {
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
	_, err := s.reader.Patch(ctx, cluster.QueryFor(s.page()), types.JSONPatchType, patch, dryRun)
	return err
}

func orAbsent(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (s entrySwap) look(ctx context.Context) (state, error) {
	result := s.reader.Fetch(ctx, cluster.QueryFor(s.page()))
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
		return stateAfter, nil
	default:
		return stateOther, nil
	}
}

func (s entrySwap) reversed() swap {
	s.From, s.To, s.NewPage, s.Blank = s.To, s.From, false, false
	return s
}
