package multiplayer

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
)

// A game is what the worlds of an application share.
type game struct {
	config  config
	host    gem.Host
	main    *entity.World
	catalog schema.Catalog
}

// A node is one world's part in a game. It is alone until it serves or joins.
type node struct {
	*game
	world  *entity.World
	roster *roster
	frame  uint32        // counts paused ones too
	step   time.Duration // zero before the first frame
	always bool          // [tick.AlwaysBus] is being dispatched
	idle   bool          // see [SetIdle]

	server *server
	client *client
	// leaving is set from a call of [Leave] until the end of the frame, when next begins, if there is one.
	leaving bool
	next    *client

	types    uint64 // the registry's count of changes, when versions was made
	versions []wire.Version
	controls controls
	rpcs     map[uint32]*procedure
	closed   LinkStats // of the links that have ended
}

var nodes = entity.NewLocal(func(*entity.World) **node { return new(*node) })

// nodeOf returns nil in a world without the Gem.
func nodeOf(w *entity.World) *node {
	if w == nil {
		return nil
	}
	return *nodes.Get(w)
}

func (g *game) attach(ctx entity.Context) error {
	w := ctx.World()
	n := &node{game: g, world: w, roster: rosters.Get(w), rpcs: map[uint32]*procedure{}}
	slot := nodes.Get(w)
	*slot = n
	ctx.OnEnd(func() {
		n.goOffline()
		*slot = nil
	})
	late := subcontext(ctx)
	return cmp.Or(
		tick.SystemBus.Connect(ctx, n),
		tick.Bus.WithOrder(tick.OrderInput).Connect(ctx, tick.Func(n.runInput)),
		tick.AlwaysBus.WithOrder(math.MinInt32).Connect(ctx, tick.Func(n.afterRules)),
		tick.AlwaysBus.WithOrder(math.MaxInt32).Connect(late, tick.Func(n.endFrame)),
		prefab.LevelBus.Connect(ctx, func(_ prefab.Ref, in prefab.Instance) { n.roster.addLevel(in.Root) }),
		prefab.LevelStartedBus.Connect(ctx, func(prefab.Ref) {
			if n.client == nil { // so that no picture or save has the level without its players
				n.tendPlayers()
			}
		}),
	)
}

// OnSystemTick begins a frame.
func (n *node) OnSystemTick() {
	if isClosed(n.world.Handle().Stopping()) {
		n.goOffline() // while the port is still open, to say why
		return
	}
	n.frame, n.roster.saved = n.frame+1, false
	if err := n.readTypes(); err != nil {
		n.world.Handle().Stop(err)
		return
	}
	if n.client != nil {
		return
	}
	if n.server != nil && n.step != 0 {
		n.server.receive()
	}
	n.tendPlayers()
}

// runInput is the tick of the world that has the authority.
func (n *node) runInput(t tick.Time) {
	if n.client != nil {
		return
	}
	n.controls.refresh(n)
	var local input.Frame
	if n.roster.find(localPlayer) != nil && !n.idle {
		local = input.Current(n.world)
	}
	n.controls.run(0, input.Frame{}, t.Delta)
	for _, id := range n.roster.all {
		switch {
		case id == localPlayer:
			n.controls.run(id, local, t.Delta)
		case n.sessionOf(id) != nil:
			n.sessionOf(id).runInput(t.Delta)
		default:
			n.controls.run(id, input.Frame{}, t.Delta)
		}
	}
}

func (n *node) afterRules(t tick.Time) {
	n.step, n.always = time.Duration(math.Round(t.Delta*float64(time.Second))), true
	if n.client != nil && n.step > 0 {
		n.client.runFrame()
	}
}

func (n *node) endFrame(tick.Time) {
	if n.always = false; n.server != nil && n.step > 0 {
		if err := n.server.publish(); err != nil {
			n.world.Handle().Stop(err)
		}
	}
}

// frames returns the number of frames in a time, rounded up.
func (n *node) frames(d time.Duration) uint32 {
	step := cmp.Or(n.step, time.Second/60)
	return uint32(min((d+step-1)/step, math.MaxInt32))
}

// readTypes checks the registered types when they have changed, even in a game for one.
func (n *node) readTypes() (err error) {
	registry := n.world.Registry()
	if n.versions != nil && n.types == registry.Changes() {
		return nil
	}
	n.types = registry.Changes()
	if n.versions, err = n.catalog.Versions(registry); err != nil {
		return err
	}
	n.versions = append(n.versions, wire.Version{Name: "list of actions in input.json", Hash: schema.Hash(fmt.Sprint(input.Actions(n.world)))})
	for _, e := range eventsOf(registry) {
		if e.err != nil {
			return e.err
		}
		n.versions = append(n.versions, wire.Version{Name: "bus " + e.name, Hash: uint64(e.form)})
	}
	return n.controls.readTypes(registry)
}

// goOffline ends the links of a world that stops. They end as if they had broken, so that
// the other side tries again, if the game may go on: from a snapshot, or after a failure.
func (n *node) goOffline() {
	if s := n.server; s != nil {
		for _, client := range s.sessions {
			if !n.roster.saved && n.world.Handle().Err() == nil {
				client.hangUp("the server has shut down")
			}
		}
		s.close("")
	}
	if n.client != nil {
		n.client.hangUp()
	}
}

// Leave ends w's part in an online game, for good. A client gives up its player's place,
// and is left with none of the server's entities. A server sends its players away.
func Leave(w *entity.World) {
	n := nodeOf(w)
	if n == nil {
		return
	}
	n.switchTo(nil)
}

// switchTo ends the node's part in a game, and begins a client if one is given. One that is
// online waits until the frame is over, as it may be called from what it takes apart.
func (n *node) switchTo(next *client) {
	_, listening := hosting(n.world)
	switch n.next = next; {
	case n.leaving:
	case n.client == nil && n.server == nil && !listening:
		n.beginNext()
	default:
		n.leaving = true
		tick.AfterStep(n.world, func() {
			if n.server != nil {
				n.server.close("the host has ended the game")
			}
			if stopHosting(n.world); n.client != nil {
				n.client.leave(nil)
			}
			n.leaving = false
			n.beginNext()
		})
	}
}

func (n *node) beginNext() {
	if n.client, n.next = n.next, nil; n.client != nil {
		tick.SetFollowing(n.world, true)
	}
}
