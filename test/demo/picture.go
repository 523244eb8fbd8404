package main

import (
	"context"
	"fmt"
	"html"
	"os"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

const columns = 100

// Sizes in pixels, for a 13-pixel monospaced font.
const (
	columnWidth = 7.85
	lineHeight  = 18
	margin      = 20
)

func drawPicture(ctx context.Context, station testbed.Workstation, path string) error {
	var transcript strings.Builder
	for _, step := range firstLook.steps {
		if err := step.play(ctx, station, &transcript); err != nil {
			return err
		}
		transcript.WriteString("\n")
	}
	return os.WriteFile(path, []byte(svg(strings.Split(strings.TrimSpace(transcript.String()), "\n"))), 0o600)
}

// svg draws lines as a terminal shows them, with the commands set off.
func svg(lines []string) string {
	var text strings.Builder
	lines = wrap(lines)
	for i, line := range lines {
		style := ""
		if strings.HasPrefix(line, "$ ") {
			style = ` fill="#7ee787" font-weight="bold"`
		}
		fmt.Fprintf(&text, "<text x=\"%d\" y=\"%d\"%s>%s</text>\n", margin, margin+(i+1)*lineHeight-5, style, html.EscapeString(line))
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img">
<title>kubectl styrmin get and explain</title>
<style>text { white-space: pre }</style>
<rect width="100%%" height="100%%" rx="8" fill="#0d1117"/>
<g xml:space="preserve" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13" fill="#e6edf3">
%[3]s</g>
</svg>
`, int(columns*columnWidth)+2*margin, len(lines)*lineHeight+2*margin, text.String())
}

// wrap breaks lines at the terminal's edge.
func wrap(lines []string) []string {
	var rows []string
	for _, line := range lines {
		if line == "" {
			rows = append(rows, "")
		}
		for row := range slices.Chunk([]rune(line), columns) {
			rows = append(rows, string(row))
		}
	}
	return rows
}
