package level_test

import (
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/userdata"
)

var (
	Confirm = input.NewAction("Confirm")
	Menu    = input.NewAction("Menu")
)

type Title struct{}

func (Title) Activate(ctx entity.Context) error {
	w := ctx.World()
	return tick.Bus.Connect(ctx, tick.Func(func(tick.Time) {
		switch {
		case !Confirm.Pressed(w):
		case level.HasSave(w, "auto"):
			level.Continue(w, "auto")
		default:
			level.Load(w, "Cellar")
		}
	}))
}

type PauseMenu struct{}

func (PauseMenu) Activate(ctx entity.Context) error {
	return tick.AlwaysBus.Connect(ctx, tick.Func(func(tick.Time) {
		if Menu.Pressed(ctx.World()) {
			level.TogglePause(ctx.World())
		}
	}))
}

func takeStairs(w *entity.World) {
	level.Switch(w, "Crypt")
	level.Save(w, "auto") // of the crypt, as requests go in order
}

// A Torch burns down, by a tick and by a timer.
type Torch struct {
	Ticks, Seconds int `facet:"state"`
}

func (t *Torch) Activate(ctx entity.Context) error {
	tick.Every(ctx, "burn", 1e9, func() { t.Seconds++ })
	return tick.Bus.Connect(ctx, tick.Func(func(tick.Time) { t.Ticks++ }))
}

var TorchType = entity.Define(Torch{}, entity.Descriptor{UUID: "{5A1C8E72-0B36-4F9D-8C47-2E6D1B93A7F1}"})

var types = []entity.Type{
	TorchType,
	entity.Define(Title{}, entity.Descriptor{UUID: "{5A1C8E72-0B36-4F9D-8C47-2E6D1B93A7F2}"}),
	entity.Define(PauseMenu{}, entity.Descriptor{UUID: "{5A1C8E72-0B36-4F9D-8C47-2E6D1B93A7F3}"}),
}

var Gem = gem.Declare("Game", func() *gem.Module { return &gem.Module{Components: types} })

func TestSaveQuitAndContinue(t *testing.T) {
	game := gemtest.Options{Assets: project, Level: "Title", UserData: new(userdata.Store)}
	first := game.New(t, input.Gem, level.Gem, Gem)
	Confirm.Tap(first.World())
	first.Step(100)
	takeStairs(first.World())
	first.Step(1)

	second := game.New(t, input.Gem, level.Gem, Gem)
	Confirm.Tap(second.World())
	second.Step(1)
	if !level.IsLoaded(second.World(), "Crypt") {
		t.Errorf("it continued in %s", level.Current(second.World()))
	}
	first.Step(90)
	second.Step(90)
	if a, b := hash(t, first.World()), hash(t, second.World()); a != b {
		t.Error("the continued game differs from the one that went on")
	}
}
