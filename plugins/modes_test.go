package plugins

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// modeField matches a use of one of the snapshot's mode fields, but not a call of the method Audit.
var modeField = regexp.MustCompile(`\.(Wide|Brief|Audit|Impatient|Offline)([^\w(]|$)`)

func TestNoRuleAsksWhichVerbCalledIt(t *testing.T) {
	root := os.DirFS(".")
	err := fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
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
