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

// dropRemedies takes lines out of a report's remedies, and gives one that has none left the fallback.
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

// dropAdviceToCommitStop keeps a stop, which is for a night or a window, out of charts and repositories.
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
		return slices.Contains(words, flags[0]) && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(refused, word) })
	}, "this command cannot make the count last: change it where the message says that it is set")
}
