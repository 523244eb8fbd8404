package testbed

import (
	"context"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
)

//go:embed stages.yaml
var stages string

const kwokConfig = `apiVersion: config.kwok.x-k8s.io/v1alpha1
kind: KwokctlConfiguration
options:
  runtime: binary
  bindAddress: 127.0.0.1
  kubeAuthorization: true
  kubeAdmission: true
  disableQPSLimits: true
  cacheDir: %q
  etcdPort: %d
  etcdPeerPort: %d
  kubeApiserverPort: %d
  kubeControllerManagerPort: %d
  kubeSchedulerPort: %d
  kwokControllerPort: %d
---
%s`

func (c *ControlPlane) writeKwokConfig() (string, error) {
	downloads, err := cacheDir("kwokctl-downloads")
	if err != nil {
		return "", err
	}
	p, err := freePorts(6)
	if err != nil {
		return "", err
	}
	c.EtcdURL = fmt.Sprintf("http://127.0.0.1:%d", p[0])
	path := filepath.Join(c.dir, "testbed.yaml")
	return path, os.WriteFile(path, fmt.Appendf(nil, kwokConfig, downloads, p[0], p[1], p[2], p[3], p[4], p[5], stages), 0o600)
}

// freePorts picks at random below the ephemeral range, where no outgoing connection can take a port before its
// server binds it or while that restarts. kwokctl's own choice is the same for all who start at the same time.
func freePorts(n int) ([]int, error) {
	var ports []int
	for _, offset := range rand.Perm(12000) {
		port := 20000 + offset
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
		if err != nil {
			continue
		}
		_ = listener.Close()
		if ports = append(ports, port); len(ports) == n {
			return ports, nil
		}
	}
	return nil, fmt.Errorf("found no %d free ports on loopback", n)
}

// createFlags fetches the control plane's programs, and returns the flags of "kwokctl create cluster".
func createFlags(ctx context.Context, options Options) ([]string, error) {
	flags, err := serverFlags(ctx)
	if err != nil {
		return nil, err
	}
	etcdPath, err := Tool(ctx, etcd)
	if err != nil {
		return nil, err
	}
	flags = append(flags, "--etcd-binary="+etcdPath, "--extra-args=etcd=unsafe-no-fsync=true")
	if options.APIServerOnly {
		return append(flags, "--components=etcd,kube-apiserver"), nil
	}
	kwokPath, err := Tool(ctx, kwok)
	if err != nil {
		return nil, err
	}
	return slices.Concat(flags, []string{
		"--kwok-controller-binary=" + kwokPath,
		"--extra-args=kube-controller-manager=horizontal-pod-autoscaler-sync-period=2s",
		// With no lease to lose, these two outlive a restart of the API server.
		"--extra-args=kube-controller-manager=leader-elect=false",
		"--extra-args=kube-scheduler=leader-elect=false",
	}), nil
}

// serverFlags names the Kubernetes programs: our own build, or conda-forge's. With neither, kwokctl downloads them.
func serverFlags(ctx context.Context) (flags []string, err error) {
	var bin string
	switch {
	case builtKubernetes():
		bin, err = buildKubernetes(ctx)
	case hasMicromamba():
		bin, err = conda(ctx, "kubernetes-server", Version())
	default:
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
		flags = append(flags, "--"+name+"-binary="+filepath.Join(bin, name))
	}
	return flags, nil
}
