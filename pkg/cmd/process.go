package cmd

import (
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
)

// How far the heap may grow, in percent, before the next collection. Go's default is 100.
const (
	// This puts the first collection at 20 MB.
	firstGCPercent = 500
	// A listing keeps most of what it reads, and has a core to spare while it waits for the server.
	listingGCPercent = 28
	// The YAML parser leaves fifty times its input as garbage and keeps all cores busy, while little is kept.
	parsingGCPercent = 300
)

// setGCPercent leaves alone a GOGC that the user has set.
func setGCPercent(percent int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(before) }
}

// collectSoonerOnceLarge saves the dozen collections that a small heap would go through, and then keeps the heap tight.
func collectSoonerOnceLarge() (restore func()) {
	restorePercent := setGCPercent(firstGCPercent)
	tighten := runtime.AddCleanup(new(*int), func(percent int) { setGCPercent(percent) }, listingGCPercent)
	return func() {
		tighten.Stop()
		restorePercent()
	}
}

// outliveClosedPipes makes printing to a closed pipe an error. Go would end the process
// there, perhaps between two writes, and with a code that does not say what was written.
func outliveClosedPipes() {
	// signal.Ignore would be inherited by a credential plugin.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}
