// Package interleavings proves that commands which overlap, or are killed, never lose the way back. It holds one
// command before each of its writes while another runs, and then asks --start and --clear for the original.
package interleavings

import (
	"os"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

func runsAll() bool { return os.Getenv("STYRMIN_TEST_INTERLEAVINGS") == "all" }
