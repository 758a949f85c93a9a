// Package netgame is a small game for tests over real sockets: each player runs
// about among eight things that the server moves.
package netgame

import (
	"math"
	"strings"
	"testing/fstest"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// Level is the game's one level.
const Level = "level.prefab"

// Move is its one action.
const Move input.Action = "Move"

// Gem declares the module.
var Gem = gem.Declare("Game", func() *gem.Module { return &gem.Module{Components: []entity.Type{runnerType, drifterType}} })

// Assets returns the game's files.
func Assets() fstest.MapFS {
	var drifters []string
	for _, id := range "12345678" {
		drifters = append(drifters, `"`+string(id)+`": {"Id": "`+string(id)+`", "Components": [{"$type": "TransformComponent"}, {"$type": "Drifter", "Phase": `+string(id)+`}]}`)
	}
	return fstest.MapFS{
		"input.json":    {Data: []byte(`{"Actions": {"Move": ["WASD"]}}`)},
		"runner.prefab": {Data: []byte(`{"ContainerEntity": {"Name": "Runner", "Components": [{"$type": "TransformComponent"}, {"$type": "Runner"}]}}`)},
		Level: {Data: []byte(`{"ContainerEntity": {"Components": [{"$type": "TransformComponent"}, {"$type": "PlayerStart", "Prefab": "runner.prefab"}]},
			"Entities": {` + strings.Join(drifters, ",") + `}}`)},
	}
}

type runner struct{ self entity.Entity }

var runnerType = entity.Define(runner{}, entity.Descriptor{Name: "Runner", UUID: "{3E1A6C52-7B94-4D08-A2F5-90C4D7E81B36}"})

func (r *runner) Activate(ctx entity.Context) error {
	r.self = ctx.Entity()
	return nil
}

func (r *runner) ProcessInput(in input.Frame, dt float64) {
	transform.Move(r.self, in.Vector(Move).Scale(5*dt))
}

type drifter struct{ Phase float64 }

var drifterType = entity.Define(drifter{}, entity.Descriptor{Name: "Drifter", UUID: "{B85D20F7-4C13-49AE-8E67-1F3A5C9D0E42}"})

func (d *drifter) Activate(ctx entity.Context) error {
	return tick.Bus.Connect(ctx, tick.Func(func(t tick.Time) {
		y, x := math.Sincos(d.Phase + t.Elapsed.Seconds())
		transform.Move(ctx.Entity(), geom.V3(x, y, 0).Scale(3*t.Delta))
	}))
}
