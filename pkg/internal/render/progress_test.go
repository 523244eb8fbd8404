package render

import (
	"bytes"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// The clock is synctest's, so no time passes.
func TestProgressOffATerminalIsSilentAtFirstAndThenPrintsALineEveryTenSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		progress := NewProgress(&out)
		web := func(i int) api.Target { return api.Target{Display: "deployment/web" + strconv.Itoa(i)} }
		after := func(pause time.Duration, want string) {
			t.Helper()
			time.Sleep(pause)
			synctest.Wait()
			progress.mutex.Lock()
			defer progress.mutex.Unlock()
			if got := out.String(); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
			out.Reset()
		}
		for i := range 10 {
			progress.Update(web(i), "ready 0/2")
		}
		after(1900*time.Millisecond, "")
		after(100*time.Millisecond, "waiting for deployment/web0: ready 0/2; deployment/web1: ready 0/2; deployment/web2: ready 0/2; and 7 more (2s)\n")
		var waits sync.WaitGroup
		for i := range 9 {
			waits.Go(func() { progress.Update(web(i), "") })
		}
		waits.Wait()
		progress.Update(web(9), "ready 1/2")
		after(9*time.Second, "")
		after(time.Second, "waiting for deployment/web9: ready 1/2 (12s)\n")
		after(10*time.Second, "waiting for deployment/web9: ready 1/2 (22s)\n")
		progress.Close()
		progress.Update(web(0), "ready 0/2")
		after(time.Minute, "")
	})
}
