package harness

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// Styrmin runs "kubectl styrmin" to its end.
func (h *H) Styrmin(line string, args ...string) *Result {
	h.Helper()
	return h.StartStyrmin(line, args...).Wait()
}

// StartStyrmin starts "kubectl styrmin" in the background.
func (h *H) StartStyrmin(line string, args ...string) *Process {
	h.Helper()
	h.Plugin()
	args = words("styrmin "+line, args)
	h.refuseEveryNamespace(args)
	return h.Start(filepath.Join(h.BinDir(), "kubectl"), args...)
}

// Kubectl runs kubectl, which must succeed.
func (h *H) Kubectl(line string, args ...string) *Result {
	h.Helper()
	return h.TryKubectl(line, args...).Exits(0)
}

// TryKubectl runs kubectl, which may fail.
func (h *H) TryKubectl(line string, args ...string) *Result {
	h.Helper()
	return h.Start(filepath.Join(h.BinDir(), "kubectl"), words(line, args)...).Wait()
}

// Helm runs Helm 3 or 4, which may fail. The plugin is on its PATH.
func (h *H) Helm(major int, line string, args ...string) *Result {
	h.Helper()
	helm, err := testbed.Helm(h.Context(), major)
	h.Must(err)
	h.Plugin()
	return h.Start(helm, words(line, args)...).Wait()
}

// Shell runs a script as a user would paste it, with kubectl and the plugin on the PATH. It may fail.
func (h *H) Shell(script string) *Result {
	h.Helper()
	h.Plugin()
	return h.Start("sh", "-c", script).Wait()
}

// Plugin builds the plugin if that is still to do, puts it on the test's PATH and returns its path there.
func (h *H) Plugin() string {
	h.Helper()
	built, err := pluginPath()
	h.Must(err)
	link := filepath.Join(h.BinDir(), "kubectl-styrmin")
	if err := os.Symlink(built, link); !errors.Is(err, fs.ErrExist) {
		h.Must(err)
	}
	return link
}

// WithPlugin returns a handle on whose PATH another build of the plugin stands, such as testbed.ReleasedPlugin.
func (h *H) WithPlugin(path string) *H {
	h.Helper()
	dir := h.TempDir()
	h.Must(os.Symlink(path, filepath.Join(dir, "kubectl-styrmin")))
	return h.WithEnv("PATH=" + dir + ":" + h.BinDir() + ":/usr/bin:/bin")
}

// BinDir returns the first folder of the commands' PATH.
func (h *H) BinDir() string {
	return filepath.Join(h.Home, "bin")
}

// WithStdin returns a handle whose commands read the text.
func (h *H) WithStdin(text string) *H {
	other := *h
	other.stdin = text
	return &other
}

// WithEnv returns a handle whose commands have further variables, each as NAME=value.
func (h *H) WithEnv(variables ...string) *H {
	other := *h
	other.env = slices.Concat(h.env, variables)
	return &other
}

// Environ returns the whole environment of the test's commands.
func (h *H) Environ() []string {
	return slices.Concat(testbed.Environ(h.Home, h.Kubeconfig), []string{"GOGC=" + lazyCollection}, h.env)
}

func words(line string, args []string) []string {
	return append(strings.Fields(line), args...)
}

// Process is a running command. It is killed when its test ends, or after twice Patience.
type Process struct {
	h              *H
	cmd            *exec.Cmd
	stdout, stderr output
	kill           func()
	done           chan struct{}
}

// Start starts any program in the test's environment.
func (h *H) Start(program string, args ...string) *Process {
	h.Helper()
	p := h.newProcess(program, args)
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = strings.NewReader(h.stdin), &p.stdout, &p.stderr
	h.Must(p.cmd.Start())
	p.reap(func() {})
	return p
}

func (h *H) newProcess(program string, args []string) *Process {
	// Not the test's context, which has ended by the time that a clean-up runs a command.
	ctx, kill := context.WithTimeout(context.Background(), 2*Patience)
	p := &Process{h: h, cmd: exec.CommandContext(ctx, program, args...), kill: kill, done: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env, p.cmd.WaitDelay = h.Home, h.Environ(), 10*time.Second
	return p
}

// reap collects a started command in the background, once drain has read its output.
func (p *Process) reap(drain func()) {
	go func() {
		drain()
		_ = p.cmd.Wait() // the exit code tells
		close(p.done)
	}()
	p.h.Cleanup(func() {
		p.kill()
		<-p.done
	})
}

// Running reports whether the command has not ended yet.
func (p *Process) Running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

// Output returns what the command has printed so far, stdout before stderr.
func (p *Process) Output() string {
	return p.stdout.String() + p.stderr.String()
}

// WaitFor waits until the command has printed the text on either stream.
func (p *Process) WaitFor(text string) *Process {
	p.h.Helper()
	p.h.Until(func() error {
		p.h.Helper()
		if !p.Running() {
			p.Wait().Expect(strings.Contains(p.Output(), text), "it ended without printing %q", text)
		}
		if output := p.Output(); !strings.Contains(output, text) {
			return fmt.Errorf("%s has not printed %q:\n%s", p.cmd, text, output)
		}
		return nil
	})
	return p
}

// Signal sends a signal. kubectl replaces itself with the plugin, so it is the plugin that gets it.
func (p *Process) Signal(signal os.Signal) *Process {
	p.h.Helper()
	p.h.Must(p.cmd.Process.Signal(signal))
	return p
}

// Wait waits for the command's end.
func (p *Process) Wait() *Result {
	<-p.done
	return &Result{
		Stdout: p.stdout.String(), Stderr: p.stderr.String(), ExitCode: p.cmd.ProcessState.ExitCode(),
		h: p.h, command: filepath.Base(p.cmd.Path) + " " + strings.Join(p.cmd.Args[1:], " "),
	}
}

// output can be read while a command writes to it.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
