package multiplayer

import (
	"bytes"
	"reflect"
	"slices"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/tick"
)

// An event is a bus that a server repeats on its clients, as it does sound effects: an
// offered world bus of func(T), where the struct T has fields tagged net:"event". So a Gem
// needs no import for it.
type event struct {
	*procedure
	bus     entity.DynamicBus
	subject []int // the first field that is an entity, if any: only who sees that is told
}

func eventsOf(registry *entity.Registry) (events []event) {
	for _, bus := range registry.Buses() {
		h := bus.Handler
		if bus.Address != nil || h.Kind() != reflect.Func || h.NumIn() != 1 || h.NumOut() != 0 || h.In(0).Kind() != reflect.Struct {
			continue
		}
		e, marked := event{bus: bus}, false
		for f := range h.In(0).Fields() {
			if f.Tag.Get("net") == "event" && f.IsExported() {
				if marked = true; e.subject == nil && (f.Type == reflect.TypeFor[entity.Entity]() || f.Type == reflect.TypeFor[entity.ID]()) {
					e.subject = f.Index
				}
			}
		}
		if marked {
			e.procedure = newProcedure("bus", bus.Name, AuthorityToClients, h.In(0))
			events = append(events, e)
		}
	}
	return events
}

// listenToEvents calls hear with each event of ctx's world, and lets the node deliver them.
func listenToEvents(ctx entity.Context, hear func(event, reflect.Value)) error {
	n := nodeOf(ctx.World())
	for _, e := range eventsOf(ctx.World().Registry()) {
		if e.err != nil {
			return e.err
		}
		e.deliver = func(w *entity.World, _ entity.ID, argument reflect.Value) {
			for handler := range e.bus.At(w, nil) {
				handler.Call([]reflect.Value{argument})
			}
		}
		n.rpcs[e.key] = e.procedure
		err := e.bus.Connect(ctx, nil, reflect.MakeFunc(e.bus.Handler, func(arguments []reflect.Value) []reflect.Value {
			hear(e, arguments[0])
			return nil
		}))
		if err != nil {
			return err
		}
	}
	return nil
}

func (e event) subjectOf(w *entity.World, argument reflect.Value) entity.Entity {
	if e.subject != nil {
		switch subject := argument.FieldByIndex(e.subject).Interface().(type) {
		case entity.Entity:
			return subject
		case entity.ID:
			return w.Entity(subject)
		}
	}
	return entity.Entity{}
}

// forward sends an event of the game's rules. What [tick.AlwaysBus] raises, or an entity's
// Deactivate of it, each machine raises for itself.
func (s *server) forward(e event, argument reflect.Value) {
	subject := e.subjectOf(s.world, argument)
	if s.always || subject.State() == entity.Deactivating {
		return
	}
	if slices.Contains(s.world.Systems(), subject) {
		subject = entity.Entity{}
	}
	s.callClients(wire.Call{Name: e.key, Form: e.form, Entity: subject.ID(), Argument: new(schema.Codec).Append(nil, argument)}, true)
}

// A firedEvent is one that a client has raised itself, as when it predicts a shot. If
// the server's follows, that is the same one.
type firedEvent struct {
	frame    uint32
	key      uint32
	argument []byte
}

// firedMemory is how long a client waits for the server's.
const firedMemory = 2 * time.Second

func (c *client) noteEvent(e event, argument reflect.Value) {
	if c.repeating || tick.Replaying(c.world) {
		return
	}
	c.forgetFired()
	codec := schema.Codec{Out: c.mirror.ServerID}
	c.fired = append(c.fired, firedEvent{c.frame, e.key, codec.Append(nil, argument)})
}

func (c *client) forgetFired() {
	for len(c.fired) > 0 && c.frame-c.fired[0].frame > c.frames(firedMemory) {
		c.fired = c.fired[1:]
	}
}

func (c *client) hasFired(call wire.Call) bool {
	c.forgetFired()
	i := slices.IndexFunc(c.fired, func(f firedEvent) bool { return f.key == call.Name && bytes.Equal(f.argument, call.Argument) })
	if i >= 0 {
		c.fired = slices.Delete(c.fired, i, i+1)
	}
	return i >= 0
}
