// Package config sends a deployment's stored config back to a Styrmin server with one count changed.
// The server replaces the whole config with what it is sent, so a key that is left out is erased.
package config

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Config is a stored config as the server returns it. Its values may be secret, so only its paths are ever shown.
type Config map[string]any

var _ json.Unmarshaler = (*Config)(nil)

// UnmarshalJSON keeps whole numbers whole.
func (c *Config) UnmarshalJSON(text []byte) error {
	return utiljson.Unmarshal(text, (*map[string]any)(c))
}

func cloneMap(value any) map[string]any {
	clone := map[string]any{}
	if original, ok := value.(map[string]any); ok {
		maps.Copy(clone, original)
	}
	return clone
}

// WithReplicas returns a copy with one override set, or with nil cleared.
func (c Config) WithReplicas(component string, count *int32) Config {
	changed, components := cloneMap(map[string]any(c)), cloneMap(c["components"])
	block := cloneMap(components[component])
	delete(block, "replicas")
	if count != nil {
		block["replicas"] = int64(*count)
	}
	components[component] = block
	if len(withoutNulls(block)) == 0 {
		delete(components, component)
	}
	changed["components"] = components
	return changed
}

// Input converts the config to an UpdateDeploymentInput. It returns an *UnmappableError rather than drop a key.
func (c Config) Input() (map[string]any, error) { return deployment.convert("", map[string]any(c)) }

// Differences returns the paths at which two configs differ.
func Differences(a, b Config) []string { return differences("", a.normalized(), b.normalized()) }

// normalized leaves out the empty blocks that a server is free to keep or drop.
func (c Config) normalized() map[string]any {
	essence := withoutNulls(c)
	for _, key := range []string{"components", "services"} {
		blocks := cloneMap(essence[key])
		maps.DeleteFunc(blocks, func(_ string, block any) bool { return len(withoutNulls(cloneMap(block))) == 0 })
		essence[key] = blocks
	}
	return essence
}

func withoutNulls(values map[string]any) map[string]any {
	values = cloneMap(values)
	maps.DeleteFunc(values, func(_ string, value any) bool { return value == nil })
	return values
}

func differences(path string, a, b any) []string {
	var paths []string
	firstMap, aIsMap := a.(map[string]any)
	secondMap, bIsMap := b.(map[string]any)
	firstList, aIsList := a.([]any)
	secondList, bIsList := b.([]any)
	switch {
	case aIsMap && bIsMap:
		keys := cloneMap(firstMap)
		maps.Copy(keys, secondMap)
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			paths = append(paths, differences(join(path, key), firstMap[key], secondMap[key])...)
		}
	case aIsList && bIsList && len(firstList) == len(secondList):
		for i := range firstList {
			paths = append(paths, differences(join(path, strconv.Itoa(i)), firstList[i], secondList[i])...)
		}
	case !reflect.DeepEqual(a, b):
		paths = []string{path}
	}
	return paths
}
