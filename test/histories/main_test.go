// Package histories proves that no sequence of our commands, other people's edits and deploys loses or misapplies
// a count. A seeded generator takes steps on the real control plane, and a model of the documented rules judges
// each. The model shares no code with the plugin.
package histories

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

const (
	stepsPerHistory = 20
	// quickSteps gives each tool a history.
	quickSteps = 180
	// atOnce is high because a history often waits for the HPA's controller.
	atOnce = 9
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

func TestHistories(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		first, steps := seedAndSteps(h)
		h.Must(os.Symlink(chartDir, filepath.Join(h.Home, "chart")))
		for _, major := range []int{3, 4} {
			helm, err := testbed.Helm(h.Context(), major)
			h.Must(err)
			withHelmPlugins(h, major).Styrmin("post-render --install --helm", helm).Exits(0)
		}

		counts := &tally{counts: map[string]map[string]int{}}
		eachHistory(h, first, steps, func(h *harness.H, seed uint64, steps int) { runHistory(h, seed, steps, counts) })
		h.Log(counts)
	}, harness.LocalOnly)
}

func seedAndSteps(h *harness.H) (first, steps int) {
	steps = quickSteps
	if os.Getenv("STYRMIN_TEST_SEED") != "" {
		steps = stepsPerHistory
	}
	return setting(h, "STYRMIN_TEST_SEED", 1), setting(h, "STYRMIN_TEST_STEPS", steps)
}

// eachHistory spreads the steps over seeds, each in a namespace of its own.
func eachHistory(h *harness.H, first, steps int, run func(h *harness.H, seed uint64, steps int)) {
	var group errgroup.Group
	group.SetLimit(atOnce)
	for seed := first; steps > 0; seed, steps = seed+1, steps-stepsPerHistory {
		length := min(steps, stepsPerHistory)
		group.Go(func() error {
			h.Sub(fmt.Sprint("seed ", seed), func(h *harness.H) { run(h.NewNamespace(), uint64(seed), length) })
			return nil
		})
	}
	h.Must(group.Wait())
}

func setting(h *harness.H, variable string, fallback int) int {
	text := os.Getenv(variable)
	if text == "" {
		return fallback
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < 1 {
		h.Fatalf("%s is %q: want a whole number of 1 or more", variable, text)
	}
	return number
}

// tally counts what the histories covered, by section and name.
type tally struct {
	mutex  sync.Mutex
	counts map[string]map[string]int
}

func (t *tally) add(section string, names ...string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.counts[section] == nil {
		t.counts[section] = map[string]int{}
	}
	for _, name := range names {
		t.counts[section][name]++
	}
}

func (t *tally) String() string {
	var text strings.Builder
	for _, section := range []string{"histories", "steps", "rules"} {
		total := 0
		fmt.Fprintf(&text, "\n%s:\n", section)
		for _, name := range slices.Sorted(maps.Keys(t.counts[section])) {
			fmt.Fprintf(&text, "%6d  %s\n", t.counts[section][name], name)
			total += t.counts[section][name]
		}
		fmt.Fprintf(&text, "%6d  in all\n", total)
	}
	return text.String()
}
