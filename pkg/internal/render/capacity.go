package render

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Capacity prints the counts that change, the limits that they draw on, the findings, and the answer.
func Capacity(w io.Writer, list api.ReplicaReportList) error {
	p, name := newPage(w), namer(list.Items)
	counts := [][]cell{cells(plain, "TARGET", "NOW", "THEN")}
	for i := range list.Items {
		r := &list.Items[i]
		moves := !ptr.Equal(r.Replicas.Previous, r.Replicas.Requested)
		if r.Outcome == "" && (moves || len(r.Notes) > 0 || len(list.Items) == 1) {
			then := joinPresent("  ", countOf(r.Replicas.Requested), strings.Join(r.Notes, "; "))
			counts = append(counts, cells(plain, name(r.Target), replicasOf(r), then))
		}
	}
	p.block(counts)
	p.block(limitRows(list.Limits))
	shared, general := repeatsIn(list), slices.Clone(list.Findings)
	for i := range list.Items {
		for _, finding := range list.Items[i].Findings {
			if LacksPermission(finding) {
				general = append(general, finding)
			} else if subject, first := shared.take(finding, name(list.Items[i].Target)); first {
				p.finding(labelOf(finding), subject, finding)
			}
		}
	}
	for _, finding := range bySeverity(joinPermissions(general)) {
		p.finding(labelOf(finding), "", finding)
	}
	switch list.Outcome {
	case "":
		p.line(0, green, list.Message)
	case api.OutcomeRefused:
		p.line(0, red, list.Message)
	}
	return p.flush()
}

// block prints a table that has rows below its header, and a blank line.
func (p *page) block(rows [][]cell) {
	if len(rows) > 1 {
		var g grid
		g.measure(rows)
		g.print(p, 0, rows)
		p.blank()
	}
}

func limitRows(limits []api.Limit) [][]cell {
	rows := [][]cell{cells(plain, "LIMIT", "RESOURCE", "FREE", "NEEDED", "SHORT")}
	namespaces := map[string]bool{}
	for _, l := range limits {
		if l.Namespace != "" {
			namespaces[l.Namespace] = true
		}
	}
	for _, l := range limits {
		name, short := l.Name, styled(red, rounded(l.Short))
		if len(namespaces) > 1 {
			name += prefixed(" -n ", l.Namespace)
		}
		if l.Short == "0" {
			short = styled(plain, "-")
		}
		rows = append(rows, append(cells(plain, name, l.Resource, rounded(l.Free), rounded(l.Needed)), short))
	}
	return rows
}

// rounded spells a large amount in a larger unit, such as 766.6 for 766600m. The report keeps the exact one.
func rounded(amount string) string {
	for _, unit := range []struct {
		suffix, larger string
		size           float64
	}{{"m", "", 1000}, {"Ki", "Gi", 1 << 20}, {"Mi", "Gi", 1 << 10}} {
		digits, has := strings.CutSuffix(amount, unit.suffix)
		if number, err := strconv.ParseFloat(digits, 64); has && err == nil && number >= 10*unit.size {
			return strings.TrimSuffix(strconv.FormatFloat(number/unit.size, 'f', 1, 64), ".0") + unit.larger
		}
	}
	return amount
}
