// Package clusterautoscaler tells the capacity check which nodes the cluster autoscaler can add, going by its status
// ConfigMap. It also recognises GKE Autopilot.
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
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

type plugin struct{}

var _ scheduling.Provisioner = plugin{}

// New returns the plugin.
func New() framework.Plugin { return plugin{} }

func (plugin) Name() string { return "clusterautoscaler" }

func (plugin) Rules() []framework.Rule { return nil }

// nodeGroup matches a group's target and maximum size. The status is YAML since 1.30, and was free text before.
var nodeGroup = regexp.MustCompile(`cloudProviderTarget[:=] ?(\d+)\s+\(?minSize[:=] ?\d+,?\s+maxSize[:=] ?(\d+)`)

func (plugin) Pools(s *framework.Snapshot, nodes []*corev1.Node) []scheduling.Pool {
	// Autopilot creates node groups on demand. Its node names have this prefix.
	if slices.ContainsFunc(nodes, func(node *corev1.Node) bool { return strings.HasPrefix(node.Name, "gk3-") }) {
		return []scheduling.Pool{{Name: "GKE Autopilot"}}
	}
	status, _ := framework.Get[corev1.ConfigMap](s, framework.Query{
		Kind: schema.GroupKind{Kind: "ConfigMap"}, Namespace: "kube-system", Name: "cluster-autoscaler-status", Optional: true,
	})
	if status == nil {
		return nil
	}
	pool, text := scheduling.Pool{Name: "the cluster autoscaler"}, status.Data["status"]
	groups := nodeGroup.FindAllStringSubmatch(text, -1)
	// GKE's node auto-provisioning creates groups on demand, so today's sizes are no limit.
	// Its groups have "-nap-" in their names.
	if len(groups) == 0 || strings.Contains(text, "-nap-") {
		return []scheduling.Pool{pool}
	}
	var used, limit int64
	pool.LikeToday = true
	for _, group := range groups {
		target, _ := strconv.ParseInt(group[1], 10, 32)
		most, _ := strconv.ParseInt(group[2], 10, 32)
		used, limit = used+target, limit+max(most, target)
		// The status does not say what the nodes of an empty group would look like.
		pool.LikeToday = pool.LikeToday && (target > 0 || most == 0)
	}
	// A node that was requested but has not joined yet counts as one that can still be added.
	used = min(used, int64(len(nodes)))
	pool.Used = corev1.ResourceList{scheduling.NodeCount: *resource.NewQuantity(used, resource.DecimalSI)}
	pool.Limits = corev1.ResourceList{scheduling.NodeCount: *resource.NewQuantity(limit, resource.DecimalSI)}
	if pool.LikeToday {
		pool.Largest = largest(nodes)
	}
	return []scheduling.Pool{pool}
}

// largest returns the highest allocatable amount of each resource on any node.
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
