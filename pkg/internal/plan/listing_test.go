package plan_test

import (
	"slices"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// A listing skips reads for speed. That may leave it without an answer, but never gives it another.
func TestAListingAgreesWithTheFullReport(t *testing.T) {
	for _, file := range loadCaseFiles(t) {
		for _, c := range file.Cases {
			if c.in("offline") || c.Manifest != nil || c.Unlisted {
				continue // Manifests are never listed.
			}
			t.Run(file.name+"/"+c.Name, func(t *testing.T) {
				t.Parallel()
				compareListing(t, c.withDepth("wide", "brief").run(t, file).report, c.withDepth().run(t, file).report)
			})
		}
	}
}

func (c ruleCase) withDepth(modes ...string) ruleCase {
	others := slices.DeleteFunc(slices.Clone(c.Mode), func(mode string) bool { return mode == "wide" || mode == "brief" })
	c.Mode = slices.Concat(others, modes)
	return c
}

func compareListing(t *testing.T, listed, full api.ReplicaReport) {
	t.Helper()
	got, want := verdictOf(listed), verdictOf(full)
	if got != want && got != api.VerdictUnknown && want != api.VerdictUnknown {
		t.Errorf("the verdict is %s in a listing, and %s in full", got, want)
	}
	gotErrors, wantErrors := errorCodes(listed), errorCodes(full)
	invented := slices.ContainsFunc(gotErrors, func(code string) bool { return !slices.Contains(wantErrors, code) })
	if invented || (got != api.VerdictUnknown && !slices.Equal(gotErrors, wantErrors)) {
		t.Errorf("the errors are %v in a listing, and %v in full", gotErrors, wantErrors)
	}
}

func verdictOf(report api.ReplicaReport) api.Verdict {
	if report.Forecast == nil {
		return ""
	}
	return report.Forecast.Verdict
}

func errorCodes(report api.ReplicaReport) []string {
	var codes []string
	for _, finding := range report.Findings {
		if finding.Severity == api.SeverityError {
			codes = append(codes, finding.Code)
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}
