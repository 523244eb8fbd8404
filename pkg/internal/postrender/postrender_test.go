package postrender

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
)

const head = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"

var five = &framework.Override{Count: 5, Path: []string{"spec", "replicas"}}

// overrideWeb applies an override to every object named web.
func overrideWeb(t *testing.T, text string, override *framework.Override) (string, []Replacement, error) {
	t.Helper()
	stream, err := manifest.ReadStream(t.Context(), strings.NewReader(text))
	if err != nil {
		return "", nil, err
	}
	overrides := make([]*framework.Override, len(stream.Documents))
	for i, document := range stream.Documents {
		if document.Content.GetName() == "web" {
			overrides[i] = override
		}
	}
	result, replaced, err := Apply(t.Context(), stream, overrides)
	return string(result), replaced, err
}

// layouts hold «before|after» where the text has to change.
var layouts = map[string]string{
	"plain":                 head + "spec:\n  replicas: «3|5»\n",
	"comments and spacing":  "# Source: a.yaml\n---\n\n" + head + "spec:\n    replicas:   «12|5»   # why\n\n\n    paused:  false\n...\n---\n# empty\n",
	"no final line break":   head + "spec:\n  replicas: «3|5»",
	"quoted":                head + "spec:\n  replicas: «\"3\"|5»\n",
	"empty":                 head + "spec:\n  replicas:«| 5»\n  paused: true\n",
	"empty with a comment":  head + "spec:\n  replicas:«| 5» # none\n",
	"null":                  head + "spec:\n  replicas: «null|5»\n",
	"on the next line":      head + "spec:\n  replicas:\n    «3|5»\n",
	"absent":                head + "spec:\n  «|replicas: 5\n  »selector: {}\n",
	"absent in a flow":      head + "spec: {«|\"replicas\": 5, »paused: true}\n",
	"empty flow":            head + "spec: {«|\"replicas\": 5»}\n",
	"null parent":           head + "spec:«| {\"replicas\": 5}»\n",
	"absent parent":         "«|\"spec\": {\"replicas\": 5}\n»" + head,
	"JSON":                  `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web","x":"é日本"},"spec":{"replicas":«3|5»}}`,
	"JSON values":           strings.Repeat(`{"apiVersion": "apps/v1", "kind": "Deployment",`+"\n\t"+`"metadata": {"name": "web", "x": "é\ud83d\ude00"}, "spec" : { «|"replicas": 5, »"a": null}}`+"\n", 2),
	"byte-order marks":      "\uFEFFspec: {replicas: «3|5»}\n" + head + "---\n\uFEFFspec: {replicas: «3|5»}\n" + head,
	"rare line breaks":      "# a\u2028# b\u0085# c\r" + head + "spec:\n  replicas: «3|5»\n",
	"key set twice":         head + "spec:\n  replicas: 2\n  replicas: «3|5»\n",
	"alias":                 head + "x: &count 3\nspec:\n  replicas: «*count|5»\n",
	"unused anchor and tag": head + "spec:\n  replicas: &count !!int «3|5»\n",
	"merged":                head + "x: &base {replicas: 3}\nspec:\n  <<: *base\n  «|replicas: 5\n  »paused: true\n",
	"look-alikes": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: |\n    ---\n    spec:\n      replicas: 3\n---\n" +
		head + "spec:\n  template: {replicas: 3}\n  replicas: «3|5»\nstatus:\n  replicas: 3\n",
	"list": "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {replicas: 3}}\n" +
		"- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: «3|5»}}\n",
	"already right": head + "spec:\n  replicas: 0x5\n",
	"nothing":       "# only a comment\n",
}

func sides(layout string) (before, after string) {
	for {
		same, rest, found := strings.Cut(layout, "«")
		before, after = before+same, after+same
		if !found {
			return before, after
		}
		var change string
		change, layout, _ = strings.Cut(rest, "»")
		from, to, _ := strings.Cut(change, "|")
		before, after = before+from, after+to
	}
}

func TestOnlyTheCountChanges(t *testing.T) {
	for name, layout := range layouts {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			if name == "absent parent" && lineEnd != "\n" {
				continue // The first line has no line break before it to copy.
			}
			t.Run(name, func(t *testing.T) {
				before, after := sides(strings.ReplaceAll(layout, "\n", lineEnd))
				got, replaced, err := overrideWeb(t, before, five)
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(after, got); diff != "" {
					t.Error(diff)
				}
				if want := strings.Count(layout, "«"); len(replaced) != want {
					t.Errorf("reported %d replacements, want %d", len(replaced), want)
				}
			})
		}
	}
}

func TestSeveralCountsInOneObject(t *testing.T) {
	before, after := sides(head + "spec:\n  components:\n  - «|replicas: 2\n    »name: a\n  - name: b\n    replicas: «1|0»\n")
	got, replaced, err := overrideWeb(t, before, &framework.Override{
		Count: 0, Path: []string{"spec", "components", "1", "replicas"},
		Also: []framework.Override{{Count: 2, Path: []string{"spec", "components", "0", "replicas"}}},
	})
	if err != nil || got != after {
		t.Fatalf("got %q, %v", got, err)
	}
	if replaced[0].Rendered != int64(1) || replaced[1].Rendered != nil {
		t.Errorf("rendered counts: %+v", replaced)
	}
}

func TestRefusesWhatWouldChangeMore(t *testing.T) {
	for text, want := range map[string]string{
		head + "spec:\n  replicas: &n 3\n  minReadySeconds: *n\n": "YAML anchor",
		head + "x: &spec {replicas: 3}\nspec: *spec\n":            "YAML anchor",
		head + "x: &spec {replicas: 3}\nspec:\n  <<: *spec\n":     "YAML anchor",
		head + "spec: text\n":                                     "no place",
		head + "spec: {replicas: [3]}\n":                          "no place",
	} {
		got, _, err := overrideWeb(t, text, five)
		if got != "" || err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "stdin:1: document 1: cannot set a count in deployment/web") {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}

// FuzzApply demands that a result has the count, and that applying it again changes nothing.
func FuzzApply(f *testing.F) {
	for _, layout := range layouts {
		before, _ := sides(layout)
		f.Add([]byte(before))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		once, _, err := overrideWeb(t, string(text), five)
		if err != nil {
			return
		}
		twice, replaced, err := overrideWeb(t, once, five)
		if err != nil || len(replaced) > 0 || once != twice {
			t.Fatalf("%q became %q, then %q: %v", text, once, twice, err)
		}
	})
}
