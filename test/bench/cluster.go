package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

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
	client          kubernetes.Interface
	target          *appsv1.Deployment // as it was loaded
}

func connect(ctx context.Context, kubeconfig string, programs ...string) (*cluster, error) {
	config, err := testbed.LoadConfig(kubeconfig)
	if err != nil {
		return nil, err
	}
	c := &cluster{client: kubernetes.NewForConfigOrDie(config)}
	if c.target, err = c.client.AppsV1().Deployments(targetNamespace).Get(ctx, targetName, metav1.GetOptions{}); err != nil {
		return nil, fmt.Errorf("%s is not a benchmark's cluster: %w", kubeconfig, err)
	}
	if c.direct, err = testbed.NewWorkstation(ctx, kubeconfig, programs...); err != nil {
		return nil, err
	}
	c.delayed = testbed.Workstation{Home: c.direct.Home, Kubeconfig: filepath.Join(c.direct.Home, "delayed.kubeconfig")}
	c.proxy, err = startSlowProxy(config, c.delayed.Kubeconfig)
	return c, err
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
	if command.writes != 0 {
		if err := c.restoreTarget(ctx, command); err != nil {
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

// restoreTarget makes the target settled and unrecorded again, so that every run of scale does the same work.
func (c *cluster) restoreTarget(ctx context.Context, command command) error {
	deployments := c.client.AppsV1().Deployments(targetNamespace)
	live, err := deployments.Get(ctx, targetName, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if *live.Spec.Replicas != command.writes {
		return fmt.Errorf("%s left %d replicas", command.line, *live.Spec.Replicas)
	}
	original := c.target.DeepCopy()
	original.ResourceVersion = live.ResourceVersion
	if live, err = deployments.Update(ctx, original, metav1.UpdateOptions{FieldManager: "kubectl-client-side-apply"}); err != nil {
		return err
	}
	live.Status.ObservedGeneration = live.Generation
	if _, err := deployments.UpdateStatus(ctx, live, metav1.UpdateOptions{FieldManager: "kube-controller-manager"}); err != nil {
		return err
	}
	return c.client.CoreV1().ConfigMaps(targetNamespace).DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{})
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
