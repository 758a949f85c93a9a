package launcher

import (
	"errors"
	"fmt"
	"io"

	"github.com/facet-engine/facet/entity"
)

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
