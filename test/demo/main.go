// Demo starts a local control plane, loads a small shop and shows the plugin at work on it. Every command is
// real, and the demo fails when one does not end as it should.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/metrics"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/standin"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

type options struct {
	keep    bool
	picture string
}

func main() {
	log.SetFlags(0)
	var o options
	flag.BoolVar(&o.keep, "keep", false, "leave the cluster up until Ctrl-C")
	flag.StringVar(&o.picture, "picture", "", "draw get and explain into this SVG `file`, in place of the tour")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options, out io.Writer) (err error) {
	fmt.Fprintln(out, "Starting a control plane on loopback. The first run builds and fetches it, which takes some minutes.")
	plane, err := testbed.Start(ctx, testbed.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, plane.Stop()) }()
	if err := testbed.InstallCRDs(ctx, plane.Kubeconfig); err != nil {
		return err
	}
	load, err := metrics.Start(ctx, plane.Config)
	if err != nil {
		return err
	}
	defer load.Close()
	load.SetLoad(namespace, "app=search", searchLoad)

	// A stand-in that fails ends the show, and the show's end stops the stand-ins.
	showCtx, endShow := context.WithCancel(ctx)
	defer endShow()
	group, showCtx := errgroup.WithContext(showCtx)
	group.Go(func() error {
		return standin.Run(showCtx, plane.Config, namespace, standin.MySQL, standin.Dynamo, standin.RabbitMQ)
	})
	group.Go(func() error {
		defer endShow()
		return show(showCtx, plane, o, out)
	})
	return group.Wait()
}

func show(ctx context.Context, plane *testbed.ControlPlane, o options, out io.Writer) error {
	station, err := openShop(ctx, plane)
	if err != nil {
		return err
	}
	if o.picture != "" {
		return drawPicture(ctx, station, o.picture)
	}
	for _, scene := range tour {
		if err := scene.play(ctx, station, out); err != nil {
			return err
		}
	}
	if o.keep {
		fmt.Fprintf(out, "\nThe cluster stays up until Ctrl-C. In another terminal:\n\n  export KUBECONFIG=%s PATH=%s:$PATH\n  kubectl styrmin get\n",
			station.Kubeconfig, station.Path(""))
		<-ctx.Done()
	}
	return nil
}

// openShop furnishes the cluster, and a workstation that has the plugin, Helm and the shop's files.
func openShop(ctx context.Context, plane *testbed.ControlPlane) (station testbed.Workstation, err error) {
	plugin, errPlugin := testbed.Plugin(ctx)
	helm, errHelm := testbed.Helm(ctx, 4)
	if err := errors.Join(errPlugin, errHelm, plane.AddNodes(ctx, 3, "8", "32Gi")); err != nil {
		return station, err
	}
	if station, err = testbed.NewWorkstation(ctx, plane.Kubeconfig, plugin, helm); err != nil {
		return station, err
	}
	if err := os.CopyFS(station.Home, os.DirFS(filepath.Join(testbed.Root(), "test", "demo", "files"))); err != nil {
		return station, err
	}
	if err := plane.WaitForNodes(ctx); err != nil {
		return station, err
	}
	return station, station.Run(ctx, loadShop)
}
