package render

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

type batchCase struct {
	Command
	List api.ReplicaReportList
}

func TestBatches(t *testing.T) {
	cases := load[map[string]batchCase](t, "batches.yaml")
	var all bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		c := cases[name]
		c.Took = 14 * time.Second
		fmt.Fprintf(&all, "\n# %s\n", name)
		must(t, Results(stream{"out", &all}, stream{"err", &all}, c.List, c.Command))
	}
	golden(t, "batches", all.String())
}

func TestUnderAFormatFindingsNameTheirTargetsAndNoTable(t *testing.T) {
	var out, errOut bytes.Buffer
	must(t, Results(&out, &errOut, load[map[string]batchCase](t, "batches.yaml")["an incident"].List, Command{Structured: true}))
	want := "warning: HELM_UPGRADE_CONFLICT: deployment/web: release shop declares 4\n  to keep 8:  helm upgrade\n"
	if out.Len() > 0 || errOut.String() != want {
		t.Errorf("got %q and %q", &out, &errOut)
	}
}

func TestOneLongNameDoesNotWrapEveryRow(t *testing.T) {
	const columns = 80
	var reports []api.ReplicaReport
	for _, name := range []string{"deployment/web", "dynamographdeployment.nvidia/chat-with-a-long-name", "deployment/api"} {
		reports = append(reports, api.ReplicaReport{Target: api.Target{Display: name}, Source: &api.Source{Display: "3 (manifest)"}})
	}
	var out bytes.Buffer
	table := NewTable(&out, TableOptions{})
	table.page.columns = columns
	must(t, table.Print(reports, now))
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	if len(lines) != 5 || lines[2] != reports[1].Target.Display || strings.Index(lines[3], "3 (") != strings.Index(lines[0], "REPLICAS") ||
		slices.ContainsFunc(lines, func(line string) bool { return columnsOf(line) > columns }) {
		t.Errorf("got\n%s", &out)
	}
}
