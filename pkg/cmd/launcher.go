package cmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

// launcherFlags are the flags of a verb that another program has to be able to find.
type launcherFlags struct {
	install bool
	binDir  string
}

func (f *launcherFlags) addFlags(command *cobra.Command, usage string) {
	command.Flags().BoolVar(&f.install, "install", false, usage)
	command.Flags().StringVar(&f.binDir, "bin-dir", "", "Put the executable in this `FOLDER` of your PATH, not beside the plugin")
	cobra.CheckErr(command.MarkFlagDirname("bin-dir"))
}

func (f *launcherFlags) validate() error {
	if f.binDir != "" && !f.install {
		return errors.New("--bin-dir needs --install")
	}
	return nil
}

func (s *session) installed(path string, err error) error {
	if err == nil {
		_, err = fmt.Fprintln(s.Out, "installed", render.Escape(path))
	}
	return err
}
