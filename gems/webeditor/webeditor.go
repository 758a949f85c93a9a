// Package webeditor is the Gem that serves the editor to a browser. The level is
// an [editor.Document] in this process, so a page can close and lose nothing.
//
// facet edit adds it, as an editor module, to an application of kind [gem.Editor].
// It listens at the setting /Facet/Web/Address, by default on a free loopback
// port, and prints its address. It opens the level /Facet/Editor/Level, and saves
// only within the folder /Facet/Editor/Folder.
package webeditor

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/internal/web"
	"github.com/facet-engine/facet/gems/websettings"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
)

// Gem declares the module.
var Gem = gem.Declare("Facet.WebEditor", func() *gem.Module {
	return &gem.Module{SystemComponents: []entity.Type{serverType}}
})

// A server holds the open document for all the pages. It belongs to the main
// world's goroutine, to which their requests are posted.
type server struct {
	world    *entity.World
	host     gem.Host
	settings websettings.Editor
	tabs     []*tab
	status   web.Status // as the pages have it

	doc      *editor.Document // nil until a level is opened
	outer    []outerDocument  // around doc, the level first
	unopened prefab.Ref       // the level to open as soon as its file can be read
	disk     diskState
	play     *editor.Play // as the pages have it
	outline  outline      // likewise

	problems  problems
	greeting  string // for the first page that joins
	clipboard *editor.Clipboard
}

var serverType = entity.Define(server{}, entity.Descriptor{
	Name: "WebEditor", UUID: "{A3D17F52-0C8E-4B69-8E14-5F27C90B6D3A}", Kind: entity.System,
	Description: "Serves the editor to a browser",
})

// A tab is what the server knows of one page.
type tab struct {
	*web.Page
	inspected editor.Key
	others    []editor.Key // inspected along with it
	details   *web.Details // as it has them
	watcher   *web.Watcher // during play
}

// Activate opens the level and serves the page.
func (s *server) Activate(ctx entity.Context) error {
	s.world, s.host = ctx.World(), gem.HostOf(ctx.World())
	if s.host.Kind != gem.Editor {
		return errors.New("the application is not an editor; start it with facet edit")
	}
	if err := s.host.Settings.Decode(websettings.EditorPointer, &s.settings); err != nil {
		return err
	}
	ctx.OnEnd(s.close)
	if err := s.resume(); err != nil {
		return err
	}
	s.publish(editor.Change{})
	tick.Every(ctx, "look at the file", time.Second, s.checkDisk)
	s.problems.level.invalidate()
	s.problems.project.invalidate()
	tick.Every(ctx, "look for problems", problemsInterval, func() { s.checkProblems(ctx) })
	if err := errors.Join(tick.Bus.Connect(ctx, s), app.RestartBus.Connect(ctx, s.beforeRestart), gem.AssetBus.Connect(ctx, s.assetChanged)); err != nil {
		return err
	}
	return web.Serve(ctx, "Editor", s.join)
}

// assetChanged shows what follows from a file, such as the properties that a script declares.
func (s *server) assetChanged(string) {
	s.problems.level.invalidate()
	s.problems.project.invalidate()
	s.publish(editor.Change{})
}

// OnTick runs a frame of play.
func (s *server) OnTick(tick.Time) {
	s.tabs = slices.DeleteFunc(s.tabs, func(t *tab) bool {
		gone := t.Gone()
		if gone && s.play != nil {
			_ = s.play.World().Do(func() { t.watcher.Release(s.play.World()) }) // the tick below meets a failure
		}
		return gone
	})
	if s.play == nil {
		return
	}
	_ = s.play.Tick(playStep) // publish tells of a failure
	if s.play.Ended() {
		s.tellOfQuitting()
		s.publish(editor.Change{})
	}
}

// join runs on the page's goroutine, as does the handler that it returns.
func (s *server) join(ctx context.Context, p *web.Page) (web.Handler, error) {
	t := &tab{Page: p}
	_, err := web.Call(ctx, s.world.Handle(), func(*entity.World) (any, error) {
		s.tabs = append(s.tabs, t)
		s.showAll(t)
		if s.greeting != "" || s.problems.shown != nil {
			t.Send(web.Update{Notice: s.greeting, Problems: s.problems.shown})
		}
		s.greeting = ""
		return nil, nil
	})
	return func(ctx context.Context, r web.Request) (any, error) {
		if r.Command == "files" {
			return web.Slow(func() (any, error) { return s.listFiles(r) }), nil // in a large project
		}
		return web.Call(ctx, s.world.Handle(), func(*entity.World) (any, error) { return s.handle(t, r) })
	}, err
}
