package render

import (
	"fmt"
	"io"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

const redrawInterval = 100 * time.Millisecond

var spinner = []rune(`|/-\`)

// Progress shows how far a wait is: on a terminal in lines that it redraws and
// at last erases, elsewhere in one line for each change.
type Progress struct {
	mutex  sync.Mutex
	stream io.Writer
	page   *page
	// started is the time of the first update.
	started time.Time
	order   []api.Target
	status  map[api.Target]string
	// drawn counts the lines on the terminal.
	drawn  int
	closed bool
}

// NewProgress prints nothing until the first update.
func NewProgress(errOut io.Writer) *Progress {
	return &Progress{stream: errOut, page: newPage(errOut), status: map[api.Target]string{}}
}

// Update sets the status of a target. It may be called from several goroutines.
func (p *Progress) Update(target api.Target, status string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	previous, known := p.status[target]
	if p.closed || status == previous {
		return
	}
	if p.started.IsZero() {
		p.started = time.Now()
		if p.isLive() {
			go p.animate()
		}
	}
	if !known {
		p.order = append(p.order, target)
	}
	p.status[target] = status
	if !p.isLive() {
		p.page.line(0, plain, p.describe(target))
		_ = p.page.flush() // A closed stderr must not stop a wait.
	}
}

// Close erases the live lines, and ignores later updates.
func (p *Progress) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.closed = true
	p.erase()
	_ = p.page.flush()
}

// isLive relies on the test for colour, which also turns escape sequences on in a Windows console.
func (p *Progress) isLive() bool { return p.page.colour && p.page.columns > 0 }

func (p *Progress) describe(target api.Target) string {
	return fmt.Sprintf("waiting for %s: %s (%s)", nameOf(target), p.status[target], duration.HumanDuration(time.Since(p.started)))
}

func (p *Progress) animate() {
	for frame := 0; p.draw(spinner[frame%len(spinner)]); frame++ {
		time.Sleep(redrawInterval)
	}
}

// draw reports whether the wait goes on. It stays inside the window, since a line that wraps or scrolls cannot be erased.
func (p *Progress) draw(mark rune) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		return false
	}
	p.erase()
	columns, rows := terminalSize(p.stream)
	shown := min(len(p.order), max(rows-2, 1))
	for _, target := range p.order[:shown] {
		p.page.write(shorten(string(mark)+" "+Escape(p.describe(target)), columns-1), "\n")
		p.drawn++
	}
	if hidden := len(p.order) - shown; hidden > 0 {
		p.page.line(2, plain, fmt.Sprintf("and %d more", hidden))
		p.drawn++
	}
	_ = p.page.flush()
	return true
}

func (p *Progress) erase() {
	if p.drawn > 0 {
		p.page.write(fmt.Sprintf("\r\x1b[%dA\x1b[J", p.drawn))
		p.drawn = 0
	}
}
