package plan_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins"
)

// caseFile is a testdata/*.cases.yaml of a plugin or of this package. docs/development/testing.md describes the format.
type caseFile struct {
	name     string
	Scalable []string
	Objects  []json.RawMessage
	Runs     []running
	Cases    []ruleCase
	// EndToEnd maps a code that needs a system outside Kubernetes to the file of test/e2e that raises and misses it.
	EndToEnd map[string]string
}

type ruleCase struct {
	Name, Target, Component string
	Request                 *plan.Request
	Mode                    []string
	FieldManager            string
	// Unlisted says that the answer rests on a dry run of a change, which no listing makes.
	Unlisted bool
	// Set is a patch of the file's first object, which is also the target unless one is given.
	Set             json.RawMessage
	Runs            []running
	With            []json.RawMessage
	Manifest        json.RawMessage
	Without, Denied []string
	Ledger          []struct {
		Key   string
		Entry json.RawMessage
	}

	Raises, Misses, Says, Omits []string
	Quiet                       bool
	Verdict                     api.Verdict
	Source                      api.SourceType
	Display                     string
	Outcome                     api.Outcome
	// Writes and LedgerAfter are described in writes_test.go.
	Writes      *[]string
	LedgerAfter map[string]any
	Progress    *struct {
		Count            int32
		AtLeast, Updated bool
		Done, DeadEnd    bool
		Says             string
	}
}

const caseNamespace = "shop"

var caseTime = time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)

func loadCaseFiles(t *testing.T) []caseFile {
	t.Helper()
	own, _ := filepath.Glob("testdata/*.cases.yaml")
	ofPlugins, _ := filepath.Glob("../../../plugins/*/testdata/*.cases.yaml")
	var files []caseFile
	for _, path := range slices.Concat(own, ofPlugins) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		absolute, _ := filepath.Abs(path)
		owner := filepath.Base(filepath.Dir(filepath.Dir(absolute)))
		file := caseFile{name: owner + "/" + strings.TrimSuffix(filepath.Base(path), ".cases.yaml")}
		if err := yaml.UnmarshalStrict(text, &file); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		files = append(files, file.expanded(t))
	}
	return files
}

func TestCases(t *testing.T) {
	for _, file := range loadCaseFiles(t) {
		for _, c := range file.Cases {
			t.Run(file.name+"/"+c.Name, func(t *testing.T) {
				got := c.run(t, file)
				c.verify(t, got.report)
				c.verifyProgress(t, got.progress)
				c.verifyWrites(t, got.steps)
			})
		}
	}
}

func TestEveryRuleHasACaseAndANearMiss(t *testing.T) {
	raised, missed := map[string]bool{}, map[string]bool{}
	for _, file := range loadCaseFiles(t) {
		for code, name := range file.EndToEnd {
			text, _ := os.ReadFile(filepath.Join("../../../test/e2e", name))
			raised[code] = strings.Contains(string(text), `HasFinding("`+code+`"`)
			missed[code] = strings.Contains(string(text), `LacksFinding("`+code+`"`)
		}
		for _, c := range file.Cases {
			for _, code := range c.Raises {
				code, _, _ = strings.Cut(code, ":")
				raised[code] = true
			}
			for _, code := range c.Misses {
				code, _, _ = strings.Cut(code, ":")
				missed[code] = missed[code] || file.raisesNear(c, code)
			}
		}
	}
	seen := map[string]bool{}
	for _, rule := range plan.Rules(plugins.All()) {
		if !raised[rule.Code] || !missed[rule.Code] {
			t.Errorf("%s: raised by a case: %t, has a near miss: %t", rule.Code, raised[rule.Code], missed[rule.Code])
		}
		if rule.Meaning == "" || rule.Advice == "" || rule.Severity == "" || seen[rule.Code] {
			t.Errorf("%s lacks its meaning, advice or severity, or is defined twice", rule.Code)
		}
		seen[rule.Code] = true
	}
	for _, codes := range []map[string]bool{raised, missed} {
		for code := range codes {
			if !seen[code] {
				t.Errorf("a case names %s, which no plugin lists", code)
			}
		}
	}
}

// raisesNear says whether another case raises the code for the same target among the same objects.
func (f caseFile) raisesNear(miss ruleCase, code string) bool {
	return slices.ContainsFunc(f.Cases, func(c ruleCase) bool {
		return c.Name != miss.Name && c.Target == miss.Target && slices.ContainsFunc(c.Raises, func(raised string) bool {
			return raised == code || strings.HasPrefix(raised, code+":")
		})
	})
}

// caseResult is what a case came to.
type caseResult struct {
	report   api.ReplicaReport
	steps    []plan.Step
	progress framework.Progress
}

func (c ruleCase) in(mode string) bool { return slices.Contains(c.Mode, mode) }

func (c ruleCase) planner(t *testing.T, cluster *memoryCluster) *plan.Planner {
	t.Helper()
	settings := framework.Snapshot{
		Now: caseTime, Plugins: plugins.All(), Namespace: caseNamespace, FieldManager: c.FieldManager,
		Wide: c.in("wide"), Brief: c.in("brief"), Audit: c.in("audit"), Impatient: c.in("impatient"), Offline: c.in("offline"),
	}
	var source snapshot.Source = cluster
	if c.in("offline") {
		source, settings.Documents = snapshot.NewManifests(cluster.objects), cluster.documents
	}
	if c.Manifest != nil {
		settings.Audit, settings.Documents = true, c.changedManifest(t, cluster)
	}
	planner := plan.New(settings, snapshot.NewStore(source))
	planner.Explain = !c.in("wide") && !c.in("brief")
	planner.ChangeCauses = c.Request == nil
	return planner
}

func (c ruleCase) run(t *testing.T, file caseFile) (got caseResult) {
	t.Helper()
	cluster := newMemoryCluster(t, file, c)
	planner := c.planner(t, cluster)
	var found bool
	if err := planner.Store().Settle(t.Context(), func() { got, found = c.evaluate(t, planner, cluster) }); err != nil {
		t.Fatal(err)
	}
	if !found {
		t.Fatal("the case selects no target")
	}
	return got
}

func (c ruleCase) verifyProgress(t *testing.T, progress framework.Progress) {
	t.Helper()
	if want := c.Progress; want != nil && (progress.Done != want.Done || (progress.DeadEnd != "") != want.DeadEnd ||
		!strings.Contains(progress.Status+" "+progress.DeadEnd, want.Says)) {
		t.Errorf("progress is %+v, want %+v", progress, *want)
	}
}

// changedManifest is the target's document with the case's patch, as `check -f --live` is given it.
func (c ruleCase) changedManifest(t *testing.T, cluster *memoryCluster) []framework.Document {
	t.Helper()
	document := cluster.documents[slices.IndexFunc(cluster.documents, func(d framework.Document) bool {
		return d.Content.GetKind()+"/"+d.Content.GetName() == c.Target
	})]
	original, _ := document.Content.MarshalJSON()
	merged, err := jsonpatch.MergePatch(original, c.Manifest)
	if err == nil {
		err = document.Content.UnmarshalJSON(merged)
	}
	if err != nil {
		t.Fatal(err)
	}
	delete(document.Content.Object, "status")
	fillMetadata(document.Content, true)
	return []framework.Document{document}
}

func (c ruleCase) evaluate(t *testing.T, planner *plan.Planner, cluster *memoryCluster) (got caseResult, found bool) {
	t.Helper()
	if c.Target == "" && c.Request != nil {
		return caseResult{report: c.closeBatch(planner)}, true
	}
	if c.Target == "" {
		return caseResult{report: audit(planner)}, true
	}
	if c.Manifest != nil {
		manifest, err := snapshot.Typed(planner.Snapshot().Documents[0].Content)
		if err != nil {
			t.Fatal(err)
		}
		subjects := planner.SubjectsOf(manifest)
		if len(subjects) == 0 {
			return caseResult{report: planner.CompareBeside(manifest)}, true
		}
		i := slices.IndexFunc(subjects, func(s plan.Subject) bool { return s.Ref.Component == c.Component })
		if i < 0 {
			return got, false
		}
		reports, _ := planner.Compare(subjects[i : i+1])
		return caseResult{report: reports[0]}, true
	}
	subjects, _ := planner.Select(c.selection(t, planner.Snapshot(), cluster))
	if len(subjects) == 0 {
		return got, false
	}
	if c.Request == nil {
		got.report = planner.Assess(subjects[0])
	} else {
		made := planner.Make(subjects[0], c.request())
		got.report, got.steps = made.Report, made.Steps
	}
	if target := subjects[0].Target; c.Progress != nil && target != nil {
		goal := framework.Goal{Count: c.Progress.Count, AtLeast: c.Progress.AtLeast, Updated: c.Progress.Updated}
		got.progress = target.Kind.Progress(planner.Snapshot(), target, goal)
	}
	return got, true
}

func (c ruleCase) request() plan.Request {
	request := *c.Request
	if request.Action == "" {
		request.Action = framework.ActionSet
	}
	request.Selected = request.Selected || request.All
	return request
}

func audit(planner *plan.Planner) api.ReplicaReport {
	audited, gaps := planner.Audit(caseNamespace)
	report := api.ReplicaReport{Findings: planner.GapFindings(gaps)}
	for _, one := range audited {
		report.Findings = append(report.Findings, one.Report.Findings...)
	}
	return report
}

func (c ruleCase) selection(t *testing.T, s *framework.Snapshot, cluster *memoryCluster) plan.Selection {
	t.Helper()
	word, name, _ := strings.Cut(c.Target, "/")
	item := plan.Item{Namespace: caseNamespace, Name: name}
	for _, finder := range framework.Implementing[extension.Finder](s) {
		if finder.Word() == word {
			item.Finder = finder
		}
	}
	for _, object := range cluster.objects {
		if kind := framework.KindOf(object); kind.Kind == word && object.GetName() == name {
			item.Kind, _ = s.APIKind(kind)
			item.Namespace = object.GetNamespace()
		}
	}
	for _, suspender := range framework.Implementing[override.Suspender](s) {
		if suspender.Suspends() == item.Kind.GroupKind() {
			item.Suspender = suspender
		}
	}
	if item.Finder == nil && item.Kind.Empty() {
		t.Fatalf("the case has no object %s", c.Target)
	}
	return plan.Selection{Items: []plan.Item{item}, Component: c.Component, Follow: true}
}

func (c ruleCase) verify(t *testing.T, report api.ReplicaReport) {
	t.Helper()
	text := strings.Join(strings.Fields(plainText(t, report)), " ")
	c.verifyFindings(t, report.Findings)
	if strings.Contains(text, "the built-in profile of") {
		t.Error("an expression of a profile failed")
	}
	if report.Outcome == api.OutcomeFailed && c.Outcome == "" && len(c.Says) == 0 {
		t.Errorf("failed: %s", report.Message)
	}
	if c.Outcome != "" && report.Outcome != c.Outcome {
		t.Errorf("outcome is %q, want %s", report.Outcome, c.Outcome)
	}
	if c.Verdict != "" && (report.Forecast == nil || report.Forecast.Verdict != c.Verdict) {
		t.Errorf("want the verdict %s", c.Verdict)
	}
	if c.Source != "" && (report.Source == nil || report.Source.Type != c.Source) {
		t.Errorf("want the source %s", c.Source)
	}
	if c.Display != "" && (report.Source == nil || report.Source.Display != c.Display) {
		t.Errorf("want the cell %q", c.Display)
	}
	for _, words := range c.Says {
		if !strings.Contains(text, strings.Join(strings.Fields(words), " ")) {
			t.Errorf("does not say %q", words)
		}
	}
	for _, words := range c.Omits {
		if strings.Contains(text, words) {
			t.Errorf("says %q", words)
		}
	}
	if t.Failed() {
		shown, _ := yaml.Marshal(report)
		t.Logf("report:\n%s", shown)
	}
}

func (c ruleCase) verifyFindings(t *testing.T, findings []api.Finding) {
	t.Helper()
	var raised []string
	for _, finding := range findings {
		raised = append(raised, finding.Code, finding.Code+":"+string(finding.Severity))
		if finding.Severity != api.SeverityInfo && (c.Quiet || finding.Remedy == "") {
			t.Errorf("%s is raised in a quiet case, or without a remedy", finding.Code)
		}
	}
	for _, code := range c.Raises {
		if !slices.Contains(raised, code) {
			t.Errorf("does not raise %s", code)
		}
	}
	for _, code := range c.Misses {
		if slices.Contains(raised, code) {
			t.Errorf("raises %s", code)
		}
	}
}

// plainText joins every string of a report, in the order of its fields.
func plainText(t *testing.T, report api.ReplicaReport) string {
	t.Helper()
	encoded, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	decoder := json.NewDecoder(strings.NewReader(string(encoded)))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if words, ok := token.(string); ok {
			text.WriteString(words + " ")
		}
	}
	return text.String()
}
