package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/cli/shipment"
	"github.com/facet-engine/facet/internal/cli/watch"
	"github.com/facet-engine/facet/internal/cli/webgame"
	"github.com/facet-engine/facet/internal/host/launcher"
	"github.com/facet-engine/facet/internal/host/shutdown"
	"github.com/facet-engine/facet/project"
)

// checkWeb refuses a launcher that cannot run in a browser.
func checkWeb(t build.Target) error {
	for _, m := range t.Modules {
		if m.Package == "" {
			return fmt.Errorf("module %s is not written in Go, so it cannot run in a browser; disable the Gem %s, or make that its server module", m.Name, m.Gem)
		}
	}
	return nil
}

// webFiles returns the files of a build for the browser. It writes some in dir.
func (w *Workspace) webFiles(dir string, program build.Launcher) (shipment.Files, error) {
	if err := cmp.Or(os.Mkdir(dir, 0o700), webgame.Page{Title: w.Project.Name}.Write(dir)); err != nil {
		return nil, err
	}
	files := shipment.Files{
		webgame.Program: shipment.OnDisk(program.Executable),
		webgame.Runtime: shipment.OnDisk(filepath.Join(program.GoRoot, "lib", "wasm", webgame.Runtime)),
	}
	return files, files.AddFolder(dir)
}

// ServeWeb builds the project for the browser and serves it until ctx ends. The
// page loads again with each change. The address may be empty.
func (j Job) ServeWeb(ctx context.Context, r Request, address string, flags []string, out io.Writer) error {
	p, err := project.Read(j.Dir)
	if errors.Is(err, project.NoProject) {
		return err // any other mistake can be corrected while it waits
	}
	dir, err := filepath.Abs(j.Dir)
	if err != nil {
		return err
	}
	page := webgame.Page{Title: filepath.Base(dir), Flags: flags}
	if p != nil {
		page.Title = cmp.Or(p.Name, page.Title)
	}
	server, err := webgame.Serve(address, dir, page)
	if err != nil {
		return err
	}
	defer server.Close()
	if server.Public {
		fmt.Fprintln(j.Log, "The game is open to the network, and its address travels unencrypted.")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	shutdown.WhenOutputCloses(stop)

	served := false
	return watch.Repeat(ctx, watch.IsCodeOrAsset, func(add func(...watch.Input) error) {
		began := time.Now()
		report, err := j.publish(ctx, r, add, server)
		switch {
		case ctx.Err() != nil:
		case err != nil:
			server.Fail(report)
			fmt.Fprintln(j.Log, "The build failed. Waiting for a change.")
		case served:
			fmt.Fprintf(j.Log, "Reloaded in %.2f s.\n", time.Since(began).Seconds())
		default:
			served = true
			fmt.Fprintf(out, "Game: %s\n", server.URL)
		}
	})
}

// publish builds the project and gives it to the server. It returns all that it logged.
func (j Job) publish(ctx context.Context, r Request, add func(...watch.Input) error, server *webgame.Server) (report string, err error) {
	var log bytes.Buffer
	j.Log = io.MultiWriter(j.Log, &log)
	defer func() {
		if _, printed := errors.AsType[ExitCode](err); err != nil && !printed && ctx.Err() == nil {
			launcher.Report(j.Log, err, false)
		}
		report = log.String()
	}()
	w, err := j.open(ctx, add)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "facet-web-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	if _, err := w.Ship(ctx, r, build.Web, dir); err != nil {
		return "", err
	}
	return "", server.Publish(os.DirFS(dir))
}
