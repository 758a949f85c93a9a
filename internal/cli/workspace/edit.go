package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/websettings"
	"github.com/facet-engine/facet/internal/cli/build"
	"github.com/facet-engine/facet/internal/host/plan"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
)

var (
	editorModule = build.Module{
		Module:  plan.Module{Name: "Facet.WebEditor", Gem: "Facet", Editor: true},
		Package: build.EngineModule + "/gems/webeditor", Linked: true,
	}
	viewerModule = build.Module{
		Module:  plan.Module{Name: "Facet.WebView", Gem: "Facet"},
		Package: build.EngineModule + "/gems/webview", Linked: true,
	}
	editorRole = role{name: "editor", kind: gem.Editor, entry: "launch", command: LauncherCommand, extra: []build.Module{editorModule}}
)

// A Page is where the editor or the viewer is served. A launcher that is prepared
// with the same Page as an earlier one takes its place: the browser reconnects to
// it, and an editor opens the same level, with its unsaved work.
type Page struct {
	address, token string
	session        string       // the file of [websettings.Editor.Session]
	setup          problem.List // of the project, as of the latest editor that was built
}

// NewPage chooses a token and, where the address has the port 0, a free port.
// Close the page afterwards.
func NewPage(address string) (*Page, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w; give a host and a port, such as 127.0.0.1:8080", err)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	dir, err := os.MkdirTemp("", "facet-page-")
	if err != nil {
		return nil, err
	}
	return &Page{
		address: net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)),
		token:   cmp.Or(os.Getenv(websettings.TokenVariable), rand.Text()),
		session: filepath.Join(dir, "session.json"),
	}, nil
}

// Close removes what was kept for the next launcher. The page may be nil.
func (p *Page) Close() error {
	if p == nil {
		return nil
	}
	return os.RemoveAll(filepath.Dir(p.session))
}

// gameRole returns the role of a client or a server, with the viewer unless p is nil.
func (p *Page) gameRole(kind gem.Kind) role {
	r := gameRole(kind)
	if p != nil {
		r.name, r.extra = r.name+"-view", []build.Module{viewerModule}
	}
	return r
}

// Edit runs the editor at the request's page and, if the project has code,
// restarts it with each change to that.
func (j Job) Edit(ctx context.Context, r Request) error {
	j.Options.SkipMissingGems = true
	// These mistakes end the command, where a mistake in the code waits to be corrected.
	w, err := Open(ctx, j.Dir, j.Options, io.Discard)
	if err != nil {
		return err
	}
	c, err := w.content(gem.Editor)
	if err != nil {
		return err
	}
	if _, err := w.startLevel(c, r.Level); err != nil {
		return err
	}
	j.Editing = true
	j.Failed = func(failure error) {
		_ = r.Page.noteProblems(w.Project.Dir, failure) // the terminal has it in any case
	}
	j.Prepare = func(ctx context.Context, w *Workspace) (*Run, error) {
		r.Kind, r.Monolithic = gem.Editor, w.RebuildsFasterLinked()
		return w.Prepare(ctx, r)
	}
	if w.hasCode() {
		return j.Watch(ctx)
	}
	return j.Run(ctx)
}

func (w *Workspace) prepareEditor(ctx context.Context, r Request, c content, level prefab.Ref) (*Run, error) {
	if r.Page == nil {
		return nil, errors.New("the editor needs a page")
	}
	err := c.settings.Set(websettings.EditorPointer, websettings.Editor{
		Folder: w.Project.Dir, Level: string(level), Session: r.Page.session, Problems: r.Page.problemsFile(),
	})
	if err != nil {
		return nil, err
	}
	programs, err := w.programs(ctx, r.Monolithic, editorRole)
	if err != nil {
		return nil, err
	}
	_, unresolved := w.Project.Resolve()
	_, _, r.Page.setup = w.checkSetup(unresolved)
	if err := r.Page.noteProblems(w.Project.Dir, nil); err != nil {
		return nil, err
	}
	return w.stageWithPage(programs[0], r, c, "") // the level is opened, not spawned
}

// stageWithPage is stage for a launcher that may serve a page. The address
// replaces any in the project's settings, so that no project opens a port by itself.
func (w *Workspace) stageWithPage(p program, r Request, c content, level prefab.Ref) (*Run, error) {
	if r.Page == nil {
		return w.stage(p, r.Kind, c, level)
	}
	if err := c.settings.Set(websettings.AddressPointer, r.Page.address); err != nil {
		return nil, err
	}
	run, err := w.stage(p, r.Kind, c, level)
	if err != nil {
		return nil, err
	}
	run.env = append(run.env, websettings.TokenVariable+"="+r.Page.token)
	return run, nil
}
