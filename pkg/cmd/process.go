package cmd

import (
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
)

const listingGCPercent = 50

// collectGarbageSooner is for a large listing. Nearly all that it allocates stays live, and
// Go's default would let the heap grow to twice that. A GOGC that the user has set stands.
func collectGarbageSooner() (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(listingGCPercent)
	return func() { debug.SetGCPercent(before) }
}

// outliveClosedPipes makes printing to a closed pipe an error. Go would end the process
// there, perhaps between two writes, and with a code that does not say what was written.
func outliveClosedPipes() {
	// signal.Ignore would be inherited by a credential plugin.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}
