// Package e2e tests the plugin as users run it: through kubectl, against a real control plane.
package e2e

import (
	"os"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestMain(m *testing.M) {
	os.Exit(harness.Main(m, harness.ServeMetrics))
}
