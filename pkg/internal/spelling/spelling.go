// Package spelling finds what a mistyped name probably meant.
package spelling

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	mostSuggestions = 3
	// longestName is Kubernetes' limit. Longer text is no slip, and would be slow to compare.
	longestName = 253
)

// Hint returns words to put after an error, such as "; did you mean deployment/web?", or "" if no name is close.
func Hint(typed, prefix string, names []string) string {
	closest := Closest(typed, names)
	if len(closest) == 0 {
		return ""
	}
	return "; did you mean " + prefix + strings.Join(closest, " or "+prefix) + "?"
}

// Closest returns the few names that are nearest to a typed one, if they are near enough to be meant.
func Closest(typed string, names []string) (closest []string) {
	if typed == "" || len(typed) > longestName {
		return nil
	}
	most := min(1+len(typed)/6, 3)
	least := most
	for _, name := range names {
		distance := slips(strings.ToLower(typed), strings.ToLower(name), most)
		if distance < least {
			closest, least = nil, distance
		}
		if distance == least && name != typed {
			closest = append(closest, name)
		}
	}
	slices.Sort(closest)
	closest = slices.Compact(closest)
	return closest[:min(len(closest), mostSuggestions)]
}

// slips counts the typing mistakes between two names. Leaving out a prefix or a suffix, such as a release's name, counts as most.
func slips(typed, name string, most int) int {
	distance := levenshtein.ComputeDistance(typed, name)
	switch {
	case distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(typed))), slices.Sorted(slices.Values([]byte(name)))):
		return 1 // two letters were swapped
	case strings.HasPrefix(name, typed+"-"), strings.HasSuffix(name, "-"+typed):
		return min(distance, most)
	case distance >= len(typed):
		return most + 1
	}
	return distance
}
