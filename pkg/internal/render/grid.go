package render

import (
	"io"
	"slices"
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
	// spans lets the last cell of a row run across the columns that follow, and widen none.
	spans bool
}

func styled(s style, text string) cell { return cell{text: Escape(text), style: s} }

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
	// limits holds the width of a column that does not grow. A longer cell has its line to itself.
	limits map[int]int
}

func (g *grid) measure(rows [][]cell) {
	for _, row := range rows {
		for i, c := range row {
			if i == len(g.widths) {
				g.widths = append(g.widths, 0)
			}
			if width, limit := columnsOf(c.text), g.limits[i]; !c.spans && (limit == 0 || width <= limit) {
				g.widths[i] = max(g.widths[i], width)
			}
		}
	}
}

// excess is how far the first row reaches past a terminal's edge. The last cell of any other row can fold.
func (g *grid) excess(rows [][]cell, terminal int) int {
	last := len(rows[0]) - 1
	return g.offset(last) + min(columnsOf(rows[0][last].text), len("FINDINGS")) - terminal
}

// shrink takes an excess off a column, as far as most of its cells still fit. Each longer cell then ends its line.
func (g *grid) shrink(rows [][]cell, column, excess int) {
	if excess <= 0 {
		return
	}
	widths := make([]int, len(rows))
	for i, row := range rows {
		widths[i] = columnsOf(row[column].text)
	}
	slices.Sort(widths)
	limit := max(g.widths[column]-excess, widths[len(widths)*2/3])
	fitting, _ := slices.BinarySearch(widths, limit+1)
	if g.limits == nil {
		g.limits = map[int]int{}
	}
	g.widths[column], g.limits[column] = widths[fitting-1], limit
}

// overhangs says whether a cell of a column reaches past a terminal's edge.
func (g *grid) overhangs(rows [][]cell, column, terminal int) bool {
	return slices.ContainsFunc(rows, func(row []cell) bool { return g.offset(column)+columnsOf(row[column].text) > terminal })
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
			if limit := g.limits[i]; limit > 0 && columnsOf(c.text) > limit {
				p.blank()
				padding = indent + g.offset(i+1)
				continue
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
