package cmd

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins"
)

// ran is a command that has been run in this process.
type ran struct {
	*testing.T
	line, stdout, stderr string
	code                 int
}

// inFolder makes the files in a new working directory. The kubeconfig there names a loopback port that nothing serves.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("KUBECONFIG", filepath.Join(dir, ".kubeconfig"))
	t.Setenv("KUBECACHEDIR", filepath.Join(dir, ".cache"))
	write := func(name, text string) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	write(".kubeconfig", `{apiVersion: v1, kind: Config, current-context: none,
  clusters: [{name: none, cluster: {server: "http://127.0.0.1:0"}}], contexts: [{name: none, context: {cluster: none, namespace: shop}}]}`)
	for name, text := range files {
		write(name, text)
	}
}

// runCLI splits the line at spaces, and passes further arguments as they are.
func runCLI(t *testing.T, stdin, line string, args ...string) ran {
	t.Helper()
	var stdout, stderr bytes.Buffer
	root := New("v1.2.3", plugins.All(), genericiooptions.IOStreams{In: strings.NewReader(stdin), Out: &stdout, ErrOut: &stderr})
	root.SetArgs(append(strings.Fields(line), args...))
	code := 0
	if err := root.ExecuteContext(t.Context()); err != nil {
		exit, _ := errors.AsType[exitError](err)
		code = max(int(exit), 1)
	}
	return ran{t, line, stdout.String(), stderr.String(), code}
}

func (r ran) expect(holds bool, format string, args ...any) ran {
	r.Helper()
	if !holds {
		r.Errorf(format, args...)
		r.Logf("%s\nexit code %d\nstdout:\n%sstderr:\n%s", r.line, r.code, r.stdout, r.stderr)
	}
	return r
}

func (r ran) exits(code int) ran {
	r.Helper()
	return r.expect(r.code == code, "want exit code %d", code)
}

func (r ran) prints(stdout string) ran {
	r.Helper()
	return r.expect(r.stdout == stdout, "want stdout %q", stdout)
}

func (r ran) says(texts ...string) ran {
	r.Helper()
	for _, text := range texts {
		r.expect(strings.Contains(r.stdout+r.stderr, text), "want %q", text)
	}
	return r
}

func (r ran) omits(texts ...string) ran {
	r.Helper()
	for _, text := range texts {
		r.expect(!strings.Contains(r.stdout+r.stderr, text), "do not want %q", text)
	}
	return r
}

func (r ran) list() (list api.ReplicaReportList) {
	r.Helper()
	err := json.Unmarshal([]byte(r.stdout), &list)
	r.expect(err == nil && list.Kind == api.KindReportList, "want a list: %v", err)
	return list
}
