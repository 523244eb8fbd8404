package room

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// fullRun is the number of cases from which every rule must have bound at least once.
const fullRun = 300

var modelledRules = []string{
	"resources", "pod limit", "taint", "cordon", "node affinity", "host port", "volume",
	"pod anti-affinity", "pod affinity", "topology spread",
	"quota: count", "quota: requests", "quota: limits", "quota: other-resources", "quota: scope", "quota: priority",
	"quota: defaulted", "quota: overhead", "quota: claims", "quota demand", "LimitRange",
}

func count(results []result, holds func(result) bool) int {
	return len(slices.DeleteFunc(slices.Clone(results), func(r result) bool { return !holds(r) }))
}

func judge(t *testing.T, results []result) {
	var table strings.Builder
	row := func(name string, holds func(result) bool) int {
		all := count(results, holds)
		fmt.Fprintf(&table, "| %s | %d | %d |\n", name, all, count(results, func(r result) bool { return holds(r) && r.agrees() }))
		return all
	}
	heading := func(title string) { fmt.Fprintf(&table, "\n| %s | Cases | Agreed |\n|---|---|---|\n", title) }

	heading("Generated with")
	for _, twist := range twists {
		row(twist.name, func(r result) bool { return slices.Contains(r.twists, twist.name) })
	}
	heading("Rule that set the limit")
	for _, rule := range modelledRules {
		if row(rule, func(r result) bool { return slices.Contains(r.rules, rule) }) == 0 && len(results) >= fullRun {
			t.Errorf("%s bound in no case", rule)
		}
	}
	heading("Outcome")
	row("all", func(result) bool { return true })
	row("every pod was bound", func(r result) bool { return r.bound == r.wanted })
	row("passed at the highest count that fits", func(r result) bool { return r.triedBrim })
	row("refused", func(r result) bool { return r.refused })
	row("had pods waiting beforehand", func(r result) bool { return r.waiting })
	publish(t, "one target", fmt.Sprintf("One target: %d of %d cases ran to their end.\n%s", len(results), *cases, &table))

	for _, r := range results {
		if r.refused && r.created == r.wanted {
			t.Errorf("%s was refused, and admission let all %d pods in", r.name, r.wanted)
		}
	}
	if agreed := count(results, result.agrees); 100*agreed < 99*len(results) {
		t.Errorf("%d of %d cases agree, want 99%%", agreed, len(results))
	}
}

var update = flag.Bool("update", false, "put the results into docs/evidence.md")

// publish does not use t.Log, because the results are wanted without the hundreds of lines that -v adds.
func publish(t *testing.T, section, results string) {
	results = fmt.Sprintf("Kubernetes %s, seed %d. %s", testbed.Version(), *seed, results)
	fmt.Println(results)
	if !*update {
		return
	}
	if err := testbed.Evidence(section).Write(results); err != nil {
		t.Error(err)
	}
}
