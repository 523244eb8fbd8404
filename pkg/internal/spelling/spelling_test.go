package spelling

import (
	"strings"
	"testing"
)

func TestHint(t *testing.T) {
	names := []string{"web", "api", "a", "checkout", "shop-worker", "worker-eu", "prod-checkout"}
	for typed, want := range map[string]string{
		"wob": "web", "wbe": "web", "Web": "web", "chekcout": "checkout", "checkuot-": "", "worker": "shop-worker or worker-eu",
		"db": "", "b": "", "cart": "", "": "", strings.Repeat("w", 1<<20): "",
	} {
		if want != "" {
			want = "; did you mean " + want + "?"
		}
		if got := Hint(typed, "", names); got != want {
			t.Errorf("%.20q: got %q, want %q", typed, got, want)
		}
	}
}
