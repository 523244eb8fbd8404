package engine

import (
	"context"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// CheckFiles audits e.Settings.Documents. With a Client it also compares them with the cluster.
func (e *Engine) CheckFiles(ctx context.Context, gate Gate) Result {
	e.Settings.Audit = true
	objects, broken := e.manifestObjects()
	var found checked
	planner := e.plannerOn(snapshot.NewManifests(objects))
	err := planner.Store().Settle(ctx, func() {
		found = checked{}
		for _, object := range objects {
			for _, subject := range planner.SubjectsOf(object) {
				found.add(planner.Assess(subject), object)
			}
		}
		found.audit(planner, "")
	})
	if err == nil && e.Client != nil {
		err = e.compareLive(ctx, objects, &found)
	}
	if err != nil {
		return Failure(ctx, Targets{}, err)
	}
	for _, report := range broken {
		found.add(report, nil)
	}
	if len(e.Settings.Documents) == 0 {
		found.unplaced = append(found.unplaced, framework.RuleNotChecked.Raise(
			"see whether the command that was to write the manifests failed", "no document was given"))
	}
	return found.judge(gate)
}

// clusterScoped are the kinds without a namespace that a rule reads. With no cluster there is no discovery to ask.
var clusterScoped = []string{
	"Node", "Namespace", "PersistentVolume", "StorageClass", "RuntimeClass", "PriorityClass", "CustomResourceDefinition",
}

// manifestObjects gives each document its namespace and type, as a cluster would. It reports those that do not fit their kind.
func (e *Engine) manifestObjects() (objects []framework.Object, broken []api.ReplicaReport) {
	for _, document := range e.Settings.Documents {
		content := document.Content.DeepCopy()
		if content.GetNamespace() == "" && !slices.Contains(clusterScoped, content.GetKind()) {
			content.SetNamespace(e.Settings.Namespace)
		}
		// A manifest that was exported from a cluster is still a manifest.
		content.SetResourceVersion("")
		if content.GetKind() == "Secret" || content.GetKind() == "ConfigMap" {
			continue
		}
		object, err := snapshot.Typed(content)
		if err == nil {
			objects = append(objects, object)
			continue
		}
		finding := framework.RuleValidation.Raise("correct the field that is named", "document %d is %v", document.Index, err)
		finding.File, finding.Line = document.File, document.Line()
		report := plan.NewReport(framework.RefOf(content))
		report.Findings = []api.Finding{finding}
		broken = append(broken, report)
	}
	return objects, broken
}

func (e *Engine) compareLive(ctx context.Context, objects []framework.Object, found *checked) error {
	var reports []api.ReplicaReport
	err := e.Client.Discover(ctx, func() error {
		planner := e.planner()
		planner.Prefetch(e.Settings.Namespace)
		return planner.Store().Settle(ctx, func() {
			reports = nil
			for _, object := range objects {
				for _, subject := range planner.SubjectsOf(object) {
					reports = append(reports, planner.Compare(subject))
				}
			}
		})
	})
	for _, report := range reports {
		found.add(report, nil)
	}
	return err
}
