package collision_test

import (
	"fmt"
	"log"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

const (
	Walls collision.Layer = iota
	Monsters
)

type Purse struct{ Coins int }

type Coin struct{}

func (*Coin) Activate(ctx entity.Context) error {
	return collision.EnterBus.Connect(ctx, func(e collision.Event) {
		if purse := PurseType.Get(e.Visitor); purse != nil {
			purse.Coins++
			e.Trigger.Destroy()
		}
	})
}

var (
	PurseType = entity.DefineData(Purse{}, entity.Descriptor{UUID: "{1D7B40E9-5C26-4A83-B9F1-7E04C3A6D852}"})
	CoinType  = entity.Define(Coin{}, entity.Descriptor{UUID: "{6F92C1A5-08DE-47B3-8C64-B1A5F93E270D}"})
)

func Example() {
	a, err := app.Start(app.Config{Modules: []gem.Source{builtin.Gem.Source(), collision.Gem.Source()}})
	if err != nil {
		log.Fatal(err)
	}
	defer a.Stop()
	world := a.World()
	spawn := func(name string, x, y float64, components ...entity.Component) entity.Entity {
		e, err := world.Spawn(name, append(components, transform.At(geom.V3(x, y, 0)))...)
		if err != nil {
			log.Print(err)
		}
		return e
	}

	spawn("Wall", 2, 0, collision.Solid(collision.Box(1, 10, 1)))
	spawn("Coin", 1, 3, collision.Trigger(collision.Sphere(0.3)), CoinType.New())
	hero := spawn("Hero", 0, 0, collision.TopDown(collision.Sphere(0.5)), PurseType.New())
	ghoul := spawn("Ghoul", 4, 3, collision.Collider{Shape: collision.Sphere(0.5), Layer: Monsters}.New())

	motion := collision.Move(hero, geom.V3(3, 3, 0))
	fmt.Printf("%.2f %s\n", motion.Position, motion.Obstacle.Entity.Name()) // {1.00 3.00 0.00} Wall

	if err := tick.Step(world, app.DefaultStep); err != nil {
		log.Print(err)
	}
	fmt.Println(PurseType.Get(hero).Coins)

	fmt.Println(collision.Sees(ghoul, hero, collision.Layers(Walls))) // false

	arrow, flight := transform.World(hero), geom.V3(100, 0, 0)
	if hit, ok := collision.Sweep(world, collision.Sphere(0.1), arrow, flight, collision.Filter{Except: hero.ID()}); ok {
		fmt.Printf("%s after %.1f\n", hit.Entity.Name(), hit.Distance) // Wall after 0.4
	}

	if err := collision.Edit(ghoul, func(c *collision.Collider) { c.Ignores = collision.Layers(Walls) }); err != nil {
		log.Print(err)
	}

	monsters := collision.Filter{Layers: collision.Layers(Monsters)}
	for hit := range collision.Overlap(world, collision.Sphere(3), transform.World(hero), monsters) {
		hit.Entity.Destroy()
	}
	fmt.Println(ghoul.Alive())
	// Output:
	// {1.00 3.00 0.00} Wall
	// 1
	// false
	// Wall after 0.4
	// false
}
