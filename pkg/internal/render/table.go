package render

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// TableOptions are the flags of `get` that shape its table.
type TableOptions struct{ Wide, NoHeaders, Namespaces, Revisions bool }

// Table prints one row for each target, or for each of its revisions.
type Table struct {
	options TableOptions
	page    *page
	grid    grid
	started bool
	// narrow leaves out the column of revisions.
	narrow bool
}

// NewTable returns a table that has printed nothing yet.
func NewTable(w io.Writer, o TableOptions) *Table {
	return &Table{options: o, page: newPage(w), grid: grid{folds: !o.Wide}}
}

// Print adds rows. The header stands above the first ones.
func (t *Table) Print(reports []api.ReplicaReport, now time.Time) error {
	if len(reports) == 0 {
		return nil
	}
	rows := t.layOut(reports, now)
	if !t.started && t.grid.folds && t.page.columns > 0 {
		rows = t.fit(rows, reports, now)
	}
	t.started = true
	t.grid.print(t.page, 0, rows)
	return t.page.flush()
}

func (t *Table) layOut(reports []api.ReplicaReport, now time.Time) (rows [][]cell) {
	if !t.started && !t.options.NoHeaders {
		rows = append(rows, t.header())
	}
	for i := range reports {
		rows = append(rows, t.rows(&reports[i], now)...)
	}
	t.grid.measure(rows)
	return rows
}

// fit keeps the table inside a terminal, and cuts no cell. Each step is taken only while it is still too wide.
func (t *Table) fit(rows [][]cell, reports []api.ReplicaReport, now time.Time) [][]cell {
	name := len(t.lead("", "")) - 1
	excess := func() int { return t.grid.excess(rows, t.page.columns) }
	if excess() > 0 && !t.options.Revisions {
		t.narrow, t.grid.widths = true, nil
		rows = t.layOut(reports, now)
	}
	t.grid.shrink(rows, name+1, excess())
	t.grid.shrink(rows, name, excess())
	if excess() > 0 || t.grid.overhangs(rows, name+1, t.page.columns) {
		// Breaking a few rows is not enough, so each name gets a line of its own.
		t.grid.widths, t.grid.limits = nil, map[int]int{name: 1}
		t.grid.measure(rows)
		t.grid.shrink(rows, name+1, excess())
	}
	return rows
}

func (t *Table) header() []cell {
	header := t.lead("NAMESPACE", "NAME")
	if t.options.Revisions {
		return append(header, revisionHeader(t.options.Wide)...)
	}
	header = append(header, cells(plain, "REPLICAS", "READY")...)
	if t.options.Wide {
		header = append(header, cells(plain, "UP-TO-DATE", "AVAILABLE", "TERMINATING", "WRITTEN-BY")...)
	}
	if !t.narrow {
		header = append(header, styled(plain, "REVISION"))
	}
	header = append(header, cells(plain, "UNDONE-BY", "FINDINGS")...)
	if t.options.Wide {
		header = append(header, styled(plain, "CHANGES"))
	}
	return header
}

// usualColumns is how many cells a row has without -o wide.
const usualColumns = 7

func (t *Table) lead(namespace, name string) []cell {
	row := make([]cell, 0, usualColumns)
	if t.options.Namespaces {
		row = append(row, styled(plain, namespace))
	}
	return append(row, styled(plain, name))
}

func (t *Table) rows(r *api.ReplicaReport, now time.Time) [][]cell {
	row := t.lead(r.Target.Namespace, nameOf(r.Target))
	if t.options.Revisions {
		return t.revisionRows(row, r, now)
	}
	row = append(row, styled(plain, replicasOf(r)), readyCell(r.Replicas))
	if t.options.Wide {
		counts := r.Replicas
		row = append(row, cells(plain, countOf(counts.Updated), countOf(counts.Available), countOf(counts.Terminating), managersOf(r))...)
	}
	codes, worst := problemCodes(r.Findings)
	if !t.narrow {
		row = append(row, styled(plain, liveRevisions(r.Revisions)))
	}
	row = append(row, forecastCell(r.Forecast), styled(worst, strings.Join(codes, ",")))
	if t.options.Wide {
		row = append(row, styled(plain, changesCell(r.Changes, now)))
	}
	return [][]cell{row}
}

func (t *Table) revisionRows(lead []cell, r *api.ReplicaReport, now time.Time) [][]cell {
	if len(r.Revisions) == 0 {
		counts := r.Replicas
		return [][]cell{append(lead, cells(plain, "<none>", countOf(counts.Desired), countOf(counts.Current), countOf(counts.Ready))...)}
	}
	rows := make([][]cell, len(r.Revisions))
	for i, revision := range r.Revisions {
		rows[i] = slices.Concat(lead, revisionRow(revision, t.options.Wide, now))
	}
	return rows
}

// problemCodes returns the codes of errors, then of warnings, and the style of the worst.
func problemCodes(findings []api.Finding) (codes []string, worst style) {
	for _, finding := range bySeverity(findings) {
		if finding.Severity != api.SeverityInfo && !slices.Contains(codes, finding.Code) {
			codes, worst = append(codes, finding.Code), cmp.Or(worst, severityStyle(finding))
		}
	}
	return codes, worst
}

func replicasOf(r *api.ReplicaReport) string {
	if r.Source != nil && r.Source.Display != "" {
		return r.Source.Display
	}
	return cmp.Or(countOf(r.Replicas.Desired), "?")
}

func readyCell(counts api.Replicas) cell {
	if counts.Ready == nil && counts.Desired == nil {
		return cell{}
	}
	s := plain
	if counts.Ready != nil && counts.Desired != nil && *counts.Ready < *counts.Desired {
		s = yellow
	}
	text := cmp.Or(countOf(counts.Ready), "?") + "/" + cmp.Or(countOf(counts.Desired), "?")
	if counts.Unit != "" {
		text += " " + counts.Unit + "s"
	}
	return styled(s, text)
}

// forecastCell names who undoes a count. A word such as "holds" would read as "fine" beside pods that are not.
func forecastCell(forecast *api.Forecast) cell {
	if forecast == nil {
		return cell{}
	}
	text := words(forecast.Verdict)
	switch forecast.Verdict {
	case api.VerdictHolds:
		text = "-"
	case api.VerdictAutoscaled:
		text = actorOf(forecast)
	case api.VerdictUntilNextDeploy:
		text = "next deploy"
	case api.VerdictReverts:
		text = actorOf(forecast) + ", soon"
	case api.VerdictUnknown:
		if forecast.By != "" {
			text += " (" + actorOf(forecast) + "?)"
		}
	}
	return styled(verdictStyle(forecast.Verdict), text)
}

// actorOf names in a word the system that acts on a count, such as "hpa" or "argocd".
func actorOf(forecast *api.Forecast) string {
	name := strings.ToLower(strings.Replace(forecast.By, "Argo CD", "argocd", 1))
	if end := strings.IndexAny(name, " /."); end >= 0 && !strings.HasPrefix(name, "the ") {
		name = name[:end]
	}
	if forecast.Verdict == api.VerdictAutoscaled {
		return cmp.Or(name, "autoscaler")
	}
	return cmp.Or(name, "a controller")
}

func verdictStyle(verdict api.Verdict) style {
	switch verdict {
	case api.VerdictReverts:
		return red
	case api.VerdictUntilNextDeploy, api.VerdictUnknown:
		return yellow
	default:
		return plain
	}
}

func managersOf(r *api.ReplicaReport) string {
	managers := make([]string, len(r.WrittenBy))
	for i, writer := range r.WrittenBy {
		managers[i] = writer.Manager
	}
	return strings.Join(slices.Compact(managers), ",")
}

// liveRevisions lists the revisions that have pods, or else the current one.
func liveRevisions(revisions []api.Revision) string {
	var live, current []string
	for _, revision := range revisions {
		number := strconv.FormatInt(revision.Revision, 10)
		if revision.Current > 0 {
			live = append(live, number)
		} else if revision.IsCurrent {
			current = append(current, number)
		}
	}
	if len(live) == 0 {
		live = current
	}
	return strings.Join(live, ", ")
}
