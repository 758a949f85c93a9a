package multiplayer_test

import (
	"errors"
	"flag"
	"maps"
	"testing"
	"testing/fstest"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/gemtest/nettest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

var seeds = flag.Int("seeds", 4, "the number of seeded runs of each test that has them")

// badLine is the line that the Gem must play well on.
var badLine = link.Conditions{Delay: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05}

var (
	moveAction = input.NewAction("Move")
	fireAction = input.NewAction("Fire")
)

// A Gunner walks, and shoots along X.
type Gunner struct {
	Speed    float64   `net:"all"`
	Velocity geom.Vec3 `facet:"state" net:"all,predict" step:"0.01"`
	Ammo     int       `facet:"state" net:"owner,predict"`
	Hits     int       `facet:"state" net:"all"`
	Motto    string    `facet:"state" net:"owner"`
	Secret   string    `facet:"state"`
	// NoRewind judges its shots by the present.
	NoRewind bool

	ctx           entity.Context
	inputs, again int
	shots         []entity.ID // what each hit, by the server's id
}

var gunnerType = entity.Define(Gunner{Speed: 5, Ammo: 1000}, entity.Descriptor{UUID: "{00000000-0000-4000-8000-0000000000A1}"})

func (g *Gunner) Activate(ctx entity.Context) error {
	g.ctx = ctx
	g.tell("Activate")
	return errors.Join(poke.Connect(ctx, func(int) { g.tell("RPC") }), poked.Connect(ctx, func(int) { g.tell("RPC") }))
}

func (g *Gunner) Deactivate(entity.Context) { g.tell("Deactivate") }

var (
	poke  = multiplayer.NewRPC[int]("Poke", multiplayer.OwnerToAuthority)
	poked = multiplayer.NewRPC[int]("Poked", multiplayer.AuthorityToClients)

	// gunnerBus lets a test act from within a gunner's code.
	gunnerBus = entity.NewWorldBus[func(place string, gunner entity.Entity)]("Gunner")
)

func (g *Gunner) tell(place string) {
	for handler := range gunnerBus.All(g.ctx.World()) {
		handler(place, g.ctx.Entity())
	}
}

func (g *Gunner) ProcessInput(in input.Frame, dt float64) {
	self, w := g.ctx.Entity(), g.ctx.World()
	if g.tell("ProcessInput"); tick.Replaying(w) {
		g.again++
	} else {
		g.inputs++
	}
	g.Velocity = in.Vector(moveAction).Scale(g.Speed)
	collision.Move(self, g.Velocity.Scale(dt))
	if !in.Pressed(fireAction) || g.Ammo == 0 {
		return
	}
	g.Ammo--
	window.Play(g.ctx, "shot.wav", 1)
	var hit collision.Hit
	shoot := func() {
		from := transform.Position(self)
		hit, _ = collision.Raycast(w, from, from.Add(geom.V3(50, 0, 0)), collision.Filter{Layers: collision.Layers(2)})
	}
	if g.NoRewind {
		shoot()
	} else {
		multiplayer.Rewind(self, shoot)
	}
	if hit.Entity.Alive() {
		g.Hits++
	}
	if !tick.Replaying(w) {
		g.shots = append(g.shots, multiplayer.ServerID(hit.Entity))
	}
}

// A Drone flies to and fro along Y, by the rules of the server.
type Drone struct {
	Velocity geom.Vec3
	Range    float64
	Fuel     float64 `facet:"state" net:"all,smooth,rewind" step:"0.001"`

	ticks int
}

var droneType = entity.Define(Drone{Range: 1e9}, entity.Descriptor{UUID: "{00000000-0000-4000-8000-0000000000A2}"})

func (d *Drone) Activate(ctx entity.Context) error {
	return tick.Bus.Connect(ctx, tick.Func(func(t tick.Time) {
		d.ticks++
		if y := transform.Position(ctx.Entity()).Y; y*d.Velocity.Y > 0 && max(y, -y) > d.Range {
			d.Velocity.Y = -d.Velocity.Y
		}
		d.Fuel -= d.Velocity.Len() * t.Delta
		transform.Move(ctx.Entity(), d.Velocity.Scale(t.Delta))
	}))
}

// Cargo has a field of each kind.
type Cargo struct {
	Label   string            `net:"all"`
	Count   int8              `net:"all"`
	Mask    uint64            `net:"all"`
	Open    bool              `net:"all"`
	Weight  float32           `net:"all"`
	Age     time.Duration     `net:"all" step:"0.1"`
	Tint    geom.Color        `net:"all"`
	Friend  entity.ID         `net:"all"`
	Route   []Stop            `net:"all"`
	Prices  map[string]int    `net:"all,rare"`
	Grudges map[entity.ID]int `facet:"state" net:"all"`
	Inner   struct {
		Shown  int `net:"all"`
		Hidden string
	}
	Neighbour entity.ID

	heard int
}

type Stop struct {
	At   entity.ID
	Wait [2]float64
}

var cargoType = entity.DefineData(Cargo{}, entity.Descriptor{UUID: "{00000000-0000-4000-8000-0000000000A3}"})

func (c *Cargo) OnReplicated(entity.Entity) { c.heard++ }

// A Boost is added to a gunner for a while.
type Boost struct {
	Extra float64 `net:"all"`

	self      entity.Entity
	startedAt float64
}

var boostType = entity.Define(Boost{}, entity.Descriptor{UUID: "{00000000-0000-4000-8000-0000000000A4}"})

func (b *Boost) Activate(ctx entity.Context) error {
	b.self, b.startedAt = ctx.Entity(), b.Extra
	return nil
}

func (b *Boost) ProcessInput(in input.Frame, dt float64) {
	collision.Move(b.self, in.Vector(moveAction).Scale(b.Extra*dt))
}

type Score struct {
	Points int `facet:"state" net:"all"`
}

var scoreType = entity.DefineData(Score{}, entity.Descriptor{UUID: "{00000000-0000-4000-8000-0000000000A5}", Kind: entity.WorldSystem})

var rangeGem = gem.Declare("Range", func() *gem.Module {
	return &gem.Module{Components: []entity.Type{gunnerType, droneType, cargoType, boostType}, SystemComponents: []entity.Type{scoreType}}
})

var rangeModules = []gem.Declaration{level.Gem, collision.Gem, window.Gem, rangeGem}

var rangeFiles = fstest.MapFS{
	"input.json": {Data: []byte(`{"Actions": {"Move": ["WASD"], "Fire": ["Space"]}}`)},
	"Gunner.prefab": {Data: []byte(`{"ContainerEntity": {"Name": "Gunner", "Components": [{"$type": "TransformComponent"}, {"$type": "Gunner"}, {"$type": "Persistent"},
		{"$type": "CharacterController", "Shape": "Sphere", "Radius": 0.4, "Planar": true, "Layer": 1, "Ignores": 6}]},
		"Entities": {"Hat": {"Name": "Hat", "Components": [{"$type": "TransformComponent"}]}, "Sight": {"Name": "Sight", "Components": [{"$type": "TransformComponent"}, {"$type": "TransientEntity"}]}}}`)},
	"Drone.prefab": {Data: []byte(`{"ContainerEntity": {"Name": "Drone", "Components": [{"$type": "TransformComponent"}, {"$type": "Drone"},
		{"$type": "Collider", "Shape": "Sphere", "Radius": 0.5, "Layer": 2}]}}`)},
	"Crate.prefab": {Data: []byte(`{"ContainerEntity": {"Id": "Box", "Name": "Crate", "Components": [{"$type": "TransformComponent"}, {"$type": "Cargo", "Label": "tea", "Neighbour": "Lid"}]},
		"Entities": {"Lid": {"Name": "Lid", "Components": [{"$type": "TransformComponent"}, {"$type": "Cargo", "Friend": "Box"}]}}}`)},
	"Block.prefab": {Data: []byte(`{"ContainerEntity": {"Name": "Block", "Components": [{"$type": "TransformComponent"}, {"$type": "Collider"}]}}`)},
	"Levels/Range.prefab": {Data: []byte(`{"Entities": {
		"Start": {"Name": "Start", "Components": [{"$type": "TransformComponent"}, {"$type": "PlayerStart", "Prefab": "Gunner.prefab", "Respawn": 1}]},
		"Menu": {"Name": "Menu", "Components": [{"$type": "TransformComponent"}, {"$type": "TransientEntity"}, {"$type": "Drone"}]},
		"Wall": {"Name": "Wall", "Components": [{"$type": "TransformComponent", "Transform Data": {"Translate": [-3.001, 0, 0]}, "IsStatic": true},
			{"$type": "Collider", "Size": [1, 20, 1]}]},
		"Map": {"Name": "Map", "Components": [{"$type": "TransformComponent", "Transform Data": {"Translate": [-2, 12, 0]}},
			{"$type": "Tiles", "Rows": ["#.#"], "Spawns": {"#": "Block.prefab"}}]}},
		"Instances": {"Crate": {"Source": "Crate.prefab"}}}`)},
	"Levels/Yard.prefab": {Data: []byte(`{"Entities": {"Gate": {"Name": "Gate", "Components": [
		{"$type": "TransformComponent", "Transform Data": {"Translate": [2, 2, 0]}}, {"$type": "PlayerStart", "Prefab": "Gunner.prefab"}]}}}`)},
}

type setting = map[string]any

func rangeOptions(seed uint64, settings setting) gemtest.Options {
	o := gemtest.Options{Assets: maps.Clone(rangeFiles), Level: "Range", Seed: seed, Settings: setting{}}
	for name, value := range settings {
		o.Settings["/Multiplayer/"+name] = value
	}
	return o
}

func newRange(t testing.TB, seed uint64, clients int, line link.Conditions, settings setting) *nettest.Match {
	t.Helper()
	return nettest.Options{Game: rangeOptions(seed, settings), Clients: clients, Line: line}.New(t, rangeModules...)
}

// activeNamed lists a world's active entities of a name.
func activeNamed(w *entity.World, name string) (found []entity.Entity) {
	for e := range w.Entities() {
		if e.Name() == name && e.State() == entity.Active {
			found = append(found, e)
		}
	}
	return found
}

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func correctionsOf(c *nettest.Client) int64 { return multiplayer.Totals(c.World()).Corrections }
