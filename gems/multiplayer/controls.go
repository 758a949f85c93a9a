package multiplayer

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/tick"
)

// An InputProcessor is a component that a player works. Its type must be registered.
//
// ProcessInput is called once for each frame of its owner's input, at [tick.OrderInput]:
// on the owner's client at once, on the server when the input arrives, and on the client
// again after a correction. So that all three agree, it should depend only on the input,
// on dt, on the pose and on fields tagged predict. It must not read the clock.
//
// While the owner is silent it is given empty frames. If the entity has no owner, it gets
// the input of the server's own player, or if it is transient, that of each machine's.
type InputProcessor interface {
	ProcessInput(in input.Frame, dt float64)
}

// SetIdle says whether this machine's player is away from the controls, as in a menu that
// the other players do not wait for. Meanwhile that player's entities get empty frames.
// The actions themselves still work, for the menu to read.
func SetIdle(w *entity.World, idle bool) {
	if n := nodeOf(w); n != nil {
		n.idle = idle
	}
}

// A Listener is a component that hears, on a client, when the server has changed any of
// its net fields while the entity is active.
type Listener interface {
	OnReplicated(e entity.Entity)
}

// controls knows which entities of a world take input.
type controls struct {
	types         []entity.Type
	listed, found []entity.ID // the active entities of each type in turn: when they were last listed, and now
	entities      []controlled
	byPlayer      map[PlayerID][]controlled
}

type controlled struct {
	entity      entity.Entity
	composition entity.Composition
	player      PlayerID
	transient   bool
	processors  []entity.ComponentID // in activation order
}

func takesInput(t entity.Type) bool {
	return reflect.PointerTo(t.Struct().Go).Implements(reflect.TypeFor[InputProcessor]())
}

func checkProcessInput(t entity.Type) error {
	if _, has := reflect.PointerTo(t.Struct().Go).MethodByName("ProcessInput"); has && !takesInput(t) {
		return fmt.Errorf("component %s: ProcessInput would never be called; give it the parameters (in input.Frame, dt float64), and no result", t.Name())
	}
	return nil
}

func (c *controls) readTypes(registry *entity.Registry) error {
	*c = controls{}
	for _, t := range registry.Types() {
		if t.Descriptor().Kind != entity.Standard {
			continue
		}
		if err := checkProcessInput(t); err != nil {
			return err
		}
		if takesInput(t) {
			c.types = append(c.types, t)
		}
	}
	return nil
}

func (c *controls) takes(t entity.Type) bool { return slices.Contains(c.types, t) }

// refresh lists the entities again if any has come, gone or changed.
func (c *controls) refresh(n *node) {
	c.found = c.found[:0]
	for _, t := range c.types {
		c.found = n.world.Select(c.found, t)
	}
	if slices.Equal(c.found, c.listed) && !slices.ContainsFunc(c.entities, func(old controlled) bool {
		return old.entity.Composition() != old.composition || n.workerOf(old.entity) != old.player
	}) {
		return
	}
	c.listed = append(c.listed[:0], c.found...)
	slices.Sort(c.found)
	c.entities, c.byPlayer = c.entities[:0], map[PlayerID][]controlled{}
	for _, id := range slices.Compact(c.found) {
		e := n.world.Entity(id)
		found := controlled{entity: e, composition: e.Composition(), player: n.workerOf(e), transient: e.Has(entity.TransientType)}
		for _, component := range e.Components() {
			if c.takes(component.Type) {
				found.processors = append(found.processors, component.ID)
			}
		}
		c.entities = append(c.entities, found)
	}
	slices.SortStableFunc(c.entities, func(a, b controlled) int { return cmp.Compare(a.turn(), b.turn()) })
	for _, e := range c.entities {
		c.byPlayer[e.player] = append(c.byPlayer[e.player], e)
	}
}

// turn orders entities in the same way on every machine, so that a prediction holds.
func (c *controlled) turn() int {
	if c.transient {
		return math.MaxInt
	}
	return ServerID(c.entity).Index()
}

// run gives a frame of input to a player's entities.
func (c *controls) run(player PlayerID, in input.Frame, dt float64) {
	for _, own := range c.byPlayer[player] {
		if own.transient && tick.Replaying(own.entity.World()) { // no correction has set it back
			continue
		}
		for _, id := range own.processors {
			component, _ := own.entity.Component(id) // the one before may have removed it
			if p, ok := component.Value.(InputProcessor); ok && own.entity.State() == entity.Active {
				p.ProcessInput(in, dt)
			}
		}
	}
}

func (c *controls) drives(e entity.Entity) bool { return slices.ContainsFunc(c.types, e.Has) }
