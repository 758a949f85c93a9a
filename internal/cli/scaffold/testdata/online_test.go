package game

import (
	"os"
	"testing"
	"time"

	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/gemtest/nettest"
)

func TestOneOfTwoPlayersTakesACoin(t *testing.T) {
	m := nettest.Options{
		Game:    gemtest.Options{Assets: os.DirFS("../.."), Level: "main"},
		Clients: 2,
		Line:    link.Conditions{Delay: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05},
	}.New(t, level.Gem, collision.Gem, window.Gem, Gem)
	ann, bob := m.Clients[0], m.Clients[1]

	Move.Steer(ann.World(), 1, 0)
	m.Step(60)
	Move.Release(ann.World())
	m.Step(60)
	if a, b := HeroType.Get(ann.Avatar()).Coins, HeroType.Get(bob.Avatar()).Coins; a != 1 || b != 0 {
		t.Errorf("Ann has %d coins and Bob %d, want 1 and 0", a, b)
	}

	level.Pause(m.Server.World()) // so that the slimes stand still
	m.Step(60)
	m.CheckInSync()
}
