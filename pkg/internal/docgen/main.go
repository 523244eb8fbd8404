// Command docgen writes the pages under docs/ that are made from the code.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins"
)

//go:generate go run .

// root is the top of the checkout, seen from this folder, where go generate and go test both run.
const root = "../../.."

const generatedNote = "<!-- Written by `make generate`. Change the code, not this page. -->\n\n"

func main() {
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for path, text := range files {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the text of each file by its path.
func generate() (map[string]string, error) {
	report, reportErr := reportSchema()
	profiles, profilesErr := profileSchema()
	known, knownErr := knownPage()
	return map[string]string{
		filepath.Join(root, "docs", "reference", "findings.md"): findingsPage(plugins.All()),
		filepath.Join(root, "docs", "reference", "commands.md"): commandsPage(rootCommand()),
		filepath.Join(root, "docs", "report.schema.json"):       report,
		filepath.Join(root, "docs", "profile.schema.json"):      profiles,
		filepath.Join(root, "docs", "reference", "known.md"):    known,
	}, errors.Join(reportErr, profilesErr, knownErr)
}
