package testbed

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

// Environ returns the whole environment of a user who has only this home folder, its bin folder and this kubeconfig.
func Environ(home, kubeconfig string) []string {
	return []string{"HOME=" + home, "KUBECONFIG=" + kubeconfig, "PATH=" + filepath.Join(home, "bin") + ":/usr/bin:/bin"}
}

// Workstation is such a user's machine, for the demo and the benchmark.
type Workstation struct {
	Home       string
	Kubeconfig string
}

// NewWorkstation installs kubectl and further programs in a new home folder. That lies beside the kubeconfig, so
// it goes when the control plane stops.
func NewWorkstation(ctx context.Context, kubeconfig string, programs ...string) (Workstation, error) {
	kubectl, err := Kubectl(ctx)
	if err != nil {
		return Workstation{}, err
	}
	w := Workstation{Kubeconfig: kubeconfig}
	if w.Home, err = os.MkdirTemp(filepath.Dir(kubeconfig), "home-"); err != nil {
		return w, err
	}
	if err := os.Mkdir(w.Path(""), 0o750); err != nil {
		return w, err
	}
	for _, program := range append(programs, kubectl) {
		if err := os.Symlink(program, w.Path(filepath.Base(program))); err != nil {
			return w, err
		}
	}
	return w, nil
}

// Path returns where a program is installed.
func (w Workstation) Path(program string) string {
	return filepath.Join(w.Home, "bin", program)
}

// Command prepares a program, given by its path, to run in the home folder.
func (w Workstation) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = w.Home, Environ(w.Home, w.Kubeconfig)
	return cmd
}

// Run runs a shell script, and returns its output only in an error.
func (w Workstation) Run(ctx context.Context, script string) error {
	return run(w.Command(ctx, "sh", "-ec", script))
}
