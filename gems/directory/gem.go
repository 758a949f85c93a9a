// Package directory is the Directory Gem. It lets a player join any of a game's
// servers, and be sent to one that has room, or that has the match they name.
//
// There is no central list. Each server broadcasts its own entry through the Relay
// Gem, keeps those that it hears, and forgets one that is not repeated.
package directory

import (
	"cmp"
	"errors"
	"sync"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/metrics/meter"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/relay/relayed"
)

// Gem declares the module, which only a dedicated server loads.
var Gem = gem.Declare("Directory.Server", func() *gem.Module { return new(gem.Module) }, gem.OnInitialize(initialize))

const (
	announceEvery = time.Second
	forgetAfter   = 3 * time.Second
)

var entryBus = relayed.NewBus[entry]("Directory")

var errNoAddress = errors.New("the Directory Gem cannot tell players where this server is, since it listens on every interface; " +
	"put its name and port in /Multiplayer/PublicAddress")

// A directory belongs to the main world's goroutine.
type directory struct {
	world   *entity.World
	others  table
	due     time.Time          // of the next announcement
	servers func() meter.Gauge // made in a frame, since Metrics may be loaded later
}

func initialize(env *gem.Environment) error {
	if env.Kind != gem.Server {
		return nil
	}
	d := &directory{world: env.Context.World(), others: table{}}
	d.servers = sync.OnceValue(func() meter.Gauge {
		return meter.NewGauge(d.world, meter.Series{Name: "facet_directory_other_servers", Help: "Other servers that are in the directory."})
	})
	return cmp.Or(entryBus.Connect(env.Context, d.hear), multiplayer.PlaceBus.Connect(env.Context, d.place), app.FrameBus.Connect(env.Context, d.onFrame))
}

// own returns this server's entry, unless it has no matches to share out.
func (d *directory) own() (e entry, ok bool) {
	s, _ := multiplayer.Hosting(d.world)
	return entry{Address: s.Address, Seats: s.Seats, FreeSeats: s.FreeSeats, FreeMatches: s.FreeMatches, Matches: fingerprints(s.Matches)}, s.Seats > 0
}

func (d *directory) onFrame(f app.Frame) {
	if f.Start.Before(d.due) {
		return
	}
	d.due = f.Start.Add(announceEvery)
	d.others.forget(f.Start.Add(-forgetAfter), func(address string) { d.world.Logger().Warn("a server has left the directory", "address", address) })
	d.servers().Set(float64(len(d.others)))
	switch e, ok := d.own(); {
	case !ok:
	case e.Address == "":
		d.world.Handle().Stop(errNoAddress)
	default:
		_ = entryBus.Broadcast(d.world, e) // the relay logs a failure, and the next may get through
	}
}

func (d *directory) hear(e entry) {
	if !e.valid() {
		return
	}
	if e.heard = time.Now(); d.others[e.Address] == nil {
		if len(d.others) >= maxServers {
			return
		}
		d.world.Logger().Info("a server has joined the directory", "address", e.Address)
		d.due = e.heard // so that it learns of this one at once
	}
	d.others[e.Address] = &e
}

func (d *directory) place(match string) string {
	own, _ := d.own()
	if best := d.others.choose(&own, match); best != &own {
		return best.Address
	}
	return ""
}
