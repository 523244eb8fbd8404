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
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// protobufMark starts every protobuf answer of the API server.
var protobufMark = []byte("k8s\x00")

var errMalformed = errors.New("malformed protobuf")

// Unmarshal decodes the protobuf of a built-in kind, without its envelope.
func Unmarshal(kind schema.GroupVersionKind, encoded []byte) (framework.Object, error) {
	blank, _ := scheme.Scheme.New(kind)
	object, ok := blank.(interface {
		framework.Object
		Unmarshal([]byte) error
	})
	if !ok || object.Unmarshal(encoded) != nil {
		return nil, errMalformed
	}
	object.GetObjectKind().SetGroupVersionKind(kind)
	return object, nil
}

// nextField splits the first field off a message, without copying. The number is 0 at the end, and where the rest
// is malformed.
func nextField(message []byte) (number protowire.Number, value, rest []byte) {
	number, kind, tagLength := protowire.ConsumeTag(message)
	if tagLength < 0 {
		return 0, nil, message
	}
	var length int
	if kind == protowire.BytesType {
		value, length = protowire.ConsumeBytes(message[tagLength:])
	} else if length = protowire.ConsumeFieldValue(number, kind, message[tagLength:]); length >= 0 {
		value = message[tagLength : tagLength+length]
	}
	if length < 0 {
		return 0, nil, message
	}
	return number, value, message[tagLength+length:]
}

// nextValue returns the first value of a field and what follows it, or nil if there is none.
func nextValue(message []byte, wanted protowire.Number) (value, rest []byte) {
	number, value, rest := nextField(message)
	for number != wanted && number != 0 {
		number, value, rest = nextField(rest)
	}
	return value, rest
}

// valueAt follows a path of fields that are not repeated.
func valueAt(message []byte, path ...protowire.Number) []byte {
	for _, number := range path {
		message, _ = nextValue(message, number)
	}
	return message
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
