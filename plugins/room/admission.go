package room

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/admission"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/fit"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// checkAdmission says before a raise or a stop, and under `check`, that new pods would be refused.
func checkAdmission(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	stops := c.Shrinks() && c.To == 0
	// A manifest's own template is judged in place of the live one.
	if s.Origin(t.Object) == framework.LiveBeingReplaced || !c.Grows() && !stops && (c != nil || t.Desired() == 0 || !takesStock(s, t)) {
		return nil
	}
	shape := s.Shape(t)
	if shape == nil || len(shape.Pods) == 0 {
		return nil
	}
	effect := "new pods would be refused"
	if stops {
		effect = "these pods cannot come back, since " + effect
	}
	if c != nil {
		if findings, decided := tryAdmission(s, t, shape, effect, stops); decided {
			return findings
		}
	}
	return readAdmission(s, t, shape, effect)
}

const admissionRemedy = "change the pod template, or what refuses it"

// tryAdmission is not decided where the user may not create pods, and where a quota is full.
func tryAdmission(s *framework.Snapshot, t *framework.Target, shape *framework.Shape, effect string, stops bool) (_ []api.Finding, decided bool) {
	trial := admission.TryPod(s, t, shape)
	switch {
	case trial.Pending, trial.Admitted != nil, strings.HasPrefix(trial.Refusal, "exceeded quota"):
		// Quota comes last, so a pod that reaches it has passed all else.
		return nil, true
	case trial.Refusal == "":
		return nil, false
	case trial.OfResources() && !stops:
		// That is QUOTA_EXCEEDED.
		return nil, true
	}
	finding := rulePodDenied.Raise(admissionRemedy, "%s%s", effect, phrase.Quote(trial.Refusal))
	switch trial.Certainty(s) {
	case admission.OnlyForUser:
		finding = leftOut("admission refuses a pod that you create, which says nothing of the controller's%s", phrase.Quote(trial.Refusal))
	case admission.Likely:
		finding.Severity = api.SeverityInfo
		finding.Message = fmt.Sprintf("%s, unless this policy treats the controller otherwise than you%s", effect, phrase.Quote(trial.Refusal))
	case admission.Certain:
	}
	return []api.Finding{finding}, true
}

// readAdmission judges by what can be read. A webhook may complete a template, so a running pod that would pass ends the doubt.
func readAdmission(s *framework.Snapshot, t *framework.Target, shape *framework.Shape, effect string) []api.Finding {
	template := shape.Pods[0].Template
	if template == nil || len(template.Spec.Containers) == 0 {
		return nil
	}
	// The template of an operator's pod is partly our guess.
	reason, faithful := refusalOf(s, t.Ref.Namespace, template), admission.BuiltIn(t)
	if reason == "" {
		return nil
	}
	sample := pods.Newest(fit.OwnPods(s, t))
	if sample == nil && !faithful || sample != nil && refusalOf(s, t.Ref.Namespace, pods.Template(sample)) == "" {
		return nil
	}
	finding := rulePodDenied.Raise(admissionRemedy, "%s%s", effect, phrase.Quote(reason))
	if s.Origin(nil) == framework.Manifest {
		finding.Severity, finding.Message = api.SeverityInfo, finding.Message+", unless a patch or a webhook changes them"
	}
	return []api.Finding{s.Place(t.Object, finding, "spec", "template")}
}

// refusalOf is "" where nothing that can be read refuses a pod.
func refusalOf(s *framework.Snapshot, namespace string, template *corev1.PodTemplateSpec) string {
	var reasons []string
	spec := &template.Spec
	for _, needed := range []framework.Query{
		{Kind: schema.GroupKind{Kind: "ServiceAccount"}, Namespace: namespace, Name: spec.ServiceAccountName},
		{Kind: schema.GroupKind{Group: "scheduling.k8s.io", Kind: "PriorityClass"}, Name: spec.PriorityClassName},
		{Kind: schema.GroupKind{Group: "node.k8s.io", Kind: "RuntimeClass"}, Name: ptr.Deref(spec.RuntimeClassName, "")},
	} {
		// Kubernetes itself makes the account "default" and the system's classes.
		if needed.Name == "" || needed.Name == "default" || strings.HasPrefix(needed.Name, "system-") || manifestOf(s, needed) != nil {
			continue
		}
		needed.MetadataOnly, needed.Optional = true, true
		if _, read := s.Objects(needed); read.State == framework.Absent {
			reasons = append(reasons, fmt.Sprintf("%s %s does not exist", needed.Kind.Kind, needed.Name))
		}
	}
	if violation := podSecurity(s, namespace, template); violation != "" {
		reasons = append(reasons, violation)
	}
	return strings.Join(reasons, "; ")
}

// manifestOf returns the manifest that brings a named object along, or nil.
func manifestOf(s *framework.Snapshot, q framework.Query) *framework.Document {
	named := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: q.Namespace, Name: q.Name}}
	named.SetGroupVersionKind(q.Kind.WithVersion("v1"))
	return s.DocumentOf(named)
}
