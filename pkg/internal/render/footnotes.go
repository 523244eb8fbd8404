package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// footnote is one finding, forecast or failure, with all the targets that have it.
type footnote struct {
	label, code string
	style       style
	// wakes marks the footnote for all the stops that a deploy would end. Its code lists theirs.
	wakes   bool
	remarks []remark
	// number is 0 where no table refers to the footnote.
	number int
}

// remark is what a footnote says of one target.
type remark struct {
	report                   *api.ReplicaReport
	subject, message, remedy string
}

// gist is the same for messages that differ only in the names of the target and its namesakes, such as its HPA.
// One that ends in a command is the target's own.
func (r remark) gist() string {
	if strings.Contains(r.message, commandMark) {
		return r.message
	}
	return strings.ReplaceAll(r.message, "/"+r.report.Target.Name, "/")
}

type footnotes []*footnote

func (all *footnotes) add(label, code string, s style, one remark) {
	i := slices.IndexFunc(*all, func(note *footnote) bool { return note.label == label && note.code == code && !note.wakes })
	if i < 0 {
		i, *all = len(*all), append(*all, &footnote{label: label, code: code, style: s})
	}
	(*all)[i].remarks = append((*all)[i].remarks, one)
}

// addWaking takes the finding that tells of the deploy, which may be blank.
func (all *footnotes) addWaking(finding api.Finding, one remark) {
	i := slices.IndexFunc(*all, func(note *footnote) bool { return note.wakes })
	if i < 0 {
		i, *all = len(*all), append(*all, &footnote{label: "forecast", style: yellow, wakes: true})
	}
	note := (*all)[i]
	if finding.Code != "" && !strings.Contains(note.code, finding.Code) {
		note.label, note.code = string(api.SeverityWarning), joinPresent(", ", note.code, finding.Code)
	}
	note.remarks = append(note.remarks, one)
}

// annotate turns all that there is to say of a target into footnotes.
func (b *batch) annotate(r *api.ReplicaReport, name string) {
	// Only a failure has several lines. In any other message, a line break is someone's data.
	of := func(message, remedy string) remark { return remark{r, name, Escape(message), remedy} }
	if label, message := failureOf(r, b.list); label != "" {
		b.notes.add(label, "", red, remark{r, name, message, writtenState(r)})
	}
	if _, advice := withoutAdvice(r.Message); advice != "" && r.Outcome == api.OutcomeSkipped && !b.heldBack {
		b.notes.add("skipped", "", plain, of("", advice))
	}
	waking := api.Finding{}
	for _, finding := range b.news(r.Findings) {
		switch {
		case isShared(finding) && !blocks(finding), idlesHPA(finding):
		case r.Outcome == api.OutcomeSkipped:
			b.annotateSkip(finding, of(finding.Message, finding.Remedy))
		case wakes(r) && finding.Message == r.Forecast.Message:
			waking = finding
		default:
			b.notes.add(labelIn(r.Outcome, finding), finding.Code, severityStyle(finding), of(joinPresent(": ", placeOf(finding), finding.Message), finding.Remedy))
		}
	}
	switch f := r.Forecast; {
	case wakes(r):
		b.notes.addWaking(waking, of("", waking.Remedy))
	case needsForecast(r) && (f.Verdict != api.VerdictAutoscaled || f.Remedy != ""):
		b.notes.add("forecast: "+words(f.Verdict), "", verdictStyle(f.Verdict), of(f.Message, f.Remedy))
	}
	for _, note := range r.Notes {
		if headlineOf(r) != "" && !b.Structured && !isRoutine(r, note) {
			b.notes.add("note", "", plain, of(note, ""))
		}
	}
}

// annotateSkip gives the way past the finding that a target is skipped for. Nothing else that was found comes true.
func (b *batch) annotateSkip(finding api.Finding, one remark) {
	if b.heldBack || !strings.HasPrefix(one.report.Message, finding.Code+": ") {
		return
	}
	if one.remedy, _, _ = strings.Cut(one.remedy, "\n"); !b.Structured {
		// Its row has the message.
		one.message = ""
	}
	b.notes.add("skipped", finding.Code, plain, one)
}

// wakes says that the target is stopped until its next deploy. A deploy that would fail instead is another matter.
func wakes(r *api.ReplicaReport) bool {
	fails := func(f api.Finding) bool {
		return strings.HasSuffix(f.Code, "_CONFLICT") && f.Message == r.Forecast.Message
	}
	return wentAhead(r.Outcome) && ptr.Deref(r.Replicas.Requested, -1) == 0 &&
		r.Forecast != nil && r.Forecast.Verdict == api.VerdictUntilNextDeploy && !slices.ContainsFunc(r.Findings, fails)
}

// routine matches the notes on where a count that is given back comes from, when that is no surprise.
var routine = regexp.MustCompile(`^(returning to \d+, (the count recorded|its override|the component's count|which )|` +
	`clearing the override of \d+ returns to |it has no override to clear$|it is not stopped$)`)

// terse matches the notes that stand in a row.
var terse = regexp.MustCompile(`^(suspended|resumed|wave \d+ of \d+)$`)

// isRoutine says that a target's row tells all that a note does.
func isRoutine(r *api.ReplicaReport, note string) bool {
	return note == startNote+countOf(r.Replicas.Previous) || routine.MatchString(note) || terse.MatchString(note) ||
		slices.ContainsFunc(r.Also, func(field api.ChangedField) bool { return mentions(note, field.Object) })
}

// settle puts the gravest last, next to the prompt, and numbers the footnotes if a table refers to them.
func (all footnotes) settle(numbered bool) {
	rank := func(note *footnote) int {
		if note.refuses() {
			return 3
		}
		return slices.Index([]style{plain, yellow, red}, note.style)
	}
	slices.SortStableFunc(all, func(a, b *footnote) int { return cmp.Compare(rank(a), rank(b)) })
	for i, note := range all {
		if numbered {
			note.number = i + 1
		}
	}
}

func (note *footnote) refuses() bool { return note.label == "refused" }

func (note *footnote) mark() string {
	if note.number == 0 {
		return ""
	}
	return fmt.Sprintf("[%d]", note.number)
}

// marks gives "[1][3]".
func (all footnotes) marks(r *api.ReplicaReport) string {
	var marks strings.Builder
	for _, note := range all {
		if slices.ContainsFunc(note.remarks, func(one remark) bool { return one.report == r }) {
			marks.WriteString(note.mark())
		}
	}
	return marks.String()
}

// print writes the refusals, or all the others.
func (all footnotes) print(p *page, refusals bool) {
	for _, note := range all {
		if note.refuses() == refusals {
			note.print(p)
		}
	}
}

func (note *footnote) print(p *page) {
	const named, namedWaking = 3, 10
	label := joinPresent(" ", note.mark(), joinPresent(": ", note.label, note.code)) + ": "
	if note.wakes {
		p.prose(0, 4, note.style, label, "a deploy would wake: "+someOf(subjectsOf(note.remarks), namedWaking))
		note.advise(p)
		return
	}
	for i, alike := range groupBy(note.remarks, remark.gist) {
		text, subjects, likewise := alike[0].message, subjectsOf(alike), ""
		if slices.ContainsFunc(alike, func(one remark) bool { return one.message != text }) && len(subjects) > 1 {
			subjects, likewise = subjects[:1], "; likewise "+someOf(subjects[1:], named)
		}
		if names := someOf(subjects, named); !strings.HasPrefix(text, names+" ") {
			text = joinPresent(": ", names, text)
		}
		text += likewise
		if i == 0 {
			p.message(note.style, label, text)
		} else {
			p.text(4, text)
		}
	}
	note.advise(p)
}

// advise prints each remedy for what went wrong. Of those for a warning, which differ in names and counts, one is enough.
func (note *footnote) advise(p *page) {
	advised := slices.DeleteFunc(slices.Clone(note.remarks), func(one remark) bool { return one.remedy == "" })
	groups := groupBy(advised, func(one remark) string { return one.remedy })
	for i, alike := range groups {
		switch remedy := alike[0].remedy; {
		case len(groups) == 1 && len(alike) == len(note.remarks):
			p.remedy(remedy)
		case i == 0 || note.style == red:
			p.remedy("for " + someOf(subjectsOf(alike), 1) + ", " + remedy)
		}
	}
}

func subjectsOf(remarks []remark) []string {
	subjects := make([]string, len(remarks))
	for i, one := range remarks {
		subjects[i] = one.subject
	}
	return slices.Compact(subjects)
}
