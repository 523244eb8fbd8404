package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestAClosedPipeDoesNotHideAWrite(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.Plugin()
		reader, closed, err := os.Pipe()
		h.Must(err)
		h.Must(reader.Close())
		defer func() { h.Must(closed.Close()) }()
		exits := func(want int, line string) {
			command := exec.CommandContext(h.Context(), filepath.Join(h.BinDir(), "kubectl"), strings.Fields("styrmin "+line)...)
			command.Env, command.Stdout, command.Stderr = h.Environ(), closed, closed
			if err := command.Run(); command.ProcessState.ExitCode() != want {
				h.Errorf("%s: want exit code %d, got %v", line, want, err)
			}
		}
		exits(5, "scale deploy/web --replicas=2")
		h.WantReplicas("deploy/web", 2)
		exits(5, "scale deploy/web --replicas=3 --wait=false -o json")
		exits(2, "scale deploy/web --replicas=300")
		exits(1, "scale deploy/web --replicas=4 --dry-run=client")
		h.WantReplicas("deploy/web", 3)
	})
}

func TestThePasswordInAServersAddressIsNeverPrinted(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		proxy := faultProxy(h)
		host := strings.TrimPrefix(proxy.URL, "http://")
		// Basic authentication is not the API server's, so the proxy takes it off.
		proxy.Inject(func(faultproxy.Request) faultproxy.Fault {
			return func(w http.ResponseWriter, r *http.Request, act func()) {
				r.Header.Del("Authorization")
				proxy.Pass(w, r, act)
			}
		})
		for _, address := range []string{"http://me:CANARY@" + host, "me:CANARY@" + host} {
			const refused = "scale deploy/web --replicas=300 -v=10"
			h.WithServer(address).Styrmin(refused).Exits(2).StderrContains(host + "/apis").Lacks("CANARY")
			h.WithServer(proxy.URL).Styrmin(refused, "--server="+address).Exits(2).StderrContains("--server=").Lacks("CANARY")
		}
	}, harness.LocalOnly)
}
