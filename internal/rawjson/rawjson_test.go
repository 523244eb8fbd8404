package rawjson

import (
	"strings"
	"testing"
)

func TestAt(t *testing.T) {
	const text = `{"a": {"b": [{"c": 1}], "n": "c", "\u0063": {"d": null}}, "c": 2, "cut": {"e": `
	for path, want := range map[string]string{
		"c": "2", "a.b": `[{"c": 1}]`, "a.c": `{"d": null}`, "a.c.d": "null", "a.b.0.c": "1", "a.n": `"c"`,
		"a.b.1": "", "a.b.2": "", "a.b.-1": "", "a.0": "",
		"d": "", "a.b.c": "", "c.c": "", "a.d": "", "cut": "", "cut.e": "",
	} {
		if got := At(text, strings.Split(path, ".")...); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
