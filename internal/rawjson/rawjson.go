// Package rawjson picks one value out of JSON text, without decoding the rest.
package rawjson

import (
	"bytes"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// At returns the value at a path of object keys, or nil. It reads no further than that value.
func At(text []byte, path ...string) jsontext.Value {
	decoder := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(decoder)
	decoder.Reset(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	for _, key := range path {
		if !enter(decoder, key) {
			return nil
		}
	}
	value, _ := decoder.ReadValue() // It is nil on an error.
	return value.Clone()
}

// enter leaves the decoder before the value of a key of the next object.
func enter(decoder *jsontext.Decoder, key string) bool {
	if start, _ := decoder.ReadToken(); start.Kind() != '{' {
		return false
	}
	for decoder.PeekKind() == '"' {
		if name, err := decoder.ReadToken(); err != nil || name.String() == key {
			return err == nil
		}
		if decoder.SkipValue() != nil {
			return false
		}
	}
	return false
}
