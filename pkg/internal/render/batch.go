package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// notStopped is the skip message of `--start` for a running workload. Such a target gets no row.
const notStopped = "it is not stopped"

// batch is the result of a command with several targets.
type batch struct {
	Command
	list  api.ReplicaReportList
	notes footnotes
	// rows are the reports that have a row in the table.
	rows []*api.ReplicaReport
	// heldBack says that the command stopped before any write. No table is printed, since every row would say the same.
	heldBack bool
}

func newBatch(list api.ReplicaReportList, command Command) *batch {
	b := &batch{Command: command, list: list}
	hasHeadline := func(r api.ReplicaReport) bool { return headlineOf(&r) != "" }
	b.heldBack = wroteNothing(list) && !slices.ContainsFunc(list.Items, hasHeadline)
	name := namer(list.Items)
	for i := range list.Items {
		r := &list.Items[i]
		b.annotate(r, name(r.Target))
		if !b.heldBack && r.Message != notStopped {
			b.rows = append(b.rows, r)
		}
	}
	b.notes.settle(len(b.rows) > 0 && !command.Structured)
	return b
}

// print writes the table and the summary line to results, and the warnings and errors to problems.
func (b *batch) print(results *page, problems *problemPage) error {
	first := results
	if b.heldBack {
		first = problems.page
	}
	steps := []func(){
		func() {
			if !b.Structured {
				first.line(0, plain, b.place())
			}
			b.table(results)
		},
		func() {
			b.notes.print(problems.page, false)
			problems.listFindings(false)
		},
		func() { b.closing(results) },
		func() {
			b.notes.print(problems.page, true)
			problems.finish(b.passed())
		},
	}
	for _, step := range steps {
		step()
		// Flush after each step, so that the order is right when both streams go to one terminal or log.
		if err := cmp.Or(results.flush(), problems.flush()); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) namespaces() []string {
	var namespaces []string
	for i := range b.list.Items {
		namespaces = append(namespaces, b.list.Items[i].Target.Namespace)
	}
	slices.Sort(namespaces)
	return slices.DeleteFunc(slices.Compact(namespaces), func(name string) bool { return name == "" })
}

// place gives "prod-eu, namespace shop".
func (b *batch) place() string {
	const shown = 5
	switch namespaces := b.namespaces(); len(namespaces) {
	case 0:
		return cmp.Or(b.list.Context, "no namespace")
	case 1:
		return joinPresent(", ", b.list.Context, "namespace "+namespaces[0])
	default:
		return joinPresent(", ", b.list.Context, "namespaces "+someOf(namespaces, shown))
	}
}

func (b *batch) table(p *page) {
	if len(b.rows) == 0 {
		return
	}
	spansNamespaces := len(b.namespaces()) > 1
	hasAlso := slices.ContainsFunc(b.rows, func(r *api.ReplicaReport) bool { return alsoCell(r) != "" })
	row := func(namespace, target, pods, also string, last cell) []cell {
		var row []cell
		if spansNamespaces {
			row = cells(plain, namespace)
		}
		row = append(row, cells(plain, target, pods)...)
		if hasAlso && !last.spans {
			row = append(row, styled(plain, also))
		}
		return append(row, last)
	}
	rows := [][]cell{row("NAMESPACE", "TARGET", "PODS", "ALSO", styled(plain, "LASTS"))}
	for _, r := range b.rows {
		last := b.lastCell(r)
		last.text = joinPresent(" ", last.text, b.notes.marks(r))
		rows = append(rows, row(r.Target.Namespace, nameOf(r.Target), podsCell(r), alsoCell(r), last))
	}
	p.table(0, rows)
}

// podsCell gives "3 → 6", or the one count of a target that did not move.
func podsCell(r *api.ReplicaReport) string {
	counts := r.Replicas
	from, to := counts.Previous, cmp.Or(counts.Requested, counts.Desired)
	switch {
	case r.StoredOnly:
		return joinPresent(", ", countOf(from), countOf(to)+" stored for later")
	case r.Outcome == api.OutcomeOverwritten:
		to = counts.Desired
	case headlineOf(r) == "" && r.Written != api.WrittenYes:
		to = cmp.Or(counts.Desired, from)
	}
	text := cmp.Or(countOf(to), "-")
	if from != nil && to != nil && *from != *to {
		text = countOf(from) + " → " + text
	}
	if counts.Unit != "" && to != nil {
		text += strings.TrimPrefix(plural(int(*to), counts.Unit), countOf(to))
	}
	if each := ptr.Deref(counts.PodsPerReplica, 1); each > 1 && to != nil {
		text += fmt.Sprintf(" (× %d = %d)", each, int64(each)*int64(*to))
	}
	return text
}

func alsoCell(r *api.ReplicaReport) string {
	if headlineOf(r) == "" {
		return ""
	}
	var parts []string
	for _, edit := range editsOf(r) {
		parts = append(parts, edit.object+" "+edit.effect)
	}
	for _, note := range r.Notes {
		if terse.MatchString(note) {
			parts = append(parts, note)
		}
	}
	return joinPresent(", ", append(parts, idleNote(r))...)
}

// lastCell returns the LASTS cell: whether the count will last, or why the target was not scaled.
func (b *batch) lastCell(r *api.ReplicaReport) cell {
	switch {
	case r.Outcome == api.OutcomeSkipped:
		reason, _ := withoutAdvice(r.Message)
		return cell{text: Escape(joinPresent(": ", "skipped", reason)), spans: true}
	case !isSuccess(r.Outcome):
		return styled(red, words(r.Outcome))
	case r.Forecast == nil, r.Replicas.Requested == nil && r.Replicas.Desired == nil:
		return cell{}
	}
	f := r.Forecast
	text := words(f.Verdict)
	switch {
	case f.Verdict == api.VerdictHolds, f.Verdict == api.VerdictAutoscaled && b.sets() && keptByMinimum(r):
		text = "yes"
	case f.Verdict == api.VerdictUntilNextDeploy && strings.HasPrefix(f.By, "Helm"):
		text = "until the next upgrade"
	case f.Verdict == api.VerdictUntilNextDeploy:
		text = "until the next deploy"
	case f.Verdict == api.VerdictReverts:
		text = "no: " + actorOf(f) + " reverts it"
	}
	return styled(verdictStyle(f.Verdict), text)
}

// keptByMinimum says whether we have raised the autoscaler's minimum to at least the requested count.
func keptByMinimum(r *api.ReplicaReport) bool {
	fields := slices.Clone(r.Also)
	for _, change := range r.Changes {
		if change.State == api.ChangeInEffect {
			fields = append(fields, change.Fields...)
		}
	}
	requested := r.Replicas.Requested
	return requested != nil && slices.ContainsFunc(fields, func(f api.ChangedField) bool {
		return strings.HasPrefix(f.Path, "spec.minReplica") && f.After != nil && f.After.IntVal >= *requested
	})
}

func (c Command) sets() bool { return c.Action == framework.ActionSet && !c.Undoes }

// verb returns what the command does to a target, and its past tense.
func (c Command) verb() (present, past string) {
	switch {
	case c.Undoes:
		return "restore", "restored"
	case c.Action == framework.ActionStop:
		return "stop", "stopped"
	case c.Action == framework.ActionStart:
		return "start", "started"
	case c.Action == framework.ActionClear:
		return "clear", "cleared"
	case c.Action == framework.ActionApply:
		return "apply", "applied"
	}
	return "scale", "scaled"
}

func (b *batch) with(outcomes ...api.Outcome) []*api.ReplicaReport {
	return slices.DeleteFunc(slices.Clone(b.rows), func(r *api.ReplicaReport) bool { return !slices.Contains(outcomes, r.Outcome) })
}

// closing prints the summary line, with the number of targets for each outcome, and the undo command.
func (b *batch) closing(p *page) {
	switch {
	case b.heldBack:
		return
	case len(b.rows) == 0:
		p.line(0, plain, "nothing is stopped"+prefixed(" in ", strings.Join(b.namespaces(), ", ")))
		return
	}
	parts := []string{b.done()}
	if skipped := len(b.with(api.OutcomeSkipped)); skipped > 0 {
		parts = append(parts, fmt.Sprintf("skipped %d", skipped))
	}
	if left := len(b.with(api.OutcomeUnchanged)) + len(b.list.Items) - len(b.rows); left > 0 {
		parts = append(parts, fmt.Sprintf("left %d unchanged", left))
	}
	for _, outcome := range []api.Outcome{
		api.OutcomeNotReached, api.OutcomeOverwritten, api.OutcomeIncomplete,
		api.OutcomeInterrupted, api.OutcomeFailed, api.OutcomeRefused,
	} {
		if count := len(b.with(outcome)); count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, words(outcome)))
		}
	}
	line := strings.Join(parts, ", ")
	for _, undo := range b.undos() {
		p.text(0, joinPresent(". ", line, "To undo"+commandMark+undo))
		line = ""
	}
	if line != "" {
		p.text(0, line)
	}
}

// done gives "scaled 3 (+9 pods, ready in 14s)".
func (b *batch) done() string {
	verb, past := b.verb()
	done := b.with(api.OutcomeScaled, api.OutcomeWritten, api.OutcomeDryRun)
	pods, state := podsGained(done), ""
	moved := func(r *api.ReplicaReport) bool { return r.Replicas.Requested != nil && !r.StoredOnly && !stays(r) }
	switch dry := b.with(api.OutcomeDryRun); {
	case len(dry) > 0:
		past, state = "would "+verb, joinPresent(" ", dry[0].DryRun, "dry run")
	case slices.ContainsFunc(b.with(api.OutcomeWritten), moved):
		state = "not waited for"
	case len(b.with(api.OutcomeScaled)) == 0 || b.Took == 0 || !isSuccess(b.list.Outcome):
	case b.Action == framework.ActionStop:
		state = "gone in " + duration.HumanDuration(b.Took)
	default:
		state = "ready in " + duration.HumanDuration(b.Took)
	}
	text := fmt.Sprintf("%s %d", past, len(done))
	if details := joinPresent(", ", pods, state); details != "" {
		text += " (" + details + ")"
	}
	return text
}

// podsGained gives "+9 pods". It is "" if the counts do not tell the number of pods, as for a component with several
// workloads.
func podsGained(reports []*api.ReplicaReport) string {
	var gained int64
	for _, r := range reports {
		from, to := r.Replicas.Previous, cmp.Or(r.Replicas.Requested, r.Replicas.Desired)
		each := int64(ptr.Deref(r.Replicas.PodsPerReplica, 1))
		switch {
		case r.StoredOnly || to == nil:
		case from == nil, (r.Target.Component != "" || r.Replicas.Unit != "") && each == 1:
			return ""
		default:
			gained += (int64(*to) - int64(*from)) * each
		}
	}
	switch gained {
	case 0:
		return ""
	case 1, -1:
		return fmt.Sprintf("%+d pod", gained)
	}
	return fmt.Sprintf("%+d pods", gained)
}

// undos returns the command that takes the batch back, or one for each namespace.
func (b *batch) undos() []string {
	var commands []string
	for _, r := range b.rows {
		if undo := cmp.Or(b.list.Undo, r.Undo); undo != "" && wrote(r) && !slices.Contains(commands, undo) {
			commands = append(commands, undo)
		}
	}
	return commands
}

// passed gives "3 others passed", for the targets that were skipped only because another one was refused.
func (b *batch) passed() string {
	passed := 0
	for i := range b.list.Items {
		if r := &b.list.Items[i]; r.Outcome == api.OutcomeSkipped && strings.HasPrefix(r.Message, "not written") {
			passed++
		}
	}
	if passed == 0 {
		return ""
	}
	return plural(passed, "other") + " passed"
}
