package interleavings

import (
	"fmt"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// TestParkingOverlaps lets "--stop --all" and "--start --all" overlap on many Deployments, in both orders.
func TestParkingOverlaps(t *testing.T) {
	deployments := 10
	if runsAll() {
		deployments = 100
	}
	for _, order := range [][2]command{{stopAll, startAll}, {startAll, stopAll}} {
		t.Run(fmt.Sprintf("%s, then %s", order[0], order[1]), func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				for i := range deployments {
					createDeployment(h, fmt.Sprint("app-", i), ownCount(i), false)
				}
				// Each Deployment takes at least two writes, so these fall early, midway and late.
				for _, write := range []int{2, deployments, 2*deployments - 2} {
					park(h, order, write, deployments)
				}
			}, harness.LocalOnly)
		})
	}
}

func ownCount(i int) int32 { return int32(1 + i%5) }

// park starts the second command at one of the first's writes: once while both run freely, and once for each fate
// while that write is held.
func park(h *harness.H, order [2]command, write, deployments int) {
	proxy := startProxy(h)
	defer proxy.Close()
	first, second := state{}.line(order[0]), state{}.line(order[1])
	overlaps := map[string]func(*harness.H){"both run": func(h *harness.H) { race(h, proxy, first, second, write) }}
	for _, end := range []fate{goesOn, killed} {
		overlaps["the first is held and "+string(end)] = func(h *harness.H) {
			overlap{held: first, before: write, second: second, fate: end}.run(h, proxy)
		}
	}
	for name, run := range overlaps {
		if h.Failed() {
			return
		}
		h.Sub(fmt.Sprintf("at write %d, %s", write, name), func(h *harness.H) {
			if order[0] == startAll {
				state{}.run(h, stopAll).Exits(0)
			}
			run(h)
			state{}.run(h, startAll).Exits(0)
			wantOwnCounts(h, deployments)
		})
	}
}

// race holds the first command at a write only until the second makes its first request.
func race(h *harness.H, proxy *faultproxy.Proxy, first, second string, write int) {
	other := startProxy(h)
	defer other.Close()
	reached, arrived := make(chan struct{}), make(chan struct{})
	release := sync.OnceFunc(func() { close(arrived) })
	defer release()
	other.Inject(func(faultproxy.Request) faultproxy.Fault {
		release()
		return nil
	})
	writes := 0
	proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
		if !request.Write {
			return nil
		}
		if writes++; writes == write {
			close(reached)
		}
		if writes < write {
			return nil
		}
		return faultproxy.Following(func() { <-arrived }, proxy.Pass)
	})
	process := h.WithServer(proxy.URL).StartStyrmin(first)
	select {
	case <-reached:
	case <-time.After(harness.Patience):
		h.Fatalf("it never came to write %d:\n%s", write, process.Output())
	}
	h.WithServer(other.URL).Styrmin(second)
	process.Wait()
}

func wantOwnCounts(h *harness.H, deployments int) {
	list, err := h.Client.AppsV1().Deployments(h.Namespace).List(h.Context(), metav1.ListOptions{})
	h.Must(err)
	counts := map[string]int32{}
	for _, item := range list.Items {
		counts[item.Name] = *item.Spec.Replicas
	}
	for i := range deployments {
		if name := fmt.Sprint("app-", i); counts[name] != ownCount(i) {
			h.Errorf("%s has %d after --start --all, want %d", name, counts[name], ownCount(i))
		}
	}
}
