package launcher

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/facet-engine/facet/entity"
)

// echoTime is how long further signals count as the first again. A Ctrl-C comes
// both from the terminal and from the facet command, which passes signals on.
const echoTime = time.Second

// Interruptible returns a context that ends on Ctrl-C or SIGTERM. If the program
// then hangs, another signal kills it.
func Interruptible() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	signalled, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(signalled, func() { time.AfterFunc(echoTime, stop) })
	return signalled, cancel
}

// Report prints the error that ends a program.
func Report(to io.Writer, err error, verbose bool) {
	fmt.Fprintln(to, err)
	panicked, ok := errors.AsType[*entity.PanicError](err)
	switch {
	case ok && verbose:
		fmt.Fprintf(to, "\n%s", panicked.Stack)
	case ok:
		fmt.Fprintln(to, "Correct the code at that line; -v shows the whole stack.")
	}
}
