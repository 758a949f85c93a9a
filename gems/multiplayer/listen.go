//go:build !js

package multiplayer

import (
	"errors"
	"fmt"
	"sync"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/multiplayer/internal/matches"
	"github.com/facet-engine/facet/gems/multiplayer/internal/transport"
)

// arrivalsInAFrame keeps a burst of joins, each of which may spawn a level, from making one long frame.
const arrivalsInAFrame = 32

// A port is where a world listens.
type port struct {
	listener *transport.Listener // nil while it is closed
	router   *matches.Router     // nil if the world itself is the one match
	address  string              // where players reach it, if that is known
	end      func()
	closing  sync.WaitGroup // the links of the listener before, as they say goodbye
}

var ports = entity.NewLocal(func(w *entity.World) *port {
	p := new(port)
	ctx, _ := w.NewContext() // it lasts as long as the world
	ctx.OnEnd(p.closing.Wait)
	return p
})

func (o *online) host(w *entity.World, address string) (string, error) {
	if err := o.listen(w, address, nil); err != nil {
		return "", err
	}
	return ports.Get(w).listener.Address().String(), nil
}

// hostFromStart opens the port in the first frame. Under --watch, the version before
// has it until then, and the matches have not been restored.
func (o *online) hostFromStart(env *gem.Environment, seats int) (err error) {
	w := env.Context.World()
	var router *matches.Router
	if a := app.Of(w); a != nil && a.Config().NoWorldSystems {
		router, err = matches.New(subcontext(env.Context), matches.Options{
			Game:  matches.Game{Seats: seats, Accept: Accept, Away: playersAway},
			Level: o.MatchLevel, MaxMatches: o.MaxMatches, Elsewhere: func(match string) string { return elsewhere(w, match) },
		})
	}
	first, done := w.NewContext()
	env.Context.OnEnd(func() { done(); stopHosting(w) })
	return errors.Join(err, eachFrame(first, func() {
		done()
		err := o.listen(w, o.Host, router)
		if err == nil && o.Bots > 0 {
			listener := ports.Get(w).listener
			dialer := listener.Dialer()
			env.Context.OnEnd(dialer.Close)
			err = o.startBots(env, dialer, listener.Address())
		}
		if err != nil {
			w.Handle().Stop(err)
		}
	}))
}

func playersAway(w *entity.World) (n int) {
	for _, p := range Players(w) {
		if p.Away {
			n++
		}
	}
	return n
}

func elsewhere(w *entity.World, match string) string {
	for place := range PlaceBus.All(w) {
		if address := place(match); address != "" {
			return address
		}
	}
	return ""
}

func (o *online) listen(w *entity.World, address string, router *matches.Router) error {
	p := ports.Get(w)
	if p.listener != nil {
		return fmt.Errorf("the game is hosted at %s already; call Leave first", p.listener.Address())
	}
	p.closing.Wait() // it may have the same port
	listener, err := transport.Listen(transport.ListenOptions{Address: address, Access: o.Access, Limits: o.Limits, Conditions: o.Line, Logger: w.Logger()})
	if err != nil {
		return fmt.Errorf("the game cannot be hosted at %q: %w", address, err)
	}
	ctx, end := w.NewContext()
	p.listener, p.router, p.address, p.end = listener, router, o.PublicAddress, end
	if p.address == "" && !listener.Address().IsUnspecified() {
		p.address = listener.Address().String()
	}
	ctx.OnEnd(func() {
		p.listener = nil
		listener.Shut()
		p.closing.Go(listener.Close)
	})
	w.Logger().Info("hosting", "address", listener.Address().String(), "tls", o.Access.CertFile != "")
	return eachFrame(ctx, func() { p.admit(w) })
}

func (p *port) admit(w *entity.World) {
	for range arrivalsInAFrame {
		switch a := p.listener.Next(); {
		case a == nil:
			return
		case p.router != nil:
			p.router.Place(a, p.listener.Room() == 0)
		case a.Match != "":
			a.Refuse("this server has one match, with no name; join it by HOST:PORT alone")
		default:
			if c := a.Seat(""); c != nil {
				Accept(w, c)
			}
		}
	}
}

func stopHosting(w *entity.World) {
	if p := ports.Get(w); p.listener != nil {
		p.end()
	}
}

func hosting(w *entity.World) (s HostStatus, ok bool) {
	p := ports.Get(w)
	if p.listener == nil {
		return s, false
	}
	if s.Address = p.address; p.router == nil {
		return s, true
	}
	room := p.listener.Room()
	s.Seats = p.router.Game.Seats
	s.Matches, s.FreeSeats = p.router.List()
	s.FreeSeats = min(s.FreeSeats, room)
	s.FreeMatches = min(p.router.Room(), (room-s.FreeSeats+s.Seats-1)/s.Seats)
	return s, true
}
