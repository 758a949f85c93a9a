package editor_test

import (
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
)

type (
	Team   struct{}
	Weapon struct{ Damage float64 }
)

var (
	TeamType = entity.DefineData(Team{}, entity.Descriptor{
		UUID: "{6B0F6F0C-3E0B-4C52-9A57-0D1B7C5E2A11}", Provides: []entity.Service{"TeamService"},
	})
	WeaponType = entity.DefineData(Weapon{Damage: 10}, entity.Descriptor{
		UUID: "{6B0F6F0C-3E0B-4C52-9A57-0D1B7C5E2A12}", Requires: []entity.Service{"TeamService"},
	})
	Combat = gem.Declare("Combat", func() *gem.Module { return &gem.Module{Components: []entity.Type{TeamType, WeaponType}} })
)

func Example() {
	assets := fstest.MapFS{"level.prefab": {Data: []byte("{}")}}
	a, err := app.Start(app.Config{Host: gem.Host{Kind: gem.Editor, Assets: assets}, Modules: []gem.Source{Combat.Source()}})
	if err != nil {
		log.Panic(err)
	}
	defer a.Stop()
	level, err := editor.Open(a, "level.prefab", editor.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer level.Close()

	change, err := level.CreateEntity("", "Turret")
	if err != nil {
		log.Panic(err)
	}
	turret := change.Created[0]
	show := func() {
		for _, c := range level.Components(turret)[1:] { // after the transform
			fmt.Println(c.Key, "is", c.Status)
			for _, need := range c.Missing {
				fmt.Println("  it lacks", need.Service, "from", need.Providers[0].Name())
			}
		}
	}
	for _, name := range []string{"Weapon", "Team"} {
		if _, _, err := level.AddComponent(turret, name); err != nil {
			log.Panic(err)
		}
		show()
	}
	fmt.Println("undo:", level.UndoLabel())
	// Output:
	// Weapon is pending
	//   it lacks TeamService from Team
	// Team is live
	// Weapon is live
	// undo: Add Team
}

// start opens an empty level, beside a prefab of a cannon.
func start() (*app.App, *editor.Document) {
	assets := fstest.MapFS{
		"level.prefab": {Data: []byte("{}")},
		"cannon.prefab": {Data: []byte(`{"ContainerEntity": {"Id": "ContainerEntity", "Name": "Cannon", "Components": {
			"Team": {"$type": "Team", "Id": 1}, "Weapon": {"$type": "Weapon", "Id": 2, "Damage": 40}}}}`)},
	}
	a, err := app.Start(app.Config{Host: gem.Host{Kind: gem.Editor, Assets: assets}, Modules: []gem.Source{Combat.Source()}})
	if err != nil {
		log.Panic(err)
	}
	level, err := editor.Open(a, "level.prefab", editor.Options{})
	if err != nil {
		log.Panic(err)
	}
	return a, level
}

func ExampleDocument_Batch() {
	a, level := start()
	defer a.Stop()

	change, err := level.Batch("Build a battery", func() error {
		for range 3 {
			if _, err := level.Place("cannon.prefab", ""); err != nil {
				return err // and those already placed are taken back
			}
		}
		return nil
	})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(level.UndoLabel(), "made", len(change.Created))
	if _, err := level.Undo(); err != nil {
		log.Panic(err)
	}
	fmt.Println(string(level.Bytes()))
	// Output:
	// Build a battery made 3
	// {}
}

func ExampleDocument_Overrides() {
	a, level := start()
	defer a.Stop()
	change, err := level.Place("cannon.prefab", "")
	if err != nil {
		log.Panic(err)
	}
	cannon := change.Created[0]

	if _, err := level.SetProperty(cannon, "Weapon", "Damage", []byte("75")); err != nil {
		log.Panic(err)
	}
	for _, o := range level.Overrides(cannon) {
		fmt.Printf("%s %s: %s to %s\n", o.Component, o.Property, o.Old, o.New)
		if _, err := level.Revert(cannon, o.Path); err != nil {
			log.Panic(err)
		}
	}
	fmt.Println(len(level.Overrides(cannon)), "left")
	// Output:
	// Weapon Damage: 40.0 to 75.0
	// 0 left
}

func ExampleDocument_Play() {
	a, level := start()
	defer a.Stop()
	change, err := level.Place("cannon.prefab", "")
	if err != nil {
		log.Panic(err)
	}

	for range 2 {
		play, err := level.Play(1)
		if err != nil {
			log.Panic(err)
		}
		if err := play.Step(time.Second / 60); err != nil {
			log.Panic(err)
		}
		weapon := WeaponType.Get(play.Entity(change.Created[0]))
		fmt.Println(weapon.Damage)
		weapon.Damage = 0 // which the level never sees
		play.Stop()
	}
	// Output:
	// 40
	// 40
}
