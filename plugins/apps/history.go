package apps

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kubectl/pkg/util/deployment"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

const changeCauseAnnotation = "kubernetes.io/change-cause"

// revision is a Deployment's ReplicaSet or a StatefulSet's ControllerRevision.
type revision struct {
	api.Revision
	template   *corev1.PodTemplateSpec
	replicaSet *appsv1.ReplicaSet
}

// history is ordered by revision number.
type history []*revision

func (plugin) Revisions(s *framework.Snapshot, t *framework.Target) []api.Revision {
	w := workloadOf(t.Object)
	// A settled Deployment runs only the revision in its own annotation, so a listing need not read its ReplicaSets.
	if number := revisionOf(w.Object); w.deployment != nil && w.settled() && number > 0 {
		q := framework.Query{Kind: replicaSetKind, Namespace: w.GetNamespace(), Labels: t.Selector, Detail: true}
		if _, read := s.Objects(q); read.State == framework.Skipped && hasStatus(s, w.Object) {
			return []api.Revision{{Revision: number, Desired: w.desired(), Current: w.current, Ready: w.ready, IsCurrent: true}}
		}
	}
	var revisions []api.Revision
	for _, r := range historyOf(s, w) {
		revisions = append(revisions, r.Revision)
	}
	return revisions
}

func historyOf(s *framework.Snapshot, w *workload) history {
	var h history
	switch {
	case !hasStatus(s, w.Object):
	case w.deployment != nil:
		h = deploymentHistory(s, w)
	case w.statefulSet != nil:
		h = statefulSetHistory(s, w)
	}
	if len(h) > 1 {
		h[len(h)-2].IsRollbackTarget = true
	}
	return h
}

func (h history) sorted() history {
	slices.SortStableFunc(h, func(a, b *revision) int { return cmp.Compare(a.Revision.Revision, b.Revision.Revision) })
	return h
}

// active returns the revisions that are meant to run pods.
func (h history) active() history {
	return slices.DeleteFunc(slices.Clone(h), func(r *revision) bool { return r.Desired == 0 })
}

// current returns the revision of the present template, or nil.
func (h history) current() *revision {
	if i := slices.IndexFunc(h, func(r *revision) bool { return r.IsCurrent }); i >= 0 {
		return h[i]
	}
	return nil
}

// numbered returns the revision with that number. The caller prints the error after the workload's name.
func (h history) numbered(number int64) (*revision, error) {
	var kept []string
	for _, r := range h {
		if r.Revision.Revision == number {
			return r, nil
		}
		kept = append(kept, strconv.FormatInt(r.Revision.Revision, 10))
	}
	if len(kept) == 0 {
		return nil, errors.New("has no revisions that can be read: that takes the right to list its ReplicaSets or ControllerRevisions")
	}
	return nil, fmt.Errorf("has no revision %d: it keeps %s", number, strings.Join(kept, ", "))
}

// serving returns the older revision with the most pods, or nil.
func (h history) serving() *revision {
	var largest *revision
	for _, r := range h {
		if !r.IsCurrent && r.Current > 0 && (largest == nil || r.Current >= largest.Current) {
			largest = r
		}
	}
	return largest
}

func (r *revision) String() string { return "revision " + strconv.FormatInt(r.Revision.Revision, 10) }

func (r *revision) runs(pod *corev1.Pod) bool {
	if r.replicaSet != nil {
		return metav1.IsControlledBy(pod, r.replicaSet)
	}
	return pod.Labels[appsv1.StatefulSetRevisionLabel] == r.Name
}

func newRevision(object metav1.Object, number int64, template *corev1.PodTemplateSpec) *revision {
	return &revision{template: template, Revision: api.Revision{
		Revision: number, Name: object.GetName(), Created: new(object.GetCreationTimestamp().Time),
		Images: images(&template.Spec), ChangeCause: object.GetAnnotations()[changeCauseAnnotation],
	}}
}

// revisionOf is 0 for an object that has no revision number.
func revisionOf(object framework.Object) int64 {
	number, _ := deployment.Revision(object)
	return number
}

func deploymentHistory(s *framework.Snapshot, w *workload) history {
	sets, _ := framework.List[appsv1.ReplicaSet](s, framework.Query{
		Kind: replicaSetKind, Namespace: w.GetNamespace(), Labels: w.selectorText(),
	})
	var h history
	for _, set := range sets {
		if metav1.IsControlledBy(set, w) {
			r := newRevision(set, revisionOf(set), &set.Spec.Template)
			r.replicaSet, r.Desired, r.Current, r.Ready = set, workloadOf(set).desired(), set.Status.Replicas, set.Status.ReadyReplicas
			h = append(h, r)
		}
	}
	for _, r := range slices.Backward(h.sorted()) {
		if equality.Semantic.DeepEqual(withoutHash(r.template), withoutHash(w.template)) {
			r.IsCurrent = true
			break
		}
	}
	return h
}

func withoutHash(template *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	plain := *template
	plain.Labels = maps.Clone(template.Labels)
	delete(plain.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
	return &plain
}

func statefulSetHistory(s *framework.Snapshot, w *workload) history {
	stored, _ := framework.List[appsv1.ControllerRevision](s, framework.Query{
		Kind: schema.GroupKind{Group: appsv1.GroupName, Kind: "ControllerRevision"}, Namespace: w.GetNamespace(),
		Labels: w.selectorText(), Optional: w.settled(),
	})
	var h history
	for _, entry := range stored {
		if !metav1.IsControlledBy(entry, w) {
			continue
		}
		// The data is a patch that replaces the whole template, so it reads as a StatefulSet.
		var patch appsv1.StatefulSet
		if err := json.Unmarshal(entry.Data.Raw, &patch); err != nil {
			patch = appsv1.StatefulSet{}
		}
		r := newRevision(entry, entry.Revision, &patch.Spec.Template)
		r.IsCurrent = entry.Name == w.statefulSet.Status.UpdateRevision
		h = append(h, r)
	}
	countByRevision(s, w, h)
	return h.sorted()
}

// countByRevision fills in each revision's pod counts, which a ControllerRevision does not record.
func countByRevision(s *framework.Snapshot, w *workload, h history) {
	current := h.current()
	if current == nil {
		return
	}
	current.Desired = w.desired()
	if !w.hasOldPods() {
		current.Current, current.Ready = w.current, w.ready
		return
	}
	owned, _ := ownedPods(s, w, w.selectorText())
	for _, r := range h {
		tally := pods.Count(slices.DeleteFunc(slices.Clone(owned), func(pod *corev1.Pod) bool { return !r.runs(pod) }))
		r.Current, r.Ready = tally.Total, tally.Ready
		if r != current {
			r.Desired = min(r.Current, current.Desired)
			current.Desired -= r.Desired
		}
	}
}

func checkHistory(s *framework.Snapshot, w *workload) []api.Finding {
	var limit *int32
	if w.deployment != nil {
		limit = w.deployment.Spec.RevisionHistoryLimit
	} else if w.statefulSet != nil {
		limit = w.statefulSet.Spec.RevisionHistoryLimit
	}
	// A workload that an operator made is rolled back through the operator.
	if limit == nil || *limit > 0 || metav1.GetControllerOfNoCopy(w) != nil {
		return nil
	}
	remedy := phrase.PatchOr(s, w.Object, "to keep 10 revisions",
		`{"spec":{"revisionHistoryLimit":10}}`, "remove revisionHistoryLimit, to keep the default of 10")
	finding := ruleNoHistory.Raise(remedy, "revisionHistoryLimit is 0, so %s keeps no revision that a rollback could go to", w)
	return []api.Finding{s.Place(w.Object, finding, "spec", "revisionHistoryLimit")}
}
