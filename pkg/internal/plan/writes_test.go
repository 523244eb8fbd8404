package plan_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// verifyWrites checks two keys of a case. `writes` lists every step in order, and `[]` expects none:
//
//	save KEY
//	patch horizontalpodautoscaler/web spec.minReplicas=5 spec.maxReplicas=null
//	scale deployment/web 3 -> 5
//	delete KEY
//	hand back spec.replicas of deployment/web to "helm"
//	amend application.argoproj/shop /spec/syncPolicy/syncOptions=[RespectIgnoreDifferences=true]
//	remote
//
// `ledgerAfter` maps keys to a subset of their entry once every step is made. A null is an absent entry or field.
func (c ruleCase) verifyWrites(t *testing.T, steps []plan.Step) {
	t.Helper()
	entries := map[string]string{}
	for _, entry := range c.Ledger {
		entries[entry.Key] = string(entry.Entry)
	}
	var writes []string
	for _, step := range steps {
		writes = append(writes, describeStep(step))
		if step.Entry != nil {
			entries[step.Entry.Key] = step.Entry.To
		}
	}
	if c.Writes != nil && !slices.Equal(writes, *c.Writes) {
		t.Errorf("writes:\n  %s\nwant:\n  %s", strings.Join(writes, "\n  "), strings.Join(*c.Writes, "\n  "))
	}
	for key, want := range c.LedgerAfter {
		var got any
		if text := entries[key]; text != "" && json.Unmarshal([]byte(text), &got) != nil {
			got = text
		}
		if !hasSubset(got, want) {
			t.Errorf("entry %s is %q, want it to have %s", key, entries[key], asJSON(want))
		}
	}
}

func describeStep(step plan.Step) string {
	switch {
	case step.Scale != nil:
		return fmt.Sprintf("scale %s %d -> %d", framework.RefOf(step.Scale.Object).Display, step.Scale.From, step.Scale.To)
	case step.Fields != nil:
		words := []string{"patch", framework.RefOf(step.Fields.Object).Display}
		for _, field := range step.Fields.Set {
			words = append(words, strings.Join(field.Path, ".")+"="+asJSON(field.Value))
		}
		return strings.Join(words, " ")
	case step.HandBack != nil:
		back := step.HandBack
		return fmt.Sprintf("hand back %s of %s to %q", strings.Join(back.Set[0].Path, "."), framework.RefOf(back.Object).Display, back.To)
	case step.Amend != nil:
		return describeAmendment(*step.Amend)
	case step.Entry == nil:
		return "remote"
	case step.Entry.To == "":
		return "delete " + step.Entry.Key
	}
	return "save " + step.Entry.Key
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) //nolint:errchkjson // The values came from JSON.
	return string(text)
}

// hasSubset compares decoded JSON. A mapping may have further keys, and a list has exactly the wanted items.
func hasSubset(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		mapping, ok := got.(map[string]any)
		for key, value := range want {
			ok = ok && hasSubset(mapping[key], value)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(list, want, hasSubset)
	}
	return got == want
}
