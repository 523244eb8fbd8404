package harness

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Images behave the same under KWOK and under a real kubelet.
const (
	Image        = "registry.k8s.io/pause:3.10"
	NextImage    = "registry.k8s.io/pause:3.9" // for a rollout
	MissingImage = "registry.invalid/shop:1"   // ImagePullBackOff
	InvalidImage = "INVALID//shop"             // InvalidImageName
)

const (
	// StateLabel tells KWOK what to make of a pod: "unready", "crashloop" or "manual". See testbed/stages.yaml.
	StateLabel = "testbed/state"
	// HoldFinalizer keeps a deleted pod terminating until ReleasePods or the test's end.
	HoldFinalizer = "testbed.example/hold"
)

// PodOption changes a workload's pod template.
type PodOption func(*corev1.PodTemplateSpec)

// Deployment returns a Deployment whose pods have the label app=NAME and one container, "app".
func Deployment(name string, replicas int32, options ...PodOption) *appsv1.Deployment {
	return &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: appLabel(name)},
		Spec: appsv1.DeploymentSpec{
			Replicas: &replicas,
			Selector: &metav1.LabelSelector{MatchLabels: appLabel(name)},
			Template: PodTemplate(name, options...),
		},
	}
}

// StatefulSet returns an ordered StatefulSet with the pods of Deployment.
func StatefulSet(name string, replicas int32, options ...PodOption) *appsv1.StatefulSet {
	return &appsv1.StatefulSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: appLabel(name)},
		Spec: appsv1.StatefulSetSpec{
			Replicas:    &replicas,
			ServiceName: name,
			Selector:    &metav1.LabelSelector{MatchLabels: appLabel(name)},
			Template:    PodTemplate(name, options...),
		},
	}
}

// PodTemplate returns the pods of Deployment, for other kinds.
func PodTemplate(name string, options ...PodOption) corev1.PodTemplateSpec {
	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: appLabel(name)},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: Image}}},
	}
	for _, option := range options {
		option(&template)
	}
	return template
}

func appLabel(name string) map[string]string {
	return map[string]string{"app": name}
}

// WithImage sets the image.
func WithImage(image string) PodOption {
	return func(pod *corev1.PodTemplateSpec) { pod.Spec.Containers[0].Image = image }
}

// Requests sets the CPU and memory requests.
func Requests(cpu, memory string) PodOption {
	return func(pod *corev1.PodTemplateSpec) {
		pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory),
		}
	}
}

// Unready makes pods run and never turn ready.
func Unready(pod *corev1.PodTemplateSpec) {
	pod.Labels[StateLabel] = "unready"
	pod.Spec.Containers[0].ReadinessProbe = &corev1.Probe{
		ProbeHandler: corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"/absent"}}},
	}
}

// CrashLoop puts pods in CrashLoopBackOff.
func CrashLoop(pod *corev1.PodTemplateSpec) {
	pod.Labels[StateLabel] = "crashloop"
	pod.Spec.Containers[0].Command = []string{"/pause", "-v"} // prints its version and ends
}

// Unschedulable makes pods ask for a node that does not exist.
func Unschedulable(pod *corev1.PodTemplateSpec) {
	pod.Spec.NodeSelector = map[string]string{"disk": "none"}
}

// StuckTerminating makes deleted pods stay until ReleasePods.
func StuckTerminating(pod *corev1.PodTemplateSpec) {
	pod.Finalizers = append(pod.Finalizers, HoldFinalizer)
}
