package testbed

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
)

// Node returns a simulated node with room for 110 pods. An empty zone gives it no zone label.
func Node(name, zone, cpu, memory string) *corev1.Node {
	room := corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse(cpu),
		corev1.ResourceMemory: resource.MustParse(memory),
		corev1.ResourcePods:   resource.MustParse("110"),
	}
	labels := map[string]string{corev1.LabelHostname: name, corev1.LabelOSStable: "linux"}
	if zone != "" {
		labels[corev1.LabelTopologyZone] = zone
	}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
		Status:     corev1.NodeStatus{Capacity: room, Allocatable: room.DeepCopy()},
	}
}

// AddNodes adds n equal nodes, node-1 to node-n, spread over zone-a, zone-b and zone-c.
func (c *ControlPlane) AddNodes(ctx context.Context, n int, cpu, memory string) error {
	client, err := kubernetes.NewForConfig(c.Config)
	if err != nil {
		return err
	}
	for i := range n {
		node := Node(fmt.Sprintf("node-%d", i+1), fmt.Sprintf("zone-%c", 'a'+i%3), cpu, memory)
		if _, err := client.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	return nil
}

// TakesPods reports whether the node controller has lifted the taint that every node is born with.
func TakesPods(node *corev1.Node) bool {
	return !slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeNotReady })
}

// WaitForNodes waits until every node takes pods, which also shows that the controllers and KWOK run.
func (c *ControlPlane) WaitForNodes(ctx context.Context) error {
	client, err := kubernetes.NewForConfig(c.Config)
	if err != nil {
		return err
	}
	return c.poll(ctx, "the nodes", func(ctx context.Context) bool {
		nodes, err := client.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
		return err == nil && !slices.ContainsFunc(nodes.Items, func(node corev1.Node) bool { return !TakesPods(&node) })
	})
}

// InstallCRDs installs test/crds and waits until they are served. A file in the folder that STYRMIN_TEST_CRDS
// names, absolute or from the top of the checkout, takes the place of ours of the same name.
func InstallCRDs(ctx context.Context, kubeconfig string) error {
	files, err := crdFiles()
	if err != nil {
		return err
	}
	return Install(ctx, kubeconfig, files...)
}

// Install applies files or folders of manifests, and waits until every CRD is established.
func Install(ctx context.Context, kubeconfig string, files ...string) error {
	kubectl, err := Kubectl(ctx)
	if err != nil {
		return err
	}
	connection := []string{"--kubeconfig=" + kubeconfig, "--cache-dir=" + kubeconfig + ".cache"}
	apply := []string{"apply", "--server-side", "--force-conflicts", "--validate=false"}
	for _, file := range files {
		apply = append(apply, "--filename="+file)
	}
	if err := run(exec.CommandContext(ctx, kubectl, slices.Concat(connection, apply)...)); err != nil {
		return err
	}
	// "kubectl wait" fails outright on a CRD that has no conditions yet, so it gets further tries.
	established := slices.Concat(connection, []string{"wait", "crd", "--all", "--for=condition=Established", "--timeout=1m"})
	return retry.OnError(wait.Backoff{Steps: 5, Duration: time.Second, Factor: 2}, func(error) bool { return ctx.Err() == nil }, func() error {
		return run(exec.CommandContext(ctx, kubectl, established...))
	})
}

func crdFiles() ([]string, error) {
	folders := []string{filepath.Join(Root(), "test", "crds")}
	if other := os.Getenv("STYRMIN_TEST_CRDS"); filepath.IsAbs(other) {
		folders = append(folders, other)
	} else if other != "" {
		folders = append(folders, filepath.Join(Root(), other))
	}
	byName := map[string]string{}
	for _, folder := range folders {
		files, _ := filepath.Glob(filepath.Join(folder, "*.yaml"))
		if len(files) == 0 {
			return nil, fmt.Errorf("no CRD in %s", folder)
		}
		for _, file := range files {
			byName[filepath.Base(file)] = file
		}
	}
	return slices.Sorted(maps.Values(byName)), nil
}
