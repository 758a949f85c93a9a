package multiplayer_test

import (
	"errors"
	"fmt"
	"log"
	"log/slog"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer"
)

// A menu hosts a game, and another joins it. Port 0 is any free one.
func ExampleHost() {
	start := func() *app.App {
		a, err := app.Start(app.Config{Modules: []gem.Source{input.Gem.Source(), multiplayer.Gem.Source()}, Logger: slog.New(slog.DiscardHandler)})
		if err != nil {
			log.Panic(err)
		}
		return a
	}
	first, second := start(), start()
	defer first.Stop()
	defer second.Stop()
	host, guest := first.World(), second.World()

	address, err := multiplayer.Host(host, "0")
	if err != nil {
		log.Panic(err)
	}
	err = multiplayer.Join(guest, address, multiplayer.JoinOptions{Name: "Ann"})

	for err == nil && len(multiplayer.Players(host)) < 2 {
		time.Sleep(app.DefaultStep)
		err = errors.Join(first.Tick(app.DefaultStep), second.Tick(app.DefaultStep))
	}
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(multiplayer.Players(host)[1].Name, "has joined")
	// Output: Ann has joined
}

var move = input.NewAction("Move")

// A Brain makes every bot run to the right.
type Brain struct{}

var BrainType = entity.Define(Brain{}, entity.Descriptor{UUID: "{6A0D93E1-58B4-4C27-9F3E-D21B7C84A506}", Kind: entity.WorldSystem})

func (*Brain) Activate(ctx entity.Context) error {
	return multiplayer.BotBus.Connect(ctx, func(bot int) {
		move.Steer(ctx.World(), 1, 0) // or look at the world first
	})
}
