// Package memo is the short way to a value that framework.Memo has built.
package memo

import "reflect"

// Key is what a value is remembered under. Its type is part of it, so that rules need not agree on their keys.
type Key struct {
	Result reflect.Type
	Key    any
}

// Store is a framework.Store that can look a value up without a function to build it.
type Store interface {
	Recall(key Key) (value any, found bool)
}

// Recall finds nothing in a store that is no [Store]. The function that is passed to framework.Memo is allocated even
// when it is not called, so a rule that runs several times for each target of a listing tries this first.
func Recall[T any](store, key any) (value T, found bool) {
	if store, ok := store.(Store); ok {
		var remembered any
		remembered, found = store.Recall(Key{reflect.TypeFor[T](), key})
		value, _ = remembered.(T)
	}
	return value, found
}
