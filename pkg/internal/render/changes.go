package render

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Changes prints one row for each object that a change holds, the oldest change first, and then the reasons.
func Changes(w io.Writer, reports []api.ReplicaReport, namespaces bool, now time.Time) error {
	type made struct {
		target api.Target
		api.Change
	}
	var all []made
	began := map[string]time.Time{}
	for _, report := range reports {
		for _, change := range report.Changes {
			all = append(all, made{report.Target, change})
			if first, seen := began[change.Name]; change.At != nil && (!seen || change.At.Before(first)) {
				began[change.Name] = *change.At
			}
		}
	}
	if len(all) == 0 {
		return nil
	}
	slices.SortStableFunc(all, func(a, b made) int {
		return cmp.Or(
			cmp.Compare(a.target.Namespace, b.target.Namespace),
			began[a.Name].Compare(began[b.Name]),
			cmp.Compare(a.Name, b.Name),
		)
	})
	row := func(s style, namespace string, texts ...string) []cell {
		if namespaces {
			texts = slices.Insert(texts, 0, namespace)
		}
		return cells(s, texts...)
	}
	rows := [][]cell{row(bold, "NAMESPACE", "CHANGE", "OBJECT", "WAS", "NOW", "BY", "AGE", "EXPIRES", "STATE")}
	var reasons []string
	for _, c := range all {
		for _, object := range objectsOf(c.Fields) {
			if object.name == c.target.Display {
				object.name = strings.TrimSpace(object.name + " " + c.target.Component)
			}
			rows = append(rows, row(plain, c.target.Namespace, c.Name, object.name, object.was, object.now,
				cmp.Or(c.By, "-"), cmp.Or(ageOf(c.At, now), "-"), cmp.Or(untilExpiry(c.Change, now), "-"), cmp.Or(c.Message, words(c.State))))
		}
		if reason := c.Name + ": " + c.Reason; c.Reason != "" && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	p := newPage(w)
	p.table(0, rows)
	for _, reason := range reasons {
		p.line(0, plain, reason)
	}
	return p.flush()
}

// heldObject is one object before and after a change, such as "3-10" and "6-20" for "hpa/api".
type heldObject struct{ name, was, now string }

func objectsOf(fields []api.ChangedField) (objects []heldObject) {
	for _, own := range groupBy(fields, func(field api.ChangedField) string { return field.Object }) {
		objects = append(objects, heldObject{
			own[0].Object,
			stateOf(own, func(field api.ChangedField) *intstr.IntOrString { return field.Before }),
			stateOf(own, func(field api.ChangedField) *intstr.IntOrString { return field.After }),
		})
	}
	return objects
}

// stateOf formats an object's fields as they were before or after a change. A minimum and a maximum become "3-10".
func stateOf(fields []api.ChangedField, side func(api.ChangedField) *intstr.IntOrString) string {
	var parts []string
	for _, field := range fields {
		value := ""
		bound := strings.HasPrefix(field.Path, "spec.minReplica") || strings.HasPrefix(field.Path, "spec.maxReplica")
		if side(field) != nil {
			value = side(field).String()
		} else if bound {
			value = "unset"
		}
		switch {
		case value == "", !bound && slices.Contains(parts, value):
		case strings.HasPrefix(field.Path, "spec.maxReplica") && len(parts) > 0:
			parts[len(parts)-1] += "-" + value
		case strings.HasSuffix(field.Path, "paused-replicas"):
			parts = append(parts, "paused at "+value)
		case strings.HasPrefix(field.Path, "spec.idleReplica"):
			parts = append(parts, "idle "+value)
		default:
			parts = append(parts, value)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "-")
}
