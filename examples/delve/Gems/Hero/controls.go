package hero

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
)

// The actions that work a hero. Their keys are in input.json.
var (
	Move   = input.NewAction("Move")
	Attack = input.NewAction("Attack")
	Dash   = input.NewAction("Dash")
)

// ControlsService is what [Controls] provides.
const ControlsService entity.Service = "ControlsService"

// Controls is what a hero's player wants in this frame. The hero's other
// components read it, and never the devices.
type Controls struct {
	Move   geom.Vec3 `facet:"state"`
	Attack bool      `facet:"state"`
	Dash   bool      `facet:"state"`
}

// ControlsType is the component type of [Controls].
var ControlsType = entity.DefineData(Controls{}, entity.Descriptor{
	UUID: "{6CC893BF-3987-4614-9BF4-CA4806A1DDBD}", Category: "Hero",
	Description: "What the player wants in this frame",
	Provides:    []entity.Service{ControlsService}, Incompatible: []entity.Service{ControlsService},
})

// LocalPlayer fills its entity's [Controls] from this machine's devices.
type LocalPlayer struct{}

// LocalPlayerType is the component type of [LocalPlayer].
var LocalPlayerType = entity.Define(LocalPlayer{}, entity.Descriptor{
	UUID: "{485DA4BA-2EDA-4C5E-B30E-8A67420CA7A1}", Category: "Hero",
	Description: "Is played from this machine",
	Requires:    []entity.Service{ControlsService},
})

// Activate reads the actions at the start of each tick.
func (*LocalPlayer) Activate(ctx entity.Context) error {
	w, controls := ctx.World(), ControlsType.Get(ctx.Entity())
	return tick.Bus.WithOrder(tick.OrderInput).Connect(ctx, tick.Func(func(tick.Time) {
		*controls = Controls{Move: Move.Vector(w), Attack: Attack.Down(w), Dash: Dash.Pressed(w)}
	}))
}
