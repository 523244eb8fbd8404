package room

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

const gpu = "example.com/gpu"

var schedulerTwists = []twist{
	{name: "init containers and sidecars", apply: initContainers},
	{name: "extended resource", apply: extendedResource},
	{name: "pod limit", apply: podLimit},
	{name: "finished and terminating pods", apply: endingNeighbours},
	{name: "taints", apply: taints},
	{name: "cordons", apply: cordons},
	{name: "node affinity", apply: nodeAffinity},
	{name: "host ports", apply: hostPorts},
	{name: "anti-affinity to itself", apply: ownAntiAffinity},
	{name: "anti-affinity to or from others", apply: otherAntiAffinity},
	{name: "pod affinity", apply: podAffinity},
	{name: "spread over zones", apply: zoneSpread},
	{name: "spread with minDomains", apply: minDomains},
	{name: "spread with policies", apply: spreadPolicies},
	{name: "spread over hosts", apply: hostSpread},
	{name: "pinned or one-pod volume", apply: sharedClaim},
	{name: "ReadWriteOnce claim", apply: readWriteOnce, alone: true},
	{name: "pods that wait already", apply: waitingPods},
}

func waitingPods(s *scenario) {
	s.from, s.to = s.from+8, s.to+8
	for _, node := range s.nodes {
		offer(node, "cpu", s.millis(300, 1000))
	}
}

func initContainers(s *scenario) {
	for i := range s.between(1, 3) {
		container := corev1.Container{Name: "init-" + string(rune('a'+i)), Image: harness.Image}
		container.Resources.Requests = resources("cpu", s.millis(100, 900), "memory", s.mebis(64, 1536))
		if s.one(2) {
			container.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
		s.template.Spec.InitContainers = append(s.template.Spec.InitContainers, container)
	}
}

func limit(container *corev1.Container, name, quantity string) {
	if container.Resources.Limits == nil {
		container.Resources.Limits = corev1.ResourceList{}
	}
	container.Resources.Limits[corev1.ResourceName(name)] = resource.MustParse(quantity)
}

func extendedResource(s *scenario) {
	limit(s.app(), gpu, s.number(1, 2))
	for _, node := range s.someNodes() {
		offer(node, gpu, s.number(1, 5))
	}
	limit(&s.addNeighbour(otherNamespace).Spec.Containers[0], gpu, "1")
}

func podLimit(s *scenario) {
	for _, node := range s.nodes {
		offer(node, "pods", s.number(1, 3))
	}
}

func endingNeighbours(s *scenario) {
	s.addNeighbour(s.id).Status.Phase = pick(s, corev1.PodSucceeded, corev1.PodFailed)
	for range 2 {
		leaving := s.addNeighbour(s.id)
		leaving.DeletionTimestamp, leaving.Labels["group"] = &metav1.Time{}, s.id
	}
	s.to += 8
}

func taints(s *scenario) {
	effects := []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute}
	for _, node := range s.someNodes() {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: "kept", Value: pick(s, "x", "y"), Effect: pick(s, effects...)})
	}
	for _, node := range s.someNodes() {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: "soft", Effect: corev1.TaintEffectPreferNoSchedule})
	}
	s.template.Spec.Tolerations = append(s.template.Spec.Tolerations, pick(s,
		corev1.Toleration{Key: "kept", Value: "x"},
		corev1.Toleration{Key: "kept", Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule},
		corev1.Toleration{Key: "another", Operator: corev1.TolerationOpExists},
		corev1.Toleration{Key: "kept", Value: "z"},
	))
}

func cordons(s *scenario) {
	for _, node := range s.someNodes() {
		node.Spec.Unschedulable = true
	}
	if s.one(4) {
		s.template.Spec.Tolerations = append(s.template.Spec.Tolerations,
			corev1.Toleration{Key: corev1.TaintNodeUnschedulable, Operator: corev1.TolerationOpExists})
	}
}

func nodeAffinity(s *scenario) {
	for _, node := range s.someNodes() {
		node.Labels["cores"] = s.number(1, 9)
	}
	required := &corev1.NodeSelector{}
	for range s.between(1, 2) {
		required.NodeSelectorTerms = append(required.NodeSelectorTerms, corev1.NodeSelectorTerm{
			MatchExpressions: []corev1.NodeSelectorRequirement{pick(s,
				corev1.NodeSelectorRequirement{Key: s.zoneKey(), Operator: corev1.NodeSelectorOpIn, Values: []string{pick(s, "a", "d")}},
				corev1.NodeSelectorRequirement{Key: s.zoneKey(), Operator: corev1.NodeSelectorOpNotIn, Values: []string{"a", "b"}},
				corev1.NodeSelectorRequirement{Key: "cores", Operator: corev1.NodeSelectorOpGt, Values: []string{"6"}},
				corev1.NodeSelectorRequirement{Key: "cores", Operator: corev1.NodeSelectorOpDoesNotExist},
			)},
		})
	}
	s.affinity().NodeAffinity = &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required}
}

func hostPorts(s *scenario) {
	port := func() []corev1.ContainerPort {
		return []corev1.ContainerPort{{
			ContainerPort: 80, HostPort: 80, Protocol: pick(s, corev1.ProtocolTCP, corev1.ProtocolTCP, corev1.ProtocolUDP),
			HostIP: pick(s, "", "127.0.0.1", "127.0.0.2"),
		}}
	}
	s.app().Ports = port()
	if s.one(3) {
		s.template.Spec.HostNetwork, s.app().Ports[0].HostPort = true, 0
	}
	for range 2 {
		s.addNeighbour(otherNamespace).Spec.Containers[0].Ports = port()
	}
}

// term selects pods by one label, on the host or in the zone.
func (s *scenario) term(label, value string) corev1.PodAffinityTerm {
	return corev1.PodAffinityTerm{
		TopologyKey:   pick(s, corev1.LabelHostname, s.zoneKey()),
		LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{label: value}},
	}
}

// across lets a term reach into a namespace in one of the three ways, or miss it.
func (s *scenario) across(term corev1.PodAffinityTerm, namespace string) corev1.PodAffinityTerm {
	switch s.IntN(4) {
	case 0:
		term.Namespaces = []string{namespace}
	case 1:
		term.NamespaceSelector = &metav1.LabelSelector{}
	case 2:
		term.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}}
	}
	return term
}

func avoid(affinity *corev1.Affinity, term corev1.PodAffinityTerm) {
	if affinity.PodAntiAffinity == nil {
		affinity.PodAntiAffinity = &corev1.PodAntiAffinity{}
	}
	required := &affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	*required = append(*required, term)
}

func ownAntiAffinity(s *scenario) {
	s.template.Labels["group"] = s.id
	term := s.term("group", s.id)
	s.addNeighbour(s.id).Labels["group"] = s.id
	if s.one(2) && testbed.Version() >= "1.31" {
		term.MatchLabelKeys = []string{"pod-template-hash"}
	}
	avoid(s.affinity(), term)
}

func otherAntiAffinity(s *scenario) {
	s.template.Labels["group"] = s.id
	s.addNeighbour(otherNamespace).Labels["noisy"] = s.id
	avoid(s.affinity(), s.across(s.term("noisy", s.id), otherNamespace))
	shy := s.addNeighbour(otherNamespace)
	shy.Spec.Affinity = &corev1.Affinity{}
	avoid(shy.Spec.Affinity, s.across(s.term("group", s.id), s.id))
	s.to += 8
}

func podAffinity(s *scenario) {
	term := s.term("app", "web")
	// Where the first of such pods lands is the scheduler's free choice, so it is placed before the prediction.
	s.from = max(s.from, 1)
	if !s.one(3) {
		for range s.between(1, 2) {
			s.addNeighbour(otherNamespace).Labels["cache"] = s.id
		}
		term = s.across(s.term("cache", s.id), otherNamespace)
	}
	s.affinity().PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{term}}
}

// spread returns the constraint over a label, and adds it first if there is none.
func (s *scenario) spread(key string) *corev1.TopologySpreadConstraint {
	all := &s.template.Spec.TopologySpreadConstraints
	for i := range *all {
		if (*all)[i].TopologyKey == key {
			return &(*all)[i]
		}
	}
	s.template.Labels["group"] = s.id
	constraint := corev1.TopologySpreadConstraint{
		TopologyKey: key, MaxSkew: int32(pick(s, 1, 1, 2, 3)), WhenUnsatisfiable: corev1.DoNotSchedule,
		LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"group": s.id}},
	}
	if s.one(3) {
		constraint.MatchLabelKeys = []string{"pod-template-hash"}
	}
	for range s.between(0, 2) {
		s.addNeighbour(pick(s, s.id, s.id, otherNamespace)).Labels["group"] = s.id
	}
	*all = append(*all, constraint)
	s.to += 4
	return &(*all)[len(*all)-1]
}

func zoneSpread(s *scenario) {
	s.spread(s.zoneKey())
	if s.one(3) {
		delete(s.nodes[0].Labels, s.zoneKey())
	}
}

func hostSpread(s *scenario) { s.spread(corev1.LabelHostname) }

func minDomains(s *scenario) { s.spread(s.zoneKey()).MinDomains = new(int32(s.between(2, 4))) }

// spreadPolicies adds a zone whose one node the pods cannot use, and lets the policies say whether it counts.
func spreadPolicies(s *scenario) {
	s.addNode(len(s.nodes))
	node := s.nodes[len(s.nodes)-1]
	node.Labels[s.zoneKey()] = "d"
	if s.one(2) {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: "closed", Effect: corev1.TaintEffectNoSchedule})
	} else {
		node.Labels[harness.PoolKey] = "none"
	}
	policies := []*corev1.NodeInclusionPolicy{nil, new(corev1.NodeInclusionPolicyHonor), new(corev1.NodeInclusionPolicyIgnore)}
	constraint := s.spread(s.zoneKey())
	constraint.NodeAffinityPolicy, constraint.NodeTaintsPolicy = pick(s, policies...), pick(s, policies...)
}

func (s *scenario) mount(mode corev1.PersistentVolumeAccessMode) *corev1.PersistentVolume {
	claim := newClaim("files", "1Gi", mode)
	s.claims = append(s.claims, claim)
	s.template.Spec.Volumes = []corev1.Volume{{Name: "files", VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name},
	}}}
	return s.addVolume(claim.Name, claim.Spec)
}

func sharedClaim(s *scenario) {
	if s.one(2) {
		s.mount(corev1.ReadWriteOncePod)
		return
	}
	s.mount(corev1.ReadWriteMany).Spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{
		NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{
			{Key: s.zoneKey(), Operator: corev1.NodeSelectorOpIn, Values: []string{pick(s, "a", "b", "c")}},
		}}},
	}}
}

// readWriteOnce asks for more pods than all nodes hold. The scheduler ignores the
// access mode, so the node of the first pod is only sure to fill up when all do.
func readWriteOnce(s *scenario) {
	s.mount(corev1.ReadWriteOnce)
	for _, node := range s.nodes {
		offer(node, "pods", s.number(2, 4))
	}
	s.attachesOnce, s.from, s.to = true, 1, int32(4*len(s.nodes)+1)
}
