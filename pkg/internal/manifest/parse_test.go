package manifest

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const (
	web     = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: wéb😀\nspec:\n  replicas: 3\n"
	webJSON = `{"apiVersion": "apps\/v1", "kind": "Deployment", "metadata": {"name": "w\u00e9b\ud83d\ude00"},` + "\n\t" + `"spec": {"replicas": 3}}`
	secret  = "apiVersion: v1\nkind: Secret\nstringData:\n"
)

func parseText(text string) ([]framework.Document, error) {
	r := &reader{}
	err := r.stream(context.Background(), "f.yaml", strings.NewReader(text), false)
	return r.Documents, err
}

func mustParse(t *testing.T, text string) []framework.Document {
	t.Helper()
	documents, err := parseText(text)
	if err != nil {
		t.Fatal(err)
	}
	return documents
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func indented(text string) string {
	return "- " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ") + "\n"
}

// savedForms all hold the same object twice. The number is the line of the second count.
var savedForms = map[string]struct {
	text string
	line int
}{
	"clean":                      {web + "---\n" + web, 13},
	"CRLF":                       {strings.ReplaceAll(web+"---\n"+web, "\n", "\r\n"), 13},
	"UTF-8 mark":                 {"\uFEFF" + web + "---\n" + web, 13},
	"joined marks":               {"\uFEFF" + web + "\uFEFF---\n" + web, 13},
	"UTF-16LE":                   {utf16(unicode.LittleEndian, web+"---\n"+web), 13},
	"UTF-16BE":                   {utf16(unicode.BigEndian, web+"---\n"+web), 13},
	"empty documents":            {"# a\n---\n---\n" + web + "...\n--- # b\n# c\n---\nnull\n---\n" + web + "---\n", 21},
	"JSON values":                {webJSON + "\n" + webJSON + "\n", 4},
	"JSON List":                  {`{"apiVersion": "v1", "kind": "List", "items": [` + "\n" + webJSON + ",\n" + webJSON + "]}", 5},
	"JSON documents":             {"---\n" + webJSON + "\n---\n" + webJSON + " # a\n...\n", 6},
	"JSON that Helm 4 annotated": {strings.Repeat(`{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {name: 'wéb😀'}, "spec": {"replicas": 3}}`+"\n---\n", 2), 3},
	"indented JSON":              {"\t" + webJSON + "\n\t" + webJSON, 4},
	"CR":                         {strings.ReplaceAll(web+"---\n"+web, "\n", "\r"), 13},
	"Latin-1 comment":            {"# caf\xe9\n" + web + "---\n" + web, 14},
	"merge after a key":          {web + "---\n" + strings.Replace(web, "replicas: 3", "replicas: 2\n  <<: [{replicas: 3}, {replicas: 4}]", 1), 14},
	"List":                       {"apiVersion: v1\nkind: List\nitems:\n" + indented(web) + indented(web), 15},
	"typed list":                 {"apiVersion: apps/v1\nkind: DeploymentList\nitems:\n" + strings.Repeat("- {metadata: {name: wéb😀}, spec: {replicas: 3.0}}\n", 2), 5},
	"aliases":                    {"apiVersion: v1\nkind: List\nitems:\n- &w\n  " + indented(web)[2:] + "- {<<: *w, spec: {replicas: 3}}\n", 11},
}

func TestSavedFormsGiveTheSameObjects(t *testing.T) {
	want := map[string]any{
		"apiVersion": "apps/v1", "kind": "Deployment",
		"metadata": map[string]any{"name": "wéb😀"}, "spec": map[string]any{"replicas": int64(3)},
	}
	for name, form := range savedForms {
		t.Run(name, func(t *testing.T) {
			documents := mustParse(t, form.text)
			if len(documents) != 2 {
				t.Fatalf("got %d documents", len(documents))
			}
			for _, document := range documents {
				if diff := cmp.Diff(want, document.Content.Object); diff != "" {
					t.Error(diff)
				}
			}
			if line := documents[1].Line("spec", "replicas"); line != form.line {
				t.Errorf("the count is on line %d, want %d", line, form.line)
			}
		})
	}
}

func TestScalarsAreReadAsKubectlReadsThem(t *testing.T) {
	for value := range strings.FieldsSeq(`3 -3 +3 010 0x10 0o10 1_000 3.0 3.5 1e3 "3" '3' yes "yes" off n true ~ null 2026-01-05 1:30 500m
		2147483648 9223372036854775807 1e30 089 0b11 .5 v1.2 1.2.3`) {
		text := "apiVersion: v1\nkind: A\nvalue: " + value + "\n"
		var want map[string]any
		if err := utilyaml.Unmarshal([]byte(text), &want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, mustParse(t, text)[0].Content.Object); diff != "" {
			t.Errorf("%s: %s", value, diff)
		}
	}
}

func TestLinesAndKeys(t *testing.T) {
	d := mustParse(t, "\napiVersion: styrmin/v1\nkind: ApplicationDriver\nspec:\n  z: 1\n  list:\n  - a\n  - name: b\n    count: 2\n  a: 1\n")[0]
	got := []int{d.Line(), d.Line("spec"), d.Line("spec", "list", "1", "count"), d.Line("spec", "list", "1", "absent"), d.Line("spec", "list", "7")}
	if diff := cmp.Diff([]int{2, 4, 9, 8, 6}, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"z", "list", "a"}, d.Keys("spec")); diff != "" {
		t.Error(diff)
	}
	if keys := append(d.Keys("spec", "absent"), d.Keys("spec", "list")...); keys != nil {
		t.Errorf("what is not a mapping has the keys %v", keys)
	}
}

// Documents share a parser, and nothing of one may reach the next.
func TestADocumentReadsTheSameAmongOthersAsAlone(t *testing.T) {
	const head = "apiVersion: v1\nkind: A\n"
	bodies := []string{"a: |+\n  kept\n\n", "a: >\n  folded\n", "a: &x 1\nb: *x\n", "a: &x 2\n", "a: plain\n  goes on\n", "a:\n", "a: |\n  last"}
	documents := mustParse(t, head+strings.Join(bodies, "---\n"+head))
	if len(documents) != len(bodies) {
		t.Fatalf("got %d documents", len(documents))
	}
	for i, body := range bodies {
		var want map[string]any
		if err := utilyaml.Unmarshal([]byte(head+body), &want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, documents[i].Content.Object); diff != "" {
			t.Errorf("%q: %s", body, diff)
		}
	}
	for _, broken := range []string{"a: *x\n", "a: \"open\n", "a: [1,\n", "a: 1\n%TAG ! tag:example.com,2000:\n"} {
		_, err := parseText(head + "a: &x 1\n---\n" + head + broken + "---\n" + head + "b: \"2]\"\n")
		if err == nil || !strings.Contains(err.Error(), "document 2: not valid YAML") {
			t.Errorf("%q: got %v", broken, err)
		}
	}
}

// The first question about a line parses only the top of a document.
func TestTheLineOfACountIsNotThatOfALookalike(t *testing.T) {
	for text, want := range map[string]int{
		"# replicas: 1\nspec:\n  replicas: 2\n":                           5,
		"note: |\n  spec:\n    replicas: 1\nspec:\n  replicas: 2\n":       7,
		"note: \"a\n  replicas: 1\"\nspec:\n  replicas: 2\n":              6,
		"status: {replicas: 1}\nspec:\n  minreplicas: 1\n  replicas: 2\n": 6,
		"spec: {replicas: 2,\n  paused: true}\n":                          3,
		"spec:\n  \"replicas\" : 2\n":                                     4,
		"spec:\n  replicas: 1\n  replicas: 2\n":                           5,
		"spec:\n  replicas: 1\nspec:\n  paused: true\n":                   5,
		"spec:\n  replicas: 1\n<<:\n  spec: {paused: true}\n":             6,
	} {
		input, err := Survey(t.Context(), Sources{Paths: []string{"-"}, Stdin: strings.NewReader("apiVersion: v1\nkind: A\n" + text)}, nil)
		if err != nil || len(input.Documents) != 1 {
			t.Fatalf("%q: %v, %v", text, input.Broken, err)
		}
		if got := input.Documents[0].Line("spec", "replicas"); got != want {
			t.Errorf("%q: got line %d, want %d", text, got, want)
		}
	}
}

var brokenForms = map[string]string{
	web + "---\n" + secret + "  a: hunter2\n b: c\n":  "f.yaml:12: document 2: not valid YAML: did not find expected key",
	secret + "  a: hunter2: c\n":                      "f.yaml:4: document 1: not valid YAML: mapping values are not allowed",
	secret + "\ta: hunter2\n":                         "f.yaml:4: document 1: not valid YAML: found character that cannot start any token",
	secret + "  a: *hunter2\n":                        "f.yaml:4: document 1: not valid YAML: an alias names no anchor",
	secret + "  a: !!int hunter2\n":                   "f.yaml:4: document 1: not valid YAML: a value does not fit its tag",
	secret + "  a: hunter2\n  b: c\n  a: hunter2\n":   `f.yaml:6: document 1: the key "a" is already set on line 4`,
	secret + "  a: {{ hunter2 }}\n":                   "f.yaml:4: document 1: not valid YAML: a key must be a string; if this is a template, render it first",
	secret + "  a: hunter2\x1b x\n":                   "f.yaml:4: document 1: not valid YAML: it has a control character",
	secret + "  a: .inf\n":                            "f.yaml:1: document 1: a number must be finite",
	secret + "  <<: hunter2\n":                        "f.yaml:4: document 1: not valid YAML: << can only merge mappings",
	web + web:                                         `f.yaml:7: document 1: the key "apiVersion" is already set on line 1`,
	web + "---\nkind: Secret\n":                       "f.yaml:8: document 2: apiVersion is missing",
	"apiVersion: v1\nkind: [hunter2]\n":               "f.yaml:2: document 1: kind must be a string",
	"apiVersion: a/b/hunter2\nkind: A\n":              "f.yaml:1: document 1: apiVersion must be",
	"apiVersion: Apps/v1\nkind: A\n":                  "f.yaml:1: document 1: apiVersion must be",
	"apiVersion: apps/v1\nkind: Deployment.\n":        "f.yaml:2: document 1: kind must be one word",
	"apiVersion:\u00a0v1\nkind: A\n":                  "f.yaml:2: document 1: not valid YAML: mapping values are not allowed in this context",
	"```yaml\n" + web:                                 "f.yaml:1: document 1: not valid YAML: found character that cannot start any token",
	"hunter2\n":                                       "f.yaml:1: document 1: not a Kubernetes object",
	"apiVersion: v1\nkind: List\nitems: hunter2\n":    "f.yaml:3: document 1: items must be a list",
	"apiVersion: v1\nkind: List\nitems:\n- kind: A\n": "f.yaml:4: document 1: apiVersion is missing",
	webJSON + "\n{\"apiVersion\": \"v1\", \"kind\": \"A\", \"a\": 1,\n\"a\": \"hunter2\"}": `f.yaml:4: document 2: the key "a" is already set on line 3`,
	webJSON + "\n{\"a\": 1,\n\"b\": 1 \"c\": hunter2}":                                     "f.yaml:4: document 2: not valid YAML: did not find expected ',' or '}'",
	"{\"a\": 1,\n\"b\": \"hunter2\"":                                                       "f.yaml:3: document 1: not valid YAML: did not find expected ',' or '}'",
	"{apiVersion: v1, kind: A}\n{a: hunter2}\n":                                            "f.yaml:2: document 1: not valid YAML: did not find expected <document start>",
	"{\"a\": 1,\n\"b\": 1e999}":                                                            "f.yaml:2: document 1: not valid YAML: a number is too large",
}

func TestBrokenDocumentsNameTheirPlaceAndNoValue(t *testing.T) {
	for text, want := range brokenForms {
		_, err := parseText(text)
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q\n got %v\nwant %s", text, err, want)
		}
	}
}

// FuzzParse demands an error with a place, or objects that the rest of the program can copy, encode and point into.
func FuzzParse(f *testing.F) {
	for _, form := range savedForms {
		f.Add(form.text)
	}
	for text := range brokenForms {
		f.Add(text)
	}
	hasPlace := regexp.MustCompile(`^f\.yaml:[1-9]\d*: document [1-9]\d*: `)
	f.Fuzz(func(t *testing.T, text string) {
		documents, err := parseText(text)
		if err != nil && !hasPlace.MatchString(err.Error()) {
			t.Fatalf("an error without a place: %v", err)
		}
		for _, d := range documents {
			if _, err := json.Marshal(d.Content.DeepCopy()); err != nil || d.Content.GetKind() == "" || d.Line("spec", "0") < 1 {
				t.Fatalf("unusable document %v: %v", d.Content, err)
			}
		}
	})
}
