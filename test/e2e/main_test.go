// Package e2e tests the plugin as users run it: through kubectl, against a real control plane.
package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

func TestMain(m *testing.M) {
	roles, gitops := filepath.Join(testbed.Root(), "docs", "roles.yaml"), filepath.Join(testbed.Root(), "test", "e2e", "testdata", "gitops.yaml")
	// These keep the promises to programs and to ledgers.
	harness.Slice(6, "^Test(Outside|Release)")
	os.Exit(harness.Main(m, harness.ServeMetrics, harness.Install(roles, gitops)))
}
