//go:build !js

// Package matches shares out one listener's clients among the worlds of an
// application, and starts and ends those worlds on demand.
package matches

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/transport"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
)

// A snapshot keeps a world's name, so the name says what kind of match it is.
const (
	// temporaryPrefix begins the name of a world that was made on demand.
	temporaryPrefix = "match:"
	// openPrefix begins the name of a match that was made for anyone.
	openPrefix = "open-"
)

// A Game is how a match's world is given players.
type Game struct {
	Seats int
	// Accept and Away are called on the world's goroutine. Away counts the players
	// who have no link, and still hold a seat.
	Accept func(*entity.World, link.Conn)
	Away   func(*entity.World) int
}

// Options say which matches a router makes.
type Options struct {
	Game Game
	// Level is that of a new match. With none, no match is made on demand.
	Level      prefab.Ref
	MaxMatches int
	// Elsewhere is asked before a match is made. It returns the address of a better server, or "".
	Elsewhere func(match string) string
}

// A Router knows the matches of an application. It belongs to the main world's goroutine.
type Router struct {
	Options
	app      *app.App
	matches  []*match // oldest first
	starting *match
	made     uint64
}

// New returns a router for the worlds that are added from now until ctx ends.
func New(ctx entity.Context, o Options) (*Router, error) {
	r := &Router{Options: o, app: app.Of(ctx.World())}
	return r, app.WorldAddedBus.Connect(ctx, r.adopt)
}

func (r *Router) newMatch(worldName string) *match {
	name, temporary := strings.CutPrefix(strings.ToLower(worldName), temporaryPrefix)
	_, notNumber := strconv.Atoi(name)
	open := temporary && strings.HasPrefix(name, openPrefix) || !temporary && notNumber == nil
	return &match{name: name, temporary: temporary, open: open, game: r.Game}
}

func (r *Router) adopt(worldName string, w *entity.World) {
	m := r.starting
	if r.starting = nil; m == nil {
		m = r.newMatch(worldName)
		m.taken = r.Game.Seats // until it has counted, since it may be restored
	}
	if m.name == "" || transport.CheckMatchName(m.name) != nil {
		return
	}
	m.world = w
	r.forgetEnded()
	r.matches = append(r.matches, m)
	ctx, _ := w.NewContext() // it lasts as long as the world
	ctx.OnEnd(func() { m.end(w.Handle().Err() != nil) })
	_ = tick.SystemBus.Connect(ctx, m) // fails only once the world has closed
}

func (r *Router) forgetEnded() { r.matches = slices.DeleteFunc(r.matches, (*match).isOver) }

// Place answers a client. If the server is full, one who is new goes elsewhere if they can.
func (r *Router) Place(a *transport.Arrival, full bool) {
	returning := a.Intent == transport.Return || a.Intent == transport.Revisit
	for _, m := range r.matches {
		if suits(m, a.Greeting, full) && m.admit(a) {
			return
		}
	}
	if returning {
		a.Refuse("the match has ended")
		return
	}
	canMake := r.Room() > 0 && !full
	if a.Intent != transport.Sent || !canMake {
		if address := r.Elsewhere(a.Match); address != "" {
			a.Redirect(address)
			return
		}
	}
	switch {
	case a.Match != "" && (r.Level == "" || strings.HasPrefix(a.Match, openPrefix)):
		a.Refuse(fmt.Sprintf("there is no match called %q", a.Match))
	case r.Level == "":
		a.Postpone("no open match has room")
	case !canMake:
		a.Postpone("the server is full")
	default:
		r.start(a)
	}
}

// suits leaves it to the game to refuse a player who names a full match, since only
// that knows whose seats it holds.
func suits(m *match, g transport.Greeting, full bool) bool {
	switch {
	case g.Match == "" && g.Intent != transport.Return && m.open && !full:
		free, _ := m.seats()
		return free > 0
	case g.Match == m.name && g.Intent == transport.Revisit:
		free, away := m.seats()
		return free+away > 0
	default:
		return g.Match == m.name
	}
}

func (r *Router) start(a *transport.Arrival) {
	name := a.Match
	if name == "" {
		name = openPrefix + strings.ToLower(rand.Text()[:10]) // so that no other server has it
	}
	m := r.newMatch(temporaryPrefix + name)
	if m.admit(a); len(m.waiting) == 0 {
		return
	}
	r.starting = m
	_, err := r.app.StartWorld(app.WorldConfig{Name: temporaryPrefix + name, Level: r.Level, Seed: r.app.Config().Seed + r.made})
	if r.starting, r.made = nil, r.made+1; err != nil {
		m.end(true)
		r.app.World().Logger().Error("a match could not start", "error", err)
	}
}

// Room returns the number of matches that can still be made.
func (r *Router) Room() int {
	if r.forgetEnded(); r.Level == "" {
		return 0
	}
	return max(r.MaxMatches-len(r.matches), 0)
}

// List returns the names of the matches, and the free seats of those that are open to anyone.
func (r *Router) List() (names []string, free int) {
	r.forgetEnded()
	for _, m := range r.matches {
		if names = append(names, m.name); m.open {
			n, _ := m.seats()
			free += n
		}
	}
	return names, free
}
