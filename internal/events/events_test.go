package events

import (
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

func TestAnEventSaysWhatWhoAndWhy(t *testing.T) {
	for _, c := range []struct {
		request         framework.Request
		reason, message string
	}{
		{framework.Request{Action: framework.ActionSet, Change: "INC-1", Reason: "load"}, "Scaled", "Replicas from 3 to 6; by ada, change INC-1: load"},
		{framework.Request{Action: framework.ActionStart, Change: "unused"}, "Started", "Replicas from 3 to 6; by ada"},
		{framework.Request{Action: framework.ActionClear, Undo: []string{"a", "b"}}, "Undone", "Replicas from 3 to 6; by ada, undoing a, b"},
	} {
		event := Write{Object: &appsv1.Deployment{}, Request: c.request, From: 3, To: 6}.Event("ada")
		if event.Reason != c.reason || event.Message != c.message {
			t.Errorf("got %s: %s, want %s: %s", event.Reason, event.Message, c.reason, c.message)
		}
	}
}

func TestAnEventIsValidWhateverItsTexts(t *testing.T) {
	longest := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: strings.Repeat("a-", 126) + "a"}}
	request := framework.Request{Action: framework.ActionSet, Change: "INC-1", Reason: "a\x1b[2J\n\u202e" + strings.Repeat("ü", 2000)}
	event := Write{Object: longest, Request: request, At: time.Now()}.Event(strings.Repeat("x", 2000))
	if problems := validation.IsDNS1123Subdomain(event.Name); len(problems) > 0 {
		t.Errorf("the name %s: %v", event.Name, problems)
	}
	text := event.Message
	if len(text) > 1024 || !utf8.ValidString(text) || !strings.Contains(text, "INC-1: a [2J") ||
		strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		t.Errorf("the message is %q", text)
	}
}
