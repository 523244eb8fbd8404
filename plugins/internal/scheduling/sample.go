package scheduling

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// sampleSizes are the numbers of nodes to try, in turn, before listing the pods of the whole cluster.
var sampleSizes = []int{4, 16, 64}

// sampler reads the pods of as few nodes as it takes to show that the workloads fit.
type sampler struct {
	s         *framework.Snapshot
	nodes     []*corev1.Node
	workloads []*workload
	leaving   map[types.UID]bool
}

func readNodes(s *framework.Snapshot) ([]*corev1.Node, framework.Read) {
	return framework.List[corev1.Node](s, framework.Query{Kind: schema.GroupKind{Kind: "Node"}, Speculative: true})
}

// fitOnSample looks for a few nodes on which all the workloads fit.
// If it finds none, it returns no attempts and a Loaded read.
func (v *sampler) fitOnSample(try func(today *cluster, usable []bool) []*attempt) ([]*attempt, framework.Read) {
	loaded := framework.Read{State: framework.Loaded}
	if slices.ContainsFunc(v.workloads, (*workload).dependsOnOtherNamespaces) {
		return nil, loaded
	}
	withNeighbours, tried := slices.ContainsFunc(v.workloads, (*workload).dependsOnOwnNamespace), 0
	for _, size := range sampleSizes {
		sample := v.sample(size)
		if len(sample) == tried || len(sample) > slices.Max(sampleSizes) || 2*len(sample) > len(v.nodes) {
			break
		}
		tried = len(sample)
		if !withNeighbours {
			today, read := v.read(sample, false)
			if today == nil {
				return nil, read
			}
			if attempts := try(today, v.safeFromAntiAffinity(sample)); allComplete(attempts) {
				return attempts, loaded
			}
			if slices.Equal(v.safeFromAntiAffinity(sample), v.mask(sample)) {
				continue
			}
		}
		today, read := v.read(sample, true)
		if today == nil {
			return nil, read
		}
		if attempts := try(today, v.mask(sample)); allComplete(attempts) {
			return attempts, loaded
		}
	}
	return nil, loaded
}

func allComplete(attempts []*attempt) bool {
	return !slices.ContainsFunc(attempts, func(a *attempt) bool { return !a.complete() })
}

// dependsOnOwnNamespace says whether scheduling depends on the other pods of the namespace, on whichever node they run.
func (w *workload) dependsOnOwnNamespace() bool {
	return len(w.volumes.claims) > 0 || len(w.terms()) > 0 || slices.ContainsFunc(w.Pods, func(set PodSet) bool {
		return len(hardSpreads(set.Pod)) > 0
	})
}

// dependsOnOtherNamespaces says whether an affinity or anti-affinity term selects pods of other namespaces.
func (w *workload) dependsOnOtherNamespaces() bool {
	return slices.ContainsFunc(w.terms(), func(t term) bool {
		return t.namespaceLabels != nil || slices.ContainsFunc(t.namespaces, func(name string) bool { return name != w.namespace })
	})
}

// sample returns the sorted indexes of the first size eligible nodes of each pod set.
func (v *sampler) sample(size int) []int {
	var sample []int
	nodes := samplingOrder(v.s, v.nodes)
	for _, w := range v.workloads {
		for _, set := range w.Pods {
			eligible, taken := newEligibility(set.Pod, nodes), 0
			for i, n := range nodes {
				if taken < size && eligible[i].rejection() == nil {
					sample, taken = append(sample, n.index), taken+1
				}
			}
		}
	}
	slices.Sort(sample)
	return slices.Compact(sample)
}

// samplingOrder takes a node from each zone in turn, newest first, because new nodes tend to have the most room.
// The order is the same for every target, so that a batch shares its reads.
func samplingOrder(s *framework.Snapshot, all []*corev1.Node) []*nodeInfo {
	return framework.Memo(s, "nodes in sampling order", func() []*nodeInfo {
		nodes := make([]*nodeInfo, len(all))
		for i, node := range all {
			nodes[i] = &nodeInfo{Node: node, index: i}
		}
		slices.SortStableFunc(nodes, func(a, b *nodeInfo) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
		turn, inZone := make([]int, len(all)), map[string]int{}
		for _, n := range nodes {
			zone := n.Labels[corev1.LabelTopologyZone]
			turn[n.index] = inZone[zone]
			inZone[zone]++
		}
		slices.SortStableFunc(nodes, func(a, b *nodeInfo) int { return cmp.Compare(turn[a.index], turn[b.index]) })
		return nodes
	})
}

func (v *sampler) mask(sample []int) []bool {
	usable := make([]bool, len(v.nodes))
	for _, i := range sample {
		usable[i] = true
	}
	return usable
}

// safeFromAntiAffinity marks the sampled nodes that the anti-affinity of an unread pod cannot rule out. That holds for
// a node if each of its labels is either on no unread node, or names a domain where every workload already runs a pod.
func (v *sampler) safeFromAntiAffinity(sample []int) []bool {
	sampled, usable := v.mask(sample), v.mask(sample)
	byName := make(map[string]*corev1.Node, len(v.nodes))
	for _, node := range v.nodes {
		byName[node.Name] = node
	}
	for _, i := range sample {
		for key, value := range v.nodes[i].Labels {
			shares := func(node *corev1.Node) bool { return node != nil && node.Labels[key] == value }
			runsThere := func(pod *corev1.Pod) bool { return shares(byName[pod.Spec.NodeName]) }
			absent := func(w *workload) bool { return !slices.ContainsFunc(w.Own, runsThere) }
			if !slices.ContainsFunc(v.workloads, absent) {
				continue
			}
			for other, node := range v.nodes {
				if !sampled[other] && shares(node) {
					usable[i] = false
				}
				if !usable[i] {
					break
				}
			}
		}
	}
	return usable
}

// read returns the cluster with the pods of the sampled nodes, or of all nodes if sample is nil.
// withNeighbours adds the pods of the workloads' namespaces. The cluster is nil unless every read is known.
func (v *sampler) read(sample []int, withNeighbours bool) (*cluster, framework.Read) {
	footprints := framework.Query{Kind: pods.Kind, Fields: "status.phase!=Succeeded,status.phase!=Failed", Footprint: true, Speculative: true}
	var queries []framework.Query
	var key strings.Builder
	for _, i := range sample {
		footprints.Fields = "spec.nodeName=" + v.nodes[i].Name
		queries = append(queries, footprints)
	}
	if sample == nil {
		queries = append(queries, footprints)
	}
	for _, w := range v.workloads {
		if q := (framework.Query{Kind: pods.Kind, Namespace: w.namespace}); withNeighbours && !slices.Contains(queries, q) {
			queries = append(queries, q)
		}
	}
	for _, q := range queries {
		key.WriteString(q.Namespace + "/" + q.Fields + " ")
	}
	type result struct {
		today *cluster
		read  framework.Read
	}
	build := func() result {
		all, read := v.pods(queries)
		if !read.Known() {
			return result{nil, read}
		}
		return result{newCluster(v.nodes, all), read}
	}
	var found result
	if len(v.leaving) > 0 {
		found = build()
	} else {
		found = framework.Memo(v.s, key.String(), build)
	}
	return found.today, found.read
}

// pods returns each pod that the queries find once, without the pods that are leaving.
func (v *sampler) pods(queries []framework.Query) (all []*corev1.Pod, overall framework.Read) {
	overall.State = framework.Loaded
	seen := map[types.NamespacedName]bool{}
	for _, q := range queries {
		listed, read := framework.List[corev1.Pod](v.s, q)
		if !read.Known() {
			overall = read
		}
		for _, pod := range listed {
			if name := (types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}); !seen[name] && !v.leaving[pod.UID] {
				seen[name] = true
				all = append(all, pod)
			}
		}
	}
	return all, overall
}

// sampleFilter rejects the nodes whose pods were not read.
// Its rejection is never shown, because a shortage on a sample leads to a read of the whole cluster.
type sampleFilter []bool

var notRead = &Rejection{Reason: NodeAffinity}

func (usable sampleFilter) rejects(n *nodeInfo) *Rejection {
	if usable != nil && !usable[n.index] {
		return notRead
	}
	return nil
}

func (sampleFilter) addPod(*podInfo) {}
