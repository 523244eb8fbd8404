package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// commitsStop matches each deploy tool's advice to declare a count, or a pause, of 0.
var commitsStop = regexp.MustCompile(`set (the count|\S*paused-replicas of \S+) to 0 in `)

// dropRemedies removes the unfit lines from a report's remedies. A remedy with no line left becomes the fallback.
func dropRemedies(report *api.ReplicaReport, unfit func(line string) bool, fallback string) {
	fit := func(remedy *string) {
		if *remedy != "" {
			*remedy = cmp.Or(strings.Join(slices.DeleteFunc(strings.Split(*remedy, "\n"), unfit), "\n"), fallback)
		}
	}
	for i := range report.Findings {
		fit(&report.Findings[i].Remedy)
	}
	if report.Forecast != nil {
		fit(&report.Forecast.Remedy)
	}
}

// dropAdviceToCommitStop removes advice to put a count of 0 in a chart or repository, since a stop is temporary.
func dropAdviceToCommitStop(report *api.ReplicaReport) {
	dropRemedies(report, commitsStop.MatchString, "if a deploy wakes it, stop it again")
}

// dropAdviceToRepeat drops the advice to run the command that was just refused.
func (p *Planner) dropAdviceToRepeat(plan *Plan) {
	request := plan.Request
	flags := []string{"--" + string(request.Action)}
	if request.Action == framework.ActionSet {
		flags[0] = fmt.Sprintf("--replicas=%d", request.Count)
	}
	if request.Hold != "" {
		flags = append(flags, "--autoscaler="+string(request.Hold))
	}
	if request.Lasting {
		flags = append(flags, "--hold")
	}
	refused := strings.Fields(p.snapshot.Styrmin("scale", plan.Subject.Target, flags...))
	dropRemedies(&plan.Report, func(line string) bool {
		_, command, _ := strings.Cut(line, framework.Remedy("", ""))
		words := strings.Fields(command)
		differs := slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(refused, word) })
		return slices.Contains(words, flags[0]) && !differs
	}, "this command cannot make the count last: change it where the message says that it is set")
}
