package deploytool

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	ruleNotPossible = framework.Rule{
		Code: "HOLD_NOT_POSSIBLE", Severity: api.SeverityError,
		Meaning: "`--hold` has to edit an object of Argo CD or Flux, and cannot: a right is missing, the object is in another cluster, " +
			"or something that cannot be told otherwise would take the edit away. Nothing is written.",
		Advice: "Get the right that the message names, or change the count in the source. With `--allow`, the count is set without a hold.",
	}
	ruleBlocksDeploys = framework.Rule{
		Code: "HOLD_BLOCKS_DEPLOYS", Severity: api.SeverityWarning,
		Meaning: "The only edit that holds the count also keeps other changes in the source from reaching the object, a new image included.",
		Advice:  "End the hold before the next deploy, or put the count into the source. Flux needs no such edit from kustomize-controller 1.9 on.",
	}
	ruleNotReleased = framework.Rule{
		Code: "HOLD_NOT_RELEASED", Severity: api.SeverityError,
		Meaning: "The edit that `--hold` made cannot be taken away by this user, so the request writes nothing. " +
			"As a warning, a release was begun or allowed, and the tool still leaves the count alone.",
		Advice: "Run the command as a user who may patch the object that is named. With `--allow`, the count goes back now, and the edit stays.",
	}
	ruleLost = framework.Rule{
		Code: "HOLD_LOST", Severity: api.SeverityWarning,
		Meaning: "Someone has taken away an edit that `--hold` made to an object of Argo CD or Flux, or a command ended before it had made them all.",
		Advice:  "Run the command with `--hold` again, or end the hold.",
	}
	ruleOrphaned = framework.Rule{
		Code: "HOLD_ORPHANED", Severity: api.SeverityWarning, Inventory: true,
		Meaning: "An object of Argo CD or Flux still has the edit that `--hold` made for a workload that was deleted, or that it no longer deploys.",
		Advice:  "Run the finding's command, which takes away that edit and nothing else.",
	}
)

// holds is the plugin that implements --hold. One serves all deploy tools, because one tool may deploy another's
// objects.
type holds struct{}

var (
	_ override.Exempter = holds{}
	_ framework.Checker = holds{}
	_ framework.Auditor = holds{}
)

// New returns the plugin that holds counts under Argo CD and Flux.
func New() framework.Plugin { return holds{} }

func (holds) Name() string { return "gitops" }

func (holds) Rules() []framework.Rule {
	return []framework.Rule{ruleNotPossible, ruleBlocksDeploys, ruleNotReleased, ruleLost, ruleOrphaned}
}

// holding places, releases or checks the hold of one workload.
type holding struct {
	override.Holding
	editor
	s    *framework.Snapshot
	user user
	// entry is nil where the ledger knows of no hold.
	entry *exemptEntry
}

func newHolding(s *framework.Snapshot, of override.Holding) *holding {
	h := &holding{Holding: of, editor: editor{switches: switches(s), manager: s.Manager()}, s: s, user: userOf(of)}
	if h.entry = h.user.entry(s); h.entry != nil {
		h.recoverFor = &h.user
	}
	return h
}

func (holds) Exempt(s *framework.Snapshot, of override.Holding, c *framework.Change) {
	if h := newHolding(s, of); c.Lasts {
		h.placeFor(c)
	} else {
		h.releaseFor(c)
	}
}

// edit is an edited object, with the holds that one workload has on it.
type edit struct {
	object framework.Object
	holds  []hold
}

func (h *holding) objects() []framework.Object {
	objects := []framework.Object{h.Object}
	for _, write := range h.Fields {
		objects = append(objects, write.Object)
	}
	return objects
}

// standing finds the hold's edits in the cluster, children first. missing names the objects that the ledger lists but
// that have no edit, and unread is the failed read that may explain it.
func (h *holding) standing() (edits []edit, missing []string, unread error) {
	if h.entry != nil {
		missing = slices.Clone(h.entry.Edits)
	}
	line, unread := withParents(h.s, h.objects()...)
	for _, object := range line {
		n, err := h.read(object)
		if own := n.of(h.user); len(own) > 0 {
			edits, missing = append(edits, edit{object, own}), without(missing, display(h.s, object))
		} else if unread == nil {
			unread = err
		}
	}
	if len(missing) == 0 {
		unread = nil
	}
	return edits, missing, unread
}

func ignoring() *intstr.IntOrString { return new(intstr.FromString("ignoring")) }

func (h *holding) describe(e edit) api.ChangedField {
	field := api.ChangedField{Object: display(h.s, e.object), Path: strings.Join(notePath, "."), After: ignoring()}
	if entries := h.entries(e.holds...); len(entries) > 0 {
		field.Path = strings.Join(entries[0].Path, ".")
	}
	return field
}

func (holds) Exemptions(s *framework.Snapshot, of override.Holding) []override.Exemption {
	return newHolding(s, of).exemptions()
}

func (h *holding) exemptions() (all []override.Exemption) {
	edits, missing, unread := h.standing()
	for _, e := range edits {
		lost := slices.ContainsFunc(h.entries(e.holds...), func(entry Entry) bool { return !entry.in(e.object) })
		all = append(all, override.Exemption{ChangedField: h.describe(e), Lost: lost})
	}
	for _, name := range missing {
		field := api.ChangedField{Object: name, Path: strings.Join(notePath, "."), After: ignoring()}
		all = append(all, override.Exemption{ChangedField: field, Lost: unread == nil})
	}
	return all
}

// Check reports on the present hold. It is silent for a change, whose findings come from Exempt.
func (holds) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) (findings []api.Finding) {
	if c != nil || t.Count == nil || s.Origin(t.Count.Object) == framework.Manifest || entryOf(s, t) == nil {
		return nil
	}
	h := newHolding(s, override.HoldingOf(s, t))
	back := "--clear"
	if t.Desired() == 0 {
		back = "--start"
	}
	end, author := framework.Remedy("to end the hold", s.Styrmin("scale", t, back)), override.Authorship(s, h.entry.Stamp)
	if h.entry.Ended {
		finding := ruleNotReleased.Raise(end,
			"the release of the hold was begun%s, and %s may still have its edit", author, strings.Join(h.entry.Edits, " and "))
		finding.Severity = api.SeverityWarning
		return []api.Finding{finding}
	}
	for _, e := range h.exemptions() {
		if e.Lost {
			again := framework.Remedy("to hold it again", override.HoldCommand(s, t, nil))
			findings = append(findings, ruleLost.Raise(again+"\n"+end, "a hold was placed%s, but %s does not have its edit", author, e.Object))
		}
	}
	edits, _, _ := h.standing()
	for _, e := range edits {
		if blocks := h.blocks(e); blocks != "" {
			findings = append(findings, ruleBlocksDeploys.Raise(end, "%s", blocks))
		}
	}
	return findings
}

// blocks returns [Way.Blocks] for an edit that stands.
func (h *holding) blocks(e edit) string {
	above, _ := parents(h.s, e.object)
	for _, parent := range above {
		for _, way := range parent.Ways(h.s, nil) {
			used := func(one hold) bool { return one.Switch == way.Switch.Name && h.entries(one)[0].in(e.object) }
			if way.Switch.Label != "" && way.Blocks != "" && slices.ContainsFunc(e.holds, used) {
				return way.Blocks
			}
		}
	}
	return ""
}
