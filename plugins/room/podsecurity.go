package room

import (
	"fmt"
	"maps"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	psa "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var securityChecks = sync.OnceValues(func() (policy.Evaluator, error) { return policy.NewEvaluator(policy.DefaultChecks(), nil) })

// podSecurityViolation says how a pod breaks the Pod Security level that its namespace's labels enforce, or returns "".
// The cluster-wide default and exemptions cannot be read, so they are ignored.
func podSecurityViolation(s *framework.Snapshot, namespace string, template *corev1.PodTemplateSpec) string {
	level := enforcedLevel(s, namespace)
	if level.Level == psa.LevelPrivileged {
		return ""
	}
	checks, err := securityChecks()
	if err != nil {
		return ""
	}
	result := policy.AggregateCheckResults(checks.EvaluatePod(level, &template.ObjectMeta, &template.Spec))
	if result.Allowed {
		return ""
	}
	return fmt.Sprintf("they violate PodSecurity %q, which namespace %s enforces: %s", level.String(), namespace, result.ForbiddenReason())
}

func enforcedLevel(s *framework.Snapshot, namespace string) psa.LevelVersion {
	return framework.Memo(s, namespace, func() psa.LevelVersion {
		query, labels := framework.Query{Kind: schema.GroupKind{Kind: "Namespace"}, Name: namespace, Optional: true}, map[string]string{}
		if live, _ := s.Objects(query); len(live) > 0 {
			maps.Copy(labels, live[0].GetLabels())
		}
		if manifest := manifestOf(s, query); manifest != nil {
			maps.Copy(labels, manifest.Content.GetLabels())
		}
		privileged := psa.LevelVersion{Level: psa.LevelPrivileged, Version: psa.LatestVersion()}
		enforced, invalid := psa.PolicyToEvaluate(labels, psa.Policy{Enforce: privileged, Audit: privileged, Warn: privileged})
		if len(invalid) > 0 {
			return privileged
		}
		return enforced.Enforce
	})
}
