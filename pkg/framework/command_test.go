package framework

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAShellGivesEveryWordBackUnchanged(t *testing.T) {
	words := []string{"plain", "", "two words", "it's", `$(echo no)`, "`echo no`", "a;b", "*", "~", "new\nline", `back\slash`, "#", "!1", "{a,b}"}
	output, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\0' `+ShellCommand(words...)).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(output) != want {
		t.Errorf("got %q (%v), want %q", output, err, want)
	}
}
