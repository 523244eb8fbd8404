package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/ledger"
)

// Step is one write, with the state that it expects to replace. Exactly one of Scale, Fields, Entry, Remote, HandBack
// and Amend is set.
type Step struct {
	Scale  *ScaleStep
	Fields *framework.FieldWrite
	Entry  *EntryStep
	// With is a second entry in the same ConfigMap as Entry. One patch writes both.
	With     *EntryStep
	Remote   *framework.RemoteWrite
	HandBack *HandBackStep
	Amend    *override.Amendment
	// Count marks a step that writes a count. It is never rolled back.
	Count bool
}

func (s Step) writesCluster() bool { return s.Scale != nil || s.Fields != nil || s.Amend != nil }

// object returns what the step writes, which is nil for a remote write.
func (s Step) object() framework.Object {
	switch {
	case s.Scale != nil:
		return s.Scale.Object
	case s.Fields != nil:
		return s.Fields.Object
	case s.Entry != nil:
		return ledger.NewPage(s.Entry.Namespace, s.Entry.Key, "")
	case s.HandBack != nil:
		return s.HandBack.Object
	case s.Amend != nil:
		return s.Amend.Object
	default:
		return nil
	}
}

// Ref names the object whose count a step writes.
func (s Step) Ref() api.Target { return framework.RefOf(s.object()) }

// ScaleStep writes a count through the scale subresource.
type ScaleStep struct {
	Object   framework.Object
	From, To int32
	// Unset says that the object holds no count yet.
	Unset bool
	// ResourceVersion is that of --resource-version.
	ResourceVersion string
}

// EntryStep replaces one ledger entry. An empty text stands for no entry.
type EntryStep struct {
	Namespace, Key string
	// From is the stored text. To has yet to be stamped.
	From, To string
	// NewPage says that the entry's ConfigMap does not exist yet.
	NewPage bool
	// Blank says that the key is there with an empty text, which is a damaged entry.
	Blank    bool
	Optional bool
	// restamp says that only the stamp changes.
	restamp bool
}

// HandBackStep removes our field manager's ownership of fields from managedFields.
type HandBackStep struct {
	override.HandBack
	// Then holds the entry steps that are tried afterwards.
	Then []Step
}

// stepBuilder turns the plugins' writes into steps, leaving out those that change nothing.
type stepBuilder struct {
	planner *Planner
	plan    *Plan
	// entries holds what earlier steps of the plan will have stored.
	entries map[[2]string]string
	// steps is like plan.Steps, but always includes the restamps.
	steps []Step
	err   error
}

func (p *Planner) newStepBuilder(plan *Plan) *stepBuilder {
	return &stepBuilder{planner: p, plan: plan, entries: map[[2]string]string{}}
}

// push appends a step. If the plan writes a workload or autoscaler, unchanged ledger entries are rewritten with a new
// write id. A concurrent command that is about to delete or roll back such an entry then fails its patch test.
func (s *stepBuilder) push(step Step) {
	s.steps = append(s.steps, step)
	s.plan.Steps = s.steps
	if !slices.ContainsFunc(s.steps, Step.writesCluster) {
		s.plan.Steps = slices.DeleteFunc(slices.Clone(s.steps), func(step Step) bool { return step.Entry != nil && step.Entry.restamp })
	}
}

func (s *stepBuilder) add(writes ...framework.Write) {
	for _, write := range writes {
		switch write := write.(type) {
		case framework.FieldWrite:
			s.push(Step{Fields: &write})
		case framework.RemoteWrite:
			s.push(Step{Remote: &write})
		case framework.LedgerWrite:
			s.addEntry(write)
		case override.HandBack:
			s.addHandBack(write)
		case override.Amendment:
			s.push(Step{Amend: &write})
		default:
			s.err = fmt.Errorf("internal error: a plan cannot hold a %T", write)
		}
	}
}

// addHandBack ignores findings from the ledger writes in write.Then, which are only cleanup.
func (s *stepBuilder) addHandBack(write override.HandBack) {
	then := &stepBuilder{planner: s.planner, plan: &Plan{}, entries: s.entries}
	then.add(write.Then...)
	entries := slices.DeleteFunc(then.plan.Steps, func(step Step) bool { return step.Entry == nil })
	s.push(Step{HandBack: &HandBackStep{HandBack: write, Then: entries}})
}

func (s *stepBuilder) addCount(t *framework.Target, change *framework.Change) {
	count := t.Count
	if count == nil {
		s.err = fmt.Errorf("%s has no count to write", t)
		return
	}
	setsFirstCount := count.Unset && change.Request.Action == framework.ActionSet
	if change.From == change.To && !setsFirstCount {
		return
	}
	version := s.plan.Request.ResourceVersion
	if t.Ref != s.plan.Subject.Ref {
		version = ""
	}
	if !count.Direct {
		step := &ScaleStep{Object: count.Object, From: change.From, To: change.To, Unset: count.Unset, ResourceVersion: version}
		s.push(Step{Scale: step, Count: true})
		return
	}
	set := []framework.Field{{Path: count.Path, Value: change.To}}
	write := &framework.FieldWrite{Object: count.Object, Set: set, Guards: count.Guards}
	if version != "" {
		sameVersion := framework.Field{Path: []string{"metadata", "resourceVersion"}, Value: version}
		write.Guards = append(slices.Clone(write.Guards), sameVersion)
	}
	s.push(Step{Fields: write, Count: true})
}

func (s *stepBuilder) addEntry(write framework.LedgerWrite) {
	page, err := s.page(write)
	if err != nil {
		s.unrecorded(write, err)
		return
	}
	step := &EntryStep{Namespace: write.Namespace, Key: write.Key, NewPage: page == nil, Optional: write.Optional}
	id := [2]string{write.Namespace, write.Key}
	var planned bool
	if step.From, planned = s.entries[id]; !planned && page != nil {
		var present bool
		step.From, present = page.Data[write.Key]
		step.Blank = present && step.From == ""
	}
	changed := step.From != "" || step.Blank
	if write.Entry != nil {
		if step.To, changed, err = ledger.Merge(step.From, write.Entry); err != nil {
			s.err = err
		}
	}
	// An entry that an earlier step of this plan writes has a new stamp already.
	step.restamp = !changed && write.Entry != nil && !planned
	if step.restamp {
		step.To = step.From
	}
	if changed || step.restamp {
		s.entries[id] = step.To
		s.push(Step{Entry: step})
	}
}

// page returns the ConfigMap that a write goes to, which is nil before the first entry.
func (s *stepBuilder) page(write framework.LedgerWrite) (*corev1.ConfigMap, error) {
	if write.Namespace == "" {
		return nil, errors.New("a cluster-scoped object has no namespace to keep a ledger in")
	}
	queries := framework.LedgerQueries(write.Namespace)
	q := queries[slices.Index(ledger.Pages(), ledger.PageOf(write.Key))]
	q.Optional = true
	page, read := framework.Get[corev1.ConfigMap](s.planner.snapshot, q)
	switch {
	case read.State == framework.Denied:
		return nil, fmt.Errorf("missing permission: %s", s.planner.access(q))
	case read.State == framework.Failed:
		return nil, read.Err
	case page != nil:
		return page, ledger.CheckFormat(page)
	default:
		return nil, nil
	}
}

func (s *stepBuilder) unrecorded(write framework.LedgerWrite, cause error) {
	findings := &s.plan.Report.Findings
	if format, ok := errors.AsType[*ledger.FormatError](cause); ok {
		*findings = append(*findings, formatFinding(format))
		if write.Optional && !slices.Contains(s.plan.Request.Allow, ruleLedgerFormat.Code) {
			return
		}
	}
	*findings = append(*findings, NotRecorded(write.Optional, cause))
}

// NotRecorded is the finding for a ledger that cannot be written.
func NotRecorded(optional bool, cause error) api.Finding {
	if optional {
		return framework.RuleNotRecorded.Raise("note the earlier count yourself: --clear and post-render will not know this one",
			"the ledger was not written: %v", cause)
	}
	finding := framework.RuleNotRecorded.Raise("make the ledger's ConfigMaps writable, or set a plain count with --replicas",
		"this request has to be remembered, and the ledger cannot be written: %v", cause)
	finding.Severity = api.SeverityError
	return finding
}

// Touched returns a read for each object that the plan writes.
func (plan *Plan) Touched() []framework.Query {
	var queries []framework.Query
	for _, step := range plan.Steps {
		steps := []Step{step}
		if step.HandBack != nil {
			steps = append(steps, step.HandBack.Then...)
		}
		for _, step := range steps {
			if object := step.object(); object != nil {
				q := framework.QueryFor(object)
				q.Version = ""
				queries = append(queries, q)
			}
		}
	}
	return queries
}

// Joined returns the step at an index, together with the next if one patch can write both entries.
func (plan *Plan) Joined(index int) Step {
	step := plan.Steps[index]
	if step.Entry == nil || index+1 == len(plan.Steps) {
		return step
	}
	next := plan.Steps[index+1].Entry
	if next != nil && next.Namespace == step.Entry.Namespace && ledger.Companions(step.Entry.Key, next.Key) {
		entry := *step.Entry
		entry.Optional = entry.Optional && next.Optional
		step.Entry, step.With = &entry, next
	}
	return step
}

// IsCleanup says whether the plan writes a workload or autoscaler, and the step at index comes after all those writes.
func (plan *Plan) IsCleanup(index int) bool {
	done, left := plan.Steps[:index], plan.Steps[index:]
	return slices.ContainsFunc(done, Step.writesCluster) && !slices.ContainsFunc(left, Step.writesCluster)
}

// YieldsOnConflict says whether a conflict on the step at index is ignored instead of planned again. That holds for
// cleanup that ends a ledger record: another command has rewritten the record, and still needs it.
func (plan *Plan) YieldsOnConflict(index int) bool {
	entry := plan.Steps[index].Entry
	return entry != nil && plan.IsCleanup(index) && (entry.To == "" || override.Ends(plan.Request.Request))
}

// HasFields says whether an object, or decoded JSON, has all the values. It compares as JSON, so int32 equals int64.
func HasFields(content any, fields ...framework.Field) bool {
	return !slices.ContainsFunc(fields, func(field framework.Field) bool {
		value, _ := framework.ValueAt(content, field.Path...)
		actual, actualErr := json.Marshal(value)
		wanted, wantedErr := json.Marshal(field.Value)
		return actualErr != nil || wantedErr != nil || !bytes.Equal(actual, wanted)
	})
}
