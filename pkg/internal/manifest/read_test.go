package manifest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

func object(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

// inFolder makes the files in a new working directory.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func origins(documents []framework.Document) string {
	var found []string
	for _, d := range documents {
		found = append(found, fmt.Sprintf("%s=%s#%d:%d", d.Content.GetName(), filepath.ToSlash(d.File), d.Index, d.Line()))
	}
	return strings.Join(found, " ")
}

func TestSources(t *testing.T) {
	inFolder(t, map[string]string{
		"m/b.yml": object("b"), "m/a.yaml": object("a1") + "---\n" + object("a2"), "m/notes.txt": "not: [yaml",
		"m/C.JSON":   `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}}`,
		"m/z/d.yaml": object("d"), "plain": object("e"),
		"k/kustomization.yaml": "namePrefix: prod-\nresources: [f.yaml]\n", "k/f.yaml": object("f"),
	})
	const flat = "c=m/C.JSON#1:1 a1=m/a.yaml#1:1 a2=m/a.yaml#2:6 b=m/b.yml#1:1"
	for _, c := range []struct {
		sources Sources
		want    string
	}{
		{Sources{Paths: []string{"m"}}, flat},
		{Sources{Paths: []string{"m"}, Recursive: true}, flat + " d=m/z/d.yaml#1:1"},
		{Sources{Paths: []string{"m", "./m/b.yml"}}, flat},
		{Sources{Paths: []string{"m/*.yml"}}, "b=m/b.yml#1:1"},
		{Sources{Paths: []string{"plain", "-"}, Stdin: strings.NewReader(object("in"))}, "e=plain#1:1 in=stdin#1:1"},
		{Sources{Kustomize: "k"}, "prod-f=k#1:0"},
		{Sources{Paths: []string{"absent.yaml"}}, `the path "absent.yaml" does not exist`},
	} {
		documents, err := Read(t.Context(), c.sources)
		got := origins(documents)
		if err != nil {
			got += err.Error()
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%+v: %s", c.sources, diff)
		}
	}
}

func TestURLs(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/a.yaml" || r.URL.Query().Get("token") != "hunter2" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, object("a"))
	}))
	read := func(path string) ([]framework.Document, error) {
		return Read(t.Context(), Sources{Paths: []string{server.URL + path + "?token=hunter2"}})
	}
	if documents, err := read("/a.yaml"); err != nil || origins(documents) != "a="+server.URL+"/a.yaml#1:1" {
		t.Errorf("got %s, %v", origins(documents), err)
	}
	if _, err := read("/b.yaml"); err == nil || err.Error() != server.URL+"/b.yaml: the server answered 404 Not Found" {
		t.Errorf("got %v", err)
	}
	server.Close()
	if _, err := read("/a.yaml"); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a closed server gave %v", err)
	}
}

func TestASignalEndsTheWaitForStdin(t *testing.T) {
	silent, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, Sources{Paths: []string{"-"}, Stdin: silent}); err == nil {
		t.Error("no error")
	}
}

func TestKustomizeErrorsShowNoValue(t *testing.T) {
	const generator = "secretGenerator:\n- name: db\n  "
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: hunter2}}"
	for kustomization, want := range map[string]string{
		generator + "literals: [password=hunter2, hunter2]":  "invalid literal source",
		generator + "literals:\n  - *hunter2":                "unknown anchor",
		generator + "files: [password=hunter2]":              "file sources: no such file or directory",
		generator + "envs: [bad.env]":                        "env source files",
		"patches: [{patch: 'password: hunter2'}]":            "unable to parse SM or JSON patch",
		"patches: [{path: a.yaml, patch: '" + secret + "'}]": "k: kustomize failed; `kubectl kustomize` prints",
		"resources: [nameless.yaml]":                         "from 'nameless.yaml': missing metadata.name",
		"resources: [broken.yaml]":                           "yaml: line 2: in File: broken.yaml",
		"resources: [absent.yaml]":                           "from 'absent.yaml': no such file or directory",
		"resource: [hunter2]":                                `unknown field "resource"`,
	} {
		inFolder(t, map[string]string{
			"k/kustomization.yaml": kustomization, "k/bad.env": "password=hunter2\xff",
			"k/nameless.yaml": strings.Replace(secret, "name: db", "", 1), "k/broken.yaml": "a: b\nc: hunter2: d",
		})
		_, err := Read(t.Context(), Sources{Kustomize: "k"})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s\n got %v\nwant %s", kustomization, err, want)
		}
	}
}
