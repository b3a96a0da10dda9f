package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// echoTime is how long after a signal another one is the same request. GNU timeout,
// sudo and npm signal a process, and its group gets the signal too.
const echoTime = time.Second

// untilSignal returns a context that the first signal ends. A later one ends cupel at once.
func untilSignal() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() { time.AfterFunc(echoTime, stop) })
	return ctx
}
