package render

import (
	"bufio"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
	"k8s.io/cli-runtime/pkg/printers"
)

// pageColumns is the most that prose takes on a terminal.
const pageColumns = 100

// style is the parameter of an ANSI SGR sequence. It only adds emphasis: the text must be complete without it.
type style string

const (
	plain  style = ""
	bold   style = "1"
	red    style = "1;31"
	green  style = "32"
	yellow style = "33"
)

// page writes to one stream. Its methods escape the text that they are given, except write and paint.
type page struct {
	out    *bufio.Writer
	colour bool
	// columns is the terminal's width. It is 0 off a terminal, where a sentence or a row stays on one line for grep.
	columns int
}

func newPage(w io.Writer) *page {
	columns, _ := terminalSize(w)
	return &page{out: bufio.NewWriter(w), colour: printers.AllowsColorOutput(w), columns: columns}
}

// terminalSize returns zeros for a stream that is not a terminal.
func terminalSize(w io.Writer) (columns, rows int) {
	if file, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		if columns, rows, err := term.GetSize(int(file.Fd())); err == nil {
			return columns, rows
		}
	}
	return 0, 0
}

// write takes text that is already escaped. The buffer keeps the first error for flush.
func (p *page) write(parts ...string) {
	for _, part := range parts {
		_, _ = p.out.WriteString(part)
	}
}

func (p *page) flush() error { return p.out.Flush() }

func (p *page) paint(s style, escaped string) string {
	if !p.colour || s == plain || escaped == "" {
		return escaped
	}
	return "\x1b[" + string(s) + "m" + escaped + "\x1b[0m"
}

func (p *page) blank() { p.write("\n") }

// line prints text that is never wrapped, such as a command.
func (p *page) line(indent int, s style, text string) {
	p.write(strings.Repeat(" ", indent), p.paint(s, Escape(text)), "\n")
}

// prose prints a styled label and a text. On a terminal it wraps between words, and indents what follows by hang.
func (p *page) prose(indent, hang int, s style, label, text string) {
	label = Escape(label)
	p.write(strings.Repeat(" ", indent), p.paint(s, label))
	p.write(wrap(Escape(text), indent+columnsOf(label), hang, min(p.columns, pageColumns)), "\n")
}

// wrap breaks text that starts at a column between its words. A limit of 0 leaves it whole.
func wrap(text string, used, hang, limit int) string {
	var lines strings.Builder
	for i, word := range strings.Split(text, " ") {
		columns := columnsOf(word)
		switch {
		case i == 0:
		case limit > 0 && used+1+columns > limit:
			lines.WriteString("\n" + strings.Repeat(" ", hang))
			used = hang
		default:
			lines.WriteByte(' ')
			used++
		}
		lines.WriteString(word)
		used += columns
	}
	return lines.String()
}

// text prints a sentence that may end in a command, which stays on one line.
func (p *page) text(indent int, text string) {
	purpose, command, hasCommand := strings.Cut(text, commandMark)
	switch {
	case !hasCommand:
		p.prose(indent, indent+2, plain, "", text)
	case p.columns == 0 || indent+columnsOf(Escape(text)) <= p.columns:
		p.write(strings.Repeat(" ", indent), Escape(purpose), commandMark, p.paint(bold, Escape(command)), "\n")
	default:
		p.prose(indent, indent+2, plain, "", purpose+":")
		p.line(indent+2, bold, command)
	}
}

// commandMark separates the purpose of a remedy from its command.
const commandMark = ":  "

func (p *page) remedy(remedy string) {
	for _, line := range remedyLines(remedy) {
		p.text(2, line)
	}
}

// remedyLines splits a remedy at line breaks, except those inside a quoted argument of a command.
func remedyLines(remedy string) (lines []string) {
	for remedy != "" {
		end := remedyEnd(remedy)
		lines = append(lines, remedy[:end])
		remedy = remedy[min(end+1, len(remedy)):]
	}
	return lines
}

func remedyEnd(remedy string) int {
	inCommand, quoted := false, false
	for i := 0; i < len(remedy); i++ {
		switch c := remedy[i]; {
		case c == '\n' && !quoted:
			return i
		case !inCommand:
			inCommand = strings.HasPrefix(remedy[i:], commandMark)
		case c == '\'':
			quoted = !quoted
		case c == '\\' && !quoted:
			i++
		}
	}
	return len(remedy)
}

// IsTerminal says whether a stream is shown to a person as it is written.
func IsTerminal(w io.Writer) bool { return printers.IsTerminal(w) }
