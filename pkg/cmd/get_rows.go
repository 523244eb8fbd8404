package cmd

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// problemFilter is --problems. It remembers its rows, so that a watch shows once more a row that has recovered.
type problemFilter map[api.Target]bool

func (shown problemFilter) keep(reports []api.ReplicaReport) []api.ReplicaReport {
	return slices.DeleteFunc(slices.Clone(reports), func(report api.ReplicaReport) bool {
		hadProblem := shown[report.Target]
		shown[report.Target] = hasProblem(&report)
		return !hadProblem && !shown[report.Target]
	})
}

func hasProblem(report *api.ReplicaReport) bool {
	switch ready := report.Replicas.Ready; {
	case report.Outcome != "":
		return true
	case ready != nil && *ready < ptr.Deref(report.Replicas.Desired, 0):
		return true
	case report.Forecast != nil && report.Forecast.Verdict == api.VerdictReverts:
		return true
	}
	return slices.ContainsFunc(report.Findings, func(finding api.Finding) bool { return finding.Severity != api.SeverityInfo })
}

// columnPaths lets --sort-by take the name of a column in place of a path.
var columnPaths = map[string]string{
	"namespace": ".target.namespace", "name": ".target.name", "replicas": ".replicas.desired", "ready": ".replicas.ready",
	"undone-by": ".forecast.verdict", "findings": ".findings[*].code",
}

// rowOrder is --sort-by.
type rowOrder struct {
	typed string
	key   *customColumns
	// found says that some report has had the field.
	found bool
}

func parseRowOrder(typed string) (*rowOrder, error) {
	key, err := columnsFor([]string{"--sort-by"}, []string{cmp.Or(columnPaths[strings.ToLower(typed)], typed)})
	return &rowOrder{typed: typed, key: key, found: columnPaths[strings.ToLower(typed)] != ""}, err
}

// sort is stable and ascending, with numbers by their value. Reports that lack the field come first, as in kubectl.
func (o *rowOrder) sort(reports []api.ReplicaReport) error {
	keys := make(map[api.Target]string, len(reports))
	for i := range reports {
		cells, err := o.key.row(&reports[i])
		if err != nil {
			return err
		}
		if cells[0] != noValue {
			keys[reports[i].Target], o.found = cells[0], true
		}
	}
	if !o.found && slices.ContainsFunc(reports, func(report api.ReplicaReport) bool { return report.Outcome == "" }) {
		return fmt.Errorf("--sort-by: no report has the field %q; give a column such as name or replicas, or a field that -o json shows", o.typed)
	}
	slices.SortStableFunc(reports, func(a, b api.ReplicaReport) int { return compareCells(keys[a.Target], keys[b.Target]) })
	return nil
}

// compareCells puts the empty cell first, then numbers, then other text.
func compareCells(a, b string) int {
	numberA, errA := strconv.Atoi(a)
	numberB, errB := strconv.Atoi(b)
	switch {
	case a == "" || b == "", errA != nil && errB != nil:
		return strings.Compare(a, b)
	case errA != nil:
		return 1
	case errB != nil:
		return -1
	}
	return cmp.Compare(numberA, numberB)
}
