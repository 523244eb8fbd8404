package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Request is a [framework.Request] with the parts that only the engine deals with.
type Request struct {
	framework.Request
	// By is the step of --by.
	By *int64
	// Times is the factor of --times. AnyKind says that the command names no kind.
	Times   *big.Rat
	AnyKind bool
	// Expired is --expired. Each target then has its own names in Undo.
	Expired bool
	// Batch says that the command may have other targets. Replanned says that a write conflicted and the plan was made
	// again.
	Batch, Replanned bool
	// Resolved says that By or Times has become Count. A plan that is made again keeps that count.
	Resolved bool
	// Malformed is the user's text for a count that is not a whole number in range.
	Malformed string
	// CurrentReplicas and ResourceVersion are kubectl's preconditions.
	CurrentReplicas *int32
	ResourceVersion string
	// Order, Strict and Excluded are those of --order, --strict and --exclude.
	Order    Order
	Strict   bool
	Excluded []api.Target
}

func refuse(finding api.Finding) *framework.Decision {
	return &framework.Decision{Findings: []api.Finding{finding}}
}

// resolve fits the request to one target, and turns --by and --times into a count. It returns nil to go on, or a
// decision that skips the target or refuses the request.
func (r *Request) resolve(s *framework.Snapshot, t *framework.Target) *framework.Decision {
	switch {
	case r.Malformed != "":
		return refuse(framework.RuleValidation.Raise("--replicas takes a whole number such as 3, and --by one such as 2 or -1",
			"%.40q is not a count", r.Malformed))
	case r.Undoes():
		return r.resolveUndo(s, t)
	case r.AnyKind:
		if reason := r.skipReason(t, extension.TraitsOf(s, t)); reason != "" {
			return &framework.Decision{Skip: reason}
		}
	}
	decision := r.resolveAutoscaler(s, t)
	switch {
	case decision != nil || r.Resolved:
	case r.Times != nil:
		decision = r.resolveTimes(s, t)
	case r.By != nil:
		decision = r.resolveBy(t)
	}
	switch {
	case decision != nil || r.Action != framework.ActionSet:
	case r.Count == 0 && r.Lasting:
		// A stop needs no floor to last.
		r.Hold = ""
	case r.Hold != "" && r.Max != nil && r.Count > *r.Max:
		decision = refuse(framework.RuleValidation.Raise("give a higher --max", "a %s of %d is above --max=%d", r.Hold, r.Count, *r.Max))
	}
	return decision
}

// skipReason says why a command that names no kind leaves a target out, or is "".
func (r *Request) skipReason(t *framework.Target, traits extension.Traits) string {
	switch {
	case traits.OnlyByKind && r.Action == framework.ActionStart && t.Desired() > 0:
		return "it is not stopped"
	case traits.OnlyByKind:
		return "it has no scale subresource: name its kind to scale it"
	case traits.Machines && r.Action != framework.ActionStart && r.Action != framework.ActionClear:
		return "it counts machines: name its kind to scale it"
	}
	return ""
}

func (r *Request) shrinks() bool {
	return (r.By != nil && *r.By < 0) || (r.Times != nil && r.Times.Cmp(big.NewRat(1, 1)) < 0)
}

// resolveAutoscaler fits --hold, --autoscaler, --min and --max to a target, which may have no autoscaler.
func (r *Request) resolveAutoscaler(s *framework.Snapshot, t *framework.Target) *framework.Decision {
	bounds := r.Min != nil || r.Max != nil
	holdsCount := r.Lasting && r.Action == framework.ActionSet
	if !bounds && r.Hold == "" && !holdsCount {
		return nil
	}
	found, known := override.StackOf(s, t).Autoscaled()
	switch {
	case found && holdsCount && r.Hold == "":
		r.Hold = framework.HoldFloor
		if r.shrinks() {
			r.Hold = framework.HoldPin
		}
	case found:
	case r.Batch && known && r.Action == framework.ActionBound:
		return &framework.Decision{Skip: "it has no autoscaler"}
	case r.Batch && known:
		r.Hold, r.Min, r.Max = "", nil, nil
	case bounds:
		return &framework.Decision{Err: errors.New("--min and --max need " + noAutoscalerFound)}
	}
	return nil
}

const noAutoscalerFound = "an HPA or a ScaledObject that targets it, and none was found among those that can be read"

// resolveBy turns --by into a count.
func (r *Request) resolveBy(t *framework.Target) *framework.Decision {
	from := baseCount(t)
	switch count := int64(from) + *r.By; {
	case count < 0:
		return refuse(framework.RuleInvalidCount.Raise(fmt.Sprintf("lower it by at most %d", from),
			"%d changed by %d is %d, and a count cannot be negative", from, *r.By, count))
	case count > math.MaxInt32:
		return refuse(framework.RuleValidation.Raise("give a smaller step", "%d changed by %d is above 2147483647", from, *r.By))
	default:
		r.Count, r.Resolved = int32(count), true
		return nil
	}
}

// baseCount returns the count that --by and --times start from.
func baseCount(t *framework.Target) int32 {
	if t.Base != nil {
		return *t.Base
	}
	for _, claim := range t.Claims {
		if claim.Base != nil {
			return *claim.Base
		}
	}
	if desired := counts(t).Desired; desired != nil {
		return *desired
	}
	return 0
}

// raceNotes returns a note if someone changed the count after --by was resolved. The step is not added a second time.
func (r *Request) raceNotes(t *framework.Target) []string {
	if !r.Resolved || r.By == nil || int64(baseCount(t))+*r.By == int64(r.Count) {
		return nil
	}
	return []string{fmt.Sprintf("--by=%d came to %d, and the count was set to %d meanwhile; it is not added again", *r.By, r.Count, baseCount(t))}
}

// precondition returns why the target is not in the state that the request was made for.
func (r *Request) precondition(t *framework.Target) error {
	if desired := counts(t).Desired; r.CurrentReplicas != nil {
		if desired == nil {
			return fmt.Errorf("expected %d replicas (--current-replicas), but no count is set", *r.CurrentReplicas)
		}
		if *desired != *r.CurrentReplicas {
			return fmt.Errorf("expected %d replicas (--current-replicas), but it has %d", *r.CurrentReplicas, *desired)
		}
	}
	if r.By != nil && t.Count != nil && t.Replicas.Desired == nil {
		return fmt.Errorf("%s has no %s set, so --by has none to start from: give --replicas", t, cmp.Or(strings.Join(t.Count.Path, "."), "count"))
	}
	if r.ResourceVersion != "" {
		if t.Count == nil {
			return fmt.Errorf("--resource-version needs one object, and %s stands for its workloads", t)
		}
		if version := t.Count.Object.GetResourceVersion(); version != r.ResourceVersion {
			return fmt.Errorf("expected resource version %s (--resource-version), but it has %s", r.ResourceVersion, version)
		}
	}
	if !r.Resolved || r.By == nil {
		return nil
	}
	if from := baseCount(t); (*r.By > 0 && r.Count < from) || (*r.By < 0 && r.Count > from) {
		return fmt.Errorf("someone else set %d meanwhile, so the %d that --by=%d came to would move it the other way", from, r.Count, *r.By)
	}
	return nil
}

const (
	largeFactor = 10
	largeStep   = 50
)

// checkCount applies the rules that hold for every kind.
func (p *Planner) checkCount(t *framework.Target, c *framework.Change) []api.Finding {
	if c.Restores || c.To == c.From {
		return nil
	}
	var findings []api.Finding
	if limit := c.Request.Limit; limit != nil && c.Grows() && c.To > *limit {
		findings = append(findings, framework.RuleAboveMaximum.Raise(
			fmt.Sprintf("choose at most %d, or raise --limit", *limit), "%d is above the limit of %d", c.To, *limit))
	}
	large := func(from int32) bool {
		low, high := int64(min(from, c.To)), int64(max(from, c.To))
		return high >= largeFactor*low && high-low > largeStep
	}
	if c.To > 0 && large(c.From) && large(override.Usual(p.snapshot, t)) && !boundsOf(t).Contains(c.To) {
		findings = append(findings, ruleLargeChange.Raise("check the number for a slipped digit",
			"%d to %d is a change of tenfold or more, and by more than %d", c.From, c.To, largeStep))
	}
	return findings
}

func boundsOf(t *framework.Target) *framework.Bounds {
	if scaler := t.Autoscaler(); scaler != nil {
		return scaler.Bounds
	}
	return nil
}
