package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// isDiscovery matches /api and /apis, and the document of one group version.
func isDiscovery(request faultproxy.Request) bool {
	depth := strings.Count(request.Line, "/")
	return depth == 1 || request.Line == "GET /api/v1" || (depth == 3 && strings.HasPrefix(request.Line, "GET /apis/"))
}

func TestDiscoveryBehindAProxy(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 0))
		for name, faultOf := range map[string]func(*faultproxy.Proxy) faultproxy.Fault{
			"faithful": func(p *faultproxy.Proxy) faultproxy.Fault { return p.Pass },
			"etagless": func(p *faultproxy.Proxy) faultproxy.Fault { return p.WithoutETags },
			"old":      func(p *faultproxy.Proxy) faultproxy.Fault { return p.PlainJSON },
		} {
			h.Sub(name, func(h *harness.H) {
				proxy := faultProxy(h)
				proxied := h.WithServer(proxy.URL)
				pick := func(request faultproxy.Request) faultproxy.Fault {
					if isDiscovery(request) {
						return faultOf(proxy)
					}
					return nil
				}
				proxy.Inject(pick)
				proxied.Styrmin("scale deploy/web --replicas=1 --dry-run=server").Exits(0)

				proxy.Inject(pick)
				proxied.Styrmin("get deploy/web").Exits(0)
				asked := slices.DeleteFunc(proxy.Seen(), func(r faultproxy.Request) bool { return !isDiscovery(r) })
				if name == "faithful" && len(asked) != 1 {
					h.Errorf("a warm cache is checked with %v", asked)
				}
				if reads := watchCount(proxy, "GET", "/deployments/web"); reads != 1 {
					h.Errorf("the target was read %d times", reads)
				}

				// All are in one group, so the list of groups does not show the later ones.
				h.Apply(fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: %[1]sflocks.discovery.example.com},
  spec: {group: discovery.example.com, scope: Namespaced, names: {kind: F%[1]s, plural: %[1]sflocks},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}},
      subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}}]}}`, name))
				h.WaitDiscovery()
				proxied.Styrmin("get " + name + "flocks").Exits(0).StderrContains("No scalable resources")
			})
		}
	}, harness.Alone, harness.LocalOnly)
}

func TestDiscoveryInTheOlderFormWithAGroupThatFails(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 0))
		proxy := faultProxy(h)
		proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
			switch {
			case request.Line == "GET /apis/batch/v1":
				return faultproxy.Status(503)
			case isDiscovery(request):
				return proxy.PlainJSON
			default:
				return nil
			}
		})
		h.WithServer(proxy.URL).Styrmin("get deploy/web").Exits(0)
		h.WithServer(proxy.URL).Styrmin("get cronjobs").Exits(1).StderrContains("does not answer", "batch")
	}, harness.LocalOnly)
}
