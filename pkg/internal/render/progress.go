package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

const (
	redrawInterval = 100 * time.Millisecond
	// Without a terminal, progress is logged late and rarely: most waits print nothing, and a long one does not fill
	// the log.
	firstLineAfter = 2 * time.Second
	lineInterval   = 10 * time.Second
	targetsInALine = 3
)

var spinner = []rune(`|/-\`)

// Progress shows how far a wait is: on a terminal in lines that it redraws and
// at last erases, elsewhere in a line every ten seconds.
type Progress struct {
	mutex  sync.Mutex
	stream io.Writer
	page   *page
	// started is the time of the first update.
	started time.Time
	order   []api.Target
	status  map[api.Target]string
	// drawn counts the lines on the terminal.
	drawn int
	// timer schedules the next line when the stream is not a terminal.
	timer  *time.Timer
	closed bool
}

// NewProgress prints nothing until the first update.
func NewProgress(errOut io.Writer) *Progress {
	return &Progress{stream: errOut, page: newPage(errOut), status: map[api.Target]string{}}
}

// Update sets the status of a target, which is "" once it is no longer waited for. It may be called from several goroutines.
func (p *Progress) Update(target api.Target, status string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	previous := p.status[target]
	if p.closed || status == previous {
		return
	}
	if p.started.IsZero() {
		p.started = time.Now()
		if p.isLive() {
			go p.animate()
		} else {
			p.timer = time.AfterFunc(firstLineAfter, p.log)
		}
	}
	p.status[target] = status
	switch {
	case previous == "":
		p.order = append(p.order, target)
	case status == "":
		p.order = slices.DeleteFunc(p.order, func(other api.Target) bool { return other == target })
	}
}

// log prints one line for all targets, and schedules the next.
func (p *Progress) log() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		return
	}
	if len(p.order) > 0 {
		p.page.line(0, plain, p.describe(p.order...))
		_ = p.page.flush() // A closed stderr must not stop a wait.
	}
	p.timer.Reset(lineInterval)
}

// Close erases the live lines, and ignores later updates.
func (p *Progress) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.closed = true
	p.erase()
	_ = p.page.flush()
}

// isLive says whether lines can be redrawn. It relies on the colour check, which also enables escape sequences on
// Windows.
func (p *Progress) isLive() bool { return p.page.colour && p.page.columns > 0 }

func (p *Progress) describe(targets ...api.Target) string {
	name := nameOf
	if slices.ContainsFunc(p.order, func(target api.Target) bool { return target.Namespace != p.order[0].Namespace }) {
		name = qualifiedName
	}
	var parts []string
	for _, target := range targets[:min(len(targets), targetsInALine)] {
		parts = append(parts, name(target)+": "+p.status[target])
	}
	if more := len(targets) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("waiting for %s (%s)", strings.Join(parts, "; "), duration.HumanDuration(time.Since(p.started)))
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
