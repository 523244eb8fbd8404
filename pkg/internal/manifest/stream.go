package manifest

import (
	"context"
	"io"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Stream is Helm's output, kept with its text so that it can be edited in place.
type Stream struct {
	// Text is the input byte for byte, unless that was UTF-16.
	Text      []byte
	Documents []framework.Document
	// Nodes has the mapping of each document. Its lines and columns do not count byte-order marks.
	Nodes []*yaml.Node
}

// ReadStream reads rendered manifests. Unlike [Read] it takes a key that is
// set twice, which many charts render and Helm installs.
func ReadStream(ctx context.Context, in io.Reader) (*Stream, error) {
	const name = "stdin"
	var b budget
	data, err := b.read(ctx, name, in)
	if err != nil {
		return nil, err
	}
	text, err := b.text(name, data)
	if err != nil {
		return nil, err
	}
	stream := &Stream{Text: data}
	if !utf8.Valid(data) {
		stream.Text = text
	}
	c := &converter{budget: &b, stream: stream}
	err = eachDocument(name, nodes(text), func(origin framework.Document, root *yaml.Node) error {
		stream.Documents, err = c.appendObjects(stream.Documents, origin, root)
		return err
	})
	return stream, err
}
