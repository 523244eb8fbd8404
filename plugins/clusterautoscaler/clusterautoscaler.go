// Package clusterautoscaler knows the cluster autoscaler, as far as its status shows, and GKE Autopilot, which is built on it.
package clusterautoscaler

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/fit"
)

type plugin struct{}

var _ fit.Provisioner = plugin{}

// New returns the plugin.
func New() framework.Plugin { return plugin{} }

func (plugin) Name() string { return "clusterautoscaler" }

func (plugin) Rules() []framework.Rule { return nil }

// nodeGroup matches a group's target and maximum size. The status is YAML since 1.30, and was free text before.
var nodeGroup = regexp.MustCompile(`cloudProviderTarget[:=] ?(\d+)\s+\(?minSize[:=] ?\d+,?\s+maxSize[:=] ?(\d+)`)

func (plugin) Pools(s *framework.Snapshot, nodes []*corev1.Node) []fit.Pool {
	// Autopilot makes node groups as pods need them, and gives its nodes this prefix.
	if slices.ContainsFunc(nodes, func(node *corev1.Node) bool { return strings.HasPrefix(node.Name, "gk3-") }) {
		return []fit.Pool{{Name: "GKE Autopilot"}}
	}
	status, _ := framework.Get[corev1.ConfigMap](s, framework.Query{
		Kind: schema.GroupKind{Kind: "ConfigMap"}, Namespace: "kube-system", Name: "cluster-autoscaler-status", Optional: true,
	})
	if status == nil {
		return nil
	}
	pool, text := fit.Pool{Name: "the cluster autoscaler"}, status.Data["status"]
	groups := nodeGroup.FindAllStringSubmatch(text, -1)
	// GKE's node auto-provisioning adds groups, and names them so.
	if len(groups) == 0 || strings.Contains(text, "-nap-") {
		return []fit.Pool{pool}
	}
	var used, limit int64
	pool.LikeToday = true
	for _, group := range groups {
		target, _ := strconv.ParseInt(group[1], 10, 32)
		most, _ := strconv.ParseInt(group[2], 10, 32)
		used, limit = used+target, limit+max(most, target)
		// Nothing shows what the nodes of an empty group are like.
		pool.LikeToday = pool.LikeToday && (target > 0 || most == 0)
	}
	// Nodes that have been ordered and have not joined yet still bring room.
	used = min(used, int64(len(nodes)))
	pool.Used = corev1.ResourceList{fit.NodeCount: *resource.NewQuantity(used, resource.DecimalSI)}
	pool.Limits = corev1.ResourceList{fit.NodeCount: *resource.NewQuantity(limit, resource.DecimalSI)}
	if pool.LikeToday {
		pool.Largest = largest(nodes)
	}
	return []fit.Pool{pool}
}

func largest(nodes []*corev1.Node) corev1.ResourceList {
	most := corev1.ResourceList{}
	for _, node := range nodes {
		for name, quantity := range node.Status.Allocatable {
			if quantity.Cmp(most[name]) > 0 {
				most[name] = quantity
			}
		}
	}
	return most
}
