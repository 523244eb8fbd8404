package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"go.yaml.in/yaml/v2"
	"sigs.k8s.io/json"
)

// decode fills in p.Value, and says whether a key may be set twice.
func (p *Part) decode() (mayRepeat bool, _ *DocumentError) {
	if p.Value != nil {
		return false, nil
	}
	text := p.text()
	var value any
	var err error
	if p.isJSON {
		var repeats []error
		repeats, err = json.UnmarshalStrict(text, &value, json.DisallowDuplicateFields)
		mayRepeat = len(repeats) > 0
	} else {
		value, err = decodeYAML(text, true)
		if _, mayRepeat = errors.AsType[*yaml.TypeError](err); mayRepeat {
			value, err = decodeYAML(text, false)
		}
	}
	if err != nil {
		return false, p.syntaxFault(text, err)
	}
	if p.Value, err = unstructuredValue(value, 0); err != nil {
		return false, p.faultAt(nil, err.Error())
	}
	return mayRepeat, nil
}

// decodeTogether fills in the values of YAML parts with one parser, since starting one costs as much as a small document.
// If any is not sound it fills in none, and [Part.decode] names the fault.
func decodeTogether(parts []*Part) {
	const start, end = "---\n", "...\n"
	var whole []*Part
	var texts []io.Reader
	for _, part := range parts {
		// Without a last line break, the marker would be part of the text.
		if !part.isJSON && bytes.HasSuffix(part.source, []byte("\n")) {
			whole = append(whole, part)
			texts = append(texts, strings.NewReader(start), bytes.NewReader(part.text()), strings.NewReader(end))
		}
	}
	decoder := yaml.NewDecoder(io.MultiReader(texts...))
	decoder.SetStrict(true)
	values := make([]any, len(whole))
	for i := range values {
		err := decoder.Decode(&values[i])
		if err == nil {
			values[i], err = unstructuredValue(values[i], 0)
		}
		if err != nil {
			return
		}
	}
	if errors.Is(decoder.Decode(new(any)), io.EOF) {
		for i, part := range whole {
			part.Value = values[i]
		}
	}
}

// decodeYAML uses the parser that kubectl uses, so booleans, numbers and merges come out the same.
func decodeYAML(text []byte, strict bool) (value any, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.SetStrict(strict)
	if err = decoder.Decode(&value); err == nil {
		// The parser stops at the end of the value, and would drop what follows it.
		err = decoder.Decode(new(any))
	}
	if errors.Is(err, io.EOF) {
		return value, nil
	}
	return nil, err
}

// unstructuredValue gives a parser's value the types that JSON has.
func unstructuredValue(value any, depth int) (_ any, err error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	switch value := value.(type) {
	case map[any]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			if fields[keyText(key)], err = unstructuredValue(field, depth+1); err != nil {
				break
			}
		}
		return fields, err
	case map[string]any:
		for key, field := range value {
			if value[key], err = unstructuredValue(field, depth+1); err != nil {
				break
			}
		}
	case []any:
		for i := 0; i < len(value) && err == nil; i++ {
			value[i], err = unstructuredValue(value[i], depth+1)
		}
	case int:
		return int64(value), nil
	case uint64:
		return float64(value), nil
	case float64:
		if math.IsInf(value, 0) || math.IsNaN(value) {
			return nil, errors.New("a number must be finite; put .inf or .nan in quotes if it is text")
		}
		if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
			return int64(value), nil
		}
	}
	return value, err
}

func keyText(key any) string {
	if text, ok := key.(string); ok {
		return text
	}
	return fmt.Sprint(key)
}
