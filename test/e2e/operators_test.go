package e2e

import (
	"context"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/standin"
)

// startStandIn runs an operator's stand-in in the test's namespace, for as long as the test does.
func startStandIn(h *harness.H, operator standin.Operator) {
	ctx, stop := context.WithCancel(h.Context())
	ended := make(chan error)
	go func() { ended <- standin.Run(ctx, h.Config, h.Namespace, operator) }()
	h.Cleanup(func() {
		stop()
		if err := <-ended; err != nil {
			h.Errorf("the stand-in failed: %v", err)
		}
	})
}

func holdStandIn(h *harness.H, target string) {
	h.Kubectl("annotate", target, standin.HoldAnnotation+"=true")
}

func releaseStandIn(h *harness.H, target string) {
	h.Kubectl("annotate", target, standin.HoldAnnotation+"-")
}

// standInTimeout is the time-out of a wait that is meant to run out.
const standInTimeout = "--timeout=2s"
