package cmd

import (
	"os"
	"os/signal"
	"syscall"
)

// outliveClosedPipes makes printing to a closed pipe an error. Go would end the process
// there, perhaps between two writes, and with a code that does not say what was written.
func outliveClosedPipes() {
	// signal.Ignore would be inherited by a credential plugin.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}
