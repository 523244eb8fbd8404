package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedDocsAreCurrent(t *testing.T) {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("docs/%s is stale: run make generate", filepath.Base(path))
		}
	}
}
