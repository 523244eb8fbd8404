package testbed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Section is the text between two marks of a Markdown page, which a suite or the benchmark writes.
type Section struct{ Page, Name string }

// Evidence returns a section of docs/evidence.md.
func Evidence(name string) Section {
	return Section{Page: filepath.Join(Root(), "docs", "evidence.md"), Name: name}
}

// Read returns the section's text.
func (s Section) Read() (string, error) {
	_, text, _, err := s.split()
	return text, err
}

// Write replaces the section's text.
func (s Section) Write(text string) error {
	before, _, after, err := s.split()
	if err != nil {
		return err
	}
	return os.WriteFile(s.Page, []byte(before+text+after), 0o600)
}

func (s Section) split() (before, text, after string, err error) {
	begin, end := "<!-- "+s.Name+" -->\n", "<!-- /"+s.Name+" -->\n"
	page, err := os.ReadFile(s.Page)
	if err != nil {
		return "", "", "", err
	}
	before, rest, _ := strings.Cut(string(page), begin)
	text, after, found := strings.Cut(rest, end)
	if !found {
		return "", "", "", fmt.Errorf("%s lacks the marks %q and %q", s.Page, begin, end)
	}
	return before + begin, text, end + after, nil
}
