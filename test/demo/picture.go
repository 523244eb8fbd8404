package main

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/creack/pty"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// Sizes in pixels, for a 13-pixel monospaced font.
const (
	columnWidth = 7.85
	lineHeight  = 18
	margin      = 20
)

// styled matches a styled run of text as the plugin writes it: the codes, the text, a reset.
var styled = regexp.MustCompile("\x1b\\[([0-9;]+)m([^\x1b]*)\x1b\\[0m")

var looks = map[string]string{
	"1":  "font-weight:bold",
	"31": "fill:#ff7b72",
	"32": "fill:#7ee787",
	"33": "fill:#e3b341",
}

// drawPicture runs the first scene on a terminal, where the plugin colours and wraps its output.
func drawPicture(ctx context.Context, station testbed.Workstation, path string) error {
	var screen strings.Builder
	for _, step := range firstLook.steps {
		cmd := station.Command(ctx, "sh", "-c", step.command)
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 104, Rows: 60})
		if err != nil {
			return err
		}
		shown, _ := io.ReadAll(terminal) // Linux ends a terminal's output with an error
		if err := errors.Join(cmd.Wait(), terminal.Close()); err != nil {
			return fmt.Errorf("%s: %w\n%s", step.command, err, shown)
		}
		fmt.Fprintf(&screen, "\x1b[1;32m$ %s\x1b[0m\r\n%s\r\n", step.command, shown)
	}
	return os.WriteFile(path, []byte(svg(strings.Split(strings.TrimSpace(screen.String()), "\r\n"))), 0o600)
}

// svg draws lines as a terminal shows them.
func svg(lines []string) string {
	var text strings.Builder
	var columns int
	for i, line := range lines {
		columns = max(columns, utf8.RuneCountInString(styled.ReplaceAllString(line, "$2")))
		fmt.Fprintf(&text, "<text x=\"%d\" y=\"%d\">%s</text>\n",
			margin, margin+(i+1)*lineHeight-5, styled.ReplaceAllStringFunc(html.EscapeString(line), span))
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img">
<title>kubectl styrmin get and explain</title>
<style>text, tspan { white-space: pre }</style>
<rect width="100%%" height="100%%" rx="8" fill="#0d1117"/>
<g xml:space="preserve" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13" fill="#e6edf3">
%[3]s</g>
</svg>
`, int(float64(columns)*columnWidth)+2*margin, len(lines)*lineHeight+2*margin, text.String())
}

func span(run string) string {
	parts := styled.FindStringSubmatch(run)
	var style []string
	for code := range strings.SplitSeq(parts[1], ";") {
		style = append(style, looks[code])
	}
	return `<tspan style="` + strings.Join(style, ";") + `">` + parts[2] + "</tspan>"
}
