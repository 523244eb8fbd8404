package engine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

const (
	// controllerTimeout is how long to wait for a controller to observe an amendment.
	controllerTimeout = 15 * time.Second
	// amendAttempts limits how often an amendment is repeated when something keeps reverting it.
	amendAttempts = 4
)

// errAlreadyAmended is a Conflict error, so that [commit] reads the object to confirm that the edit is there.
var errAlreadyAmended = apierrors.NewConflict(schema.GroupResource{}, "", errors.New("the edit seemed to be made already"))

// sharedObject caches an object that several plans of one command amend, such as an Argo CD Application.
type sharedObject struct {
	sync.Mutex
	// content is replaced, and never changed. It is nil once the object is gone.
	content map[string]any
	// controllerSilent says that one wait for the object's controller has timed out, so later plans do not wait.
	controllerSilent atomic.Bool
}

// amendSwap makes an amendment, with a patch that tests only what it replaces.
type amendSwap struct {
	override.Amendment
	reader cluster.Reader
	shared *sharedObject
}

func (w *writer) newAmendSwap(amendment override.Amendment) (swap, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(amendment.Object)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", framework.RefOf(amendment.Object).Display, err)
	}
	stored, _ := w.amended.LoadOrStore(amendment.Object.GetUID(), &sharedObject{content: content})
	shared, _ := stored.(*sharedObject)
	return &amendSwap{Amendment: amendment, reader: w.engine.reader(), shared: shared}, nil
}

func (s *amendSwap) String() string { return framework.RefOf(s.Object).Display }

func (s *amendSwap) send(ctx context.Context, dryRun bool) error {
	s.shared.Lock()
	defer s.shared.Unlock()
	for attempt := 1; ; attempt++ {
		patch, err := s.patch()
		if err != nil {
			return apierrors.NewBadRequest(err.Error())
		}
		if len(patch) == 0 {
			return errAlreadyAmended
		}
		patch = append([]patchOp{test(s.Object.GetUID(), "metadata", "uid")}, patch...)
		answer, err := s.reader.Patch(ctx, framework.QueryFor(s.Object), types.JSONPatchType, patch, dryRun)
		if err == nil && !dryRun {
			s.shared.content = nil
			return json.Unmarshal(answer, &s.shared.content)
		}
		overtaken := apierrors.IsInvalid(err) && worthRepeating(err)
		pause := rand.N(time.Duration(attempt) * 10 * time.Millisecond) //nolint:gosec // It only spreads racing commands out.
		if !overtaken || attempt == planAttempts || !cluster.Pause(ctx, pause) || s.read(ctx) != nil {
			return err
		}
	}
}

// patch is empty where the object needs no edit, or is gone.
func (s *amendSwap) patch() ([]patchOp, error) {
	if s.shared.content == nil {
		return nil, nil
	}
	after := runtime.DeepCopyJSON(s.shared.content)
	if err := s.Do(after); err != nil {
		return nil, err
	}
	var patch []patchOp
	for _, op := range override.GuardedPatch(s.shared.content, after) {
		patch = append(patch, patchOp(op))
	}
	return patch, nil
}

func (s *amendSwap) read(ctx context.Context) (err error) {
	result := s.reader.Fetch(ctx, framework.QueryFor(s.Object))
	if !result.Known() {
		return result.Err
	}
	s.shared.content = nil
	if len(result.Objects) > 0 && result.Objects[0].GetUID() == s.Object.GetUID() {
		s.shared.content, err = runtime.DefaultUnstructuredConverter.ToUnstructured(result.Objects[0])
	}
	return err
}

func (s *amendSwap) readState(ctx context.Context) (state, error) {
	s.shared.Lock()
	err := s.read(ctx)
	s.shared.Unlock()
	now, _ := s.cachedState()
	return now, err
}

// cachedState returns the state of the cached object, and whether its controller has observed the edit.
func (s *amendSwap) cachedState() (now state, seen bool) {
	s.shared.Lock()
	defer s.shared.Unlock()
	switch patch, err := s.patch(); {
	case s.shared.content == nil:
		return stateOther, false
	case err != nil || len(patch) > 0:
		return stateBefore, false
	}
	return stateAfter, s.Seen == nil || s.Seen(s.shared.content)
}

func (s *amendSwap) reversed() swap {
	back := *s
	back.Do, back.Undo = s.Undo, s.Do
	return &back
}

// runAmendment makes the edit, and repeats it if a controller with a stale cache reverts it.
func (x *execution) runAmendment(ctx context.Context, step plan.Step) {
	made, err := x.swapFor(step)
	s, ok := made.(*amendSwap)
	if !ok {
		x.abort(ctx, api.OutcomeFailed, fmt.Sprint(err))
		return
	}
	for range amendAttempts {
		switch result, err := x.commit(ctx, s); {
		case result == landed:
			x.record(step, s)
		case result == alreadyDone:
		case s.Optional:
			x.notes = append(x.notes, fmt.Sprintf("%s could not be tidied: %v", s, err))
			return
		case result == conflicted:
			x.abort(ctx, "", "someone else wrote "+s.String())
			return
		case result == uncertain:
			x.endUncertain(step, s, err)
			return
		default:
			x.abort(ctx, api.OutcomeFailed, fmt.Sprintf("could not write %s: %v", s, err))
			return
		}
		if x.dryRun || s.Optional || x.survivesController(ctx, s) {
			return
		}
	}
	x.abort(ctx, api.OutcomeFailed, fmt.Sprintf("%s does not keep the edit: its schema, a webhook or a controller takes it away", s))
}

// survivesController waits until the object's controller has observed the edit, and says whether the edit is still
// there.
func (x *execution) survivesController(ctx context.Context, s *amendSwap) bool {
	waitCtx, cancel := context.WithTimeout(ctx, controllerTimeout)
	defer cancel()
	for attempt := 1; ; attempt++ {
		if now, seen := s.cachedState(); now != stateAfter || seen {
			return now == stateAfter
		}
		pause := min(time.Duration(attempt)*50*time.Millisecond, time.Second)
		if s.shared.controllerSilent.Load() || !cluster.Pause(waitCtx, pause) {
			s.shared.controllerSilent.Store(true)
			x.notes = append(x.notes,
				fmt.Sprintf("the controller of %s has not confirmed the hold; a sync that began before it may still reset the count", s))
			return true
		}
		// A read that fails leaves the object as it was last seen.
		_, _ = s.readState(waitCtx)
	}
}
