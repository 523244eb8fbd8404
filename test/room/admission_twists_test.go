package room

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

var admissionTwists = []twist{
	{name: "quota on counts", apply: func(s *scenario) { s.addQuota("count", pick(s, "pods", "count/pods"), s.number(2, 12)) }},
	{name: "quota on requests", apply: requestQuota},
	{name: "quota on limits", apply: limitQuota},
	{name: "quota on other resources", apply: otherQuota},
	{name: "quota scopes", apply: scopedQuota},
	{name: "quota by priority class", apply: priorityQuota},
	{name: "quota that demands", apply: demandingQuota},
	{name: "LimitRange defaults", apply: rangeDefaults},
	{name: "LimitRange bounds", apply: rangeBounds},
	{name: "runtime class", apply: runtimeClass},
	{name: "quota on claims", apply: claimQuota},
}

func requestQuota(s *scenario) {
	prefix := pick(s, "", "requests.")
	s.addQuota("requests", prefix+"cpu", s.millis(1000, 5000), prefix+"memory", s.mebis(1024, 6144))
}

// limitQuota gives the pods a memory limit and no request, which the limit then stands in for.
func limitQuota(s *scenario) {
	delete(s.app().Resources.Requests, corev1.ResourceMemory)
	limit(s.app(), "memory", s.mebis(128, 1024))
	s.addQuota("limits", pick(s, "limits.memory", "requests.memory"), s.mebis(1024, 5120))
}

func otherQuota(s *scenario) {
	name := pick(s, "ephemeral-storage", "example.com/licence")
	limit(s.app(), name, s.number(1, 3))
	for _, node := range s.nodes {
		offer(node, name, "12")
	}
	s.addQuota("other-resources", "requests."+name, s.number(3, 16))
}

func scopedQuota(s *scenario) {
	if s.one(2) {
		s.app().Resources.Requests = nil
	}
	for _, scope := range []corev1.ResourceQuotaScope{
		corev1.ResourceQuotaScopeBestEffort, corev1.ResourceQuotaScopeNotBestEffort, corev1.ResourceQuotaScopeTerminating,
		corev1.ResourceQuotaScopeNotTerminating, corev1.ResourceQuotaScopeCrossNamespacePodAffinity,
	} {
		s.addQuota(fmt.Sprintf("scope-%d", len(s.quotas)), "pods", s.number(2, 14)).Spec.Scopes = []corev1.ResourceQuotaScope{scope}
	}
	if s.one(3) {
		avoid(s.affinity(), s.across(s.term("nothing", "none"), otherNamespace))
	}
}

func priorityQuota(s *scenario) {
	s.template.Spec.PriorityClassName = pick(s, "", namedPriority)
	for _, operator := range []corev1.ScopeSelectorOperator{corev1.ScopeSelectorOpIn, corev1.ScopeSelectorOpNotIn} {
		s.addQuota(fmt.Sprintf("priority-%d", len(s.quotas)), "pods", s.number(2, 10)).Spec.ScopeSelector = &corev1.ScopeSelector{
			MatchExpressions: []corev1.ScopedResourceSelectorRequirement{{
				ScopeName: corev1.ResourceQuotaScopePriorityClass, Operator: operator, Values: []string{pick(s, defaultPriority, namedPriority)},
			}},
		}
	}
}

func demandingQuota(s *scenario) {
	s.addQuota("demanding", pick(s, "cpu", "requests.cpu", "limits.cpu"), "100")
	if s.one(2) {
		s.template.Spec.InitContainers = append(s.template.Spec.InitContainers, corev1.Container{Name: "bare", Image: harness.Image})
	}
	if s.one(3) {
		s.limits = append(s.limits, corev1.LimitRangeItem{Type: corev1.LimitTypeContainer, Default: resources("cpu", "1")})
	}
}

func (s *scenario) containerRange() *corev1.LimitRangeItem {
	if len(s.limits) == 0 {
		s.limits = []corev1.LimitRangeItem{{Type: corev1.LimitTypeContainer}}
	}
	return &s.limits[0]
}

func rangeDefaults(s *scenario) {
	s.template.Spec.Containers = append(s.template.Spec.Containers, corev1.Container{Name: "helper", Image: harness.Image})
	item := s.containerRange()
	item.Default = resources("cpu", s.millis(500, 1000))
	if s.one(2) {
		item.DefaultRequest = resources("cpu", s.millis(50, 400))
	}
	s.addQuota("defaulted", pick(s, "limits.cpu", "requests.cpu"), s.millis(3000, 12000))
}

func rangeBounds(s *scenario) {
	switch s.IntN(4) {
	case 0:
		s.containerRange().Min = resources("memory", s.mebis(64, 512))
	case 1:
		s.containerRange().Max = resources("memory", s.mebis(64, 512))
	case 2:
		limit(s.app(), "memory", s.mebis(512, 1024))
		s.containerRange().MaxLimitRequestRatio = resources("memory", s.number(1, 4))
	default:
		limit(s.app(), "memory", s.mebis(512, 1024))
		s.limits = append(s.limits, corev1.LimitRangeItem{Type: corev1.LimitTypePod, Max: resources("memory", s.mebis(512, 1024))})
	}
}

func runtimeClass(s *scenario) {
	s.runtimeClass = &nodev1.RuntimeClass{
		ObjectMeta: metav1.ObjectMeta{Name: s.id}, Handler: "sandbox",
		Overhead:   &nodev1.Overhead{PodFixed: resources("cpu", s.millis(100, 400))},
		Scheduling: &nodev1.Scheduling{NodeSelector: map[string]string{"sandbox": "yes"}},
	}
	s.template.Spec.RuntimeClassName = &s.id
	for _, node := range s.nodes[s.IntN(2):] {
		node.Labels["sandbox"] = "yes"
	}
	s.addQuota("overhead", "requests.cpu", s.millis(2000, 8000))
}

// claimQuota makes a StatefulSet, some of whose next replicas have kept their claims.
func claimQuota(s *scenario) {
	s.claim = newClaim("data", fmt.Sprintf("%dGi", s.between(1, 3)), corev1.ReadWriteOnce)
	kept := s.from + int32(s.between(0, 3))
	for i := range s.to {
		name := fmt.Sprintf("data-web-%d", i)
		s.addVolume(name, s.claim.Spec)
		if i < kept {
			s.claims = append(s.claims, &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: s.claim.Spec})
		}
	}
	prefix := pick(s, "", storageClass+".storageclass.storage.k8s.io/")
	s.addQuota("claims", prefix+"persistentvolumeclaims", s.number(2, 10), prefix+"requests.storage", s.number(4, 20)+"Gi")
}
