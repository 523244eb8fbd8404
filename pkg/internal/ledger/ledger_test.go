package ledger

import (
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"
)

// A released ledger is looked for under these names for ever.
func TestLayoutOfFormat1(t *testing.T) {
	for key, want := range map[string]string{
		Key("workload", "Deployment.apps", "web"): "workload_Deployment.apps_web in styrmin-ledger-5",
		Key("driver", "acme/shop", "3"):           "driver_acme-shop_3_8a45b7593786fe19 in styrmin-drivers",
	} {
		if got := key + " in " + PageOf(key); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestKeysAreValidAndDistinct(t *testing.T) {
	part := rapid.OneOf(rapid.StringMatching(`[ab_/-]{0,3}`), rapid.StringMatching(`a{190,260}[ab]`), rapid.StringMatching(`[\PC]{0,5}`))
	for seed := range 500 {
		a, b := rapid.SliceOfN(part, 2, 2).Example(seed), rapid.SliceOfN(part, 2, 2).Example(seed+1000)
		key := Key("workload", a...)
		if problems := validation.IsConfigMapKey(key); len(problems) > 0 {
			t.Fatalf("%q: %v", a, problems)
		}
		if key == Key("workload", b...) && (a[0] != b[0] || a[1] != b[1]) {
			t.Fatalf("%q and %q share the key %s", a, b, key)
		}
	}
}

type sample struct {
	By     string `json:"by,omitempty"`
	Count  int    `json:"count,omitempty"`
	Nested struct {
		From int `json:"from,omitempty"`
	} `json:"nested,omitzero"`
}

func TestMerge(t *testing.T) {
	for _, c := range []struct {
		name, stored string
		entry        sample
		want         string
		changed      bool
	}{
		{"new", "", sample{Count: 3}, `{"count":3}`, true},
		{"damaged", `{"count":`, sample{Count: 3}, `{"count":3}`, true},
		{"only the stamp differs", `{"by":"ann","count":3}`, sample{By: "bo", Count: 3}, `{"by":"ann","count":3}`, false},
		{"unknown fields stay", `{"count":2,"later":{"x":1}}`, sample{Count: 3}, `{"count":3,"later":{"x":1}}`, true},
		{"a known field goes", `{"count":2,"later":1}`, sample{}, `{"later":1}`, true},
	} {
		text, changed, err := Merge(c.stored, &c.entry)
		if err != nil || text != c.want || changed != c.changed {
			t.Errorf("%s: got %s, %t, %v; want %s, %t", c.name, text, changed, err, c.want, c.changed)
		}
	}
}

func TestStampKeepsTheEntry(t *testing.T) {
	text, err := Stamp(`{"by":"ann","count":3}`, "id", "bo", time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC))
	for _, field := range []string{`"by":"bo"`, `"count":3`, `"writeId":"id"`, `"at":"2026-01-05T12:00:00Z"`} {
		if err != nil || !strings.Contains(text, field) {
			t.Errorf("%s lacks %s (%v)", text, field, err)
		}
	}
}
