package multiplayer

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer/internal/transport"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
)

// inBrowser guards what a browser cannot do, so that a player does not download it.
const inBrowser = runtime.GOOS == "js"

// onlineConfig is the part of the setting /Multiplayer that is about real sockets.
// A launcher sets some of it from its flags.
type onlineConfig struct {
	Host, Join   string
	Name, Ticket string
	CAFile       string
	// PublicAddress is where players reach the server, if not where it listens.
	PublicAddress string
	Access        transport.Access `json:"-"`
	Limits        transport.Limits `json:"-"`

	// MatchLevel, if set, has matches of that level made on demand.
	MatchLevel prefab.Ref
	MaxMatches int

	Bots       int
	BotActions []input.Action
	Line       link.Conditions
	Stats      bool
}

// maxMatches keeps a server's entry in a directory within one message.
const maxMatches = 10_000

func readOnlineConfig(host gem.Host) (onlineConfig, error) {
	c := onlineConfig{Limits: transport.DefaultLimits(), MaxMatches: 256}
	for _, into := range []any{&c, &c.Access, &c.Limits} {
		if err := host.Settings.Decode("/Multiplayer", into); err != nil {
			return c, err
		}
	}
	if c.MaxMatches < 1 || c.MaxMatches > maxMatches {
		return c, fmt.Errorf("/Multiplayer/MaxMatches is %d; give a number from 1 to %d", c.MaxMatches, maxMatches)
	}
	if _, err := transport.ParseAddress(c.PublicAddress); c.PublicAddress != "" && err != nil {
		return c, fmt.Errorf("/Multiplayer/PublicAddress: %w", err)
	}
	return c, nil
}

// online is what the worlds of an application share in order to reach the network.
type online struct {
	onlineConfig
	// dialer reads its files when a world first joins.
	dialer func() (*transport.Dialer, error)
}

var sharedOnline = entity.NewShared[*online]("Multiplayer's sockets")

// goOnline hosts or joins as the settings say.
func goOnline(env *gem.Environment, cfg config) error {
	c, err := readOnlineConfig(env.Host)
	if err != nil {
		return err
	}
	o := &online{onlineConfig: c}
	o.dialer = sync.OnceValues(func() (*transport.Dialer, error) {
		return transport.NewDialer(transport.DialOptions{CAFile: c.CAFile, Conditions: c.Line})
	})
	env.Context.OnEnd(func() {
		if d, err := o.dialer(); err == nil {
			d.Close()
		}
	})
	if err := cmp.Or(sharedOnline.Publish(env.Context, o), measure(env, c.Stats)); err != nil {
		return err
	}
	switch {
	case env.Kind == gem.Editor: // whose play goes online only from the game's own menu
		return nil
	case c.Host != "":
		return o.hostFromStart(env, cfg.MaxPlayers)
	case c.Join != "" && c.Bots > 0 && !inBrowser:
		return o.joinWithBots(env)
	case c.Join != "":
		return Join(env.Context.World(), c.Join, JoinOptions{Name: c.Name, Ticket: c.Ticket})
	}
	return nil
}

// subcontext returns a context that ends with ctx, since one context has only one handler on a bus.
func subcontext(ctx entity.Context) entity.Context {
	inner, end := ctx.World().NewContext()
	ctx.OnEnd(end)
	return inner
}

// A systemTick is a func that is called in each frame, even during a pause.
type systemTick func()

func (f systemTick) OnSystemTick() { f() }

// eachFrame calls f at the start of each frame, but not in the last system tick of a world that stops.
func eachFrame(ctx entity.Context, f func()) error {
	stopping := ctx.World().Handle().Stopping()
	return tick.SystemBus.Connect(subcontext(ctx), systemTick(func() {
		if !isClosed(stopping) {
			f()
		}
	}))
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
