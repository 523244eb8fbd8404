package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

const hostile = "\x1b]0;title\a\x1b[2J\u009b31m\r\b\x7f\t\u202e\u2066\u2028\U000e0041\x9b\nforged"

// poison adds hostile text to every plain string of a value. Constants keep their meaning.
func poison(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() && v.CanSet() {
			v.SetString(v.String() + hostile)
		}
	case reflect.Pointer:
		poison(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			poison(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				poison(v.Field(i))
			}
		}
	}
}

func wantInert(t *testing.T, name, output string) {
	t.Helper()
	if strings.ContainsFunc(output, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) || !utf8.ValidString(output) ||
		strings.Contains(output, "\nforged") || !strings.Contains(output, "forged") {
		t.Errorf("%s printed %.500q", name, output)
	}
}

func TestNoStringOfAReportReachesTheTerminalRaw(t *testing.T) {
	lists := load[map[string]api.ReplicaReportList](t, "outcomes.yaml")
	lists["targets"] = load[api.ReplicaReportList](t, "targets.yaml")
	for name, c := range load[map[string]batchCase](t, "batches.yaml") {
		c.List.Context, c.List.Undo = c.List.Context+hostile, c.List.Undo+hostile
		lists[name] = c.List
	}
	all := maps.Clone(views)
	all["results"] = func(w io.Writer, list api.ReplicaReportList) error { return Results(w, w, list, Command{}) }
	all["json"] = func(w io.Writer, list api.ReplicaReportList) error { return JSON(w, list) }
	for _, list := range lists {
		poison(reflect.ValueOf(list.Items))
	}
	for name, show := range all {
		var out bytes.Buffer
		for _, list := range lists {
			list.Message += hostile
			must(t, show(&out, list))
		}
		wantInert(t, name, out.String())
	}
}

func TestErrorsWarningsAndProgressAreEscaped(t *testing.T) {
	for name, show := range map[string]func(w io.Writer){
		"error":    func(w io.Writer) { Error(w, errors.New(hostile)) },
		"warnings": func(w io.Writer) { must(t, Warnings(w, []api.Finding{{Message: hostile, Remedy: hostile}})) },
		"columns":  func(w io.Writer) { must(t, new(Columns).Print(w, [][]string{{hostile}})) },
		"progress": func(w io.Writer) {
			progress := NewProgress(w)
			progress.Update(api.Target{Display: hostile}, hostile)
			progress.log()
			progress.Close()
		},
	} {
		var out bytes.Buffer
		show(&out)
		wantInert(t, name, out.String())
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	const text = `größe 日本語 → 2 × 8 "a\b" 'c' 😀`
	if got := Escape(text); got != text {
		t.Errorf("got %s", got)
	}
}

func TestJSONDecodesToTheSameText(t *testing.T) {
	want := strings.ToValidUTF8(hostile, "") + "<é&>"
	var out bytes.Buffer
	must(t, JSON(&out, want))
	var got string
	if must(t, json.Unmarshal(out.Bytes(), &got)); got != want {
		t.Errorf("got %q", got)
	}
}

func TestALineBreakInsideACommandDoesNotSplitIt(t *testing.T) {
	var out bytes.Buffer
	must(t, Warnings(&out, []api.Finding{{
		Code: "A", Severity: api.SeverityWarning, Message: "m",
		Remedy: "it's this:  kubectl get 'a'\\''\nreboot\n'\nor that",
	}}))
	if want := "warning: A: m\n  it's this:  kubectl get 'a'\\''\\nreboot\\n'\n  or that\n"; out.String() != want {
		t.Errorf("got %q", &out)
	}
}
