package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// shape turns one stored value into the form that the API takes as input.
type shape func(path string, stored any) (any, error)

// UnmappableError is a stored key that would be lost if the config were sent back. It never holds a value.
type UnmappableError struct{ Path string }

func (e *UnmappableError) Error() string {
	return fmt.Sprintf("the stored config has %.200s, which this release cannot send back unchanged", e.Path)
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func scalar(path string, stored any) (any, error) {
	switch stored.(type) {
	case map[string]any, []any:
		return nil, &UnmappableError{path}
	}
	return stored, nil
}

// verbatim is a map whose keys are the user's own, such as annotations.
func verbatim(_ string, stored any) (any, error) { return stored, nil }

func enum(inputs map[string]string) shape {
	return func(path string, stored any) (any, error) {
		text, _ := stored.(string)
		if input, known := inputs[text]; known {
			return input, nil
		}
		return nil, &UnmappableError{path}
	}
}

func list(element shape) shape {
	return func(path string, stored any) (any, error) {
		values, ok := stored.([]any)
		if !ok {
			return nil, &UnmappableError{path}
		}
		inputs := make([]any, len(values))
		for i, value := range values {
			var err error
			if inputs[i], err = element(join(path, fmt.Sprint(i)), value); err != nil {
				return nil, err
			}
		}
		return inputs, nil
	}
}

// fields is an object with known keys, which the input spells in camel case.
type fields map[string]shape

func (f fields) convert(path string, stored any) (map[string]any, error) {
	values, ok := stored.(map[string]any)
	if !ok {
		return nil, &UnmappableError{path}
	}
	input := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		convert, known := f[key]
		if values[key] == nil {
			continue
		}
		if !known {
			return nil, &UnmappableError{join(path, key)}
		}
		var err error
		if input[camel(key)], err = convert(join(path, key), values[key]); err != nil {
			return nil, err
		}
	}
	return input, nil
}

func object(f fields) shape {
	return func(path string, stored any) (any, error) { return f.convert(path, stored) }
}

func camel(snake string) string {
	words := strings.Split(snake, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// named is a map that the input spells as a list of rows, each with its key under "name".
func named(row func(path string, stored any) (map[string]any, error)) shape {
	return func(path string, stored any) (any, error) {
		values, ok := stored.(map[string]any)
		if !ok {
			return nil, &UnmappableError{path}
		}
		rows := []any{}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			input, err := row(join(path, name), values[name])
			if err != nil {
				return nil, err
			}
			input["name"] = name
			rows = append(rows, input)
		}
		return rows, nil
	}
}

func variable(path string, stored any) (map[string]any, error) {
	if _, ok := stored.(string); !ok {
		return nil, &UnmappableError{path}
	}
	return map[string]any{"value": stored}, nil
}
