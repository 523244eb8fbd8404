package cnmsql

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// release distinguishes operator releases that serve the same API version but scale differently.
type release int

const (
	releaseUnknown release = iota
	// releaseEarly gives pods the preStop hook only above 1 instance, and leaves a primary above the count where it is.
	releaseEarly
	// releaseLate gives every pod the hook, and switches such a primary over before it removes it.
	releaseLate
)

// release infers the operator's release from the pods' preStop hook. With enableSwitchoverOnDrain off there is no hook
// to tell by.
func (j judge) release() release {
	instances, _ := j.Pods()
	switch {
	case slices.ContainsFunc(instances, hasLateHook):
		return releaseLate
	case len(instances) == 0 || !j.switchesOverOnDrain():
		return releaseUnknown
	case j.Change.Grows() && j.Change.From == 1 && hasHandoffHook(instances[0]):
		return releaseLate
	}
	return releaseEarly
}

// switchesOver says whether the operator switches over before it removes the primary. It never does under Group
// Replication.
func (j judge) switchesOver() bool { return !j.groupReplication() && j.release() == releaseLate }

func handoffHook(pod *corev1.Pod) []string {
	for _, container := range pod.Spec.Containers {
		hooks := container.Lifecycle
		if container.Name != containerName || hooks == nil || hooks.PreStop == nil {
			continue
		}
		if exec := hooks.PreStop.Exec; exec != nil && slices.Contains(exec.Command, "prestop") {
			return exec.Command
		}
	}
	return nil
}

func hasHandoffHook(pod *corev1.Pod) bool { return handoffHook(pod) != nil }

func hasLateHook(pod *corev1.Pod) bool {
	return slices.ContainsFunc(handoffHook(pod), func(arg string) bool { return strings.HasPrefix(arg, "--cluster-name=") })
}
