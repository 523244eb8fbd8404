package dynamo

import (
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// ignoredBecause says why the operator does nothing with the adapter's count, or is "".
func (j judge) ignoredBecause() string {
	if j.adapter == nil {
		return ""
	}
	ref := framework.As[adapter](j.Snapshot, j.adapter).ref()
	graph := framework.DisplayName(graphKind, ref.graph)
	switch {
	case j.owner == nil && j.graphRead.State == framework.Absent && j.Snapshot.DocumentOf(j.adapter) == nil:
		return graph + " does not exist"
	// An adapter with no component's name may stand for a group of them, which is not modelled.
	case j.owner == nil || ref.component == "":
		return ""
	case j.component == nil:
		return fmt.Sprintf("%s has no component %s", graph, ref.component)
	case !j.optsIn:
		return fmt.Sprintf("%s in %s has not opted in with scalingAdapter", ref.component, graph)
	default:
		return ""
	}
}

func (j judge) ignoredAdapter() []api.Finding {
	reason := j.ignoredBecause()
	if reason == "" {
		return nil
	}
	remedy := "correct its spec.dgdRef, or delete it"
	if j.component != nil {
		remedy = phrase.ScaleTo(j.Snapshot, componentTarget(j.owner, j.Name), "to scale the component in its graph", j.Count)
	}
	finding := ruleAdapterIgnored.Raise(remedy, "the count of this adapter has no effect, because %s", reason)
	if !j.Change.Moves() {
		finding.Severity = api.SeverityWarning
	}
	return []api.Finding{finding}
}

// componentTarget is enough of a target to format a command for a graph's component.
func componentTarget(graph framework.Object, component string) *framework.Target {
	ref := framework.RefOf(graph)
	ref.Component = component
	return &framework.Target{Ref: ref, Object: graph}
}

func (j judge) stuckAdapter() []api.Finding {
	if j.adapter == nil || j.Snapshot.Origin(j.adapter) == framework.Manifest {
		return nil
	}
	if j.Change.Moves() || j.Count == j.replicas() {
		return nil
	}
	failure := j.updateFailure()
	// The adapter does not record when its count was set. Without a failure Event, report it only once a wait has timed
	// out.
	if failure == "" && !j.Snapshot.Overdue(j.Snapshot.Now.Add(time.Minute)) {
		return nil
	}
	finding := ruleAdapterStuck.Raise(operatorbase.Describe(j.Snapshot, j.adapter),
		"adapter %s holds %d, but the graph still has %d for %s", j.adapter.GetName(), j.Count, j.replicas(), j.Name)
	if failure != "" {
		finding.Message += fmt.Sprintf(": %q", failure)
	}
	return []api.Finding{finding}
}

// updateFailure returns the message of the adapter's latest Event if that is UpdateFailed. An adapter has no
// conditions.
func (j judge) updateFailure() string {
	q := framework.Query{Fields: "involvedObject.kind=" + adapterKind.Kind, Optional: true}
	if events := pods.Events(j.Snapshot, j.adapter, q); len(events) > 0 && events[0].Reason == "UpdateFailed" {
		return events[0].Message
	}
	return ""
}

// lastAppliedCount returns the component's count in the graph's last-applied-configuration, or nil. The general plugins
// miss it, because they look only at the adapter.
func (j judge) lastAppliedCount() *int32 {
	if j.component == nil || j.adapter == nil {
		return nil
	}
	last := framework.Memo(j.Snapshot, j.owner, func() graph {
		var last graph
		if json.Unmarshal([]byte(j.owner.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), &last) != nil {
			return graph{}
		}
		return last
	})
	if m := last.component(j.Name); m != nil {
		return m.Replicas
	}
	return nil
}
