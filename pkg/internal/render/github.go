package render

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// CheckRun is what a CI system is told of one `check`.
type CheckRun struct {
	List api.ReplicaReportList
	// Broken has a finding for each document that could not be read.
	Broken  []api.Finding
	Rules   []framework.Rule
	Version string
}

func (run CheckRun) lines() []checkLine {
	lines := checkLines(run.List)
	for _, finding := range run.Broken {
		lines = append(lines, checkLine{Finding: finding})
	}
	return lines
}

// failures says why the check could not judge everything.
func (run CheckRun) failures() (messages []string) {
	for i := range run.List.Items {
		if report := &run.List.Items[i]; report.Outcome == api.OutcomeFailed {
			messages = append(messages, Escape(report.Message))
		}
	}
	if run.List.Message != "" && len(run.Broken) == 0 {
		messages = append(messages, Escape(run.List.Message))
	}
	return messages
}

// text is the message, with each remedy on a line of its own. It has no other line break, and no control character.
func (line checkLine) text() string {
	subject := line.subject
	if strings.HasPrefix(line.Message, subject+" ") {
		subject = ""
	}
	parts := []string{Escape(joinPresent(": ", subject, line.Message))}
	for _, remedy := range remedyLines(line.Remedy) {
		parts = append(parts, Escape(remedy))
	}
	return strings.Join(parts, "\n")
}

// repositoryPath returns a file's path as CI systems expect it: relative to the checkout, with slashes. It is "" for
// anything but a file, such as stdin or a URL.
func repositoryPath(file string) string {
	absolute, err := filepath.Abs(file)
	if _, missing := os.Stat(file); err != nil || missing != nil {
		return ""
	}
	top, _ := filepath.Abs(cmp.Or(os.Getenv("GITHUB_WORKSPACE"), "."))
	if relative, err := filepath.Rel(top, absolute); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return filepath.ToSlash(filepath.Clean(file))
}

var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub prints each finding as a workflow command, which annotates its line in a pull request.
func GitHub(w io.Writer, run CheckRun) error {
	p, lines := newPage(w), run.lines()
	for _, line := range lines {
		level, properties, text := string(line.Severity), "title="+line.Code, line.text()
		if line.Allowed || line.Severity == api.SeverityInfo {
			level = "notice"
		}
		if path := repositoryPath(line.File); path == "" {
			text = joinPresent(": ", Escape(placeOf(line.Finding)), text)
		} else {
			properties += ",file=" + githubProperty.Replace(Escape(path))
			if line.Line > 0 {
				properties += ",line=" + strconv.Itoa(line.Line)
			}
		}
		p.write("::", level, " ", properties, "::", githubData.Replace(text), "\n")
	}
	for _, message := range run.failures() {
		p.write("::error::", githubData.Replace(message), "\n")
	}
	if closing := closingLine(run.List, lines); closing != "" {
		p.line(0, plain, closing)
	}
	return p.flush()
}
