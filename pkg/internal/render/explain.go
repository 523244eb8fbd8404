package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// factColumn is where the values of the facts at the top of the page start.
const factColumn = 14

// Explain prints one page for each report: the state, what is wrong, and then the background.
func Explain(w io.Writer, reports []api.ReplicaReport, now time.Time) error {
	p := newPage(w)
	for i := range reports {
		if i > 0 {
			p.blank()
		}
		p.explain(&reports[i], now)
	}
	return p.flush()
}

func (p *page) explain(r *api.ReplicaReport, now time.Time) {
	p.headline(r)
	p.request(r)
	for _, note := range r.Notes {
		p.text(2, note)
	}
	p.causes(r)
	p.blank()
	p.facts(r, now)
	p.sources(r.Sources)
	p.changesSection(r.Changes, now)
	p.revisions(r.Revisions, now)
	for _, section := range r.Details {
		p.section(section)
	}
}

func (p *page) headline(r *api.ReplicaReport) {
	p.write(p.paint(bold, Escape(nameOf(r.Target))))
	if r.Target.Namespace != "" {
		p.write(" in ", Escape(r.Target.Namespace))
	}
	var state []string
	if ready := readyCell(r.Replicas); r.Replicas.Ready != nil {
		state = append(state, p.paint(cmp.Or(ready.style, green), ready.text+" ready"))
	}
	if len(r.Findings) == 0 && r.Replicas.Requested == nil && r.Message == "" {
		state = append(state, "no findings")
	}
	if len(state) > 0 {
		p.write(": ", strings.Join(state, ", "))
	}
	p.blank()
}

// request says what would become of --replicas.
func (p *page) request(r *api.ReplicaReport) {
	if r.Replicas.Requested != nil {
		verdict, s := "would go ahead", green
		if !isSuccess(r.Outcome) {
			verdict, s = "would be refused", red
		}
		asked := *r
		asked.Replicas.Previous = cmp.Or(r.Replicas.Previous, r.Replicas.Desired)
		change := changeOf(&asked)
		switch {
		case r.StoredOnly:
			change = "storing " + amountOf(r, r.Replicas.Requested) + " for later"
		case stays(&asked):
			change = "staying at " + amountOf(r, r.Replicas.Requested)
		}
		p.line(2, s, change+" "+verdict+"; nothing was written")
	}
	if r.Message != "" {
		p.text(2, r.Message)
	}
}

func (p *page) causes(r *api.ReplicaReport) {
	if len(r.Findings) > 0 {
		p.blank()
	}
	for _, finding := range bySeverity(joinPermissions(r.Findings)) {
		p.finding(labelOf(finding), "", finding)
	}
	if r.Retry != "" && !hasRemedy(r.Findings, r.Retry) {
		p.text(0, retryPurpose+commandMark+r.Retry)
	}
}

func (p *page) facts(r *api.ReplicaReport, now time.Time) {
	p.fact("Replicas", replicasOf(r))
	p.fact("Status", statusOf(r.Replicas))
	p.fact("Written by", writersOf(r.WrittenBy, now))
	if f := r.Forecast; f != nil {
		p.fact("Forecast", joinPresent(": ", words(f.Verdict), f.Message))
		if !hasRemedy(r.Findings, f.Remedy) {
			p.remedy(f.Remedy)
		}
	}
}

func (p *page) fact(name, value string) {
	if value != "" {
		p.prose(0, factColumn, bold, fmt.Sprintf("%-*s", factColumn, name+":"), value)
	}
}

// statusOf lists the counts, unless they only repeat the headline.
func statusOf(counts api.Replicas) string {
	var parts []string
	settled := true
	add := func(count *int32, name string) {
		if count != nil {
			parts = append(parts, countOf(count)+" "+name)
			settled = settled && countOf(count) == countOf(counts.Desired)
		}
	}
	add(counts.Current, "current")
	add(counts.Updated, "up to date")
	add(counts.Ready, "ready")
	add(counts.Available, "available")
	if counts.Terminating != nil && *counts.Terminating > 0 {
		add(counts.Terminating, "terminating")
		settled = false
	}
	if counts.PodsPerReplica != nil && *counts.PodsPerReplica > 1 {
		add(counts.PodsPerReplica, "pods in each "+cmp.Or(counts.Unit, "replica"))
		settled = false
	}
	if settled {
		return ""
	}
	return strings.Join(parts, ", ")
}

func writersOf(writers []api.Writer, now time.Time) string {
	described := make([]string, len(writers))
	for i, writer := range writers {
		var how []string
		if writer.Operation == "Apply" {
			how = append(how, "server-side apply")
		}
		if writer.Subresource != "" {
			how = append(how, "through /"+writer.Subresource)
		}
		if age := ageOf(writer.Time, now); age != "" {
			how = append(how, age+" ago")
		}
		described[i] = writer.Manager
		if len(how) > 0 {
			described[i] += " (" + strings.Join(how, ", ") + ")"
		}
	}
	return strings.Join(described, ", ")
}

func (p *page) heading(title string) {
	p.blank()
	p.line(0, bold, title)
}

func (p *page) sources(sources []api.Source) {
	if len(sources) == 0 {
		return
	}
	p.heading("Sources (→ decides)")
	var rows [][]cell
	for _, source := range sources {
		texts := []string{"  " + cmp.Or(source.Name, words(source.Type)), countOf(source.Count), source.Detail}
		if source.Decides {
			texts[0] = "→" + texts[0][1:]
			rows = slices.Insert(rows, 0, cells(green, texts...))
		} else {
			rows = append(rows, cells(plain, texts...))
		}
	}
	p.table(2, rows)
}

func (p *page) revisions(revisions []api.Revision, now time.Time) {
	if len(revisions) == 0 {
		return
	}
	p.heading("Revisions")
	rows := [][]cell{revisionHeader(false)}
	for _, revision := range revisions {
		hasPods := revision.Current > 0 || revision.Desired > 0
		if hasPods || revision.IsCurrent || revision.IsRollbackTarget {
			rows = append(rows, revisionRow(revision, false, now))
		}
	}
	// Drop the CHANGE-CAUSE header if no revision has one.
	if !slices.ContainsFunc(rows[1:], func(row []cell) bool { return row[len(row)-1].text != "" }) {
		rows[0] = rows[0][:len(rows[0])-1]
	}
	p.table(2, rows)
	if idle := len(revisions) - (len(rows) - 1); idle > 0 {
		p.text(2, "and "+plural(idle, "older revision")+" with no pods; get --revisions lists all")
	}
}

func (p *page) section(section api.Section) {
	p.heading(section.Title)
	for _, line := range section.Lines {
		p.text(2, line)
	}
	var rows [][]cell
	if len(section.Columns) > 0 && len(section.Rows) > 0 {
		rows = append(rows, cells(plain, section.Columns...))
	}
	for _, row := range section.Rows {
		rows = append(rows, cells(plain, row...))
	}
	p.table(2, rows)
}
