// Bench measures the plugin beside kubectl on a large cluster. docs/development/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

type options struct {
	size              size
	runs              int
	only              regexp.Regexp
	keep, trace       bool
	reuse, reuseGrown string
	// evidence is where the table is written, or nil.
	evidence *testbed.Section
}

func main() {
	log.SetFlags(log.Ltime)
	var o options
	flag.IntVar(&o.size.deployments, "deployments", 2000, "number of Deployments")
	flag.IntVar(&o.size.namespaces, "namespaces", 20, "number of namespaces")
	flag.IntVar(&o.runs, "runs", 11, "timed runs of each command")
	flag.TextVar(&o.only, "only", regexp.MustCompile(""), "measure only the rows whose name matches this `regexp`")
	flag.BoolVar(&o.trace, "trace", false, "print each command's requests")
	flag.BoolVar(&o.keep, "keep", false, "leave the clusters up until Ctrl-C")
	flag.StringVar(&o.reuse, "reuse", "", "the `kubeconfig` of a cluster that -keep holds, of the same size")
	flag.StringVar(&o.reuseGrown, "reuse-grown", "", "the same for the `kubeconfig` of the tenfold cluster")
	flag.BoolFunc("update", "also put the table into docs/evidence.md", func(string) error {
		o.evidence = new(testbed.Evidence("speed"))
		return nil
	})
	flag.Parse()
	if o.runs < 1 || o.size.namespaces < 1 || o.size.deployments < 2*o.size.namespaces {
		log.Fatal("want at least one run, one namespace, and two Deployments in each namespace")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// bench opens each cluster when a row first needs it.
type bench struct {
	options
	programs    []string
	seed        func() (*seed, error)
	base, grown func() (*cluster, error)
	planes      []*testbed.ControlPlane
}

func run(ctx context.Context, o options) (err error) {
	plugin, errPlugin := testbed.Plugin(ctx)
	stopwatch, errStopwatch := testbed.Build(ctx, "./test/bench/stopwatch")
	if err := errors.Join(errPlugin, errStopwatch); err != nil {
		return err
	}
	b := &bench{options: o, programs: []string{plugin, stopwatch}}
	defer func() {
		for _, plane := range b.planes {
			err = errors.Join(err, plane.Stop())
		}
	}()
	b.seed = sync.OnceValues(func() (*seed, error) { return growSeed(ctx) })
	b.base = sync.OnceValues(func() (*cluster, error) { return b.open(ctx, o.size, o.reuse) })
	b.grown = sync.OnceValues(func() (*cluster, error) {
		return b.open(ctx, size{growth * o.size.deployments, o.size.namespaces}, o.reuseGrown)
	})

	table, err := b.table(ctx)
	if err != nil {
		return err
	}
	fmt.Print(table)
	if o.evidence != nil {
		err = o.evidence.Write(table)
	}
	if o.keep {
		log.Print("the clusters stay up until Ctrl-C")
		<-ctx.Done()
	}
	return err
}

func (b *bench) open(ctx context.Context, size size, kubeconfig string) (*cluster, error) {
	if kubeconfig != "" {
		return connect(ctx, kubeconfig, b.programs...)
	}
	log.Printf("loading %d Deployments", size.deployments)
	seed, err := b.seed()
	if err != nil {
		return nil, err
	}
	plane, err := testbed.Start(ctx, testbed.Options{APIServerOnly: true})
	if err != nil {
		return nil, err
	}
	b.planes = append(b.planes, plane)
	if err := load(ctx, plane, seed, size); err != nil {
		return nil, err
	}
	log.Printf("loaded: %s", plane.Kubeconfig)
	return connect(ctx, plane.Kubeconfig, b.programs...)
}

func (b *bench) table(ctx context.Context) (string, error) {
	var table strings.Builder
	fmt.Fprintf(&table, "%d Deployments in %d namespaces, Kubernetes and kubectl %s, as a rule %d runs of each command, %s/%s with %d cores.\n",
		b.size.deployments, b.size.namespaces, testbed.Version(), b.runs, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	table.WriteString("Each pair is ours / the peer's.\n\n" + tableHead)
	for _, r := range rows(b.size) {
		if !b.only.MatchString(r.name) {
			continue
		}
		ours, peer, err := b.measure(ctx, r)
		if err != nil {
			return "", err
		}
		line := r.format(ours, peer)
		log.Print(line)
		table.WriteString(line)
	}
	return table.String(), nil
}

// measure runs both commands in each round, so that a change in the machine's load meets both. Their order is random,
// so that work which the server does every few runs cannot keep falling on one of them.
func (b *bench) measure(ctx context.Context, r row) (ours, peer figures, err error) {
	if r.standing != nil {
		c, errOpen := b.base()
		if errOpen != nil {
			return ours, peer, errOpen
		}
		if _, err := c.run(ctx, c.direct, command{line: r.standing.line}); err != nil {
			return ours, peer, err
		}
		defer func() { err = errors.Join(err, c.restore(ctx, *r.standing)) }()
	}
	sides := []struct {
		command command
		into    *figures
	}{{r.ours, &ours}, {r.peer, &peer}}
	order := rand.New(rand.NewPCG(1, 1))
	for round := range r.runs(b.runs) + 1 {
		for _, i := range order.Perm(len(sides)) {
			if err := b.step(ctx, r, sides[i].command, round, sides[i].into); err != nil {
				return ours, peer, err
			}
		}
	}
	return ours, peer, nil
}

// step runs a command once. Round 0 is not timed: it warms the caches and counts the requests.
func (b *bench) step(ctx context.Context, r row, command command, round int, into *figures) error {
	open := b.base
	if command.grown {
		open = b.grown
	}
	c, err := open()
	if err != nil {
		return err
	}
	switch {
	case command.drained:
		return c.timeLists(ctx, command, round, into)
	case command.offline:
		return c.timeOffline(ctx, command, round, objectsPerDeployment*b.size.deployments, into)
	}
	station := c.direct
	if r.delayed {
		station = c.delayed
	}
	s, err := c.run(ctx, station, command)
	if err != nil {
		return err
	}
	if round == 0 {
		into.requests, err = c.trace(ctx, command, b.trace)
		return err
	}
	into.samples = append(into.samples, s)
	return nil
}
