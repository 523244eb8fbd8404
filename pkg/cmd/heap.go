package cmd

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// How far the heap may grow, in percent, before the next collection. Go's default is 100.
const (
	// A listing keeps most of what it reads, so a heap that may double costs much memory.
	listingGCPercent = 28
	// The YAML parser leaves fifty times its input as garbage and keeps all cores busy, while little is kept.
	parsingGCPercent = 300
)

// listingMemory is what a listing may take before it collects at all. A small heap would be collected a dozen times, for nothing.
const listingMemory = 51 << 20

func userTunesGC() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

func setGCPercent(percent int) (restore func()) {
	if userTunesGC() {
		return func() {}
	}
	before := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(before) }
}

// tuneGCForListing collects only at listingMemory, until that leaves less room than listingGCPercent would.
func tuneGCForListing() (restore func()) {
	if userTunesGC() {
		return func() {}
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(listingMemory)
	var once sync.Once
	liftLimit := func() {
		once.Do(func() {
			debug.SetGCPercent(listingGCPercent)
			debug.SetMemoryLimit(limit)
		})
	}
	afterEachCollection(func(live, goal uint64) (again bool) {
		if again = goal > live+live*listingGCPercent/100; !again {
			liftLimit()
		}
		return again
	})
	return func() {
		liftLimit()
		debug.SetGCPercent(percent)
	}
}

// afterEachCollection tells look the size of the live heap, and that at which the next collection is due.
func afterEachCollection(look func(live, goal uint64) (again bool)) {
	runtime.AddCleanup(new(*int), func(struct{}) {
		sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/goal:bytes"}}
		if metrics.Read(sizes); look(sizes[0].Value.Uint64(), sizes[1].Value.Uint64()) {
			afterEachCollection(look)
		}
	}, struct{}{})
}
