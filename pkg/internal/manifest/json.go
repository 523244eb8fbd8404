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
		r := &jsonReader{text: text, decoder: json.NewDecoder(bytes.NewReader(text)), line: 1}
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
	text         []byte
	decoder      *json.Decoder
	offset, line int
}

func (r *jsonReader) token() (json.Token, error) {
	token, err := r.decoder.Token()
	end := int(r.decoder.InputOffset())
	r.line += bytes.Count(r.text[r.offset:end], []byte("\n"))
	r.offset = end
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, faultAt(r.line, "not valid JSON: the input ends inside a value")
	case err != nil:
		return nil, faultAt(r.line, "not valid JSON: look for a missing or surplus comma, quote or bracket")
	}
	return token, nil
}

func (r *jsonReader) value(depth int) (*yaml.Node, error) {
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token := token.(type) {
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		return node, r.children(node, depth)
	case string:
		node.Value, node.Style = token, yaml.DoubleQuotedStyle
	case nil:
		node.Value = "null"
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
