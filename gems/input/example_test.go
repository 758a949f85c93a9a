package input_test

import (
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

var (
	Move   = input.NewAction("Move")
	Attack = input.NewAction("Attack")
)

type Hero struct {
	Speed  float64
	Swings int `facet:"state"`
	entity entity.Entity
}

func (h *Hero) Activate(ctx entity.Context) error {
	h.entity = ctx.Entity()
	return tick.Bus.Connect(ctx, h)
}

func (h *Hero) OnTick(t tick.Time) {
	w := h.entity.World()
	transform.Move(h.entity, Move.Vector(w).Scale(h.Speed*t.Delta))
	if Attack.Pressed(w) {
		h.Swings++
	}
}

var HeroType = entity.Define(Hero{Speed: 6}, entity.Descriptor{UUID: "{3F9A6C21-7D48-4B0E-A5C3-81E2D74B6F90}"})

var Gem = gem.Declare("Game", func() *gem.Module { return &gem.Module{Components: []entity.Type{HeroType}} })

func withBindings(text string) fstest.MapFS { return fstest.MapFS{"input.json": {Data: []byte(text)}} }

var project = withBindings(`{
	"Actions": {
		"Move": ["WASD", "Arrows", "LeftStick", "DPad", "Thumb"],
		"Attack": ["Space", "MouseLeft", "PadRightTrigger", "Fire"],
		"Turn": "KeyQ/KeyE",
		"Next": ["WheelUp"]
	},
	"TouchSticks": {"Thumb": [0, 0, 0.5, 1]},
	"TouchButtons": {"Fire": [0.5, 0.5, 1, 1]}
}`)

func TestHeroWalksAndSwings(t *testing.T) {
	w := gemtest.Options{Assets: project}.New(t, input.Gem, Gem)
	hero := w.Spawn("Hero", HeroType.New())
	Move.Steer(w.World(), 1, 0)
	Attack.Tap(w.World())
	w.Step(60)
	Move.Release(w.World())

	frames, err := input.Play(w.World(), `
		30 Move=0,1
		1  Attack
		10 # wait`)
	if err != nil {
		t.Fatal(err)
	}
	w.Step(frames)
	if at := transform.Position(hero); !near(at, 6, 3) || HeroType.Get(hero).Swings != 2 {
		t.Errorf("the hero is at %v after %d swings", at, HeroType.Get(hero).Swings)
	}
}

func askForKey(ctx entity.Context) {
	input.NextKey(ctx, func(key input.Key) {
		if err := Attack.RebindKey(ctx.World(), key); err != nil {
			ctx.Logger().Warn("rebinding", "error", err)
		}
	})
}
