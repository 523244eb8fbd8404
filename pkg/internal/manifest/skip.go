package manifest

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Reason says why [Survey] left a file or folder out.
type Reason int

// The reasons.
const (
	NoManifest Reason = iota + 1
	HiddenFolder
	Kustomization
	ChartTemplates
	Asked
)

// skipByName returns why a path is left out unread, or 0.
func (r *reader) skipByName(name string, isFolder, optional bool) Reason {
	switch base := filepath.Base(name); {
	case slices.ContainsFunc(r.skip, func(pattern string) bool { return matchesEnd(pattern, name) }):
		return Asked
	case !optional:
	case isFolder && strings.HasPrefix(base, "."):
		return HiddenFolder
	case isFolder && base == "templates":
		if _, err := os.Stat(filepath.Join(filepath.Dir(name), "Chart.yaml")); err == nil {
			return ChartTemplates
		}
	case base == "kustomization.yaml", base == "kustomization.yml":
		return Kustomization
	}
	return 0
}

// matchesEnd says whether a pattern matches the last elements of a path.
func matchesEnd(pattern, name string) bool {
	wanted := strings.Split(filepath.ToSlash(filepath.Clean(pattern)), "/")
	elements := strings.Split(filepath.ToSlash(filepath.Clean(name)), "/")
	matches, _ := path.Match(strings.Join(wanted, "/"), strings.Join(elements[max(len(elements)-len(wanted), 0):], "/"))
	return matches
}

// mayBeManifest is also true of a manifest that lacks a field or does not parse, which must fail a check.
// One field alone says nothing: a chart's values often have a kind, and Chart.yaml has an apiVersion.
func (p *Part) mayBeManifest() bool {
	fields, _ := p.Value.(map[string]any)
	present := 0
	for _, name := range []string{"apiVersion", "kind", "metadata", "spec"} {
		if _, has := fields[name]; has {
			present++
		}
	}
	return p.Value == nil || present > 1
}
