package cluster

import (
	"encoding/binary"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// pruning says, at the number of each field, what is dropped inside it. A field with no entry stays whole.
type pruning []pruning

// dropped is the entry of a field that goes altogether.
var dropped = pruning{}

// These drop before decoding what [Trim] would drop after it.
var (
	noManagedFields = pruning{metaManagedFields: dropped}
	// The command, args, env, volume mounts, three probes and envFrom.
	leanContainer = pruning{3: dropped, 4: dropped, 7: dropped, 9: dropped, 10: dropped, 11: dropped, 19: dropped, 22: dropped}
	leanPodSpec   = pruning{podContainers: leanContainer, podInitContainers: leanContainer}

	pruneManagedFields = pruning{fieldMetadata: noManagedFields}
	pruneLeanPod       = pruning{fieldMetadata: noManagedFields, fieldSpec: leanPodSpec}
	pruneLeanRevision  = pruning{fieldMetadata: noManagedFields, fieldSpec: {specTemplate: {fieldSpec: leanPodSpec}}}

	// This also drops the field sets and the resources, which [trimmer.restoreShared] puts back.
	pruneLeanWorkload = pruning{
		fieldMetadata: {metaManagedFields: {managerFieldSet: dropped}},
		fieldSpec: {specTemplate: {fieldSpec: {
			podContainers: leanContainer.dropping(containerResources), podInitContainers: leanContainer,
		}}},
	}
)

func (p pruning) dropping(number protowire.Number) pruning {
	p = slices.Clone(p)
	p[number] = dropped
	return p
}

// appendPruned appends what is left of a message. It keeps what is malformed, for the decoder to reject.
func (p pruning) appendPruned(pruned, message []byte) []byte {
	// kept starts with the fields that stay whole and are not copied yet.
	kept := message
	for {
		number, value, rest := nextField(message)
		if number == 0 {
			return append(pruned, kept...)
		}
		if int(number) < len(p) && p[number] != nil {
			pruned, kept = append(pruned, kept[:len(kept)-len(message)]...), rest
			if inner := p[number]; len(inner) > 0 {
				pruned = protowire.AppendTag(pruned, number, protowire.BytesType)
				start := len(pruned)
				pruned = inner.appendPruned(pruned, value)
				var size [binary.MaxVarintLen64]byte
				pruned = slices.Insert(pruned, start, protowire.AppendVarint(size[:0], uint64(len(pruned)-start))...)
			}
		}
		message = rest
	}
}

// restoreShared completes a workload that was decoded after [pruneLeanWorkload]. Workloads from one tool or chart have
// the same field sets and resources, so each is decoded once.
func (t *trimmer) restoreShared(object framework.Object, encoded []byte) error {
	selector, template := podsOf(object)
	shareLabels(object, selector, template)
	var item []byte
	entries, rest := object.GetManagedFields(), valueAt(encoded, fieldMetadata)
	for i := range entries {
		item, rest = nextValue(rest, metaManagedFields)
		entries[i].FieldsV1 = t.trimFieldSet(entries[i].Subresource, valueAt(item, managerFieldSet, fieldSetRaw))
	}
	rest = valueAt(encoded, fieldSpec, specTemplate, fieldSpec)
	for i := range template.Spec.Containers {
		item, rest = nextValue(rest, podContainers)
		resources := t.requirements.of(valueAt(item, containerResources), decodeResources)
		if resources == nil {
			return errMalformed
		}
		template.Spec.Containers[i].Resources = *resources
	}
	return nil
}

func decodeResources(encoded []byte) *corev1.ResourceRequirements {
	var resources corev1.ResourceRequirements
	if resources.Unmarshal(encoded) != nil {
		return nil
	}
	return &resources
}
