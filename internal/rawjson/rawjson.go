// Package rawjson picks one value out of JSON text, without decoding the rest.
package rawjson

import (
	"bytes"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

type reader struct {
	jsontext.Decoder
	text bytes.Buffer
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// At returns the part of the text that is the value at a path, or nothing. A list index is a decimal number.
// It reads no further than that value.
func At[T string | []byte](text T, path ...string) (none T) {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	r.text.Reset()
	r.text.Write(append(r.text.AvailableBuffer(), text...))
	r.Reset(&r.text, jsontext.AllowDuplicateNames(true))
	for _, step := range path {
		if !r.enter(step) {
			return none
		}
	}
	value, err := r.ReadValue()
	if err != nil {
		return none
	}
	end := int(r.InputOffset())
	return text[end-len(value) : end]
}

// enter stops before one member of the next object or list.
func (r *reader) enter(step string) bool {
	switch start, _ := r.ReadToken(); start.Kind() {
	case '{':
		for r.PeekKind() == '"' {
			if name, err := r.ReadToken(); err != nil || name.String() == step {
				return err == nil
			}
			if r.SkipValue() != nil {
				return false
			}
		}
	case '[':
		index, err := strconv.Atoi(step)
		for ; index > 0 && err == nil; index-- {
			err = r.SkipValue()
		}
		return index == 0 && err == nil
	}
	return false
}
