package cluster

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The numbers of protobuf fields in the Kubernetes API, which never change.
const (
	envelopeRaw protowire.Number = 2
	// fieldMetadata is the same in a list and in an object.
	fieldMetadata protowire.Number = 1
	fieldSpec     protowire.Number = 2
	listItems     protowire.Number = 2

	metaName            protowire.Number = 1
	metaNamespace       protowire.Number = 3
	metaResourceVersion protowire.Number = 6
	metaOwnerReferences protowire.Number = 13
	metaManagedFields   protowire.Number = 17
)

// protobufMark starts every protobuf answer of the API server.
var protobufMark = []byte("k8s\x00")

var errMalformed = errors.New("malformed protobuf")

// eachField visits the fields of a message without copying them. The value is nil unless the field is a string or a message.
func eachField(message []byte, visit func(number protowire.Number, value, whole []byte) error) error {
	for len(message) > 0 {
		number, kind, tagLength := protowire.ConsumeTag(message)
		if tagLength < 0 {
			return errMalformed
		}
		var value []byte
		var length int
		if kind == protowire.BytesType {
			value, length = protowire.ConsumeBytes(message[tagLength:])
		} else {
			length = protowire.ConsumeFieldValue(number, kind, message[tagLength:])
		}
		if length < 0 {
			return errMalformed
		}
		length += tagLength
		if err := visit(number, value, message[:length]); err != nil {
			return err
		}
		message = message[length:]
	}
	return nil
}

// mostItemBytes is far above the largest object that an API server stores.
const mostItemBytes = 64 << 20

// readList reads a protobuf list as it arrives, so that no page is ever held whole. The bytes of an item last only for its visit.
func readList(in *bufio.Reader, visit func(item []byte) error) (list metav1.ListMeta, err error) {
	if _, err := in.Discard(len(protobufMark)); err != nil {
		return list, err
	}
	stream := &fieldStream{in: in}
	number, left, err := stream.next()
	for err == nil && number != envelopeRaw {
		if _, err = stream.value(left); err == nil {
			number, left, err = stream.next()
		}
	}
	for err == nil && left > 0 {
		var size int
		var value []byte
		if number, size, err = stream.next(); err == nil {
			value, err = stream.value(size)
		}
		switch left -= protowire.SizeTag(number) + protowire.SizeBytes(size); {
		case err != nil:
		case number == fieldMetadata:
			err = list.Unmarshal(value)
		case number == listItems:
			err = visit(value)
		}
	}
	return list, err
}

// fieldStream reads fields that are all strings or messages, as those of a list and its envelope are.
type fieldStream struct {
	in     *bufio.Reader
	buffer []byte
}

// next reads the number and the size of a field.
func (f *fieldStream) next() (protowire.Number, int, error) {
	tag, errTag := binary.ReadUvarint(f.in)
	size, errSize := binary.ReadUvarint(f.in)
	if err := cmp.Or(errTag, errSize); err != nil {
		return 0, 0, err
	}
	number, kind := protowire.DecodeTag(tag)
	if kind != protowire.BytesType || size > math.MaxInt {
		return 0, 0, errMalformed
	}
	return number, int(size), nil
}

func (f *fieldStream) value(size int) ([]byte, error) {
	if size > mostItemBytes {
		return nil, errMalformed
	}
	f.buffer = slices.Grow(f.buffer[:0], size)[:size]
	_, err := io.ReadFull(f.in, f.buffer)
	return f.buffer, err
}

// pruning maps the number of a field to what is dropped inside it, or to nil if all of it is dropped.
type pruning map[protowire.Number]pruning

// These drop before decoding what [Trim] would drop after it.
var (
	noManagedFields = pruning{metaManagedFields: nil}
	// The command, args, env, volume mounts, three probes and envFrom.
	leanContainer = pruning{3: nil, 4: nil, 7: nil, 9: nil, 10: nil, 11: nil, 19: nil, 22: nil}
	// The containers and the init containers.
	leanPodSpec = pruning{2: leanContainer, 20: leanContainer}
	// The template of a Deployment, a StatefulSet or a ReplicaSet.
	leanWorkloadSpec = pruning{3: {fieldSpec: leanPodSpec}}

	pruneManagedFields = pruning{fieldMetadata: noManagedFields}
	pruneLeanPod       = pruning{fieldMetadata: noManagedFields, fieldSpec: leanPodSpec}
	pruneLeanWorkload  = pruning{fieldSpec: leanWorkloadSpec}
	pruneLeanRevision  = pruning{fieldMetadata: noManagedFields, fieldSpec: leanWorkloadSpec}
)

// appendPruned appends what is left of a message.
func (p pruning) appendPruned(pruned, message []byte) ([]byte, error) {
	err := eachField(message, func(number protowire.Number, value, whole []byte) (err error) {
		switch inner, named := p[number]; {
		case !named:
			pruned = append(pruned, whole...)
		case inner != nil:
			pruned = protowire.AppendTag(pruned, number, protowire.BytesType)
			start := len(pruned)
			pruned, err = inner.appendPruned(pruned, value)
			var size [binary.MaxVarintLen64]byte
			pruned = slices.Insert(pruned, start, protowire.AppendVarint(size[:0], uint64(len(pruned)-start))...)
		}
		return err
	})
	return pruned, err
}

// peek reads what identifies an encoded object, and says whether a Deployment controls it.
func peek(object []byte) (identity metav1.ObjectMeta, ofDeployment bool, err error) {
	var metadata []byte
	errObject := eachField(object, func(number protowire.Number, value, _ []byte) error {
		if number == fieldMetadata {
			metadata = value
		}
		return nil
	})
	err = eachField(metadata, func(number protowire.Number, value, _ []byte) error {
		switch number {
		case metaName:
			identity.Name = string(value)
		case metaNamespace:
			identity.Namespace = string(value)
		case metaResourceVersion:
			identity.ResourceVersion = string(value)
		case metaOwnerReferences:
			var owner metav1.OwnerReference
			if err := owner.Unmarshal(value); err != nil {
				return err
			}
			controls := owner.Controller != nil && *owner.Controller
			ofDeployment = ofDeployment || (controls && owner.Kind == "Deployment" && owner.APIVersion == "apps/v1")
		}
		return nil
	})
	return identity, ofDeployment, cmp.Or(errObject, err)
}
