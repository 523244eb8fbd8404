package fit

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

// sampleSizes are the numbers of nodes whose pods are read, one after another, to prove a fit. Then all are.
var sampleSizes = []int{4, 16, 64}

// survey reads as little of a cluster as an answer takes.
type survey struct {
	s       *framework.Snapshot
	nodes   []*corev1.Node
	jobs    []*job
	leaving map[types.UID]bool
}

func readNodes(s *framework.Snapshot) ([]*corev1.Node, framework.Read) {
	return framework.List[corev1.Node](s, framework.Query{Kind: schema.GroupKind{Kind: "Node"}, Speculative: true})
}

// prove looks for a few nodes on which all the jobs fit. It returns no attempts, and a read that is Loaded, where it finds none.
func (v *survey) prove(try func(today *cluster, usable []bool) []*attempt) ([]*attempt, framework.Read) {
	loaded := framework.Read{State: framework.Loaded}
	if slices.ContainsFunc(v.jobs, (*job).looksAbroad) {
		return nil, loaded
	}
	withNeighbours, tried := slices.ContainsFunc(v.jobs, (*job).looksAtNeighbours), 0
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
			if attempts := try(today, v.vouchedFor(sample)); allComplete(attempts) {
				return attempts, loaded
			}
			if slices.Equal(v.vouchedFor(sample), v.mask(sample)) {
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

// looksAtNeighbours says that the job's rules rest on pods of its namespace, wherever they run.
func (j *job) looksAtNeighbours() bool {
	return len(j.volumes.claims) > 0 || len(j.terms()) > 0 || slices.ContainsFunc(j.Pods, func(set PodSet) bool {
		return len(hardSpreads(set.Pod)) > 0
	})
}

// looksAbroad says that they rest on pods of other namespaces too.
func (j *job) looksAbroad() bool {
	return slices.ContainsFunc(j.terms(), func(t term) bool {
		return t.namespaceLabels != nil || slices.ContainsFunc(t.namespaces, func(name string) bool { return name != j.namespace })
	})
}

// sample returns, sorted, the indexes of the first so many nodes that each job may use.
func (v *survey) sample(size int) []int {
	var sample []int
	hosts := byPromise(v.s, v.nodes)
	for _, j := range v.jobs {
		for _, set := range j.Pods {
			eligible, taken := newEligibility(set.Pod, hosts), 0
			for i, h := range hosts {
				if taken < size && eligible[i].stop() == nil {
					sample, taken = append(sample, h.index), taken+1
				}
			}
		}
	}
	slices.Sort(sample)
	return slices.Compact(sample)
}

// byPromise orders the nodes by zone in turn, and in a zone the newest first, since those tend to have most room.
// The order is the same for every target, so that a batch shares its reads.
func byPromise(s *framework.Snapshot, nodes []*corev1.Node) []*host {
	return framework.Memo(s, "nodes by promise", func() []*host {
		hosts := make([]*host, len(nodes))
		for i, node := range nodes {
			hosts[i] = &host{Node: node, index: i}
		}
		slices.SortStableFunc(hosts, func(a, b *host) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
		turn, inZone := make([]int, len(nodes)), map[string]int{}
		for _, h := range hosts {
			zone := h.Labels[corev1.LabelTopologyZone]
			turn[h.index] = inZone[zone]
			inZone[zone]++
		}
		slices.SortStableFunc(hosts, func(a, b *host) int { return cmp.Compare(turn[a.index], turn[b.index]) })
		return hosts
	})
}

func (v *survey) mask(sample []int) []bool {
	usable := make([]bool, len(v.nodes))
	for _, i := range sample {
		usable[i] = true
	}
	return usable
}

// vouchedFor is the mask of those sampled nodes that no unread pod's anti-affinity can close. Each of their labels
// is either found on no unread node, or on one that runs a pod of every job.
func (v *survey) vouchedFor(sample []int) []bool {
	sampled, usable := v.mask(sample), v.mask(sample)
	byName := make(map[string]*corev1.Node, len(v.nodes))
	for _, node := range v.nodes {
		byName[node.Name] = node
	}
	for _, i := range sample {
		for key, value := range v.nodes[i].Labels {
			shares := func(node *corev1.Node) bool { return node != nil && node.Labels[key] == value }
			runsThere := func(pod *corev1.Pod) bool { return shares(byName[pod.Spec.NodeName]) }
			if !slices.ContainsFunc(v.jobs, func(j *job) bool { return !slices.ContainsFunc(j.Own, runsThere) }) {
				continue
			}
			for other, node := range v.nodes {
				if usable[i] = usable[i] && (sampled[other] || !shares(node)); !usable[i] {
					break
				}
			}
		}
	}
	return usable
}

// read returns the cluster with the pods of the sampled nodes, or with a nil sample of all. It is nil unless every read is known.
func (v *survey) read(sample []int, withNeighbours bool) (*cluster, framework.Read) {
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
	for _, j := range v.jobs {
		if q := (framework.Query{Kind: pods.Kind, Namespace: j.namespace}); withNeighbours && !slices.Contains(queries, q) {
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

// pods returns each pod of the lists once, without those that leave.
func (v *survey) pods(queries []framework.Query) (all []*corev1.Pod, overall framework.Read) {
	overall.State = framework.Loaded
	seen := map[types.NamespacedName]bool{}
	for _, q := range queries {
		listed, read := framework.List[corev1.Pod](v.s, q)
		if !read.Known() {
			overall = read
		}
		for _, pod := range listed {
			if name := (types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}); !seen[name] && !v.leaving[pod.UID] {
				seen[name], all = true, append(all, pod)
			}
		}
	}
	return all, overall
}

// unread is the filter for hosts whose pods are not all known. A shortage is never explained with it.
type unread []bool

var notRead = &Stop{Reason: NodeAffinity}

func (usable unread) stops(h *host) *Stop {
	if usable != nil && !usable[h.index] {
		return notRead
	}
	return nil
}

func (unread) note(*resident) {}
