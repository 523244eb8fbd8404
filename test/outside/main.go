// Command outside is kubectl styrmin with three more plugins, as a third party would have written them for the first
// release. It implements every interface of that release's pkg/framework, and test/e2e/outside_test.go shows that each
// is honoured. It stands for code that we cannot edit: when it fails, fix the product.
package main

import (
	"errors"
	"os"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/cmd"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins"
)

type exitCoder interface {
	error
	ExitCode() int
}

func main() {
	streams := genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}
	all := append([]framework.Plugin{pools{}, teams{}, roster{}}, plugins.All()...)
	err := cmd.New("outside", all, streams).Execute()
	if exit, ok := errors.AsType[exitCoder](err); ok {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		os.Exit(1)
	}
}
