package manifest

import (
	"context"
	"io"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Stream is Helm's output, kept with its text so that it can be edited in place.
type Stream struct {
	// Text is the input byte for byte, unless that was UTF-16.
	Text  []byte
	Parts []*Part
	// Documents are the objects of all the parts.
	Documents []framework.Document
}

// ReadStream reads rendered manifests. Unlike [Read] it takes a key that is
// set twice, which many charts render and Helm installs.
func ReadStream(ctx context.Context, in io.Reader) (*Stream, error) {
	var b budget
	text, err := b.read(ctx, stdin, in)
	if err != nil {
		return nil, err
	}
	stream := &Stream{Text: text}
	for part, fault := range b.parts(stdin, text, nil) {
		if fault != nil && part.Objects == nil {
			return nil, fault
		}
		stream.Parts = append(stream.Parts, part)
		for _, object := range part.Objects {
			stream.Documents = append(stream.Documents, object.Document)
		}
	}
	return stream, nil
}
