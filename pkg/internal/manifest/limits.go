package manifest

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on all the input of one command. docs/reference/check.md states them.
const (
	maxBytes   = 128 << 20
	maxEntries = 4_000_000
	maxDepth   = 200
	maxAliased = 1_000_000
)

var errTooDeep = fmt.Errorf("nested deeper than the limit of %d levels", maxDepth)

// budget is what a command has used of the limits.
type budget struct {
	bytes, entries, aliased int
}

// read takes in a whole stream, and counts it against the limits.
// It gives up when ctx ends, although a read of stdin cannot be cancelled.
func (b *budget) read(ctx context.Context, name string, in io.Reader) ([]byte, error) {
	if in == nil {
		return nil, nil
	}
	var data []byte
	done, room := make(chan error, 1), maxBytes-b.bytes
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(in, int64(room)+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, fmt.Errorf("%s: %w", name, context.Cause(ctx))
	case err := <-done:
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if b.bytes += len(data); b.bytes > maxBytes {
		return nil, fmt.Errorf("%s: the input is larger than the limit of %d MiB", name, maxBytes>>20)
	}
	if !bytes.HasPrefix(data, []byte(byteOrderMark)) {
		// UTF-16 becomes UTF-8. Any other text stays as it is, and neither can fail.
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return data, b.admit(name, data)
}

// admit bounds the parser's memory before it starts. Dense text costs a hundred
// times its size, so it counts the marks without which no entry or comment can begin.
func (b *budget) admit(name string, text []byte) error {
	for _, mark := range []string{",", "[", "{", "?", "#", ": ", ":\t", ":\n", ":\r", "- ", "-\t", "-\n", "-\r"} {
		b.entries += bytes.Count(text, []byte(mark))
	}
	if b.entries > maxEntries {
		return fmt.Errorf("%s: the input has more than the limit of %d fields and list items", name, maxEntries)
	}
	return nil
}

// admitAliases counts what the aliases of a part stand for, before the parser expands them.
func (b *budget) admitAliases(p *Part) *DocumentError {
	if p.isJSON || !bytes.Contains(p.source, []byte("&")) || !bytes.Contains(p.source, []byte("*")) {
		return nil
	}
	if err := b.expand(p.Parse(), 0, false); err != nil {
		return p.faultAt(nil, err.Error())
	}
	return nil
}

func (b *budget) expand(node *yaml.Node, depth int, aliased bool) error {
	if aliased {
		// A long string costs nothing here, but it does wherever the object is encoded.
		if b.aliased += 1 + len(node.Value)/100; b.aliased > maxAliased {
			return fmt.Errorf("YAML aliases expand to more than the limit of %d values", maxAliased)
		}
	}
	switch {
	case depth > maxDepth:
		return errTooDeep
	case node.Alias != nil:
		return b.expand(node.Alias, depth+1, true)
	}
	for _, child := range node.Content {
		if err := b.expand(child, depth+1, aliased); err != nil {
			return err
		}
	}
	return nil
}
