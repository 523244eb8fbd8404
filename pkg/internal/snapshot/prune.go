package snapshot

import (
	"context"
	"maps"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// SettleAndPrune is [Store.Settle] for a store that lives long. It then drops the results that evaluate
// did not ask for, so that nobody goes on watching them. A denial stays, so that it is not tried again.
func (s *Store) SettleAndPrune(ctx context.Context, evaluate func()) error {
	// What is answered from a memo would not count as asked for.
	s.Forget()
	for _, held := range s.fetched {
		held.asked = false
	}
	err := s.Settle(ctx, evaluate)
	maps.DeleteFunc(s.fetched, func(_ framework.Query, held *collection) bool {
		return !held.asked && held.State != framework.Denied
	})
	return err
}
