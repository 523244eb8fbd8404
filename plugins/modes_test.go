package plugins

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// modeField matches a use of one of the snapshot's mode fields, but not a call of the method Audit.
var modeField = regexp.MustCompile(`\.(Wide|Brief|Audit|Impatient|Offline)([^\w(]|$)`)

// stillModal are the folders whose rules have yet to do without them.
var stillModal = []string{"styrmin/", "kubectl/", "internal/gitops/", "internal/helmrelease/", "internal/hold/"}

func TestNoRuleAsksWhichVerbCalledIt(t *testing.T) {
	root := os.DirFS(".")
	err := fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		excused := slices.ContainsFunc(stillModal, func(folder string) bool { return strings.HasPrefix(path, folder) })
		if err != nil || excused || !strings.HasSuffix(path, ".go") {
			return err
		}
		text, err := fs.ReadFile(root, path)
		for i, line := range strings.Split(string(text), "\n") {
			if modeField.MatchString(line) {
				t.Errorf("%s:%d reads a mode field; its Deprecated note names what to use", path, i+1)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
