package plan_test

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
)

// Each built-in profile has to load as a user's would, and each of its messages needs a case that says it and one that does not.
func TestEveryMessageOfAProfileHasACase(t *testing.T) {
	files := loadCaseFiles(t)
	paths, _ := filepath.Glob("../../../plugins/*/profiles/*.yaml")
	if len(paths) == 0 {
		t.Fatal("found no profiles")
	}
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(filepath.Dir(path))) + "/" + strings.TrimSuffix(filepath.Base(path), ".yaml")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			loaded := loadProfile(t, path, filepath.Base(name))
			i := slices.IndexFunc(files, func(file caseFile) bool { return file.name == name })
			if i < 0 {
				t.Fatal("it has no cases")
			}
			var outputs []string
			for _, c := range files[i].Cases {
				got := c.run(t, files[i])
				outputs = append(outputs, plainText(t, got.report)+got.progress.Status+" "+got.progress.DeadEnd)
			}
			for _, words := range messagesOf(reflect.ValueOf(loaded)) {
				says := func(output string) bool { return strings.Contains(output, words) }
				if !slices.ContainsFunc(outputs, says) || !slices.ContainsFunc(outputs, func(output string) bool { return !says(output) }) {
					t.Errorf("no case says %q, or every case does", words)
				}
			}
		})
	}
}

func loadProfile(t *testing.T, path, name string) any {
	t.Helper()
	documents, err := manifest.Read(t.Context(), manifest.Sources{Paths: []string{path}})
	if err != nil {
		t.Fatal(err)
	}
	switch set, err := profile.Load(documents); {
	case err != nil:
		t.Fatal(err)
	case len(set.Operators) == 1 && set.Operators[0].Resource == name:
		return set.Operators[0]
	case len(set.Writers) == 1 && set.Writers[0].Name == name:
		return set.Writers[0]
	}
	t.Fatal("the file has to hold one profile, and be named after its resource or its name")
	return nil
}

// messagesOf returns the longest fixed part of each message and status.
func messagesOf(value reflect.Value) (messages []string) {
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.Slice:
		for i := range value.Len() {
			messages = append(messages, messagesOf(value.Index(i))...)
		}
	case reflect.Struct:
		for field, content := range value.Fields() {
			if !field.IsExported() {
				continue
			}
			text, isText := content.Interface().(profile.Text)
			if !isText || field.Name != "Message" && field.Name != "Status" {
				messages = append(messages, messagesOf(content)...)
			} else if longest := slices.MaxFunc(text.Literals(), func(a, b string) int { return cmp.Compare(len(a), len(b)) }); longest != "" {
				messages = append(messages, longest)
			}
		}
	default:
	}
	return messages
}
