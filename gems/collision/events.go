package collision

import (
	"iter"
	"slices"

	"github.com/facet-engine/facet/entity"
)

// An Event tells that a visitor, which has a solid collider, has entered or exited
// a trigger. Either entity may have been destroyed since.
type Event struct{ Trigger, Visitor entity.Entity }

// Events are sent once a tick, at tick.OrderPhysics: all exits and then all enters,
// by the ids of the trigger and the visitor. Each goes to the trigger's address and
// then to the visitor's. Every enter is followed by one exit, also when either side
// is deactivated or destroyed. A restore or a rewind sends neither.
var (
	EnterBus = entity.NewBus[func(Event)]("TriggerEnter")
	ExitBus  = entity.NewBus[func(Event)]("TriggerExit")
)

// Inside yields, by id, the active entities that have entered a trigger and not yet exited.
func Inside(trigger entity.Entity) iter.Seq[entity.Entity] {
	return func(yield func(entity.Entity) bool) { eachInside(trigger, yield) }
}

func eachInside(trigger entity.Entity, yield func(entity.Entity) bool) {
	if !trigger.Alive() {
		return
	}
	s := scenes.Get(trigger.World())
	for i, _ := findPair(s.pairs, key{Trigger: trigger.ID()}); i < len(s.pairs) && s.pairs[i].Trigger == trigger.ID(); i++ {
		if p := &s.pairs[i]; !s.hasEnded(p) && !yield(s.world.Entity(p.Visitor)) {
			return
		}
	}
}

// announce sends the events of a step.
func (s *scene) announce() {
	for _, k := range s.exits {
		s.send(ExitBus, k)
	}
	dropped := s.enters[:0]
	for _, k := range s.enters {
		if s.hasEnded(&pair{key: k}) || !s.hasBodies(k.Trigger) || !s.hasBodies(k.Visitor) {
			// A handler has stopped one: a coin that is taken has no second visitor.
			dropped = append(dropped, k)
		} else {
			s.send(EnterBus, k)
		}
	}
	if len(dropped) > 0 {
		s.pairs = slices.DeleteFunc(s.pairs, func(p pair) bool {
			_, found := slices.BinarySearchFunc(dropped, p.key, key.compare)
			return found
		})
		s.recount = true
	}
}

func (s *scene) send(bus entity.Bus[func(Event)], k key) {
	event := Event{s.world.Entity(k.Trigger), s.world.Entity(k.Visitor)}
	for _, id := range [...]entity.ID{k.Trigger, k.Visitor} {
		for handler := range bus.At(s.world, id) {
			handler(event)
		}
	}
}
