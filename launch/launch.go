// Package launch is what a launcher's main calls.
//
// The facet command generates a launcher for each project, so most programs
// never import this package. One that needs its own main, such as for a window
// library that owns the loop, names it in project.json as "facet": {"main":
// "./cmd/game"}, calls [Main] or [MainLoop] there, and is still built with
// facet run and facet build. That main is the client's. A dedicated server has
// the generated one, unless "server_main" names another.
package launch

import (
	"context"
	"io/fs"
	"os"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/host/launcher"
)

// A Program is what was built into a launcher.
type Program struct {
	// Modules holds the modules that are linked in, by name.
	Modules map[string]gem.Declaration
	// Loaders open the other modules.
	Loaders []gem.Loader
	// Data holds the archive of levels, settings and assets that a monolithic
	// build embeds, if there is one.
	Data fs.FS
}

// Link tells [Main] what was built in. The file that facet adds to a launcher
// calls it from an init function; nothing else need.
func Link(p Program) { launcher.Linked = launcher.Program(p) }

// Main reads the command line, starts the application, runs it until it ends or
// is interrupted, stops it, and exits: with 0, or 1 after an error, or 2 for a
// bad flag. Flags defined with package flag are accepted too.
func Main() { MainLoop(nil) }

// MainLoop is [Main] with the caller's loop in place of [app.App.Run]. The loop
// runs on the calling goroutine. It should call [app.App.Advance] on each turn,
// which keeps the pace that the flags ask for. It should return when ctx ends,
// which it does on an interrupt, when the main world is asked to stop, and after
// the frames that --frames asks for.
//
// A loop may call [app.App.Tick] instead. The run then ends with an error if its
// frames go against a --rate or --variable-step that was given.
//
// --save is carried out even if the loop returns an error or panics.
func MainLoop(loop func(ctx context.Context, a *app.App) error) {
	os.Exit(launcher.Main(launcher.Linked, os.Args[1:], loop))
}
