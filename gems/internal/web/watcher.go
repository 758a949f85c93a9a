package web

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// restFactor keeps one page from taking more than a quarter of a world's time.
const restFactor = 3

// maxHeld is as many keys as package input lets be down.
const maxHeld = 256

// A Watcher shows one running world to one page, and remembers what that page has.
// It belongs to the world's goroutine. The zero value has shown nothing.
type Watcher struct {
	// Key, if set, gives the page's id for an entity. One for which it gives none is numbered.
	Key func(entity.ID) string

	sent      map[entity.ID]Entity
	canvas    debugdraw.Canvas
	inspected string
	details   *Details
	notBefore time.Time
	held      []input.Key
}

// Do carries out the commands that any running world offers.
func (v *Watcher) Do(w *entity.World, p *Page, r Request) (any, error) {
	var args struct {
		Entity string
		Key    input.Key
		Down   bool
	}
	if err := json.Unmarshal(r.Args, &args); err != nil {
		return nil, err
	}
	switch r.Command {
	case "frame":
		if start := time.Now(); start.After(v.notBefore) {
			p.Send(v.Frame(w))
			v.notBefore = time.Now().Add(restFactor * time.Since(start))
		}
	case "inspect":
		v.inspected, v.details = args.Entity, nil
	case "key":
		input.Send(w, input.Event{Key: args.Key, Down: args.Down})
		v.held = slices.DeleteFunc(v.held, func(k input.Key) bool { return k == args.Key })
		if args.Down && len(v.held) < maxHeld {
			v.held = append(v.held, args.Key)
		}
	default:
		return nil, r.Unknown()
	}
	return nil, nil
}

// Release lets go of the keys that the page holds down.
func (v *Watcher) Release(w *entity.World) {
	for _, key := range v.held {
		input.Send(w, input.Event{Key: key})
	}
	v.held = nil
}

// Frame returns how the world differs from what the page was last sent.
func (v *Watcher) Frame(w *entity.World) Update {
	figures := v.draw(w)
	u := Update{Reset: v.sent == nil, Frame: new(tick.Now(w).Frame)}
	if u.Reset {
		v.sent = map[entity.ID]Entity{}
	}
	for id, old := range v.sent {
		if !w.Entity(id).Alive() {
			u.Removed = append(u.Removed, old.ID)
			delete(v.sent, id)
		}
	}
	for e := range w.Entities() {
		now := Entity{ID: v.key(e.ID()), Name: e.Name(), Position: Vector(transform.Position(e)), Figures: figures[e.ID()]}
		if parent := transform.Parent(e); parent.Alive() {
			now.Parent = v.key(parent.ID())
		}
		if e.State() != entity.Active {
			now.Start = "inactive"
		}
		if old, ok := v.sent[e.ID()]; !ok || !same(old, now) {
			v.sent[e.ID()] = now
			u.Entities = append(u.Entities, now)
		}
		if now.ID != v.inspected {
			continue
		}
		if details := v.inspect(e); !reflect.DeepEqual(details, v.details) {
			u.Details, v.details = details, details
		}
	}
	return u
}

// same compares what can change in a running world.
func same(a, b Entity) bool {
	return a.Name == b.Name && a.Parent == b.Parent && a.Position == b.Position && a.Start == b.Start && slices.Equal(a.Figures, b.Figures)
}

func (v *Watcher) key(id entity.ID) string {
	if id == 0 {
		return ""
	}
	if v.Key != nil && v.Key(id) != "" {
		return v.Key(id)
	}
	return "#" + strconv.FormatUint(uint64(id), 10)
}

func (v *Watcher) draw(w *entity.World) map[entity.ID][]Figure {
	v.canvas.Figures = v.canvas.Figures[:0]
	v.canvas.Collect(w)
	figures := make(map[entity.ID][]Figure, len(v.sent))
	for _, f := range v.canvas.Figures {
		figures[f.Entity] = append(figures[f.Entity], NewFigure(f))
	}
	return figures
}

func (v *Watcher) inspect(e entity.Entity) *Details {
	d := &Details{ID: v.key(e.ID()), Components: []Component{}}
	for _, c := range e.Components() {
		if c.Type == prefab.MemberType {
			continue
		}
		if t, ok := c.Value.(*transform.Component); ok {
			// Its properties say where the entity started, not where it is.
			now := *t
			now.Place(t.Local())
			c.Value = &now
		}
		values := map[string]string{}
		for _, f := range c.Type.Struct().Fields {
			if !f.State || c.Type != entity.Type(transform.Type) {
				values[f.Name] = encode(f.Type, reflect.ValueOf(c.Value).Elem().FieldByIndex(f.Index), v.key)
			}
		}
		at := len(d.Components)
		if c.Type == entity.Type(transform.Type) {
			at = 0 // where it is while editing
		}
		d.Components = slices.Insert(d.Components, at, Component{
			Key: strconv.FormatUint(uint64(c.ID), 10), Name: Label(c.Type), Type: c.Type.Descriptor().UUID,
			State: "live", Values: values,
		})
	}
	return d
}
