package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
)

// runFor names the kinds that test/controllers runs real programs for.
var runFor = map[string]string{
	"Rollout.argoproj.io":                "real controller",
	"Prometheus.monitoring.coreos.com":   "real controller",
	"Alertmanager.monitoring.coreos.com": "real controller",
	"ThanosRuler.monitoring.coreos.com":  "real controller",
	"Cluster.postgresql.cnpg.io":         "real webhook and guard",
}

const knownIntro = `# Known operators and tools

Each row says what it is tested against:

- **Real controller:** the program itself runs on a real control plane, and each forecast has to come true.
- **Real CRD:** each path is held against upstream's definition. The rules were read in its source, and are tested on fixtures.
- **Fixtures:** objects that we wrote from upstream's source or manual.

[Add an operator](../runbooks/add-an-operator.md) shows how to add or replace a profile.

## Plugins

| System | Tested against |
|---|---|
| Built-in workloads, HPA, quota and scheduling | real controller |
| [Helm, Argo CD and Flux](deploy-tools.md), [KEDA](autoscalers.md) | real controller; [some rules](../development/proofs.md#forecasts) on fixtures |
| [Karpenter](capacity.md#nodes) | real controller, with its KWOK provider |
| [The cluster autoscaler, GKE Autopilot](capacity.md#nodes) | fixtures |
| [VPA](autoscalers.md) | real updater; the test writes the recommendation |
| [cnmsql, celld, Dynamo](operators.md) | real CRD, with a stand-in for the operator |
| [Styrmin's server](styrmin.md#with-a-server) | fixtures, and a mock of its API |
`

func knownPage() (string, error) {
	operators, err := rows("operators", operatorRow)
	if err != nil {
		return "", err
	}
	writers, err := rows("writers", writerRow)
	return generatedNote + knownIntro +
		"\n## Operators\n\nA count in **bold** is the one that the scale subresource writes.\n\n" +
		"| Kind | Counts | Read at | Tested against |\n|---|---|---|---|\n" + operators +
		"\n## Tools that write counts\n\n| Tool | Name in the output | Verdicts | Read at | Tested against |\n|---|---|---|---|---|\n" + writers, err
}

func rows(plugin string, cells func(text []byte) []string) (table string, err error) {
	paths, err := filepath.Glob(filepath.Join(root, "plugins", plugin, "profiles", "*.yaml"))
	var lines []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		lines = append(lines, "| "+strings.Join(cells(text), " | ")+" |\n")
	}
	return strings.Join(lines, ""), err
}

func readAt(upstream profile.Upstream) string {
	return fmt.Sprintf("[%s](https://%s)", upstream.Version, upstream.Repository)
}

func operatorRow(text []byte) []string {
	p := profile.MustParse[profile.OperatorProfile](text)
	var counts []string
	for _, count := range p.Counts {
		cell := "`" + count.Path + "`"
		if count.Scale {
			cell = "**" + cell + "**"
		}
		if count.Unit != "" {
			cell += " (" + count.Unit + "s)"
		}
		counts = append(counts, cell)
	}
	return []string{
		"`" + p.Resource + "`", cmp.Or(strings.Join(counts, ", "), "none: it judges its workloads"), readAt(p.Upstream), cmp.Or(runFor[p.Resource], "real CRD"),
	}
}

func writerRow(text []byte) []string {
	p := profile.MustParse[profile.WriterProfile](text)
	var verdicts []string
	for _, outcome := range p.Outcomes {
		verdicts = append(verdicts, "`"+string(outcome.Verdict)+"`")
	}
	slices.Sort(verdicts)
	tested := "fixtures"
	for _, related := range p.Related {
		if related.CRD != "" {
			tested = "real CRD"
		}
	}
	return []string{p.Title, "`" + p.Name + "`", strings.Join(slices.Compact(verdicts), ", "), readAt(p.Upstream), tested}
}
