// Package ledger defines how overrides, stops and holds are stored: which ConfigMap (a "page") holds an entry, and how
// the entry is encoded. docs/development/ledger.md describes the format.
package ledger

import (
	"crypto/sha256"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"unicode"
)

// companionPrefix marks the key that holds the changes of another key's target. Both keys are in the same ConfigMap, so
// that one patch can write both.
const companionPrefix = "changes-"

// Companions says whether one key holds the changes of the other.
func Companions(a, b string) bool { return a == companionPrefix+b || b == companionPrefix+a }

// Label marks the ledger's ConfigMaps, and Selector finds them across namespaces.
const (
	Label    = "kubectl-styrmin/ledger"
	Selector = Label + "=true"
)

const (
	// Eight pages hold 5,000 entries with the longest names under the 1 MiB of a ConfigMap.
	// The number is part of the format: it decides where a key is looked for.
	entryPages   = 8
	driverPage   = "styrmin-drivers"
	driverFamily = "driver"
	separator    = "_"
	longestKey   = 200
)

// safeInKey replaces a character that a ConfigMap key cannot have, or that separates its parts.
func safeInKey(r rune) rune {
	if r == '.' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return r
	}
	return '-'
}

// Key joins parts into a ConfigMap key. If it has to replace characters or truncate, it adds a hash to keep keys
// unique.
func Key(family string, parts ...string) string {
	safe := append(make([]string, 0, 8), family)
	for _, part := range parts {
		safe = append(safe, strings.Map(safeInKey, part))
	}
	key := strings.Join(safe, separator)
	if slices.Equal(safe[1:], parts) && len(key) <= longestKey {
		return key
	}
	digest := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%s%s%x", key[:min(len(key), longestKey)], separator, digest[:8])
}

// PageOf returns the name of the ConfigMap that holds a key.
func PageOf(key string) string {
	if strings.HasPrefix(key, driverFamily+separator) {
		return driverPage
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(strings.TrimPrefix(key, companionPrefix)))
	return pages[hash.Sum32()%entryPages]
}

var pages = func() []string {
	var names []string
	for i := range entryPages {
		names = append(names, fmt.Sprintf("styrmin-ledger-%d", i))
	}
	return append(names, driverPage)
}()

// Pages returns the names of all the ConfigMaps of a ledger.
func Pages() []string { return pages }

// PagesOf returns the names of the ConfigMaps that can hold a family's entries.
func PagesOf(family string) []string {
	if family == driverFamily {
		return pages[entryPages:]
	}
	return pages[:entryPages]
}
