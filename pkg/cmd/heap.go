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
	// A listing keeps most of what it reads, so a collection frees little. While its heap is small, few are worth their time.
	smallListingGCPercent = 400
	// A large heap that may double costs much memory.
	largeListingGCPercent = 28
	// The YAML parser leaves fifty times its input as garbage and keeps all cores busy, while little is kept.
	parsingGCPercent = 300
)

// smallListingMemory is what a listing may take before it counts as large.
const smallListingMemory = 51 << 20

func userTunesGC() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

func setGCPercent(percent int) (restore func()) {
	if userTunesGC() {
		return func() {}
	}
	before := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(before) }
}

// tuneGCForListing keeps a listing within smallListingMemory, until that leaves less room than largeListingGCPercent would.
func tuneGCForListing() (restore func()) {
	if userTunesGC() {
		return func() {}
	}
	percent, limit := debug.SetGCPercent(smallListingGCPercent), debug.SetMemoryLimit(smallListingMemory)
	var once sync.Once
	liftLimit := func() {
		once.Do(func() {
			debug.SetGCPercent(largeListingGCPercent)
			debug.SetMemoryLimit(limit)
		})
	}
	afterEachCollection(func(live, goal uint64) (again bool) {
		if again = goal > live+live*largeListingGCPercent/100; !again {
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
