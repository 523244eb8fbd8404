package manifest

import (
	"bytes"
	"context"
	"fmt"
	"io"
)

// The limits on all the input of one command. docs/check.md states them.
const (
	maxBytes   = 128 << 20
	maxEntries = 4_000_000
	maxDepth   = 200
	maxAliased = 1_000_000
)

// budget is what a command has used of the limits.
type budget struct {
	bytes, entries, aliased int
}

// read takes in a whole stream. It gives up when ctx ends, although a read of stdin cannot be cancelled.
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
	return data, nil
}

// admit bounds the parser's memory before it starts. Dense text costs a hundred
// times its size, so it counts the marks without which no entry can begin.
func (b *budget) admit(name string, text []byte) error {
	for _, mark := range []string{",", "[", "{", "?", ": ", ":\t", ":\n", ":\r", "- ", "-\t", "-\n", "-\r"} {
		b.entries += bytes.Count(text, []byte(mark))
	}
	if b.entries > maxEntries {
		return fmt.Errorf("%s: the input has more than the limit of %d fields and list items", name, maxEntries)
	}
	return nil
}
