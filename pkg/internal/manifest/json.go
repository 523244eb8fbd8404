package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"go.yaml.in/yaml/v3"
)

// jsonNodes reads JSON values into the nodes that YAML gives, so that one converter serves both.
func jsonNodes(text []byte) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		r := &jsonReader{text: text, decoder: json.NewDecoder(bytes.NewReader(text)), line: 1, column: 1}
		r.decoder.UseNumber()
		for len(bytes.TrimSpace(text[r.offset:])) > 0 {
			node, err := r.value(0)
			if !yield(node, err) || err != nil {
				return
			}
		}
	}
}

type jsonReader struct {
	text    []byte
	decoder *json.Decoder
	// offset is where the last token ends, and start, line and column are where it begins.
	offset, start, line, column int
}

func (r *jsonReader) token() (json.Token, error) {
	r.moveTo(len(r.text) - len(bytes.TrimLeft(r.text[r.offset:], " \t\r\n,:")))
	token, err := r.decoder.Token()
	r.offset = int(r.decoder.InputOffset())
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, faultAt(r.line, "not valid JSON: the input ends inside a value")
	case err != nil:
		return nil, faultAt(r.line, "not valid JSON: look for a surplus or missing comma, a comment, or a word without quotes")
	}
	return token, nil
}

func (r *jsonReader) moveTo(start int) {
	for _, character := range string(r.text[r.start:start]) {
		if r.column++; character == '\n' {
			r.line, r.column = r.line+1, 1
		}
	}
	r.start = start
}

func (r *jsonReader) value(depth int) (*yaml.Node, error) {
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line, Column: r.column}
	switch token := token.(type) {
	case json.Delim:
		node.Kind, node.Style = yaml.SequenceNode, yaml.FlowStyle
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		return node, r.children(node, depth)
	case string:
		node.Value, node.Style = token, yaml.DoubleQuotedStyle
	case nil:
		node.Value, node.Tag = "null", "!!null"
	default:
		node.Value = fmt.Sprint(token)
	}
	return node, nil
}

func (r *jsonReader) children(node *yaml.Node, depth int) error {
	if depth > maxDepth {
		return tooDeep(r.line)
	}
	for r.decoder.More() {
		child, err := r.value(depth + 1)
		if err != nil {
			return err
		}
		node.Content = append(node.Content, child)
	}
	_, err := r.token()
	return err
}
