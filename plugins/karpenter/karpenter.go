// Package karpenter tells the capacity check which nodes Karpenter's NodePools can add.
// EKS Auto Mode and AKS node auto-provisioning use the same kind.
package karpenter

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

type plugin struct{}

var _ scheduling.Provisioner = plugin{}

// New returns the plugin.
func New() framework.Plugin { return plugin{} }

func (plugin) Name() string { return "karpenter" }

func (plugin) Rules() []framework.Rule { return nil }

type nodePool struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		// Replicas is set for a pool of a fixed size.
		Replicas *int64              `json:"replicas"`
		Limits   corev1.ResourceList `json:"limits"`
		Template struct {
			Metadata struct {
				Labels map[string]string `json:"labels"`
			} `json:"metadata"`
			Spec struct {
				Requirements []corev1.NodeSelectorRequirement `json:"requirements"`
				Taints       []corev1.Taint                   `json:"taints"`
			} `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
	Status struct {
		Conditions []metav1.Condition  `json:"conditions"`
		Resources  corev1.ResourceList `json:"resources"`
	} `json:"status"`
}

func (plugin) Pools(s *framework.Snapshot, _ []*corev1.Node) (pools []scheduling.Pool) {
	all, read := framework.List[nodePool](s, framework.Query{Kind: schema.GroupKind{Group: "karpenter.sh", Kind: "NodePool"}, Optional: true})
	if read.Err != nil {
		return []scheduling.Pool{{Name: "Karpenter, whose pools could not be read,"}}
	}
	for _, p := range all {
		if p.Spec.Replicas == nil && p.DeletionTimestamp == nil {
			pools = append(pools, p.pool())
		}
	}
	return pools
}

// providerLabel matches the labels that Kubernetes or a cloud provider may put on any node.
// A node has any other label only if its NodePool sets it.
var providerLabel = regexp.MustCompile(`^([^/]+\.)?(kubernetes\.io|k8s\.io|karpenter\.[^/]+|k8s\.aws|amazonaws\.com|aws\.com|azure\.com|gke\.io|google\.com)/`)

func (p *nodePool) pool() scheduling.Pool {
	template := p.Spec.Template
	pool := scheduling.Pool{
		Name: "nodepool/" + p.Name, MayLabel: providerLabel.MatchString, Taints: template.Spec.Taints,
		Limits: p.Spec.Limits, Used: p.Status.Resources, Smallest: corev1.ResourceList{}, Largest: corev1.ResourceList{},
	}
	if meta.IsStatusConditionFalse(p.Status.Conditions, "Ready") {
		pool.Unavailable = "is not ready"
	}
	labels := map[string]string{"karpenter.sh/nodepool": p.Name}
	maps.Copy(labels, template.Metadata.Labels)
	for key, value := range labels {
		pool.Requirements = append(pool.Requirements,
			corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}})
	}
	for _, requirement := range template.Spec.Requirements {
		requirement = withStandardOperator(requirement)
		pool.Requirements = append(pool.Requirements, requirement)
		if cpuLabel.MatchString(requirement.Key) {
			boundCPU(&pool, requirement)
		}
	}
	return pool
}

// cpuLabel matches each provider's label for the cores of a node.
var cpuLabel = regexp.MustCompile(`/(instance-cpu|sku-cpu)$`)

// withStandardOperator rewrites Karpenter's own operators Gte and Lte as Kubernetes' Gt and Lt.
func withStandardOperator(r corev1.NodeSelectorRequirement) corev1.NodeSelectorRequirement {
	switch bounds := numbers(r.Values); {
	case r.Operator == "Gte" && len(bounds) == 1:
		r.Operator, r.Values = corev1.NodeSelectorOpGt, []string{strconv.FormatInt(bounds[0]-1, 10)}
	case r.Operator == "Lte" && len(bounds) == 1:
		r.Operator, r.Values = corev1.NodeSelectorOpLt, []string{strconv.FormatInt(bounds[0]+1, 10)}
	}
	return r
}

func boundCPU(pool *scheduling.Pool, r corev1.NodeSelectorRequirement) {
	cores := numbers(r.Values)
	set := func(list corev1.ResourceList, count int64) {
		list[corev1.ResourceCPU] = *resource.NewQuantity(count, resource.DecimalSI)
	}
	switch {
	case len(cores) == 0:
	case r.Operator == corev1.NodeSelectorOpIn:
		set(pool.Smallest, slices.Min(cores))
		set(pool.Largest, slices.Max(cores))
	case r.Operator == corev1.NodeSelectorOpGt:
		set(pool.Smallest, cores[0]+1)
	case r.Operator == corev1.NodeSelectorOpLt:
		set(pool.Largest, cores[0]-1)
	}
}

func numbers(values []string) (parsed []int64) {
	for _, value := range values {
		if number, err := strconv.ParseInt(value, 10, 32); err == nil {
			parsed = append(parsed, number)
		}
	}
	return parsed
}
