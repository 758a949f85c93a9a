package multiplayer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer/internal/transport"
)

// BotBus is the brain of the bots that --bots runs. It is dispatched in each bot's own
// world, once a frame, with the bot's number from 1. A handler looks at that world,
// and works actions with [input.Action.Steer] and its kin. With no handler, a bot
// works them at random.
var BotBus = entity.NewWorldBus[func(bot int)]("Bot")

const (
	// botsInAFrame spreads the bots' joins over time.
	botsInAFrame = 4
	// botRest is the wait before a bot whose match is over joins another.
	botRest = time.Second
)

// A botFleet keeps a number of bots playing, each in a world of its own.
type botFleet struct {
	*online
	env    *gem.Environment
	dialer *transport.Dialer
	server transport.Address

	bots     []*bot
	starting *bot
	played   atomic.Int64 // the bots that have ever joined
}

// A bot belongs to its world's goroutine while that is open, and to the fleet's otherwise.
type bot struct {
	number  int
	handle  *entity.Handle // nil while it has no world
	resting time.Time      // until when
	joined  bool           // in its latest world
	played  bool           // in any
	failure error
}

func (o *online) joinWithBots(env *gem.Environment) error {
	server, err := transport.ParseAddress(o.Join)
	dialer, failure := o.dialer()
	if err := cmp.Or(err, failure); err != nil {
		return err
	}
	return o.startBots(env, dialer, server)
}

func (o *online) startBots(env *gem.Environment, dialer *transport.Dialer, server transport.Address) error {
	f := &botFleet{online: o, env: env, dialer: dialer, server: server}
	for i := range o.Bots {
		f.bots = append(f.bots, &bot{number: i + 1})
	}
	return cmp.Or(app.WorldAddedBus.Connect(subcontext(env.Context), f.connect), eachFrame(env.Context, func() {
		if err := f.tend(); err != nil {
			env.Context.World().Handle().Stop(err)
		}
	}))
}

// tend starts the bots that have no world. One that has never got in ends the run. One that
// fails later, or cannot get in again, gives up, and with --join the run ends when all have.
func (f *botFleet) tend() (err error) {
	started, now := 0, time.Now()
	f.bots = slices.DeleteFunc(f.bots, func(b *bot) (gaveUp bool) {
		switch {
		case err != nil:
		case b.handle == nil && started < botsInAFrame && now.After(b.resting):
			started, err = started+1, f.start(b)
		case b.handle == nil || !isClosed(b.handle.Done()):
		case b.joined && b.handle.Err() == nil:
			b.handle, b.resting = nil, now.Add(botRest)
		case b.played:
			f.env.Logger.Warn("a bot gives up", "bot", b.number, "error", b.why())
			return true
		default:
			err = fmt.Errorf("bot %d: %w", b.number, b.why())
		}
		return false
	})
	if len(f.bots) == 0 && f.Host == "" {
		return errors.New("no bot is left; the log above says why")
	}
	return err
}

func (b *bot) why() error { return cmp.Or(b.failure, b.handle.Err(), entity.ErrWorldEnded) }

func (f *botFleet) hear(b *bot, w *entity.World, status Status, cause error) {
	switch status {
	case Joined:
		if !b.played && f.played.Add(1) == int64(f.Bots) {
			f.env.Logger.Info("the bots have joined", "bots", f.Bots)
		}
		b.joined, b.played = true, true
	case Offline:
		if b.failure = cause; b.joined {
			w.Logger().Info("the bot will join again as a new player", "cause", cause)
		}
		w.Handle().Stop(nil)
	}
}

func (f *botFleet) start(b *bot) (err error) {
	a := app.Of(f.env.Context.World())
	f.starting, b.joined, b.failure = b, false, nil
	b.handle, err = a.StartWorld(app.WorldConfig{Name: fmt.Sprint("bot ", b.number), Seed: a.Config().Seed + uint64(b.number), Transient: true})
	return err
}

// connect makes a bot's world a client before its system components start.
func (f *botFleet) connect(_ string, w *entity.World) {
	b := f.starting
	if f.starting = nil; b == nil {
		return
	}
	ctx, _ := w.NewContext() // it lasts as long as the world
	brain := randomBrain{random: rand.New(rand.NewPCG(app.Of(w).Config().Seed, uint64(b.number))), allowed: f.BotActions}
	err := cmp.Or(StatusBus.Connect(ctx, func(status Status, cause error) { f.hear(b, w, status, cause) }), eachFrame(ctx, func() {
		if !b.joined {
			return
		}
		if BotBus.Len(w) == 0 {
			brain.think(w)
		}
		for think := range BotBus.All(w) {
			think(b.number)
		}
	}))
	if err != nil {
		w.Handle().Stop(err)
	}
	options := JoinOptions{Name: fmt.Sprint("Bot ", b.number), Ticket: f.Ticket}
	if f.Host != "" { // so that a reload leaves no seats held for the bots before
		options.Remember = options.Name
	}
	Connect(w, f.dialer.Route(f.server).Dial, options)
}

// A randomBrain holds each action for a while, in some direction, and lets it go.
type randomBrain struct {
	random  *rand.Rand
	allowed []input.Action
	actions []input.Action
	begun   bool
}

// menuWords are in the names of actions that act on a player's own machine.
var menuWords = []string{"menu", "pause", "confirm", "quit", "exit", "save", "restart", "screen"}

func (b *randomBrain) think(w *entity.World) {
	if !b.begun {
		b.begun, b.actions = true, b.choose(w)
	}
	const framesToAChange = 20 // on average
	for _, a := range b.actions {
		switch b.random.IntN(3 * framesToAChange) {
		case 0:
			a.Release(w)
		case 1, 2:
			y, x := math.Sincos(b.random.Float64() * 2 * math.Pi)
			a.Steer(w, x, y)
		}
	}
}

func (b *randomBrain) choose(w *entity.World) []input.Action {
	if b.allowed != nil {
		return b.allowed
	}
	return slices.DeleteFunc(input.Actions(w), func(a input.Action) bool {
		return slices.ContainsFunc(menuWords, func(word string) bool { return strings.Contains(strings.ToLower(string(a)), word) })
	})
}
