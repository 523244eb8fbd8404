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
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

// checkAdmission reports that admission would refuse the target's new pods.
// It runs for a scale-up, for a scale to 0, and under `check`.
func checkAdmission(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	// The manifest's template is checked instead of the live one that it replaces.
	if s.Origin(t.Object) == framework.LiveBeingReplaced {
		return nil
	}
	stops := c.Shrinks() && c.To == 0
	audited := c == nil && t.Desired() != 0 && isAudit(s, t)
	if !c.Grows() && !stops && !audited {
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
		if findings, decided := dryRunAdmission(s, t, shape, effect, stops); decided {
			return findings
		}
	}
	return predictAdmission(s, t, shape, effect)
}

const admissionRemedy = "change the pod template, or what refuses it"

// dryRunAdmission creates a pod in a server dry run.
// decided is false if that gave no answer, such as when the user may not create pods.
func dryRunAdmission(
	s *framework.Snapshot, t *framework.Target, shape *framework.Shape, effect string, stops bool,
) (_ []api.Finding, decided bool) {
	trial := admission.TryPod(s, t, shape)
	switch {
	case trial.Pending, trial.Admitted != nil, strings.HasPrefix(trial.Refusal, "exceeded quota"):
		// ResourceQuota is the last admission plugin, so a pod that it refuses has passed all the others.
		return nil, true
	case trial.Refusal == "":
		return nil, false
	case trial.OfResources() && !stops:
		// checkQuota reports this as QUOTA_EXCEEDED.
		return nil, true
	}
	finding := rulePodDenied.Raise(admissionRemedy, "%s%s", effect, phrase.Quote(trial.Refusal))
	switch trial.Certainty(s) {
	case admission.OnlyForUser:
		finding = notChecked("admission refuses a pod that you create, which says nothing of the controller's%s", phrase.Quote(trial.Refusal))
	case admission.Likely:
		finding.Severity = api.SeverityInfo
		finding.Message = fmt.Sprintf("%s, unless this policy treats the controller otherwise than you%s", effect, phrase.Quote(trial.Refusal))
	case admission.Certain:
	}
	return []api.Finding{finding}, true
}

// predictAdmission checks the template against the objects that it can read.
// A webhook may complete a template, so it reports nothing if the newest pod would pass.
func predictAdmission(s *framework.Snapshot, t *framework.Target, shape *framework.Shape, effect string) []api.Finding {
	template := shape.Pods[0].Template
	if template == nil || len(template.Spec.Containers) == 0 {
		return nil
	}
	reason := refusalOf(s, t.Ref.Namespace, template)
	if reason == "" {
		return nil
	}
	sample := pods.Newest(scheduling.OwnPods(s, t))
	// The template of an operator's pods is partly a guess, so a real pod has to confirm the refusal.
	if sample == nil && !admission.BuiltIn(t) {
		return nil
	}
	if sample != nil && refusalOf(s, t.Ref.Namespace, pods.Template(sample)) == "" {
		return nil
	}
	finding := rulePodDenied.Raise(admissionRemedy, "%s%s", effect, phrase.Quote(reason))
	if s.Origin(nil) == framework.Manifest {
		finding.Severity, finding.Message = api.SeverityInfo, finding.Message+", unless a patch or a webhook changes them"
	}
	return []api.Finding{s.Place(t.Object, finding, "spec", "template")}
}

// refusalOf says why admission would refuse a pod: a missing ServiceAccount or class, or Pod Security.
// It returns "" if it finds no reason.
func refusalOf(s *framework.Snapshot, namespace string, template *corev1.PodTemplateSpec) string {
	var reasons []string
	spec := &template.Spec
	for _, needed := range []framework.Query{
		{Kind: schema.GroupKind{Kind: "ServiceAccount"}, Namespace: namespace, Name: spec.ServiceAccountName},
		{Kind: schema.GroupKind{Group: "scheduling.k8s.io", Kind: "PriorityClass"}, Name: spec.PriorityClassName},
		{Kind: schema.GroupKind{Group: "node.k8s.io", Kind: "RuntimeClass"}, Name: ptr.Deref(spec.RuntimeClassName, "")},
	} {
		// Kubernetes creates the ServiceAccount "default" and the "system-" PriorityClasses.
		defaultAccount := needed.Kind.Kind == "ServiceAccount" && needed.Name == "default"
		systemClass := needed.Kind.Kind == "PriorityClass" && strings.HasPrefix(needed.Name, "system-")
		if needed.Name == "" || defaultAccount || systemClass || manifestOf(s, needed) != nil {
			continue
		}
		needed.MetadataOnly, needed.Optional = true, true
		if _, read := s.Objects(needed); read.State == framework.Absent {
			reasons = append(reasons, fmt.Sprintf("%s %s does not exist", needed.Kind.Kind, needed.Name))
		}
	}
	if violation := podSecurityViolation(s, namespace, template); violation != "" {
		reasons = append(reasons, violation)
	}
	return strings.Join(reasons, "; ")
}

// manifestOf returns the manifest that defines the object which the query names, or nil.
func manifestOf(s *framework.Snapshot, q framework.Query) *framework.Document {
	named := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: q.Namespace, Name: q.Name}}
	named.SetGroupVersionKind(q.Kind.WithVersion("v1"))
	return s.DocumentOf(named)
}
