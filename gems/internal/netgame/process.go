package netgame

import (
	"context"
	"log/slog"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/settings"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/userdata"
)

// Modules returns the game's module and those that it needs.
func Modules() []gem.Declaration {
	return []gem.Declaration{builtin.Gem, input.Gem, multiplayer.Gem, Gem}
}

// Settings are the members of one Gem's setting.
type Settings map[string]any

// Options say how the game is run.
type Options struct {
	Kind gem.Kind
	// Multiplayer and Relay are those Gems' settings. With MatchLevel, the main world is left empty.
	Multiplayer, Relay Settings
	More               []gem.Declaration
	UserData           *userdata.Store
	Restore            []*snapshot.Snapshot
}

// A Process is the game running in real time, as in a launcher, but within the test.
type Process struct {
	app *app.App
	t   *testing.T
	// Pause returns once no world is ticking. Nothing goes on after it but Stop.
	Pause func()
}

// Start runs the game until the test ends.
func (o Options) Start(t *testing.T) *Process {
	t.Helper()
	c := app.Config{
		Host:   gem.Host{Project: "Game", Kind: o.Kind, Assets: Assets(), Settings: new(settings.Registry), UserData: o.UserData},
		Logger: slog.New(slog.NewTextHandler(t.Output(), nil)), Pace: app.Pace{Rate: 30}, NoWorldSystems: o.Multiplayer["MatchLevel"] != nil,
	}
	if !c.NoWorldSystems && o.Multiplayer["Join"] == nil {
		c.Level = Level
	}
	for _, m := range append(Modules(), o.More...) {
		c.Modules = append(c.Modules, m.Source())
	}
	p := &Process{t: t}
	for pointer, values := range map[string]Settings{"/Multiplayer": o.Multiplayer, "/Relay": o.Relay} {
		if values != nil {
			p.must(c.Host.Settings.Set(pointer, values))
		}
	}
	var err error
	p.app, err = app.New(c)
	p.must(err)
	if o.Restore == nil {
		err = p.app.Start()
	} else {
		_, err = p.app.Restore(o.Restore)
	}
	p.must(err)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = p.app.Run(ctx, app.Pace{}) }) // Stop returns the same
	p.Pause = func() { cancel(); running.Wait() }
	t.Cleanup(func() { _ = p.Stop() }) // a test that cares has stopped it
	return p
}

func (p *Process) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// App returns the application, most of which may be used only after Pause.
func (p *Process) App() *app.App { return p.app }

// Stop ends the game, and returns its failure.
func (p *Process) Stop() error {
	p.Pause()
	return p.app.Stop()
}

// Failure waits for the game to end by itself.
func (p *Process) Failure() error {
	p.t.Helper()
	Await(p.t, "the game to fail", func() bool { return p.app.Handle().Err() != nil })
	return p.Stop()
}

// Do calls f between two frames of the main world.
func (p *Process) Do(f func(*entity.World)) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	if err := p.app.Handle().Call(ctx, func(w *entity.World) error { f(w); return nil }); err != nil {
		p.t.Fatal(err, ": ", p.app.Handle().Err())
	}
}

// Address waits for the game's port to open.
func (p *Process) Address() string {
	p.t.Helper()
	var status multiplayer.HostStatus
	Await(p.t, "the port to open", func() (ok bool) {
		p.Do(func(w *entity.World) { status, ok = multiplayer.Hosting(w) })
		return ok
	})
	return status.Address
}

// Players returns those of each world that has any, by the world's name.
func (p *Process) Players() map[string][]multiplayer.Player {
	all := map[string][]multiplayer.Player{}
	for _, s := range p.app.Worlds() {
		var players []multiplayer.Player
		// A world that has just ended has none.
		if s.Handle.Call(p.t.Context(), func(w *entity.World) error { players = multiplayer.Players(w); return nil }) == nil && len(players) > 0 {
			all[s.Name] = players
		}
	}
	return all
}

// Present returns the number of players in all worlds who are not away.
func (p *Process) Present() (n int) {
	for _, players := range p.Players() {
		for _, player := range players {
			if !player.Away {
				n++
			}
		}
	}
	return n
}

// FreeAddress returns a port on loopback that was free a moment ago.
func FreeAddress(t *testing.T) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

const patience = time.Minute

// Await waits for something that must happen.
func Await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting for ", what)
		}
	}
}
