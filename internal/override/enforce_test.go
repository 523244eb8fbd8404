package override

import (
	"encoding/json"
	"flag"
	"maps"
	"math"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	web    = &appsv1.Deployment{TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}, ObjectMeta: metav1.ObjectMeta{Name: "web"}}
	scaler = &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: "web", UID: "1"}}
)

// world is a workload, its autoscaler and a ledger.
type world struct {
	framework.Store
	t      *rapid.T
	pauses bool
	values Values
	count  int32
	ledger map[string]string
}

func newWorld(t *rapid.T) world {
	w := world{t: t, pauses: rapid.Bool().Draw(t, "pauses"), values: Values{}, ledger: map[string]string{}}
	w.count = rapid.Int32Range(1, 4).Draw(t, "count")
	w.values[Max] = rapid.Int32Range(w.count, 6).Draw(t, "max")
	w.values.Set(Min, rapid.Ptr(rapid.Int32Range(1, w.count), true).Draw(t, "min"))
	if _, hasMin := w.values[Min]; w.pauses && hasMin {
		w.values.Set(Idle, rapid.Ptr(rapid.Just[int32](0), true).Draw(t, "idle"))
	}
	return w
}

func (w world) system() *System {
	sys := &System{Word: "scaler", Paths: map[Setting][]string{Min: {"min"}, Max: {"max"}}, DefaultMin: 1}
	if w.pauses {
		sys.Paths[Idle], sys.Paths[Paused], sys.DefaultMin = []string{"idle"}, []string{"paused"}, 0
	}
	sys.Find = func(*framework.Snapshot, string, Ref) ([]Scaler, framework.Read) {
		return []Scaler{{scaler, w.values}}, framework.Read{State: framework.Loaded}
	}
	return sys
}

func (w world) Objects(q framework.Query) ([]framework.Object, framework.Read) {
	page := &corev1.ConfigMap{Data: map[string]string{"format": "1"}}
	for key, entry := range w.ledger {
		if framework.LedgerPage(key) == q.Name {
			page.Data[key] = entry
		}
	}
	return []framework.Object{page}, framework.Read{State: framework.Loaded}
}

func (world) Remember(_ any, build func() any) any { return build() }

func (w world) Distrust(err error) { w.t.Fatalf("wrote an entry that it rejects: %v", err) }

// run carries out a request as the engine would, and is killed after so many writes.
func (w world) run(request framework.Request, writes int) world {
	c := &framework.Change{Request: request, From: w.count, To: request.Count}
	if request.Action == framework.ActionClear {
		c.To = w.count
	}
	sys, before := w.system(), Scaler{scaler, w.values}
	sys.enforce(&framework.Snapshot{Store: w}, &framework.Target{Ref: api.Target{Namespace: "shop"}, Count: &framework.CountField{Object: web}}, c)
	if slices.ContainsFunc(c.Findings, func(f api.Finding) bool { return f.Code != ruleFloorAtMaximum.Code }) {
		w.t.Fatalf("nobody else has changed anything, yet: %v", c.Findings)
	}
	for _, step := range []func(){
		func() { w.store(c.Save) },
		func() { w.values = sys.After(before, c) },
		func() { w.count = c.To },
		func() { w.store(c.Forget) },
	} {
		if writes--; writes >= 0 {
			step()
		}
	}
	if !sys.consistent(w.values) {
		w.t.Fatalf("the API server would refuse %v", w.values)
	}
	return w
}

func (w *world) store(writes []framework.Write) {
	w.ledger = maps.Clone(w.ledger)
	for _, write := range writes {
		stored, _ := write.(framework.LedgerWrite)
		if delete(w.ledger, stored.Key); stored.Entry != nil {
			text, _ := json.Marshal(stored.Entry)
			w.ledger[stored.Key] = string(text)
		}
	}
}

const whole = math.MaxInt

var requests = rapid.Custom(func(t *rapid.T) framework.Request {
	count := rapid.Int32Range(1, 9).Draw(t, "count")
	return rapid.SampledFrom([]framework.Request{
		{Action: framework.ActionSet, Count: count, Hold: framework.HoldPin},
		{Action: framework.ActionSet, Count: count, Hold: framework.HoldFloor},
		{Action: framework.ActionStart, Count: count},
		{Action: framework.ActionStop},
		{Action: framework.ActionClear},
	}).Draw(t, "request")
})

// afterCrashes returns a world before and after commands that were killed at any point.
func afterCrashes(t *rapid.T) (first, last world) {
	first = newWorld(t)
	last = first
	for _, request := range rapid.SliceOfN(requests, 0, 6).Draw(t, "requests") {
		last = last.run(request, rapid.IntRange(1, 4).Draw(t, "writes"))
	}
	return first, last
}

func check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

func TestNoCrashLosesASetting(t *testing.T) {
	check(t, func(t *rapid.T) {
		first, w := afterCrashes(t)
		w = w.run(framework.Request{Action: framework.ActionClear}, whole).run(framework.Request{Action: framework.ActionStart, Count: 1}, whole)
		entry := w.ledger["hold_scaler_Deployment.apps_web"]
		if !maps.Equal(w.values, first.values) || entry != "" {
			t.Fatalf("left %v and the entry %q, want %v and none", w.values, entry, first.values)
		}
	})
}

func TestTheSameCommandCompletesOneThatWasKilled(t *testing.T) {
	check(t, func(t *rapid.T) {
		_, w := afterCrashes(t)
		request := requests.Draw(t, "request")
		want := w.run(request, whole)
		got := w.run(request, rapid.IntRange(1, 3).Draw(t, "writes")).run(request, whole)
		if !maps.Equal(got.values, want.values) || request.Hold != "" && got.count != want.count {
			t.Fatalf("left %d under %v, want %d under %v", got.count, got.values, want.count, want.values)
		}
	})
}

func TestAFloorNeverLowersACountThatItsAutoscalerAllows(t *testing.T) {
	check(t, func(t *rapid.T) {
		_, w := afterCrashes(t)
		allowed := w.system().Bounds(w.values).Contains(w.count)
		floor := rapid.Int32Range(1, 9).Draw(t, "floor")
		after := w.run(framework.Request{Action: framework.ActionSet, Count: floor, Hold: framework.HoldFloor}, whole)
		bounds := w.system().Bounds(after.values)
		if after.count < max(w.count, floor) || bounds.Min < floor || allowed && !bounds.Contains(after.count) {
			t.Fatalf("a floor of %d took %d to %d under %v", floor, w.count, after.count, after.values)
		}
	})
}
