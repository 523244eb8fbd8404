package testbed

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const ownerVariable = "STYRMIN_TEST_OWN_A_CONTROL_PLANE"

// TestMain turns this binary into the owner of a control plane, for the test below to kill.
func TestMain(m *testing.M) {
	if os.Getenv(ownerVariable) == "" {
		os.Exit(m.Run())
	}
	plane, err := Start(context.Background(), Options{APIServerOnly: true})
	if err != nil {
		panic(err)
	}
	fmt.Println(plane.dir, strings.TrimPrefix(plane.Config.Host, "https://"), strings.TrimPrefix(plane.EtcdURL, "http://"))
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = plane.Stop()
}

func TestAKilledOwnerLeavesNothingBehind(t *testing.T) {
	owner := exec.CommandContext(t.Context(), os.Args[0])
	owner.Env, owner.Stderr = append(os.Environ(), ownerVariable+"=1"), os.Stderr
	_, errIn := owner.StdinPipe()
	stdout, errOut := owner.StdoutPipe()
	if err := errors.Join(errIn, errOut, owner.Start()); err != nil {
		t.Fatal(err)
	}
	var dir, apiServer, etcd string
	if _, err := fmt.Fscanln(bufio.NewReader(stdout), &dir, &apiServer, &etcd); err != nil {
		t.Fatal(err)
	}
	if !listens(apiServer) || !listens(etcd) {
		t.Fatalf("want servers on %s and %s", apiServer, etcd)
	}

	if err := owner.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = owner.Wait()
	err := wait.PollUntilContextTimeout(t.Context(), 200*time.Millisecond, startTimeout, true, func(context.Context) (bool, error) {
		_, err := os.Stat(dir)
		return errors.Is(err, fs.ErrNotExist) && !listens(apiServer) && !listens(etcd), nil
	})
	if err != nil {
		t.Errorf("%s or its servers are still there: %v", dir, err)
	}
}

func TestAControllerManagerThatEndedIsStartedAgain(t *testing.T) {
	plane, err := Start(t.Context(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	err = errors.Join(
		plane.signal("kube-controller-manager", syscall.SIGKILL),
		plane.AddNodes(t.Context(), 1, "1", "1Gi"),
		plane.WaitForNodes(t.Context()),
		plane.Stop(),
	)
	if err != nil {
		t.Error(err)
	}
}

func TestAPortIsFreeOnlyWhenItsHolderIsGone(t *testing.T) {
	ports, err := freePorts(1)
	if err != nil {
		t.Fatal(err)
	}
	address := fmt.Sprintf("127.0.0.1:%d", ports[0])
	holder, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := waitForFreePort(brief, address); err == nil {
		t.Error("a port that is held passed for a free one")
	}
	if err := errors.Join(holder.Close(), waitForFreePort(t.Context(), address)); err != nil {
		t.Error(err)
	}
}

func listens(address string) bool {
	connection, err := net.Dial("tcp", address)
	return err == nil && connection.Close() == nil
}
