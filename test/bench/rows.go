package main

import "fmt"

// command is one side of a row.
type command struct {
	line string
	// prints is a text whose absence shows that the command was fast because it did not do the work.
	prints string
	// writes is the count that it gives the target, if any.
	writes int32
	// grown sends it to the larger cluster.
	grown bool
}

// row is a comparison and its targets. A zero limit is no limit.
type row struct {
	name        string
	ours, peer  command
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
		scaleDown   = command{line: "kubectl-styrmin scale --wait=false --replicas=1" + target, writes: 1}
		scaleUp     = command{line: "kubectl-styrmin scale --wait=false --replicas=3" + target, writes: 3}
		getAllGrown = command{line: getAll.line, prints: deploymentName(growth*size.deployments - 1), grown: true}
		viaKubectl  = command{line: "kubectl styrmin explain" + target, prints: targetName}

		listAll  = command{line: "kubectl get deploy,sts,rs,hpa -A", prints: last}
		list     = command{line: "kubectl get deploy,sts,rs,hpa -n " + targetNamespace, prints: targetName}
		describe = command{line: "kubectl describe" + target, prints: targetName}
		scale    = command{line: "kubectl scale --replicas=1" + target, writes: 1}
		listRoom = command{line: "kubectl get pods,nodes -A", prints: last}
	)
	return []row{
		{name: "`get -A` beside `kubectl get deploy,sts,rs,hpa -A`", ours: getAll, peer: listAll, maxRatio: 0.5, maxBytes: 150e6},
		{name: "`get` in one namespace beside the same there", ours: get, peer: list, maxRatio: 0.7},
		{name: "`explain` beside `kubectl describe`", ours: explain, peer: describe, maxRatio: 1},
		{name: "`scale` down beside `kubectl scale`", ours: scaleDown, peer: scale, maxRatio: 2.5, maxSequence: 5},
		{name: "`scale` up beside `kubectl get pods,nodes -A`", ours: scaleUp, peer: listRoom, maxRatio: 0.5},
		{name: "`get -A`, 50 ms a request", ours: getAll, peer: listAll, delayed: true, maxRatio: 0.5},
		{name: "`get` in one namespace, 50 ms a request", ours: get, peer: list, delayed: true, maxRatio: 0.7},
		{name: "`explain`, 50 ms a request", ours: explain, peer: describe, delayed: true, maxRatio: 1},
		{name: "The capacity check: `scale` up beside `scale` down", ours: scaleUp, peer: scaleDown},
		{name: "`explain` through kubectl beside the binary", ours: viaKubectl, peer: explain},
		{name: "`get -A` with ten times the Deployments beside itself", ours: getAllGrown, peer: getAll, maxRatio: 11},
	}
}
