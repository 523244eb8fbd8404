package flux

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"
)

func TestAHoldWaitsOutARunThatMayApplyTheOlderSpec(t *testing.T) {
	const object = "{metadata: {generation: 3}, spec: {suspend: %t}, status: {observedGeneration: %d, conditions: [%s]}}"
	condition := func(kind, status string, generation int) string {
		return fmt.Sprintf("{type: %s, status: %q, observedGeneration: %d},", kind, status, generation)
	}
	running := condition("Reconciling", "True", 3) + condition("Ready", "Unknown", 3)
	for name, test := range map[string]struct {
		suspended  bool
		succeeded  int
		conditions string
		want       bool
	}{
		"no run since the edit":                {false, 2, condition("Ready", "True", 2), false},
		"a run that reports progress":          {false, 2, running + condition("Healthy", "True", 2), false},
		"a run that is about to correct drift": {false, 2, condition("Ready", "True", 2) + condition("Drifted", "True", 3), false},
		"a run that has come to health checks": {false, 2, running + condition("Healthy", "Unknown", 3), true},
		"a run that has failed":                {false, 2, condition("Reconciling", "True", 3) + condition("Ready", "False", 3), true},
		"a run after one that succeeded":       {false, 3, running, true},
		"suspended":                            {true, 2, condition("Ready", "True", 2), true},
		"no controller has ever seen it":       {false, -1, "", true},
	} {
		var content map[string]any
		if err := yaml.Unmarshal(fmt.Appendf(nil, object, test.suspended, test.succeeded, test.conditions), &content); err != nil {
			t.Fatal(err)
		}
		if got := hasObserved(content); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
