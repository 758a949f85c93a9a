package entity

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/property"
)

// A restore replaces what a world holds with an image. All that can be refused
// is found while planning, which changes nothing.
type restore struct {
	w       *World
	image   *image.World
	columns []restoredColumn // by type
	outcome image.Outcome

	compositions []restoredComposition // as in the image
	entities     []restored
	systems      []restoredSystem
	kept         []ID // the running system components that go on running
	sections     []savedSection
}

// A restoredColumn is the saved values of one type.
type restoredColumn struct {
	info         *typeInfo // nil if it is missing
	first        pointer
	next         int
	saved, state *values.Plan // the fields that have a saved value, and the state among those
}

type restoredComposition struct {
	*composition
	from []int // for each part, the index of the saved one
}

// A restored is an entity of the image.
type restored struct {
	*image.Entity
	id     ID
	values []pointer // one for each part that it has now
}

// Restore replaces what the world holds with an image that has passed its Check,
// for package snapshot, which tells the rules. It takes the image's types, with nil
// for one that is missing, and their values. An error leaves the world untouched,
// unless it stops the world.
func (w *World) Restore(from *image.World, types []Type, columns []image.Column) (image.Outcome, error) {
	if err := w.replaceable(); err != nil {
		return image.Outcome{}, err
	}
	x := &restore{w: w, image: from, columns: make([]restoredColumn, len(types))}
	for i, t := range types {
		if t != nil && !t.Descriptor().Transient {
			x.columns[i] = newRestoredColumn(t.info(), columns[i])
		}
	}
	if err := x.plan(); err != nil {
		return image.Outcome{}, err
	}
	w.bringBack(x.run)
	return x.outcome, w.handle.Err()
}

func (w *World) replaceable() error {
	switch failure := w.handle.Err(); {
	case w.phase >= closing:
		return ErrWorldEnded
	case w.phase != running || !w.atRest():
		return errors.New("a world can be restored or rewound only between ticks, by its owner")
	case failure != nil:
		return fmt.Errorf("the world has failed, so restore into a new one: %w", failure)
	default:
		return nil
	}
}

// bringBack runs the part of a restore or a rewind that cannot be undone. A
// failure stops the world.
func (w *World) bringBack(run func() error) {
	var err error
	w.phase = restoring
	panicked := Catch(func() { err = run() })
	w.phase = running
	w.fail(cmp.Or(panicked, err))
}

func newRestoredColumn(t *typeInfo, c image.Column) restoredColumn {
	if !c.Values.IsValid() {
		return restoredColumn{info: t}
	}
	saved := func(path string, _ *property.Field) bool { return c.Saved == nil || c.Saved[path] }
	state := func(path string, f *property.Field) bool { return f.State && saved(path, f) }
	return restoredColumn{info: t, first: c.Values.UnsafePointer(), saved: values.CompileSome(t.described, saved), state: values.CompileSome(t.described, state)}
}

// take returns the next value, or nil if the type is missing.
func (c *restoredColumn) take() pointer {
	if c.info == nil {
		return nil
	}
	c.next++
	return c.saved.At(c.first, c.next-1)
}

func (x *restore) plan() error {
	for _, saved := range x.image.Compositions {
		c, err := x.compose(saved)
		if err != nil {
			return err
		}
		x.compositions = append(x.compositions, c)
	}
	var systems []restored
	var taken, all []pointer
	x.entities = make([]restored, 0, len(x.image.Entities))
	for i := range x.image.Entities {
		saved := &x.image.Entities[i]
		c := x.compositions[saved.Composition]
		taken = taken[:0]
		for _, p := range x.image.Compositions[saved.Composition].Parts {
			taken = append(taken, x.columns[p.Type].take())
		}
		if all = all[len(all):]; cap(all) < len(c.from) {
			all = make([]pointer, 0, 4*MaxComponents)
		}
		for _, i := range c.from {
			all = append(all, taken[i])
		}
		switch e := (restored{saved, ID(x.image.ID(*saved)), all}); {
		case c.system:
			systems = append(systems, e)
		case c.invalid != nil && saved.State != image.Constructed:
			return x.w.registry.Advise(c.check(cmp.Or(x.image.Names[saved.Name], e.id.String())))
		default:
			x.entities = append(x.entities, e)
		}
	}
	return cmp.Or(x.planSections(), x.planSystems(systems))
}

// compose leaves out the parts whose type is missing, and sorts the rest as
// their types now ask.
func (x *restore) compose(saved image.Composition) (c restoredComposition, err error) {
	var parts []part
	for _, p := range saved.Parts {
		t := x.columns[p.Type].info
		if t == nil {
			continue
		}
		if kind := t.descriptor.Kind; kind.singleton() != saved.System || kind == Section {
			return c, changedKind(t)
		}
		parts = append(parts, part{info: t, id: ComponentID(p.ID), serial: p.Serial, nth: p.Nth})
	}
	c.composition = newComposition(parts, saved.System, nil)
	for _, p := range c.parts {
		c.from = append(c.from, slices.IndexFunc(saved.Parts, func(other image.Part) bool { return other.Serial == p.serial }))
	}
	return c, x.w.checkEditing(c.composition)
}

func changedKind(t *typeInfo) error {
	return fmt.Errorf("%w: %s is now a %v component, which it was not when it was saved; give it a new UUID", ErrWrongKind, t.Name(), t.descriptor.Kind)
}

func (x *restore) planSections() error {
	for _, i := range x.image.Sections {
		s := savedSection{info: x.columns[i].info, value: x.columns[i].take()}
		if s.info == nil {
			continue
		}
		if s.info.attach == nil {
			return changedKind(s.info)
		}
		if value, ok := s.info.stored.Box(s.value).(interface{ Check() error }); ok {
			if err := value.Check(); err != nil {
				return fmt.Errorf("the section %s: %w", s.info.Name(), err)
			}
		}
		x.sections = append(x.sections, s)
	}
	return nil
}

func (x *restore) run() error {
	w := x.w
	epochs := x.survivors()
	w.phase = clearing
	w.destroyEntities()
	w.endSystems(slices.DeleteFunc(slices.Clone(w.systems), func(id ID) bool { return slices.Contains(x.kept, id) }))
	w.Flush()

	w.phase = restoring
	x.restoreIDs()
	x.restoreEntities()
	x.constructSystems()
	for id, epoch := range epochs {
		if r := w.record(id); r != nil {
			r.epoch = epoch
		}
	}
	w.loadSections(x.sections)
	err := x.startSystems()
	if err == nil {
		err = x.startEntities()
	}
	if x.outcome.Lost = w.finishSections(x.sections); err != nil {
		return err
	}
	x.outcome.Buses = w.restoreBuses(x.image.Buses)
	return w.source.UnmarshalBinary(x.image.Random)
}

// survivors returns the epochs of the entities that the image has too, by id and
// name, so that an [Entity] of one stays alive. Any other is dead from now on.
func (x *restore) survivors() map[ID]uint32 {
	epochs := map[ID]uint32{}
	for _, saved := range x.image.Entities {
		id := ID(x.image.ID(saved))
		if r := x.w.record(id); r != nil && *r.name == x.image.Names[saved.Name] {
			epochs[id] = r.epoch
		}
	}
	return epochs
}

// apply undoes what Init did to the saved fields.
func (x *restore) apply(e restored, stateOnly bool) {
	r, c := x.w.record(e.id), x.compositions[e.Composition]
	for i := range c.parts {
		p, column := &c.parts[i], &x.columns[x.image.Compositions[e.Composition].Parts[c.from[i]].Type]
		switch {
		case r == nil || r.composition.indexOfSerial(p.serial) < 0: // another's Init has removed it
		case stateOnly:
			column.state.Copy(x.w.cell(e.id, p), e.values[i])
		default:
			column.saved.Copy(x.w.cell(e.id, p), e.values[i])
		}
	}
}

func (x *restore) startEntities() error {
	return x.w.start(len(x.entities), func(i int) (ID, State) {
		e := x.entities[i]
		return e.id, [...]State{Constructed, Initialized, Initialized, Active}[e.State]
	}, func() {
		for _, e := range x.entities {
			x.apply(e, false)
		}
	})
}

// start brings n entities back to their saved states: it initialises all, sets
// their values again, and then activates them in turn.
func (w *World) start(n int, saved func(i int) (ID, State), setValues func()) error {
	for _, step := range [...]transition{toInitialized, toActive} {
		if step == toActive {
			setValues()
		}
		for i := range n {
			id, state := saved(i)
			if r := w.record(id); r != nil && (state == Active || state == Initialized && step == toInitialized) {
				if err := w.request(id, r, step); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
