// Package lua is the Lua Gem. It runs components that are Lua scripts, written as
// for O3DE:
//
//	world.Spawn("Door", lua.New("Scripts/Door.lua", map[string]any{"Speed": 2}))
//
// All that scripts hold is in the world's snapshots, checkpoints and hash. A mistake
// or a spent budget stops one script, and is logged; see [Faults]. A script that is
// saved under facet run --watch or in the editor takes over at once; see [Swap].
package lua

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/lua/internal/stored"
	"github.com/facet-engine/facet/property"
)

// Gem declares the module.
var Gem = gem.Declare("Lua", func() *gem.Module {
	return &gem.Module{Components: []entity.Type{Type, section}, Check: checkAll, CheckComponent: checkComponent}
}, gem.OnInitialize(initialize))

func initialize(env *gem.Environment) error {
	_, err := readLimits(env.Settings)
	return cmp.Or(err, watch(env.Context), app.WorldAddedBus.Connect(env.Context, func(_ string, w *entity.World) {
		ctx, _ := w.NewContext() // it lasts as long as the world
		_ = watch(ctx)           // fails only once the world has closed
	}))
}

func watch(ctx entity.Context) error {
	return gem.AssetBus.Connect(ctx, func(name string) { section.Get(ctx.World()).changed(name) })
}

const componentName = "LuaScript"

// Type is the type of the component that runs a script. An entity can have several.
var Type = entity.Define(Component{}, entity.Descriptor{
	Name: componentName, UUID: "{3B6E0C52-8F1D-4A79-B2C4-5D90E7A1F638}", Category: "Scripting",
	Description: "Runs a Lua script", Dependent: []entity.Service{"TransformService", "TagService"},
})

// A Component runs a script for as long as its entity is active.
type Component struct {
	Script property.Asset `doc:"A .lua file"`
	// Properties is an object of the values that replace the script's defaults.
	Properties property.Verbatim[entity.ID]
}

// New returns a component that runs a script, with values for some of its properties.
// A value is a bool, a number, a string, one of geom's vectors, rotations and colours,
// an entity.ID, a prefab.Ref, a slice of those, or for a group another such map. New
// panics on any other.
func New(script string, properties map[string]any) entity.Component {
	c := Component{Script: property.Asset(script)}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if err := c.set(name, properties[name]); err != nil {
			panic(fmt.Errorf("the property %s of %s: %w", name, script, err))
		}
	}
	return Type.With(c)
}

func (c *Component) set(name string, value any) error {
	values, err := stored.Read(c.Properties)
	if err != nil {
		return err
	}
	if values[name], err = stored.Plain(value); err != nil {
		return err
	}
	c.Properties, err = stored.Write(values)
	return err
}

// Activate starts the script. If that fails, the entity is activated all the same.
func (c *Component) Activate(ctx entity.Context) error {
	if c.Script != "" && !ctx.World().Editing() {
		runtimeOf(ctx).activate(ctx, c)
	}
	return nil
}

// Deactivate calls the script's OnDeactivate, and forgets its state.
func (c *Component) Deactivate(ctx entity.Context) {
	if !ctx.World().Editing() {
		runtimeOf(ctx).deactivate(ctx)
	}
}

// A Fault is why a script has been stopped.
type Fault struct {
	File    string
	Line    int // zero if it is about the whole file
	Entity  entity.Entity
	Message string
}

func (f *Fault) Error() string {
	where := f.File
	if f.Line > 0 {
		where += fmt.Sprint(":", f.Line)
	}
	return fmt.Sprintf("%s: entity %q: %s", where, f.Entity.Name(), f.Message)
}

// Faults lists the scripts of w that are stopped. Each starts again when its file is
// saved, or when its entity is next activated.
func Faults(w *entity.World) (faults []*Fault) {
	for _, r := range section.Get(w).runtimes() {
		for _, in := range r.sorted() {
			if in.Fault != nil {
				faults = append(faults, in.fault())
			}
		}
	}
	return faults
}
