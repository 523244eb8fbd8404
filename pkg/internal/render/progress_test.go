package render

import (
	"bytes"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

func TestProgressOffATerminalPrintsEachChangeOnce(t *testing.T) {
	var out bytes.Buffer
	progress := NewProgress(&out)
	var waits sync.WaitGroup
	for i := range 10 {
		waits.Go(func() {
			for _, status := range []string{"ready 1/2", "ready 1/2", "ready 2/2"} {
				progress.Update(api.Target{Display: "deployment/web" + strconv.Itoa(i)}, status)
			}
		})
	}
	waits.Wait()
	progress.Close()
	progress.Update(api.Target{Display: "deployment/late"}, "ready 0/2")
	text := out.String()
	if strings.Count(text, "\n") != 20 || strings.Count(text, "deployment/web3: ready ") != 2 || strings.Contains(text, "\x1b") {
		t.Errorf("got\n%s", text)
	}
}
