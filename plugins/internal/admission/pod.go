package admission

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// PodTrial is the result of creating a pod in a server dry run. The request is the user's, not the controller's.
type PodTrial struct {
	// Admitted is the pod as admission leaves it. It is nil where the pod was refused, or could not be tried.
	Admitted *corev1.Pod
	// Refusal is admission's reason. It is "" for a lack of rights, and for any other error.
	Refusal string
	// Pending says that the dry run has not been answered yet, so the caller should not fall back on another check.
	Pending bool

	pod *corev1.Pod
}

// BuiltIn says whether the target is a built-in workload, whose pods are made from its template unchanged.
func BuiltIn(t *framework.Target) bool {
	switch t.Object.(type) {
	case *appsv1.Deployment, *appsv1.StatefulSet, *appsv1.ReplicaSet, *corev1.ReplicationController:
		return true
	}
	return false
}

// TryPod creates the next pod of a live built-in workload in a dry run. In a listing the dry run is skipped.
func TryPod(s *framework.Snapshot, t *framework.Target, shape *framework.Shape) PodTrial {
	if !BuiltIn(t) || s.Origin(t.Object) != framework.Live || len(shape.Pods) != 1 {
		return PodTrial{}
	}
	return create(s, nextPod(t, shape))
}

// trialRevision takes the place of the template hash in the pod's name and labels.
const trialRevision = "dryrun"

// nextPod builds a pod with the owner and labels that the controller would give it, because policies look at them.
func nextPod(t *framework.Target, shape *framework.Shape) *corev1.Pod {
	template := shape.Pods[0].Template
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, Spec: *template.Spec.DeepCopy()}
	pod.Namespace, pod.Annotations, pod.Labels = t.Ref.Namespace, template.Annotations, map[string]string{}
	maps.Copy(pod.Labels, template.Labels)
	owner := metav1.OwnerReference{
		APIVersion: t.Ref.APIVersion, Kind: t.Ref.Kind, Name: t.Ref.Name, UID: t.Object.GetUID(), Controller: new(true),
	}
	switch workload := t.Object.(type) {
	case *appsv1.Deployment:
		owner.Kind, owner.Name = "ReplicaSet", owner.Name+"-"+trialRevision
		pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = trialRevision
	case *appsv1.StatefulSet:
		pod.Labels[appsv1.ControllerRevisionHashLabelKey], pod.Labels[appsv1.StatefulSetPodNameLabel] = trialRevision, trialRevision
		for i, claim := range workload.Spec.VolumeClaimTemplates {
			source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: shape.Claims(0)[i].Name}
			volumes := slices.DeleteFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == claim.Name })
			volumes = append(volumes, corev1.Volume{Name: claim.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}})
			pod.Spec.Volumes = volumes
		}
	}
	// A fixed name keeps two refusals comparable.
	pod.GenerateName, pod.Name = owner.Name+"-", owner.Name+"-"+trialRevision
	pod.OwnerReferences = []metav1.OwnerReference{owner}
	return pod
}

var (
	refusal = regexp.MustCompile(`(?s)^pods "[^"]*" is forbidden: (.*)|(admission webhook "[^"]*" denied the request.*|failed calling webhook.*)`)
	// lackOfRights matches a refusal of the user: by RBAC, by OpenShift's security context constraints, or by the
	// permission check on owner references.
	lackOfRights = regexp.MustCompile(`^(User "|unable to validate against|cannot set)`)
)

func create(s *framework.Snapshot, pod *corev1.Pod) PodTrial {
	encoded, _ := json.Marshal(pod) //nolint:errchkjson // A pod always encodes.
	admitted, read := framework.Get[corev1.Pod](s, framework.Query{
		Kind: schema.GroupKind{Kind: "Pod"}, Namespace: pod.Namespace, DryRunCreate: string(encoded), Optional: true, Detail: true,
	})
	trial := PodTrial{Admitted: admitted, Pending: read.State == framework.Pending, pod: pod}
	if read.Err != nil {
		if found := refusal.FindStringSubmatch(read.Err.Error()); found != nil && !lackOfRights.MatchString(found[1]) {
			trial.Refusal = strings.Join(strings.Fields(found[1]+found[2]), " ")
		}
	}
	return trial
}

// Certainty says how sure it is that a refusal of the user's pod also applies to the controller's.
type Certainty int

// The degrees of certainty.
const (
	// OnlyForUser is a refusal by a policy that looks at who asks, or that refuses every pod of the user's.
	OnlyForUser Certainty = iota
	// Likely is a refusal of this pod spec in particular, by a policy that cannot be read.
	Likely
	// Certain is a refusal that does not depend on who asks.
	Certain
)

var (
	// sameForAllUsers matches the admission plugins of Kubernetes itself, and a webhook that is down.
	sameForAllUsers = regexp.MustCompile(`^(violates PodSecurity|error looking up service account|no PriorityClass with name|` +
		`pod rejected: RuntimeClass|unable to create new content|failed calling webhook)`)
	ofResources = regexp.MustCompile(`^(failed quota|\[?(minimum|maximum) \S+ usage per|\[?\S+ max limit to request ratio)`)
)

// OfResources says whether a quota or a LimitRange refuses the pod because of its requests or limits.
func (trial PodTrial) OfResources() bool { return ofResources.MatchString(trial.Refusal) }

// Certainty classifies the refusal. If the policy cannot be read, it tries a second pod with a harmless spec: the same
// refusal then means that the spec is not the cause.
func (trial PodTrial) Certainty(s *framework.Snapshot) Certainty {
	if sameForAllUsers.MatchString(trial.Refusal) || trial.OfResources() {
		return Certain
	}
	if text, read := policyText(s, trial.Refusal); read.State == framework.Loaded {
		if strings.Contains(text, "userInfo") || strings.Contains(text, "authorizer") {
			return OnlyForUser
		}
		return Certain
	}
	control := trial.pod.DeepCopy()
	control.Spec = corev1.PodSpec{
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot: new(true), SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		Containers: []corev1.Container{{Name: "main", Image: "registry.k8s.io/pause:3.10", SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		}}},
	}
	if create(s, control).Refusal == trial.Refusal {
		return OnlyForUser
	}
	return Likely
}
