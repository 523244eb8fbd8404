package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// The Deployment that single-target commands use. It has no HPA.
var (
	targetNamespace = namespaceName(0)
	targetName      = deploymentName(1)
)

// cluster is a loaded cluster and the means to run commands against it.
type cluster struct {
	direct, delayed testbed.Workstation
	proxy           *slowProxy
	config          *rest.Config
	client          kubernetes.Interface
	loaded          []appsv1.Deployment // those of the target's namespace
}

func connect(ctx context.Context, kubeconfig string, programs ...string) (*cluster, error) {
	config, err := testbed.LoadConfig(kubeconfig)
	if err != nil {
		return nil, err
	}
	c := &cluster{config: config, client: kubernetes.NewForConfigOrDie(config)}
	listed, err := c.client.AppsV1().Deployments(targetNamespace).List(ctx, metav1.ListOptions{})
	if err != nil || len(listed.Items) == 0 {
		return nil, errors.Join(fmt.Errorf("%s is not a benchmark's cluster", kubeconfig), err)
	}
	c.loaded = listed.Items
	if c.direct, err = testbed.NewWorkstation(ctx, kubeconfig, programs...); err != nil {
		return nil, err
	}
	if err := installCopy(c.direct.Path("kubectl-styrmin")); err != nil {
		return nil, err
	}
	c.delayed = testbed.Workstation{Home: c.direct.Home, Kubeconfig: filepath.Join(c.direct.Home, "delayed.kubeconfig")}
	c.proxy, err = startSlowProxy(config, c.delayed.Kubeconfig)
	return c, err
}

// installCopy replaces a link with a copy, as an install does. Of the file that the linker itself wrote, Linux counts some 5 MB more as resident.
func installCopy(link string) error {
	built, err := os.Readlink(link)
	if err = errors.Join(err, os.Remove(link)); err != nil {
		return err
	}
	return exec.Command("cp", built, link).Run()
}

type sample struct {
	wall      time.Duration
	peakBytes int64
}

// run runs a command once, checks that it did its work, and takes back what it wrote.
func (c *cluster) run(ctx context.Context, station testbed.Workstation, command command) (sample, error) {
	figures, outputPath := filepath.Join(station.Home, "figures"), filepath.Join(station.Home, "output")
	output, err := os.Create(outputPath) // not a pipe, whose reader would compete for a core
	if err != nil {
		return sample{}, err
	}
	cmd := station.Command(ctx, station.Path("stopwatch"), append([]string{figures}, strings.Fields(command.line)...)...)
	cmd.Stdout, cmd.Stderr = output, output
	errRun := errors.Join(cmd.Run(), output.Close())
	printed, errRead := os.ReadFile(outputPath)
	if err := errors.Join(errRun, errRead); err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%.2000s", command.line, err, printed)
	}
	if !strings.Contains(string(printed), command.prints) {
		return sample{}, fmt.Errorf("%s did not print %q:\n%.2000s", command.line, command.prints, printed)
	}
	if command.omits != "" && strings.Contains(string(printed), command.omits) {
		return sample{}, fmt.Errorf("%s printed %q:\n%.2000s", command.line, command.omits, printed)
	}
	if command.writes != nil {
		if err := c.restore(ctx, command); err != nil {
			return sample{}, err
		}
	}
	text, err := os.ReadFile(figures)
	if err != nil {
		return sample{}, err
	}
	var s sample
	_, err = fmt.Sscan(string(text), &s.wall, &s.peakBytes)
	return s, err
}

// restore makes what a command wrote settled and unrecorded again, so that every run of it does the same work.
func (c *cluster) restore(ctx context.Context, command command) error {
	for _, original := range c.loaded {
		if !command.all && original.Name != targetName {
			continue
		}
		if err := c.restoreDeployment(ctx, original, command); err != nil {
			return err
		}
	}
	core, all := c.client.CoreV1(), metav1.ListOptions{}
	return errors.Join(core.ConfigMaps(targetNamespace).DeleteCollection(ctx, metav1.DeleteOptions{}, all),
		core.Events(targetNamespace).DeleteCollection(ctx, metav1.DeleteOptions{}, all))
}

func (c *cluster) restoreDeployment(ctx context.Context, original appsv1.Deployment, command command) error {
	deployments := c.client.AppsV1().Deployments(targetNamespace)
	live, err := deployments.Get(ctx, original.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if *live.Spec.Replicas != *command.writes {
		return fmt.Errorf("%s left %s at %d replicas", command.line, live.Name, *live.Spec.Replicas)
	}
	original.ResourceVersion = live.ResourceVersion
	if live, err = deployments.Update(ctx, &original, metav1.UpdateOptions{FieldManager: "kubectl-client-side-apply"}); err != nil {
		return err
	}
	live.Status.ObservedGeneration = live.Generation
	_, err = deployments.UpdateStatus(ctx, live, metav1.UpdateOptions{FieldManager: "kube-controller-manager"})
	return err
}

// trace returns the requests of a run with a warm discovery cache.
func (c *cluster) trace(ctx context.Context, command command, verbose bool) ([]request, error) {
	var requests []request
	for range 2 {
		c.proxy.take()
		if _, err := c.run(ctx, c.delayed, command); err != nil {
			return nil, err
		}
		requests = c.proxy.take()
	}
	if verbose {
		log.Print(command.line)
		for _, r := range requests {
			log.Printf("  %5d ms to %5d ms  %.140s", r.start.Sub(requests[0].start).Milliseconds(), r.end.Sub(requests[0].start).Milliseconds(), r.line)
		}
	}
	return requests, nil
}
