package entity_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/facet-engine/facet/entity"
)

type (
	Position struct{ X, Y float64 }
	Velocity struct{ X, Y float64 }
	Armor    struct{ Rating int }
)

var (
	PositionType = entity.DefineData(Position{}, entity.Descriptor{UUID: "{3D1F6A52-8C0B-4E57-A1D9-5B7E20C4F8A6}"})
	VelocityType = entity.DefineData(Velocity{}, entity.Descriptor{UUID: "{B84C07E9-21D5-4F3A-8E66-9A0D4C7B1F32}"})

	ArmorType = entity.DefineData(Armor{Rating: 2}, entity.Descriptor{
		UUID:     "{E5A93B70-6F48-4C21-B0D7-3C8F1E5A9D04}",
		Requires: []entity.Service{"HealthService"},
	})
)

func ExampleTemplate() {
	world := entity.NewWorld(entity.Options{})
	defer world.Close()

	arrows, err := entity.NewTemplate("Arrow", PositionType.New(), VelocityType.With(Velocity{X: 30}))
	if err != nil {
		log.Panic(err)
	}
	arrow, err := arrows.Create(world)
	if err != nil {
		log.Panic(err)
	}
	PositionType.Get(arrow).Y = 2 // none of its code has run yet
	err = arrow.Activate()

	fmt.Println(arrow.Name(), arrow.State(), *PositionType.Get(arrow), err)
	// Output: Arrow active {0 2} <nil>
}

func ExampleEntity_Change() {
	world := entity.NewWorld(entity.Options{})
	defer world.Close()
	knight, _ := world.Spawn("Knight", HealthType.New())
	health := knight.Components()[0]

	fmt.Println(knight.Add(ArmorType.New()))
	fmt.Println(knight.Remove(health.ID))

	stronger := HealthType.With(Health{Max: 200})
	fmt.Println(knight.Change([]entity.ComponentID{health.ID}, []entity.Component{stronger}))
	// Output:
	// <nil>
	// entity "Knight": Armor requires HealthService, which nothing on it provides; add a component that provides it
	// <nil>
}

func ExampleTypeOf_Add() {
	world := entity.NewWorld(entity.Options{})
	defer world.Close()
	knight, _ := world.Spawn("Knight", HealthType.New())

	err := ArmorType.Add(knight, Armor{Rating: 5})
	fmt.Println(*ArmorType.Get(knight), err)
	err = ArmorType.Remove(knight)
	fmt.Println(knight.Has(ArmorType), knight.State(), err)
	// Output:
	// {5} <nil>
	// false active <nil>
}

func ExampleTemplate_SpawnMany() {
	world := entity.NewWorld(entity.Options{})
	defer world.Close()
	arrows, _ := entity.NewTemplate("Arrow", PositionType.New())

	err := arrows.SpawnMany(world, 1000, func(i int, e entity.Entity) { PositionType.Get(e).X = float64(i) })
	resting := entity.NewQuery1(world, PositionType, entity.Without(VelocityType))
	err = errors.Join(err, VelocityType.AddAll(resting, Velocity{X: 30}))
	fmt.Println(resting.Len(), world.Count(VelocityType), err)
	entity.NewQuery1(world, VelocityType).DestroyAll()
	fmt.Println(world.Len())
	// Output:
	// 0 1000 <nil>
	// 0
}

func ExampleWorld_Rewind() {
	world := entity.NewWorld(entity.Options{})
	defer world.Close()
	arrow, _ := world.Spawn("Arrow", PositionType.New())

	var before, after entity.Checkpoint
	err := world.Checkpoint(&before)
	PositionType.Get(arrow).X = 30
	err = errors.Join(err, world.Checkpoint(&after), world.Rewind(&before))
	fmt.Println(PositionType.Get(arrow).X, before.Hash() == after.Hash(), err)

	for d := range entity.Differences(&before, &after) {
		fmt.Println(d.Name, d.Kind, d.Fields()[0].Name)
	}
	// Output:
	// 0 false <nil>
	// Arrow value changed X
}

func ExampleQuery2() {
	world := entity.NewWorld(entity.Options{})
	defer world.Close()
	arrow, _ := world.Spawn("Arrow", PositionType.New(), VelocityType.With(Velocity{X: 30}))
	const dt = 0.5

	movers := entity.NewQuery2(world, PositionType, VelocityType, entity.Without(HealthType))
	for row := range movers.All() {
		position, velocity := row.Get()
		position.X += velocity.X * dt
	}
	for span := range movers.Slices() {
		positions, velocities := span.Get()
		for i := range positions {
			positions[i].X += velocities[i].X * dt
		}
	}
	for block := range movers.Blocks() {
		positions, velocities := block.Get()
		for i := range block.Rows() {
			positions[i].X += velocities[i].X * dt
		}
	}
	fmt.Println(PositionType.Get(arrow).X)
	// Output: 45
}

func ExampleQuery2_Parallel() {
	world := entity.NewWorld(entity.Options{})
	defer world.Close()
	for speed := range 1000 {
		_, _ = world.Spawn("Arrow", PositionType.New(), VelocityType.With(Velocity{X: float64(speed)}))
	}

	movers := entity.NewQuery2(world, PositionType, VelocityType)
	movers.Parallel(func(span entity.Span2[Position, Velocity], later *entity.Deferred) {
		positions, velocities := span.Get()
		for i, id := range span.IDs() {
			if positions[i].X += velocities[i].X; positions[i].X >= 100 {
				later.Destroy(id)
			}
		}
	})
	fmt.Println(movers.Len(), "still fly")
	// Output: 100 still fly
}

func ExampleContext_Go() {
	world := entity.NewWorld(entity.Options{})
	defer world.Close()
	ctx, _ := world.NewContext()
	findPath := func(context.Context) []string { return []string{"gate", "keep"} }

	ctx.Go(func(cancelled context.Context) func() {
		path := findPath(cancelled)         // on another goroutine
		return func() { fmt.Println(path) } // on the world's, unless ctx has ended
	})

	<-world.Handle().Posted()
	world.RunQueue()
	// Output: [gate keep]
}

func Example_lifecycleEvents() {
	world := entity.NewWorld(entity.Options{})
	defer world.Close()

	ctx, _ := world.NewContext()
	_ = entity.WorldLifecycleBus.Connect(ctx, func(e entity.Entity, event entity.Event) {
		fmt.Println(e.ID(), event)
	})
	knight, _ := world.Spawn("Knight", HealthType.New())
	knight.Destroy()
	// Output:
	// [1.1] initialized
	// [1.1] activated
	// [1.1] deactivating
	// [1.1] destroying
	// [1.1] destroyed
}
