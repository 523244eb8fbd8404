package main

import (
	"cmp"
	"fmt"
)

// command is one side of a row.
type command struct {
	line string
	// prints is a text whose absence shows that the command was fast because it did not do the work.
	prints string
	// omits is a text whose presence shows the same.
	omits string
	// writes is the count that it gives the target, if any. With all, it gives it to every Deployment of that namespace.
	writes *int32
	all    bool
	// grown sends it to the larger cluster.
	grown bool
	// drained stands for the server's own time: the lists that the command reads are only sent.
	drained bool
	// offline reads the generated manifests, and no cluster.
	offline bool
}

// row is a comparison and its targets. A zero limit is no limit.
type row struct {
	name       string
	ours, peer command
	// standing is a command whose writes stand while the row is measured.
	standing *command
	delayed  bool
	maxRatio float64
	maxBytes int64
	// maxMemoryRatio limits our peak memory as a share of the peer's.
	maxMemoryRatio float64
	maxSequence    int
	// maxRuns keeps a row of slow commands short.
	maxRuns int
	// noisy takes ten times the runs, for a peer whose time varies twofold.
	noisy bool
}

func (r row) runs(usual int) int {
	if r.noisy {
		return 10 * usual
	}
	return min(usual, cmp.Or(r.maxRuns, usual))
}

const (
	growth = 10
	// releasedName is the released plugin on the benchmark's PATH.
	releasedName = "released-styrmin"
)

func rows(size size) []row {
	target := fmt.Sprintf(" deploy/%s -n %s", targetName, targetNamespace)
	last := deploymentName(size.deployments - 1)
	var (
		getAll      = command{line: "kubectl-styrmin get -A", prints: last}
		get         = command{line: "kubectl-styrmin get -n " + targetNamespace, prints: targetName}
		explain     = command{line: "kubectl-styrmin explain" + target, prints: targetName}
		scaleDown   = command{line: "kubectl-styrmin scale --wait=false --replicas=1" + target, writes: new(int32(1))}
		scaleUp     = command{line: "kubectl-styrmin scale --wait=false --replicas=3" + target, omits: "NOT_CHECKED", writes: new(int32(3))}
		capacity    = command{line: "kubectl-styrmin capacity -A", prints: "fits", omits: "NOT_CHECKED"}
		check       = command{line: "kubectl-styrmin check -f " + manifestsFile, prints: deploymentName(16 * size.deployments), offline: true}
		getAllGrown = command{line: getAll.line, prints: deploymentName(growth*size.deployments - 1), grown: true}
		stopAll     = command{line: "kubectl-styrmin scale --all --stop --wait=false -n " + targetNamespace, writes: new(int32(0)), all: true}
		changes     = command{line: "kubectl-styrmin changes -A", prints: targetName}
		viaKubectl  = command{line: "kubectl styrmin explain" + target, prints: targetName}

		listAll  = command{line: "kubectl get deploy,sts,rs,hpa -A", prints: last}
		list     = command{line: "kubectl get deploy,sts,rs,hpa -n " + targetNamespace, prints: targetName}
		describe = command{line: "kubectl describe" + target, prints: targetName}
		scale    = command{line: "kubectl scale --replicas=1" + target, writes: new(int32(1))}
		scaleAll = command{line: "kubectl scale deploy --all --replicas=0 -n " + targetNamespace, writes: new(int32(0)), all: true}
		listRoom = command{line: "kubectl get pods,nodes -A", prints: last}
		limit    = command{line: getAll.line, drained: true}
		oldCheck = command{line: releasedName + " check -f " + manifestsFile, prints: check.prints, offline: true}
	)
	return []row{
		{name: "`get -A` beside the time that the server needs to send its lists", ours: getAll, peer: limit, maxRatio: 2, noisy: true},
		{name: "`get -A` beside `kubectl get deploy,sts,rs,hpa -A`", ours: getAll, peer: listAll, maxRatio: 0.2, maxBytes: 80e6},
		{name: "`get` in one namespace beside the same there", ours: get, peer: list, maxRatio: 0.35},
		{name: "`explain` beside `kubectl describe`", ours: explain, peer: describe, maxRatio: 0.75},
		{name: "`scale` down beside `kubectl scale`", ours: scaleDown, peer: scale, maxRatio: 1, maxSequence: 5},
		{name: "`scale` up beside `kubectl get pods,nodes -A`", ours: scaleUp, peer: listRoom, maxRatio: 0.5},
		{name: "`get -A`, 50 ms a request", ours: getAll, peer: listAll, delayed: true, maxRatio: 0.5},
		{name: "`get` in one namespace, 50 ms a request", ours: get, peer: list, delayed: true, maxRatio: 0.7},
		{name: "`explain`, 50 ms a request", ours: explain, peer: describe, delayed: true, maxRatio: 1},
		{name: "`scale` up, with its capacity check, beside `scale` down", ours: scaleUp, peer: scaleDown, maxRatio: 2},
		{name: "`capacity -A` beside `kubectl get pods,nodes -A`", ours: capacity, peer: listRoom, maxRatio: 1},
		{name: "`explain` through kubectl beside the binary", ours: viaKubectl, peer: explain},
		{name: "Stopping a namespace beside `kubectl scale --all`", ours: stopAll, peer: scaleAll, maxRatio: 0.1, maxRuns: 5},
		{name: "`changes -A` beside `get -A`, with one namespace stopped", ours: changes, peer: getAll, standing: &stopAll, maxRatio: 1},
		{
			name: fmt.Sprintf("`check -f` on %d objects beside the first release", objectsPerDeployment*size.deployments),
			ours: check, peer: oldCheck, maxRatio: 0.5, maxMemoryRatio: 0.5, maxRuns: 3,
		},
		{name: "Ten times the size: `get -A` beside the same at the first size", ours: getAllGrown, peer: getAll, maxRatio: 11, maxBytes: 400e6},
		{name: "Ten times the size: `scale` up beside `scale` down", ours: grown(scaleUp), peer: grown(scaleDown), maxRatio: 2},
	}
}

func grown(c command) command {
	c.grown = true
	return c
}
