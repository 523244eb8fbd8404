// Command kubectl-styrmin is the kubectl plugin `kubectl styrmin`.
package main

import (
	"errors"
	"os"

	"k8s.io/cli-runtime/pkg/genericiooptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // OIDC and the other auth providers of a kubeconfig.

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/cmd"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins"
)

// version is stamped by a release build.
var version = "dev"

type exitCoder interface {
	error
	ExitCode() int
}

func main() {
	streams := genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}
	err := cmd.New(version, plugins.All(), streams).Execute()
	if exit, ok := errors.AsType[exitCoder](err); ok {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		os.Exit(1)
	}
}
