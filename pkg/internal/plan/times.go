package plan

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var factorPattern = regexp.MustCompile(`^(\d{1,3}|\d{0,3}\.\d{1,6})$`)

// ParseFactor reads the value of --times exactly: as a float, 1.1 times 10 would round up to 12.
func ParseFactor(text string) (*big.Rat, error) {
	if !factorPattern.MatchString(text) {
		return nil, fmt.Errorf("%.40q is not a number below 1000, such as 2 or 0.5", text)
	}
	factor, _ := new(big.Rat).SetString(text)
	if factor.Sign() == 0 {
		return nil, errors.New("it has to be above 0; to run no pods, use --stop")
	}
	return factor, nil
}

// multiplied rounds up, and reports false for a product that no count can hold.
func multiplied(count int32, factor *big.Rat) (int32, bool) {
	numerator, denominator := factor.Num().Int64(), factor.Denom().Int64()
	product := (int64(count)*numerator + denominator - 1) / denominator
	return int32(min(product, math.MaxInt32)), product <= math.MaxInt32 //nolint:gosec // It is clamped.
}

// resolveTimes turns --times into a count, and for a floor into a maximum too. It returns nil where the request goes on.
func (r *Request) resolveTimes(s *framework.Snapshot, t *framework.Target) *framework.Decision {
	from, maximum := override.StackOf(s, t).Before(r.Change)
	if from == nil {
		from = new(baseCount(t))
	}
	owner := t.Claim(api.SourceOwner)
	switch desired := counts(t).Desired; {
	case desired == nil:
		return &framework.Decision{Skip: "it has no count to multiply"}
	case *desired == 0:
		return &framework.Decision{Skip: "it is at 0"}
	case *from == 0:
		return &framework.Decision{Skip: "it was at 0 before change " + r.Change}
	case r.AnyKind && holdsData(s, t):
		return &framework.Decision{Skip: "name its kind to multiply it"}
	case r.AnyKind && owner != nil && owner.InForce:
		return &framework.Decision{Skip: "its count is set by " + owner.Name}
	}
	count, fits := multiplied(*from, r.Times)
	if !fits {
		return refuse(framework.RuleValidation.Raise("give a smaller factor", "%d multiplied is above 2147483647", *from))
	}
	if r.Hold == framework.HoldFloor && r.Max == nil && maximum != nil && !r.shrinks() {
		higher, _ := multiplied(*maximum, r.Times)
		r.Max = new(max(higher, count))
	}
	r.Count, r.Resolved = count, true
	return nil
}

var statefulSetKind = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}

// holdsData says whether each replica may hold a copy of data. --times skips such targets unless the user names their
// kind.
func holdsData(s *framework.Snapshot, t *framework.Target) bool {
	if t.Object == nil {
		return slices.ContainsFunc(t.Members, func(member *framework.Target) bool { return holdsData(s, member) })
	}
	kind := framework.KindOf(t.Object)
	if kind.Group == statefulSetKind.Group || kind.Group == "" {
		return kind == statefulSetKind
	}
	if extension.TraitsOf(s, t).HoldsData {
		return true
	}
	// For an unknown operator, look for PersistentVolumeClaims in its pods.
	pods, _ := t.Kind.Pods(s, t)
	return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool {
		return slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.PersistentVolumeClaim != nil })
	})
}
