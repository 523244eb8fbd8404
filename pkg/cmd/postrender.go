package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/install"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/postrender"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

const postRenderHelp = `Carry overrides and stops through helm upgrade. It reads manifests on stdin, and
prints them with the recorded counts in place and every other byte unchanged.

It follows KUBECONFIG, HELM_KUBECONTEXT and Helm's other HELM_KUBE variables. Helm
does not pass its flags on, so give -n, and repeat a flag such as --kube-context
as --context. With -f the counts come from Styrmin manifests, and no cluster is
read. It fails, and prints nothing, when it cannot read the overrides.`

const postRenderExamples = `  # Once: let Helm 3 or Helm 4 find the post-renderer
  kubectl styrmin post-render --install

  # Upgrade, and keep the counts that were set in namespace shop
  helm upgrade shop ./chart -n shop --post-renderer styrmin --post-renderer-args=--namespace=shop

  # The same in another context, which one variable names for both
  HELM_KUBECONTEXT=prod helm upgrade shop ./chart -n shop --post-renderer styrmin --post-renderer-args=--namespace=shop

  # See what would be replaced
  helm template shop ./chart | kubectl styrmin post-render -n shop >/dev/null

  # Take the counts from files
  helm template shop ./chart | kubectl styrmin post-render -f driver.styrmin.yml -f shop.yaml`

type postRenderOptions struct {
	*session
	files     fileFlags
	launchers launcherFlags
	helm      string
}

func newPostRender(s *session) *cobra.Command {
	o := &postRenderOptions{session: s}
	command := &cobra.Command{
		Use:     "post-render (-n NAMESPACE | -f FILE | --install)",
		Short:   "Apply overrides to manifests, as Helm's post-renderer",
		Long:    postRenderHelp,
		Example: postRenderExamples,
		RunE:    s.run(o.postRender),
	}
	o.files.addFlags(command, "Driver and deployment manifests")
	command.Flags().Lookup("filename").Usage = "Driver and deployment manifests: a file, a directory or a URL"
	o.launchers.addFlags(command, "Install the executable that Helm 3 needs, or the plugin that Helm 4 needs")
	command.Flags().StringVar(&o.helm, "helm", "helm", "The Helm `PROGRAM` to install for")
	return command
}

func (o *postRenderOptions) validate(args []string) error {
	switch {
	case len(args) > 0:
		return fmt.Errorf("post-render takes no argument, not %q; the manifests come on stdin", args[0])
	case o.launchers.install:
		return nil
	case slices.Contains(o.files.Paths, "-"):
		return errors.New("stdin holds the rendered manifests, so -f must name files")
	case !o.files.given() && *o.config.Namespace == "":
		// The kubeconfig's namespace may not be the release's, and the wrong ledger would silently lose the counts.
		return errors.New("give the release's namespace with -n, through Helm as --post-renderer-args=--namespace=NAME, or give manifests with -f")
	}
	return o.launchers.validate()
}

func (o *postRenderOptions) postRender(ctx context.Context, command *cobra.Command, args []string) error {
	if err := o.validate(args); err != nil {
		return err
	}
	if o.launchers.install {
		return o.installed(install.PostRenderer(ctx, o.helm, o.launchers.binDir))
	}
	if err := followHelm(command.Flags()); err != nil {
		return err
	}
	stream, err := manifest.ReadStream(ctx, o.In)
	if err != nil {
		return err
	}
	e, err := o.engine(ctx)
	if err != nil {
		return err
	}
	overrides, err := e.Overrides(ctx, stream)
	if err != nil {
		return err
	}
	text, replacements, err := postrender.Apply(ctx, stream, overrides)
	if err != nil {
		return err
	}
	for _, replacement := range replacements {
		fmt.Fprintln(o.ErrOut, render.Escape(replacement.String()))
	}
	_, err = o.Out.Write(text)
	return err
}

func (o *postRenderOptions) engine(ctx context.Context) (e *engine.Engine, err error) {
	if !o.files.given() {
		return o.connect()
	}
	e = o.offline()
	e.Settings.Documents, err = o.files.readInNamespace(ctx, o.session)
	if err == nil && len(e.Settings.Documents) == 0 {
		err = errors.New("the files of -f hold no document")
	}
	return e, err
}
