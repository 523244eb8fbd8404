package manifest

import (
	"bytes"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	nodes "go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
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
	Template
	Patch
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
		r.notePatches(name)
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

// notePatches remembers the files that a kustomization names as patches. Each is only a part of an object.
func (r *reader) notePatches(name string) {
	var kustomization types.Kustomization
	text, _ := os.ReadFile(name)
	// One that cannot be read names no patch, and those files are then checked as they are.
	_ = yaml.Unmarshal(text, &kustomization)
	for _, patch := range slices.Concat(kustomization.Patches, kustomization.PatchesJson6902) { //nolint:staticcheck // Repositories still use it.
		r.patches[filepath.Join(filepath.Dir(name), patch.Path)] = true
	}
	for _, patch := range kustomization.PatchesStrategicMerge { //nolint:staticcheck // Likewise.
		r.patches[filepath.Join(filepath.Dir(name), string(patch))] = true
	}
}

// dropPatches takes out what was read from the patches that were found in folders.
func (r *reader) dropPatches() {
	dropped := map[string]bool{}
	isPatch := func(file string) bool {
		clean := filepath.Clean(file)
		if r.patches[clean] && !slices.ContainsFunc(r.Paths, func(named string) bool { return filepath.Clean(named) == clean }) {
			dropped[file] = true
		}
		return dropped[file]
	}
	inPatch := func(fault *DocumentError) bool { return isPatch(fault.File) }
	r.Documents = slices.DeleteFunc(r.Documents, func(document framework.Document) bool { return isPatch(document.File) })
	r.Unneeded = slices.DeleteFunc(r.Unneeded, isPatch)
	if r.Broken, r.Repeats = slices.DeleteFunc(r.Broken, inPatch), slices.DeleteFunc(r.Repeats, inPatch); len(dropped) > 0 {
		r.Skipped[Patch] = slices.Sorted(maps.Keys(dropped))
	}
}

var objectFields = []string{"apiVersion", "kind", "metadata", "spec"}

// mayBeManifest is also true of a manifest that lacks a field or does not parse, which must fail a check.
// One field alone says nothing: a chart's values often have a kind, and Chart.yaml has an apiVersion.
func (p *Part) mayBeManifest() bool {
	fields, _ := p.Value.(map[string]any)
	present := 0
	for _, name := range objectFields {
		if _, has := fields[name]; has || p.Value == nil && bytes.Contains(p.source, []byte(name)) {
			present++
		}
	}
	// Text in an encoding that was not recognised hides its words.
	return present > 1 || len(p.Objects) > 0 || bytes.IndexByte(p.source, 0) >= 0
}

var (
	// action matches what Go templates, Jinja and sed scripts replace, and actionLine a line that holds nothing else.
	action     = regexp.MustCompile(`(?s)\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|%[A-Z_]+%`)
	actionLine = regexp.MustCompile(`(?m)^[ \t]*(\x00[ \t]*)+\r?$`)
)

// isTemplate says whether a part that does not parse would do so once it is rendered. Braces alone say nothing:
// a sound manifest may hold a template in a string.
func (p *Part) isTemplate() bool {
	if p.Value != nil || !action.Match(p.source) {
		return false
	}
	marked := action.ReplaceAll(p.text(), []byte{0})
	rendered := bytes.ReplaceAll(actionLine.ReplaceAll(marked, nil), []byte{0}, []byte("x"))
	var tree nodes.Node
	return nodes.Unmarshal(rendered, &tree) == nil || controlLine.Match(p.source)
}

// controlLine matches a branch or loop at the very start of a line, where no string of a sound manifest can be.
var controlLine = regexp.MustCompile(`(?m)^\{[{%]-? *(if|range|for|with|define)\b`)
