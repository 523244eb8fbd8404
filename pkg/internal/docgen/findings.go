package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

const findingsIntro = `# Findings

A finding has a code, a severity, a message with the numbers, and a remedy. Codes are never renamed.

| Severity | ´scale´ and ´apply´ | ´check´ | ´get´ |
|---|---|---|---|
| error | Refuse, and write nothing | Fails | Lists the code |
| warning | Print it, and go ahead | Fails with ´--fail-on=warning´ | Lists the code |
| info | Print it | Prints it | Leaves it out |

The severity below is the usual one; a single finding may be milder. ´--allow=CODE´ lets an error
through. ´scale´ and ´apply´ never pass one that is marked as final: no write could carry the request out.

`

func findingsPage(plugins []framework.Plugin) string {
	var page strings.Builder
	page.WriteString(generatedNote + strings.ReplaceAll(findingsIntro, "´", "`"))
	general := plan.Rules(nil)
	page.WriteString("| Area | Codes |\n|---|---|\n")
	fmt.Fprintf(&page, "| any target | %s |\n", links(general))
	for _, plugin := range plugins {
		own := slices.DeleteFunc(plan.Rules([]framework.Plugin{plugin}), func(rule framework.Rule) bool { return slices.Contains(general, rule) })
		if len(own) > 0 {
			fmt.Fprintf(&page, "| %s | %s |\n", plugin.Name(), links(own))
		}
	}
	for _, rule := range plan.Rules(plugins) {
		severity := string(rule.Severity)
		if rule.Final {
			severity += ", final"
		}
		fmt.Fprintf(&page, "\n## %s\n\n*%s.* %s\n\n**What to do:** %s\n", rule.Code, severity, rule.Meaning, rule.Advice)
	}
	return page.String()
}

func links(rules []framework.Rule) string {
	all := make([]string, len(rules))
	for i, rule := range rules {
		all[i] = fmt.Sprintf("[%s](#%s)", rule.Code, strings.ToLower(rule.Code))
	}
	return strings.Join(all, ", ")
}
