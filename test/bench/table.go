package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const tableHead = `| Comparison | Median ms | Ratio | Peak MB | Requests | In sequence | Target | Met |
|---|---|---|---|---|---|---|---|
`

// figures is what one side of a row measured.
type figures struct {
	samples  []sample
	requests []request
}

func (f figures) median() time.Duration {
	walls := make([]time.Duration, len(f.samples))
	for i, s := range f.samples {
		walls[i] = s.wall
	}
	slices.Sort(walls)
	return (walls[(len(walls)-1)/2] + walls[len(walls)/2]) / 2
}

func (f figures) peakBytes() int64 {
	var peak int64
	for _, s := range f.samples {
		peak = max(peak, s.peakBytes)
	}
	return peak
}

// format returns the row's line of the Markdown table.
func (r row) format(ours, peer figures) string {
	ratio := float64(ours.median()) / float64(peer.median())
	var targets []string
	met := "yes"
	limit := func(applies, holds bool, format string, value any) {
		if applies {
			targets = append(targets, fmt.Sprintf(format, value))
		}
		if applies && !holds {
			met = "**no**"
		}
	}
	limit(r.maxRatio > 0, ratio <= r.maxRatio, "ratio ≤ %g", r.maxRatio)
	limit(r.maxBytes > 0, ours.peakBytes() < r.maxBytes, "under %d MB", r.maxBytes/1e6)
	limit(r.maxMemoryRatio > 0, float64(ours.peakBytes()) <= r.maxMemoryRatio*float64(peer.peakBytes()), "memory ratio ≤ %g", r.maxMemoryRatio)
	limit(r.maxSequence > 0, inSequence(ours.requests) <= r.maxSequence, "≤ %d in sequence", r.maxSequence)
	if len(targets) == 0 {
		met = ""
	}
	return fmt.Sprintf("| %s | %d / %d | %.2f | %d / %d | %d / %d | %d / %d | %s | %s |\n", r.name,
		ours.median().Milliseconds(), peer.median().Milliseconds(), ratio, ours.peakBytes()/1e6, peer.peakBytes()/1e6,
		len(ours.requests), len(peer.requests), inSequence(ours.requests), inSequence(peer.requests), strings.Join(targets, ", "), met)
}
