package harness

import (
	"context"
	"io"
	"os/exec"
	"path/filepath"

	"github.com/creack/pty"
)

// StyrminOnTerminal runs "kubectl styrmin" on a terminal of 80 columns. All that it shows is in Stdout.
func (h *H) StyrminOnTerminal(line string) *Result {
	h.Helper()
	h.Plugin()
	ctx, kill := context.WithTimeout(h.Context(), 2*Patience)
	defer kill()
	cmd := exec.CommandContext(ctx, filepath.Join(h.BinDir(), "kubectl"), words("styrmin "+line, nil)...)
	cmd.Dir, cmd.Env = h.Home, h.Environ()
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	h.Must(err)
	defer func() { _ = terminal.Close() }()
	shown, _ := io.ReadAll(terminal) // Linux ends a terminal's output with an error
	_ = cmd.Wait()                   // the exit code tells
	return &Result{Stdout: string(shown), ExitCode: cmd.ProcessState.ExitCode(), h: h, command: "kubectl styrmin " + line}
}
