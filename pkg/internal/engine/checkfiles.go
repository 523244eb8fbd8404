package engine

import (
	"context"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// CheckFiles audits e.Settings.Documents. With a Client it also compares them with the cluster.
func (e *Engine) CheckFiles(ctx context.Context, gate Gate, known ...api.Finding) Result {
	e.Settings.Audit = true
	all := checked{unplaced: known}
	if len(e.Settings.Documents) == 0 {
		all.unplaced = append(all.unplaced, framework.RuleNotChecked.Raise(
			"see whether the command that was to write the manifests failed", "no document was given"))
	}
	for _, layer := range e.layers(&all) {
		one := *e
		one.Settings.Documents = layer.documents
		found, err := one.checkObjects(ctx, layer.objects)
		if err != nil {
			return Failure(ctx, Targets{}, err)
		}
		all.join(found)
	}
	return all.judge(gate)
}

func (e *Engine) checkObjects(ctx context.Context, objects []framework.Object) (found checked, err error) {
	planner := e.plannerOn(snapshot.NewManifests(objects))
	err = planner.Store().Settle(ctx, func() {
		found = checked{}
		for _, object := range objects {
			for _, subject := range planner.SubjectsOf(object) {
				found.add(planner.AssessManifest(subject), object)
			}
		}
		found.audit(planner, "")
	})
	if err == nil && e.Client != nil {
		err = e.compareLive(ctx, objects, &found)
	}
	return found, err
}

func (e *Engine) compareLive(ctx context.Context, objects []framework.Object, found *checked) error {
	var reports, beside []api.ReplicaReport
	var unread []api.Finding
	var holders []framework.Object
	err := e.Client.Discover(ctx, func() error {
		planner := e.planner()
		planner.Prefetch(e.Settings.Namespace)
		return planner.Store().Settle(ctx, func() {
			var subjects []plan.Subject
			beside, holders = nil, nil
			for _, object := range objects {
				subjects = append(subjects, planner.SubjectsOf(object)...)
				if report := planner.CompareBeside(object); len(report.Findings) > 0 {
					beside, holders = append(beside, report), append(holders, object)
				}
			}
			reports, unread = planner.Compare(subjects)
		})
	})
	for _, report := range reports {
		found.add(report, nil)
		merged := &found.reports[found.index[report.Target]]
		merged.Forecast, merged.Replicas.Previous, merged.Replicas.Requested = report.Forecast, report.Replicas.Previous, report.Replicas.Requested
	}
	for i, report := range beside {
		found.add(report, holders[i])
	}
	found.unplaced = append(found.unplaced, unread...)
	return err
}
