package cmd

import (
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
)

// How far the heap may grow, in percent, before the next collection. Go's default is 100.
const (
	listingGCPercent = 35
	// Manifests are read on all cores, so none is idle to collect more often.
	manifestsGCPercent = 45
)

// collectGarbageSooner is for a command that keeps much data to its end. A GOGC that the user has set stands.
func collectGarbageSooner(percent int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(before) }
}

// outliveClosedPipes makes printing to a closed pipe an error. Go would end the process
// there, perhaps between two writes, and with a code that does not say what was written.
func outliveClosedPipes() {
	// signal.Ignore would be inherited by a credential plugin.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}
