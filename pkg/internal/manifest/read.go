// Package manifest reads the files that users bring into documents that know their lines.
package manifest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const downloadTimeout = time.Minute

var extensions = []string{".yaml", ".yml", ".json"}

// Sources are the values of -f, -k and -R.
type Sources struct {
	// Paths are files, directories, patterns, http(s) URLs, or "-" for Stdin.
	Paths     []string
	Kustomize string
	Recursive bool
	Stdin     io.Reader
}

// Read returns every object of the sources, in order. It returns none when any document is broken.
func Read(ctx context.Context, sources Sources) ([]framework.Document, error) {
	if sources.Kustomize != "" && (len(sources.Paths) > 0 || sources.Recursive) {
		return nil, errors.New("-k cannot be used with -f or -R")
	}
	r := &reader{Sources: sources, seen: map[string]bool{}}
	if sources.Kustomize != "" {
		return r.build()
	}
	for _, path := range sources.Paths {
		if err := r.path(ctx, path); err != nil {
			return nil, err
		}
	}
	return r.documents, nil
}

type reader struct {
	Sources
	budget    budget
	documents []framework.Document
	// seen keeps a file that is named twice, such as alone and through its directory, from counting twice.
	seen map[string]bool
}

func (r *reader) path(ctx context.Context, path string) error {
	switch {
	case path == "-":
		return r.stream(ctx, "stdin", r.Stdin)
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
		if err := r.fileOrDirectory(ctx, match); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) fileOrDirectory(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return r.file(ctx, path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		switch {
		case entry.IsDir() && r.Recursive:
			err = r.fileOrDirectory(ctx, child)
		case !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(child))):
			err = r.file(ctx, child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) file(ctx context.Context, path string) error {
	if r.seen[filepath.Clean(path)] {
		return nil
	}
	r.seen[filepath.Clean(path)] = true
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return r.stream(ctx, path, file)
}

func (r *reader) download(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return errors.New("the URL given to -f is not valid")
	}
	// The user and the query of a URL often hold a token.
	name := request.URL.Scheme + "://" + request.URL.Host + request.URL.Path
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: the server answered %s", name, response.Status)
	}
	return r.stream(ctx, name, response.Body)
}

func (r *reader) build() ([]framework.Document, error) {
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), r.Kustomize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Kustomize, err)
	}
	text, err := built.AsYaml()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Kustomize, err)
	}
	documents, err := r.budget.parse(r.Kustomize, text)
	for i := range documents {
		// A line of kustomize's output is in no file that the user could open.
		documents[i].Line = func(...string) int { return 0 }
	}
	return documents, err
}

func (r *reader) stream(ctx context.Context, name string, in io.Reader) error {
	data, err := r.budget.read(ctx, name, in)
	if err != nil {
		return err
	}
	documents, err := r.budget.parse(name, data)
	r.documents = append(r.documents, documents...)
	return err
}
