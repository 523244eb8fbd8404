package render

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// JSON prints a value indented as kubectl does. It also spells as \u escapes the invisible
// characters that JSON allows raw, so the text is safe in a terminal and decodes to the same value.
func JSON(w io.Writer, value any) error {
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(jsonEscaper{out})
	encoder.SetIndent("", "    ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return out.Flush()
}

// jsonEscaper is given a whole document at once. Its buffer keeps the first error for Flush.
type jsonEscaper struct{ out *bufio.Writer }

func (e jsonEscaper) Write(text []byte) (int, error) {
	for rest := text; ; {
		i := bytes.IndexFunc(rest, func(r rune) bool { return r >= '\x7f' && isUnsafe(r) })
		if i < 0 {
			_, err := e.out.Write(rest)
			return len(text), err
		}
		r, size := utf8.DecodeRune(rest[i:])
		_, _ = e.out.Write(rest[:i])
		for _, unit := range utf16.AppendRune(nil, r) {
			_, _ = fmt.Fprintf(e.out, `\u%04x`, unit)
		}
		rest = rest[i+size:]
	}
}
