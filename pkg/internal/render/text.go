// Package render presents reports to people. Every string of a report passes
// through [Escape], so text from a cluster or a file cannot alter the terminal.
package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Escape spells out whatever is not a visible character or a space: controls, line
// breaks and direction overrides. A byte that is not UTF-8 becomes U+FFFD.
func Escape(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if isUnsafe(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToGraphic(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func isUnsafe(r rune) bool { return r == utf8.RuneError || !unicode.IsGraphic(r) }

// columnsOf returns how many terminal columns escaped text takes.
func columnsOf(text string) int {
	columns := 0
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf:
			columns++
		case unicode.Is(unicode.Mn, r):
		case width.LookupRune(r).Kind() == width.EastAsianWide, width.LookupRune(r).Kind() == width.EastAsianFullwidth:
			columns += 2
		default:
			columns++
		}
	}
	return columns
}

// shorten cuts text to a number of columns, and marks the cut.
func shorten(text string, columns int) string {
	if columnsOf(text) <= columns {
		return text
	}
	used := 0
	for i, r := range text {
		if used += columnsOf(string(r)); used >= columns {
			return text[:i] + "…"
		}
	}
	return text
}

// nameOf names a target for a row or a heading.
func nameOf(target api.Target) string {
	name := target.Display
	if name == "" && target.Name != "" {
		name = strings.ToLower(target.Kind) + "/" + target.Name
	}
	if target.Component != "" {
		name += " " + target.Component
	}
	return name
}

// namer returns how to name the targets of a list: with their namespace when they span several.
func namer(reports []api.ReplicaReport) func(api.Target) string {
	for i := range reports {
		if reports[i].Target.Namespace != reports[0].Target.Namespace {
			return qualifiedName
		}
	}
	return nameOf
}

func qualifiedName(target api.Target) string {
	if target.Namespace == "" {
		return nameOf(target)
	}
	return nameOf(target) + " -n " + target.Namespace
}

func countOf(count *int32) string {
	if count == nil {
		return ""
	}
	return strconv.Itoa(int(*count))
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func ageOf(since *time.Time, now time.Time) string {
	if since == nil || since.IsZero() {
		return ""
	}
	return duration.HumanDuration(max(now.Sub(*since), 0))
}

// words turns a constant such as UNTIL_NEXT_DEPLOY into prose.
func words[T ~string](constant T) string {
	return strings.ToLower(strings.ReplaceAll(string(constant), "_", " "))
}

// joinPresent joins the parts that are not empty.
func joinPresent(separator string, parts ...string) string {
	var present []string
	for _, part := range parts {
		if part != "" {
			present = append(present, part)
		}
	}
	return strings.Join(present, separator)
}

// prefixed and suffixed leave an empty text empty.
func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func suffixed(text, suffix string) string {
	if text == "" {
		return ""
	}
	return text + suffix
}

// someOf gives "a, b and 7 more".
func someOf(names []string, shown int) string {
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// mentions says whether a name is one of the words of a text.
func mentions(text, name string) bool {
	return slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,:;", r) }), name)
}

// withoutAdvice splits "it is so; to change it:  COMMAND" before its last clause. A text with no command stays whole.
func withoutAdvice(text string) (fact, advice string) {
	before, _, hasCommand := strings.Cut(text, commandMark)
	if end := strings.LastIndex(before, "; "); hasCommand && end >= 0 {
		return text[:end], text[end+len("; "):]
	}
	return text, ""
}

// groupBy keeps the order in which keys and items first appear.
func groupBy[T any](items []T, key func(T) string) [][]T {
	var groups [][]T
	index := map[string]int{}
	for _, item := range items {
		i, known := index[key(item)]
		if !known {
			i = len(groups)
			index[key(item)] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}
