package render

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	update = flag.Bool("update", false, "rewrite the golden files")
	now    = time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load[T any](t *testing.T, name string) (value T) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	must(t, yaml.UnmarshalStrict(text, &value))
	return value
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".golden")
	if *update {
		must(t, os.WriteFile(path, []byte(got), 0o600))
	}
	want, err := os.ReadFile(path)
	must(t, err)
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs; if that is meant, run the test with -update:\n%s", path, diff)
	}
}

type view func(w io.Writer, list api.ReplicaReportList) error

func tableView(o TableOptions) view {
	return func(w io.Writer, list api.ReplicaReportList) error { return NewTable(w, o).Print(list.Items, now) }
}

var views = map[string]view{
	"table":          tableView(TableOptions{}),
	"table-wide":     tableView(TableOptions{Wide: true, Namespaces: true}),
	"revisions":      tableView(TableOptions{Revisions: true}),
	"revisions-wide": tableView(TableOptions{Revisions: true, Wide: true, NoHeaders: true}),
	"explain":        func(w io.Writer, list api.ReplicaReportList) error { return Explain(w, list.Items, now) },
	"check":          Findings,
}

func TestViews(t *testing.T) {
	for name, show := range views {
		var out bytes.Buffer
		must(t, show(&out, load[api.ReplicaReportList](t, "targets.yaml")))
		golden(t, name, out.String())
	}
}

func TestANarrowTerminal(t *testing.T) {
	reports := load[api.ReplicaReportList](t, "targets.yaml").Items
	reports[0].Sources[1].Detail += ", from the value replicaCount of the chart"
	var out bytes.Buffer
	table := NewTable(&out, TableOptions{})
	table.page.colour, table.page.columns = true, 90
	table.page.explain(&reports[0], now)
	table.page.blank()
	must(t, table.Print(reports, now))
	golden(t, "terminal", strings.ReplaceAll(out.String(), "\x1b", "␛"))
}

// stream marks each line with the stream that it went to.
type stream struct {
	name string
	all  *bytes.Buffer
}

func (s stream) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		fmt.Fprintf(s.all, "%s| %s", s.name, line)
	}
	return len(text), nil
}

func TestResults(t *testing.T) {
	cases := load[map[string]api.ReplicaReportList](t, "outcomes.yaml")
	var all bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		fmt.Fprintf(&all, "\n# %s\n", name)
		must(t, Results(stream{"out", &all}, stream{"err", &all}, cases[name], Command{Action: framework.ActionSet}))
	}
	golden(t, "results", all.String())
}

func TestAWatchKeepsItsColumnsAndOneHeader(t *testing.T) {
	reports := load[api.ReplicaReportList](t, "targets.yaml").Items
	var out bytes.Buffer
	table := NewTable(&out, TableOptions{})
	must(t, table.Print(nil, now))
	must(t, table.Print(reports, now))
	must(t, table.Print(reports[2:3], now))
	if lines := strings.Split(out.String(), "\n"); len(lines) != 7 || lines[5] != lines[3] {
		t.Errorf("got\n%s", &out)
	}
}

func TestATableFits80Columns(t *testing.T) {
	var all strings.Builder
	for _, longNames := range []int{0, 1, 4} {
		for _, options := range []TableOptions{{}, {Namespaces: true}} {
			reports := load[api.ReplicaReportList](t, "targets.yaml").Items
			for i := range longNames {
				reports[i].Target.Display += "-recommendation-service-eu"
				reports[i].Target.Namespace += "-production"
			}
			if longNames > 0 {
				reports[1].Source.Display = "12 (hpa/search-recommendation-service-eu, pinned, was 2-8)"
			}
			table := NewTable(&all, options)
			table.page.columns = 80
			must(t, table.Print(reports, now))
			all.WriteString("\n")
		}
	}
	golden(t, "table-80", all.String())
	for line := range strings.SplitSeq(all.String(), "\n") {
		if columnsOf(line) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestAPipedRowHasEveryCode(t *testing.T) {
	report := load[api.ReplicaReportList](t, "targets.yaml").Items[0]
	report.Target.Display += strings.Repeat("x", pageColumns)
	var out bytes.Buffer
	must(t, NewTable(&out, TableOptions{NoHeaders: true}).Print([]api.ReplicaReport{report}, now))
	row, _, _ := strings.Cut(out.String(), "\n")
	for _, finding := range report.Findings {
		if finding.Severity != api.SeverityInfo && !strings.Contains(row, finding.Code) {
			t.Errorf("%s is not in %q", finding.Code, row)
		}
	}
}

func BenchmarkTable(b *testing.B) {
	reports := slices.Repeat([]api.ReplicaReport{{
		Target: api.Target{Display: "deployment/web"}, Source: &api.Source{Display: "3 (manifest)"},
		Forecast: &api.Forecast{Verdict: api.VerdictHolds}, Revisions: []api.Revision{{Revision: 1, Current: 3}},
	}}, 20_000)
	for b.Loop() {
		if err := NewTable(io.Discard, TableOptions{}).Print(reports, now); err != nil {
			b.Fatal(err)
		}
	}
}

func TestLargeAmountsAreRounded(t *testing.T) {
	for amount, want := range map[string]string{"766600m": "766.6", "1200m": "1200m", "3145216Mi": "3071.5Gi", "10485761Ki": "10Gi", "64Mi": "64Mi", "12000": "12000"} {
		if got := rounded(amount); got != want {
			t.Errorf("%s: got %s, want %s", amount, got, want)
		}
	}
}
