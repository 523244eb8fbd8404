// Package manifest reads the files that users bring into documents that know their lines.
package manifest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const (
	downloadTimeout = time.Minute
	stdin           = "stdin"
)

var extensions = []string{".yaml", ".yml", ".json"}

// Sources are the values of -f, -k and -R.
type Sources struct {
	// Paths are files, directories, patterns, http(s) URLs, or "-" for Stdin.
	Paths     []string
	Kustomize string
	Recursive bool
	Stdin     io.Reader
	// Condense is for [Survey], and may be nil.
	Condense Condenser
}

// Condenser gets each object as soon as it is decoded, on any goroutine, and may empty it to save memory.
// It says whether the document is still needed, and may return a function that gives its typed form.
type Condenser func(*unstructured.Unstructured) (typed func() framework.Object, needed bool)

// Input is what [Survey] found.
type Input struct {
	Documents []framework.Document
	// Typed holds what [Condenser] made of a document's content.
	Typed map[*unstructured.Unstructured]func() framework.Object
	// Unneeded are the files with documents that [Condenser] has left out of Documents.
	Unneeded []string
	// Broken are the documents that could not be read.
	Broken []*DocumentError
	// Repeats name the keys that are set twice in Documents. As in kubectl, the last one counts.
	Repeats []*DocumentError
	// Skipped holds the files and folders that were left out.
	Skipped map[Reason][]string
}

// Empty says that no document could be read.
func (i Input) Empty() bool { return len(i.Documents)+len(i.Unneeded) == 0 }

// Read returns every object of the sources, in order. It returns none when any document is broken or sets a key twice.
func Read(ctx context.Context, sources Sources) ([]framework.Document, error) {
	r := &reader{Sources: sources}
	if err := r.all(ctx); err != nil {
		return nil, err
	}
	return r.Documents, nil
}

// Survey reads what it can. It goes on after a broken document, and leaves out what
// matches a pattern of skip, and the files of a folder that are plainly no manifests.
func Survey(ctx context.Context, sources Sources, skip []string) (Input, error) {
	r := &reader{Sources: sources, lenient: true, skip: skip, patches: map[string]bool{}}
	r.Skipped, r.Typed = map[Reason][]string{}, map[*unstructured.Unstructured]func() framework.Object{}
	err := r.all(ctx)
	r.dropPatches()
	return r.Input, err
}

type reader struct {
	Sources
	Input
	lenient bool
	skip    []string
	budget  budget
	// seen keeps a file that is named twice, such as alone and through its directory, from counting twice.
	seen map[string]bool
	// patches are the files that kustomizations name as such.
	patches map[string]bool
}

func (r *reader) all(ctx context.Context) error {
	if r.Kustomize != "" {
		return r.build(ctx)
	}
	r.seen = map[string]bool{}
	for _, path := range r.Paths {
		if err := r.path(ctx, path); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) path(ctx context.Context, path string) error {
	switch {
	case path == "-":
		return r.stream(ctx, stdin, r.Stdin, false)
	case strings.HasPrefix(path, "http://"), strings.HasPrefix(path, "https://"):
		return r.download(ctx, path)
	}
	matches := []string{path}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if matches, _ = filepath.Glob(path); len(matches) == 0 {
			return fmt.Errorf("the path %q does not exist", path)
		}
	}
	for _, match := range matches {
		info, err := os.Stat(match)
		if err == nil {
			err = r.visit(ctx, match, info.IsDir(), false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// visit reads a path that the user named, or an optional one that a survey found in a folder.
func (r *reader) visit(ctx context.Context, path string, isFolder, optional bool) error {
	if reason := r.skipByName(path, isFolder, optional); reason != 0 {
		r.Skipped[reason] = append(r.Skipped[reason], path)
		return nil
	}
	if !isFolder {
		return r.file(ctx, path, optional)
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		isManifest := slices.Contains(extensions, strings.ToLower(filepath.Ext(entry.Name())))
		if err == nil && (entry.IsDir() && r.Recursive || !entry.IsDir() && isManifest) {
			err = r.visit(ctx, filepath.Join(path, entry.Name()), entry.IsDir(), r.lenient)
		}
	}
	return err
}

func (r *reader) file(ctx context.Context, path string, optional bool) error {
	if r.seen[filepath.Clean(path)] {
		return nil
	}
	r.seen[filepath.Clean(path)] = true
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return r.stream(ctx, path, file, optional)
}

func (r *reader) download(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return errors.New("the URL given to -f is not valid")
	}
	name := withoutCredentials(address)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: the server answered %s", name, response.Status)
	}
	return r.stream(ctx, name, response.Body, false)
}

// withoutCredentials drops the user and the query of a URL, which often hold a token.
func withoutCredentials(name string) string {
	if address, err := url.Parse(name); err == nil && address.Host != "" {
		return address.Scheme + "://" + address.Host + address.Path
	}
	return name
}

// stream adds the documents of one file. An optional one is skipped if it is a template, or none of them may be a manifest.
func (r *reader) stream(ctx context.Context, name string, in io.Reader, optional bool) error {
	text, err := r.budget.read(ctx, name, in)
	if err != nil {
		return err
	}
	var found Input
	var mayBeManifest, template bool
	for part, fault := range r.budget.parts(name, text, r.Condense) {
		mayBeManifest = mayBeManifest || part.mayBeManifest()
		switch {
		case fault == nil:
		case !r.lenient:
			return fault
		case part.Objects != nil && !fault.losesObject:
			found.Repeats = append(found.Repeats, fault)
		default:
			found.Broken, template = append(found.Broken, fault), template || optional && part.isTemplate()
			continue
		}
		for _, object := range part.release() {
			if object.unneeded {
				found.Unneeded = []string{name}
				continue
			}
			found.Documents = append(found.Documents, object.Document)
			if object.typed != nil {
				r.Typed[object.Content] = object.typed
			}
		}
	}
	switch {
	case optional && len(found.Broken) > 0 && !mayBeManifest:
		r.Skipped[NoManifest] = append(r.Skipped[NoManifest], name)
	case template:
		r.Skipped[Template] = append(r.Skipped[Template], name)
	default:
		r.Documents, r.Unneeded = append(r.Documents, found.Documents...), append(r.Unneeded, found.Unneeded...)
		r.Broken, r.Repeats = append(r.Broken, found.Broken...), append(r.Repeats, found.Repeats...)
	}
	return nil
}
