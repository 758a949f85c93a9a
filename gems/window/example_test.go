package window_test

import (
	"fmt"
	"log"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

type Knight struct {
	Health float64

	ctx entity.Context
}

var KnightType = entity.Define(Knight{Health: 1}, entity.Descriptor{
	UUID: "{3E8F6A14-92C7-4D05-B1E3-7A5C0D9F4B26}", Requires: []entity.Service{"SpriteService"},
})

func (k *Knight) Activate(ctx entity.Context) error {
	k.ctx = ctx
	return window.DrawBus.Connect(ctx, k.draw)
}

func (k *Knight) draw(c *window.Canvas) {
	c.Layer = 10
	above := c.Position(k.ctx.Entity()).Add(geom.V2(-0.5, 0.6))
	c.Rect(above, geom.V2(k.Health, 0.1), geom.RGB(1, 0, 0))

	c.OnScreen = true
	c.Text(geom.V2(20, 20), window.Text{Text: fmt.Sprintf("Health %.0f%%", 100*k.Health)})
}

func (k *Knight) Hurt() {
	k.Health -= 0.25
	window.SpriteType.Get(k.ctx.Entity()).Play("flinch")
	window.Play(k.ctx, "Sounds/ouch.wav", 1)
}

func Example() {
	world := entity.NewWorld(entity.Options{})
	defer world.Close()
	knight, err := world.Spawn("Knight", transform.At(geom.V3(3, 2, 0)), KnightType.New(), window.SpriteType.With(window.Sprite{
		Sheet:      window.Sheet{Image: "Art/knight.png", FrameWidth: 16, FrameHeight: 16},
		Animations: map[string]window.Animation{"walk": {Frames: []int{0, 1, 2, 1}, Rate: 8}, "flinch": {Frames: []int{3, 0}, Once: true}},
		Animation:  "walk",
	}))
	if err != nil {
		log.Panic(err)
	}
	test, _ := world.NewContext()

	_ = window.EffectBus.Connect(test, func(e window.Effect) { fmt.Println(e.By.Name(), "plays", e.File) })
	KnightType.Get(knight).Hurt()
	var canvas window.Canvas
	canvas.Collect(world)
	fmt.Println(canvas.Figures[1].Text.Text)
	// Output:
	// Knight plays Sounds/ouch.wav
	// Health 75%
}
