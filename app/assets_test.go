package app_test

import (
	"slices"
	"testing"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/tick"
)

func TestEveryWorldHearsOfAChangedAssetBeforeItsNextFrame(t *testing.T) {
	a, err := app.Start(app.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Stop()
	var heard []string
	listen := func(world string, w *entity.World) {
		ctx, _ := w.NewContext()
		_ = gem.AssetBus.Connect(ctx, func(name string) { heard = append(heard, world+" "+name) })
		_ = tick.Bus.Connect(ctx, tick.Func(func(tick.Time) { heard = append(heard, world+" ticks") }))
	}
	listen("main", a.World())
	ctx, _ := a.World().NewContext()
	_ = app.WorldAddedBus.Connect(ctx, listen)
	if _, err := a.StartWorld(app.WorldConfig{Name: "match"}); err != nil {
		t.Fatal(err)
	}
	a.AssetChanged("a.lua")
	if err := a.Tick(app.DefaultStep); err != nil {
		t.Fatal(err)
	}
	if want := []string{"main a.lua", "main ticks", "match a.lua", "match ticks"}; !slices.Equal(heard, want) {
		t.Errorf("heard %q, want %q", heard, want)
	}
}
