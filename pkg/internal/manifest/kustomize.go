package manifest

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// harmless matches the pieces of kustomize's errors that hold no value. The rest quotes literals, patches and whole objects.
var harmless = regexp.MustCompile(strings.Join([]string{
	`(accumulating resources from '|in File: )[\w./-]+\.(ya?ml|json)\b'?`,
	`yaml: line \d+`,
	`unknown field "[A-Za-z]+"`,
	`unable to find one of 'kustomization\.yaml'`,
	`not a valid directory|no such file or directory|is not in or below|cycle detected`,
	`invalid literal source|env source files|file sources|illegally repeats the key`,
	`unknown anchor|invalid Kustomization|missing (kind|metadata\.name)|already registered id`,
	`unable to parse SM or JSON patch|no resource matches strategic merge patch|operation does not apply`,
	`cannot merge or replace|must specify --enable-helm|external plugins disabled`,
}, "|"))

func (r *reader) build(ctx context.Context) error {
	var text []byte
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), r.Kustomize)
	if err == nil {
		text, err = built.AsYaml()
	}
	name := withoutCredentials(r.Kustomize)
	if err != nil {
		clues := slices.Compact(append([]string{"kustomize failed"}, harmless.FindAllString(err.Error(), 6)...))
		return fmt.Errorf("%s: %s; `kubectl kustomize` prints the whole error, which may show secrets",
			name, strings.Join(clues, ": "))
	}
	err = r.stream(ctx, name, bytes.NewReader(text), false)
	for i := range r.Documents {
		// A line of kustomize's output is in no file that the user could open.
		r.Documents[i].Line = func(...string) int { return 0 }
	}
	return err
}
