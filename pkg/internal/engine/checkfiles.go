package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// checkFiles audits the documents of the input. With a Client it also compares them with the cluster.
func (e *Engine) checkFiles(ctx context.Context, input manifest.Input, gate Gate) Result {
	e.Settings.Audit, e.Settings.Documents = true, input.Documents
	all := checked{unplaced: inputFindings(input), unknown: map[string]int{}}
	if input.Empty() {
		all.unplaced = append(all.unplaced, framework.RuleNotChecked.Raise(
			"see whether the command that was to write the manifests failed", "no document was given"))
	}
	for _, layer := range e.layers(ctx, input, &all) {
		one := *e
		one.Settings.Documents = layer.documents
		found, err := one.checkObjects(ctx, layer.objects)
		if err != nil {
			return Failure(ctx, Targets{}, err)
		}
		all.join(found)
	}
	if len(all.unfilled)+len(input.Skipped[manifest.Template]) > 0 {
		all.excuseMissingTargets()
	}
	skipped := all.nameSkipped()
	for _, paths := range input.Skipped {
		skipped.Paths += len(paths)
	}
	result := all.judge(gate)
	result.Skipped = skipped
	return result
}

// excuseMissingTargets serves manifests of which some wait to be rendered. A workload that is missing may be among those.
func (c *checked) excuseMissingTargets() {
	for _, report := range c.reports {
		for i, finding := range report.Findings {
			if finding.Code == "AUTOSCALER_TARGET_MISSING" {
				report.Findings[i].Severity = api.SeverityInfo
			}
		}
	}
}

// nameSkipped adds a finding on the objects that were not judged, and returns their numbers.
func (c *checked) nameSkipped() *api.Skipped {
	skipped := &api.Skipped{Kinds: c.unknown}
	var kinds, places []string
	for _, kind := range slices.Sorted(maps.Keys(c.unknown)) {
		kinds = append(kinds, fmt.Sprintf("%d %s", c.unknown[kind], kind))
	}
	for _, document := range c.unfilled {
		skipped.Kinds[document.Content.GetKind()]++
		places = append(places, fmt.Sprintf("%s:%d", document.File, document.Line()))
	}
	if len(kinds) > 0 {
		c.unplaced = append(c.unplaced, skipFinding("objects of kinds whose count is not known",
			"to check what one of them deploys, render that and pipe it into check -f -", kinds))
	}
	if len(places) > 0 {
		c.unplaced = append(c.unplaced, skipFinding("objects with a value that is filled in later",
			"to check them, pipe them into check -f - once they are filled in", places))
	}
	return skipped
}

// unknownKinds counts the custom resources that gave no report, and that no rule has asked for.
func unknownKinds(objects []framework.Object, planner *plan.Planner, reports []api.ReplicaReport) map[string]int {
	read := map[string]bool{"CustomResourceDefinition": true, "APIService": true}
	for q := range planner.Store().Results() {
		read[q.Kind.Kind] = true
	}
	for i := range reports {
		read[reports[i].Target.Kind] = true
	}
	unknown := map[string]int{}
	for _, object := range objects {
		if kind := framework.KindOf(object); !read[kind.Kind] && !scheme.Scheme.IsGroupRegistered(kind.Group) {
			unknown[kind.Kind]++
		}
	}
	return unknown
}

// assessed is the report on one target of an object.
type assessed struct {
	report api.ReplicaReport
	object framework.Object
}

func (e *Engine) checkObjects(ctx context.Context, objects []framework.Object) (found checked, err error) {
	planner := e.plannerOn(snapshot.NewManifests(objects))
	err = planner.Store().Settle(ctx, func() {
		shares := make([][]assessed, planner.Shares(len(objects)))
		planner.InShares(len(shares), func(i int, planner *plan.Planner) {
			shares[i] = assessManifests(planner, objects[i*len(objects)/len(shares):(i+1)*len(objects)/len(shares)])
		})
		found = checked{}
		for _, share := range shares {
			found.reports = slices.Grow(found.reports, len(share))
			for _, one := range share {
				found.add(one.report, one.object)
			}
		}
		found.audit(planner, "")
	})
	if found.unknown = unknownKinds(objects, planner, found.reports); err == nil && e.Client != nil {
		err = e.compareLive(ctx, objects, &found)
	}
	return found, err
}

func assessManifests(planner *plan.Planner, objects []framework.Object) []assessed {
	all := make([]assessed, 0, len(objects))
	for _, object := range objects {
		for _, subject := range planner.SubjectsOf(object) {
			all = append(all, assessed{planner.AssessManifest(subject), object})
		}
	}
	return all
}

func (e *Engine) compareLive(ctx context.Context, objects []framework.Object, found *checked) error {
	var reports, beside []api.ReplicaReport
	var unread []api.Finding
	var holders []framework.Object
	err := e.Client.Discover(ctx, func() error {
		planner := e.planner()
		prefetch(planner, e.Settings.Namespace)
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
