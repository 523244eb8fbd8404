package postrender

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
)

const head = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"

var (
	five = Edit{Path: []string{"spec", "replicas"}, Value: int64(5), Reason: "override"}
	note = Edit{Path: []string{"metadata", "annotations", "a/b"}, Value: `{"n":3}`}
)

// overrideWeb makes the edits in every object named web.
func overrideWeb(t *testing.T, text string, edits ...Edit) (string, []Replacement, error) {
	t.Helper()
	stream, err := manifest.ReadStream(t.Context(), strings.NewReader(text))
	if err != nil {
		return "", nil, err
	}
	overrides := make([][]Edit, len(stream.Documents))
	for i, document := range stream.Documents {
		if document.Content.GetName() == "web" {
			overrides[i] = edits
		}
	}
	result, replaced, err := Apply(t.Context(), stream, overrides)
	return string(result), replaced, err
}

// layouts hold «before|after» where the text has to change.
var layouts = map[string]string{
	"plain":                      head + "spec:\n  replicas: «3|5»\n",
	"comments and spacing":       "# Source: a.yaml\n---\n\n" + head + "spec:\n    replicas:   «12|5»   # why\n\n\n    paused:  false\n...\n---\n# empty\n",
	"no final line break":        head + "spec:\n  replicas: «3|5»",
	"quoted":                     head + "spec:\n  replicas: «\"3\"|5»\n",
	"empty":                      head + "spec:\n  replicas:«| 5»\n  paused: true\n",
	"empty with a comment":       head + "spec:\n  replicas:«| 5» # none\n",
	"null":                       head + "spec:\n  replicas: «null|5»\n",
	"on the next line":           head + "spec:\n  replicas:\n    «3|5»\n",
	"absent":                     head + "spec:\n  «|replicas: 5\n  »selector: {}\n",
	"absent in a flow":           head + "spec: {«|\"replicas\": 5, »paused: true}\n",
	"empty flow":                 head + "spec: {«|\"replicas\": 5»}\n",
	"null parent":                head + "spec:«| {\"replicas\": 5}»\n",
	"absent parent":              "«|\"spec\": {\"replicas\": 5}\n»" + head,
	"JSON":                       `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web","x":"é日本"},"spec":{"replicas":«3|5»}}`,
	"JSON values":                strings.Repeat(`{"apiVersion": "apps/v1", "kind": "Deployment",`+"\n\t"+`"metadata": {"name": "web", "x": "é\ud83d\ude00"}, "spec" : { «|"replicas": 5, »"a": null}}`+"\n", 2),
	"JSON that Helm 4 annotated": `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web", annotations: {a: 'b'}}, "spec": {"replicas": «2|5»}}`,
	"Latin-1 comment":            "# caf\xe9\n" + head + "spec:\n  replicas: «3|5» # \xe9\n",
	"byte-order marks":           "\uFEFFspec: {replicas: «3|5»}\n" + head + "---\n\uFEFFspec: {replicas: «3|5»}\n" + head,
	"rare line breaks":           "# a\u2028# b\u0085# c\r" + head + "spec:\n  replicas: «3|5»\n",
	"key set twice":              head + "spec:\n  replicas: 2\n  replicas: «3|5»\n",
	"alias":                      head + "x: &count 3\nspec:\n  replicas: «*count|5»\n",
	"unused anchor and tag":      head + "spec:\n  replicas: &count !!int «3|5»\n",
	"merged":                     head + "x: &base {replicas: 3}\nspec:\n  <<: *base\n  «|replicas: 5\n  »paused: true\n",
	"merge after the count":      head + "spec:\n  replicas: 2\n  <<: {replicas: «3|5»}\n",
	"merge in the middle":        head + "spec:\n  replicas: 2\n  <<: {replicas: 3}\n  «|replicas: 5\n  »paused: true\n",
	"merge of other keys":        head + "spec:\n  «|replicas: 5\n  »<<: {paused: true}\n",
	"merge of an alias":          head + "x: &base {replicas: 3}\nspec:\n  <<: «*base|{\"replicas\": 5}»\n",
	"merge of several":           head + "spec:\n  <<: [{«|\"replicas\": 5, »paused: true}, {replicas: 3}]\n",
	"parent is an alias":         head + "x: &spec {replicas: 3}\nspec: «*spec|{\"replicas\": 5}»\n",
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
	got, replaced, err := overrideWeb(t, before,
		Edit{[]string{"spec", "components", "1", "replicas"}, int64(0), "stop"},
		Edit{[]string{"spec", "components", "0", "replicas"}, int64(2), "override"})
	if err != nil || got != after {
		t.Fatalf("got %q, %v", got, err)
	}
	if replaced[0].Rendered != int64(1) || replaced[1].Rendered != nil {
		t.Errorf("rendered counts: %+v", replaced)
	}
}

func TestBoundsInOneMapping(t *testing.T) {
	edits := []Edit{
		{[]string{"spec", "minReplicas"}, int64(4), "pin"},
		{[]string{"spec", "maxReplicas"}, int64(4), "pin"},
		{[]string{"spec", "idleCount"}, nil, "pin"},
	}
	for _, layout := range []string{
		`spec: {«|"maxReplicas": 4, "minReplicas": 4»}`,
		`spec:«| {"maxReplicas": 4, "minReplicas": 4}»`,
		"spec:\n  «|maxReplicas: 4\n  minReplicas: 4\n  »idleCount: «0|null»\n",
		"spec:\n  minReplicas: &n «2|4»\n  maxReplicas: «*n|4»\n  other: «*n|2»\n",
	} {
		before, after := sides(head + layout)
		if got, _, err := overrideWeb(t, before, edits...); err != nil || got != after {
			t.Errorf("got %q, %v, want %q", got, err, after)
		}
	}
}

func TestNoteIsSetAloneAndNotReported(t *testing.T) {
	const value = `"{\"n\":3}"`
	const entry = `"a/b": ` + value
	for _, layout := range []string{
		"metadata:\n  «|annotations: {" + entry + "}\n  »name: web\n",
		"metadata: {«|\"annotations\": {" + entry + "}, »name: web}\n",
		"metadata:\n  name: web\n  annotations:«| {" + entry + "}»\n",
		"metadata:\n  name: web\n  annotations: «~|{" + entry + "}»\n",
		"metadata:\n  name: web\n  annotations: {«|" + entry + "»}\n",
		"metadata:\n  name: web\n  annotations:\n    «|" + entry + "\n    »c: d\n",
		"metadata:\n  name: web\n  annotations:\n    a/b: «\"{\\\"n\\\":1}\"|" + value + "» # c\n",
		"metadata:\n  name: web\n  annotations:\n    a/b: «'it''s\n      long'|" + value + "»\n",
		"metadata:\n  name: web\n  annotations:\n    a/b: «two, plain\n      lines|" + value + "»\n",
		"metadata:\n  name: web\n  annotations:\n    a/b: «>-\n      a block\n      of text|" + value + "»\n    c: d\n",
		"metadata:\n  name: web\n  annotations: &a\n    «|" + entry + "\n    »c: d\npod: «*a|{\"c\": \"d\"}»\n",
		"metadata:\n  name: web\n  annotations: &a«| {" + entry + "}»\npod: «*a|null»\n",
		"metadata: &m\n  «|annotations: {" + entry + "}\n  »name: web\npod:\n  <<: «*m|{\"name\": \"web\"}»\n",
		"pod: &a {c: d}\nmetadata:\n  name: web\n  annotations: «*a|{" + entry + ", \"c\": \"d\"}»\n",
		"pod: &m {annotations: {c: d}}\nmetadata:\n  <<: *m\n  «|annotations: {" + entry + ", \"c\": \"d\"}\n  »name: web\n",
		"metadata: {name: web, annotations: [no place]}\n",
	} {
		before, after := sides("apiVersion: apps/v1\nkind: Deployment\n" + layout + "spec: {replicas: «3|5»}\n")
		got, replaced, err := overrideWeb(t, before, note, five)
		if err != nil || got != after || len(replaced) != 1 {
			t.Errorf("got %q, %v, %v, want %q", got, replaced, err, after)
		}
	}
}

func TestRefusesACountWithNoPlace(t *testing.T) {
	for text, want := range map[string]string{
		head + "spec: text\n":            "no place",
		head + "spec: {replicas: [3]}\n": "no place",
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
		once, _, err := overrideWeb(t, string(text), five, note)
		if err != nil {
			return
		}
		twice, replaced, err := overrideWeb(t, once, five, note)
		if err != nil || len(replaced) > 0 || once != twice {
			t.Fatalf("%q became %q, then %q: %v", text, once, twice, err)
		}
	})
}
