package main

import "fmt"

// command is one side of a row.
type command struct {
	line string
	// prints is a text whose absence shows that the command was fast because it did not do the work.
	prints string
	// writes is the count that it gives the target, if any. With all, it gives it to every Deployment of that namespace.
	writes *int32
	all    bool
	// grown sends it to the larger cluster.
	grown bool
}

// row is a comparison and its targets. A zero limit is no limit.
type row struct {
	name       string
	ours, peer command
	// standing is a command whose writes stand while the row is measured.
	standing    *command
	delayed     bool
	maxRatio    float64
	maxBytes    int64
	maxSequence int
}

const growth = 10

func rows(size size) []row {
	target := fmt.Sprintf(" deploy/%s -n %s", targetName, targetNamespace)
	last := deploymentName(size.deployments - 1)
	var (
		getAll      = command{line: "kubectl-styrmin get -A", prints: last}
		get         = command{line: "kubectl-styrmin get -n " + targetNamespace, prints: targetName}
		explain     = command{line: "kubectl-styrmin explain" + target, prints: targetName}
		scaleDown   = command{line: "kubectl-styrmin scale --wait=false --replicas=1" + target, writes: new(int32(1))}
		scaleUp     = command{line: "kubectl-styrmin scale --wait=false --replicas=3" + target, writes: new(int32(3))}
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
	)
	return []row{
		{name: "`get -A` beside `kubectl get deploy,sts,rs,hpa -A`", ours: getAll, peer: listAll, maxRatio: 0.5, maxBytes: 150e6},
		{name: "`get` in one namespace beside the same there", ours: get, peer: list, maxRatio: 0.7},
		{name: "`explain` beside `kubectl describe`", ours: explain, peer: describe, maxRatio: 1},
		{name: "`scale` down beside `kubectl scale`", ours: scaleDown, peer: scale, maxRatio: 1, maxSequence: 5},
		{name: "`scale` up beside `kubectl get pods,nodes -A`", ours: scaleUp, peer: listRoom, maxRatio: 0.5},
		{name: "`get -A`, 50 ms a request", ours: getAll, peer: listAll, delayed: true, maxRatio: 0.5},
		{name: "`get` in one namespace, 50 ms a request", ours: get, peer: list, delayed: true, maxRatio: 0.7},
		{name: "`explain`, 50 ms a request", ours: explain, peer: describe, delayed: true, maxRatio: 1},
		{name: "The capacity check: `scale` up beside `scale` down", ours: scaleUp, peer: scaleDown},
		{name: "`explain` through kubectl beside the binary", ours: viaKubectl, peer: explain},
		{name: "Stopping a namespace beside `kubectl scale --all`", ours: stopAll, peer: scaleAll, maxRatio: 0.1},
		{name: "`changes -A` beside `get -A`, with one namespace stopped", ours: changes, peer: getAll, standing: &stopAll, maxRatio: 1},
		{name: "`get -A` with ten times the Deployments beside itself", ours: getAllGrown, peer: getAll, maxRatio: 11},
	}
}
