package render

import (
	"io"
	"strings"
)

const (
	columnGap = 2
	// leastRoomToWrap is the narrowest column in which wrapped words still read well.
	leastRoomToWrap = 24
)

// cell holds escaped text.
type cell struct {
	text  string
	style style
}

func styled(s style, text string) cell { return cell{Escape(text), s} }

func cells(s style, texts ...string) []cell {
	row := make([]cell, len(texts))
	for i, text := range texts {
		row[i] = styled(s, text)
	}
	return row
}

// grid aligns rows. Its columns only ever grow, so the rows of a watch stay under their header.
// A tab writer cannot do this job: it counts the bytes of a colour as text.
type grid struct {
	widths []int
	// folds keeps a last cell inside a terminal's width.
	folds bool
}

func (g *grid) measure(rows [][]cell) {
	for _, row := range rows {
		for i, c := range row {
			if i == len(g.widths) {
				g.widths = append(g.widths, 0)
			}
			g.widths[i] = max(g.widths[i], columnsOf(c.text))
		}
	}
}

// offset returns where a column starts.
func (g *grid) offset(column int) int {
	offset := 0
	for _, width := range g.widths[:column] {
		offset += width + columnGap
	}
	return offset
}

func (g *grid) print(p *page, indent int, rows [][]cell) {
	for _, row := range rows {
		padding := indent
		for i, c := range row {
			if c.text != "" && g.folds && i > 0 && i == len(row)-1 {
				c.text, padding = p.fold(c.text, indent+g.offset(i), padding)
			}
			if c.text != "" {
				p.write(strings.Repeat(" ", padding), p.paint(c.style, c.text))
				padding = 0
			}
			padding += g.widths[i] - columnsOf(c.text) + columnGap
		}
		p.blank()
	}
}

// fold wraps a last cell that would pass the terminal's edge, or else moves it under its row.
func (p *page) fold(text string, column, padding int) (folded string, newPadding int) {
	switch room := p.columns - column; {
	case p.columns == 0 || columnsOf(text) <= room:
		return text, padding
	case room >= leastRoomToWrap && strings.Contains(text, " "):
		return wrap(text, column, column, p.columns), padding
	default:
		const mark = "    ↳ "
		return "\n" + mark + wrap(text, columnsOf(mark), columnsOf(mark), p.columns), 0
	}
}

func (p *page) table(indent int, rows [][]cell) {
	g := grid{folds: true}
	g.measure(rows)
	g.print(p, indent, rows)
}

// Columns prints a table whose cells the user chose.
type Columns struct{ grid grid }

// Print adds rows, aligned with the earlier ones.
func (c *Columns) Print(w io.Writer, rows [][]string) error {
	escaped := make([][]cell, len(rows))
	for i, row := range rows {
		escaped[i] = cells(plain, row...)
	}
	p := newPage(w)
	c.grid.measure(escaped)
	c.grid.print(p, 0, escaped)
	return p.flush()
}
