// Package launcher is the program behind package launch: it turns a data folder
// and a command line into a running application.
package launcher

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/pflag"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
)

// inBrowser guards what a browser cannot do, so that a player does not download it.
const inBrowser = runtime.GOOS == "js"

// A Program is what was built into a launcher; see launch.Program.
type Program struct {
	Modules map[string]gem.Declaration
	Loaders []gem.Loader
	Data    fs.FS
}

// Linked is this executable's program. Generated code sets it before main runs,
// because that is the only way into a main package that the user wrote.
var Linked Program

// A Loop takes the place of [app.App.Run].
type Loop = func(context.Context, *app.App) error

// Main runs a program and returns the exit code. The loop may be nil.
func Main(p Program, args []string, loop Loop) int {
	var flags Flags
	set := pflag.NewFlagSet(filepath.Base(os.Args[0]), pflag.ContinueOnError)
	// A flag of the project's own main keeps its name, whatever a launcher gains.
	set.AddGoFlagSet(flag.CommandLine)
	if set.Lookup("host") == nil {
		args = AllowBareHost(args)
	}
	flags.Define(pflag.NewFlagSet("", pflag.ContinueOnError))
	set.AddFlagSet(flags.set)
	err := set.Parse(args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return 0
	case err == nil && set.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q", set.Arg(0))
	case err == nil:
		err = flags.Check()
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%v\nRun it with --help to see the flags.\n", err)
		return 2
	}

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	l := newLaunch(&flags, loop)
	if !inBrowser {
		stopWhenAsked(stop, &l.guard)
	}
	err = l.run(ctx, p)
	switch {
	case err == nil:
		return 0
	case flags.LogFormat == "json":
		flags.Logger(os.Stderr).Error("the application failed", "error", err.Error())
	default:
		Report(os.Stderr, err, flags.Verbose)
	}
	return 1
}
