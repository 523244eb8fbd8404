package rawjson

import (
	"strings"
	"testing"
)

func TestAt(t *testing.T) {
	const text = `{"a": {"b": [{"c": 1}], "n": "c", "\u0063": {"d": null}}, "c": 2, "cut": {"e": `
	for path, want := range map[string]string{
		"c": "2", "a.b": `[{"c": 1}]`, "a.c": `{"d": null}`, "a.c.d": "null",
		"d": "", "a.b.c": "", "c.c": "", "a.d": "", "cut": "", "cut.e": "",
	} {
		if got := At([]byte(text), strings.Split(path, ".")...); string(got) != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
