package multiplayer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
)

// Gem declares the module. It needs the Input Gem.
var Gem = gem.Declare("Multiplayer", func() *gem.Module {
	return &gem.Module{
		Components:     []entity.Type{PlayerStartType, ReplicationType, rosters},
		Buses:          []entity.AnyBus{PlayerBus},
		CheckComponent: checkComponent,
	}
}, gem.OnInitialize(initialize))

// ErrNotEnabled reports the use of the network in an application without the Gem.
var ErrNotEnabled = errors.New("the Multiplayer Gem is not loaded; run facet gem enable Multiplayer, or in a test give multiplayer.Gem to gemtest")

// config is the setting /Multiplayer, but for what is about sockets.
type config struct {
	MaxPlayers int
	// Grace is how long a player who has lost the link keeps their place.
	Grace time.Duration
	// Timeout is the silence after which a link counts as lost.
	Timeout time.Duration
	// UpdateRate is in updates a second, and Budget in bytes a second for each client.
	UpdateRate float64
	Budget     int
	// Interpolation is how far in the past a client shows the others.
	Interpolation time.Duration

	InterestRadius float64
	PositionStep   float64
	JumpDistance   float64
}

func readConfig(host gem.Host) (config, error) {
	c := config{
		MaxPlayers: 16, Grace: 30 * time.Second, Timeout: 5 * time.Second, UpdateRate: 30, Budget: 64 << 10,
		Interpolation: 100 * time.Millisecond, PositionStep: 1.0 / 256, JumpDistance: 4,
	}
	err := host.Settings.Decode("/Multiplayer", &c)
	within := func(name string, v, least, most float64) {
		if err == nil && !(v >= least && v <= most) {
			err = fmt.Errorf("/Multiplayer/%s is %v; give a number from %v to %v", name, v, least, most)
		}
	}
	within("MaxPlayers", float64(c.MaxPlayers), 1, 10_000)
	within("Grace", c.Grace.Seconds(), 0, 86_400)
	within("Timeout", c.Timeout.Seconds(), 1, 86_400)
	within("UpdateRate", c.UpdateRate, 5, 60)
	within("Budget", float64(c.Budget), 1000, 100e6)
	within("Interpolation", c.Interpolation.Seconds(), 0, 0.5)
	within("InterestRadius", c.InterestRadius, 0, 1e9)
	within("PositionStep", c.PositionStep, 1e-6, 1000)
	within("JumpDistance", c.JumpDistance, c.PositionStep, 1e9)
	return c, err
}

func initialize(env *gem.Environment) error {
	cfg, err := readConfig(env.Host)
	if err != nil {
		return err
	}
	shared := &game{config: cfg, host: env.Host, main: env.Context.World()}
	if !shared.main.Editing() {
		err = shared.attach(env.Context)
	}
	if err := cmp.Or(err, app.WorldAddedBus.Connect(env.Context, func(_ string, w *entity.World) {
		ctx, _ := w.NewContext() // it lasts as long as the world
		_ = shared.attach(ctx)   // fails only once the world has closed
	})); err != nil {
		return err
	}
	return goOnline(env, cfg)
}

func checkComponent(_ fs.FS, c entity.Component) error {
	_, err := new(schema.Catalog).Plan(c.Type)
	return cmp.Or(err, checkProcessInput(c.Type))
}
