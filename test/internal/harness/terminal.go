package harness

import (
	"io"
	"path/filepath"

	"github.com/creack/pty"
)

// StyrminOnTerminal runs "kubectl styrmin" on a terminal of 80 columns. All that it shows is in Stdout.
func (h *H) StyrminOnTerminal(line string) *Result {
	h.Helper()
	return h.StartStyrminOnTerminal(line).Wait()
}

// StartStyrminOnTerminal is StyrminOnTerminal in the background.
func (h *H) StartStyrminOnTerminal(line string) *Process {
	h.Helper()
	h.Plugin()
	p := h.newProcess(filepath.Join(h.BinDir(), "kubectl"), words("styrmin "+line, nil))
	terminal, err := pty.StartWithSize(p.cmd, &pty.Winsize{Cols: 80, Rows: 24})
	h.Must(err)
	h.Cleanup(func() { _ = terminal.Close() })
	p.reap(func() { _, _ = io.Copy(&p.stdout, terminal) }) // Linux ends a terminal's output with an error
	return p
}
