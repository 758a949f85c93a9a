package entity

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/facet-engine/facet/entity/internal/store"
)

// MaxComponents is how many components one entity can hold.
const MaxComponents = 1024

// A part is one component of a composition.
type part struct {
	info   *typeInfo
	id     ComponentID
	serial uint32 // identifies it to its contexts
	nth    uint16 // which of its type's columns holds it
	first  bool   // of its type, in activation order
}

func (p *part) component(at pointer) Component {
	return Component{Type: p.info.self, ID: p.id, Value: p.info.stored.Box(at)}
}

// A composition lists an entity's components. The list never changes, and is
// shared by all the entities that have it.
type composition struct {
	parts   []part // in activation order, unless invalid
	invalid *ServiceError
	key     string    // equal for equal lists
	editor  *typeInfo // an editor component among the parts, if any

	inert     bool // no part has a lifecycle method
	system    bool
	transient bool // the entity is not saved

	// Only a world's own copy has these; see entities.own.
	layout        *store.Layout
	adds, removes []edge
}

// newComposition sorts parts, and gives a column to each whose serial is among the
// fresh. Unmet services only make the result invalid.
func newComposition(parts []part, system bool, fresh map[uint32]pointer) *composition {
	c := &composition{parts: parts, system: system, inert: !system}
	if !system { // those are sorted together, each on an entity of its own
		c.invalid = sortParts(parts, nil)
	}
	columns := map[*typeInfo][]uint16{}
	for i := range parts {
		if p := &parts[i]; fresh[p.serial] == nil {
			columns[p.info] = append(columns[p.info], p.nth)
		}
	}
	var key []byte
	for i := range parts {
		p := &parts[i]
		if fresh[p.serial] != nil {
			for p.nth = 0; slices.Contains(columns[p.info], p.nth); {
				p.nth++
			}
			columns[p.info] = append(columns[p.info], p.nth)
		}
		p.first = c.indexOfType(p.info) == i
		key = p.appendKey(key)
		if p.info.descriptor.Kind == Editor {
			c.editor = p.info
		}
		c.inert = c.inert && p.info.inert()
		c.transient = c.transient || p.info.self == Type(TransientType) || system && p.info.descriptor.Transient
	}
	if c.key = string(key); system {
		c.key = "\x00" + c.key // no type has that number
	}
	return c
}

// appendKey appends what tells a part from any other.
func (p *part) appendKey(key []byte) []byte {
	for _, n := range [...]uint64{uint64(p.info.stored.Number()), uint64(p.id), uint64(p.serial), uint64(p.nth)} {
		key = binary.AppendUvarint(key, n)
	}
	return key
}

// compose returns the composition of the parts kept from c and the components
// added, and for each part the value to copy, or nil if it is kept. A nil c is a
// new entity. It fails on a malformed component.
func (c *composition) compose(kept []part, added []Component) (*composition, []pointer, error) {
	if len(kept)+len(added) > MaxComponents {
		return nil, nil, fmt.Errorf("%w: an entity holds at most %d components; spread them over several", ErrLimit, MaxComponents)
	}
	next, sources, born := composition{parts: kept}, map[uint32]pointer{}, uint32(0)
	for _, component := range added {
		p, value, err := newPart(component)
		if err != nil {
			return nil, nil, err
		}
		if kind := p.info.descriptor.Kind; kind != Standard && kind != Editor {
			return nil, nil, fmt.Errorf("%w: %s is a system component, which no entity can hold; list it among its module's system components", ErrWrongKind, p.info.Name())
		}
		if next.indexOfID(p.id) >= 0 {
			p.id = 0
		}
		if c == nil && !p.info.descriptor.Transient { // a transient part must not renumber the others
			born++
			p.serial = born
		} else {
			p.serial = cmp.Or(c, &noComponents).serialFor(p.info, &next)
		}
		next.parts, sources[p.serial] = append(next.parts, p), value
	}
	next.giveIDs(c != nil)
	composed := newComposition(next.parts, false, sources)
	values := make([]pointer, len(composed.parts))
	for i, p := range composed.parts {
		values[i] = sources[p.serial]
	}
	return composed, values, nil
}

// serialFor returns the serial of a component that is added to a live entity. It
// follows from the type, so that the order of additions makes no new compositions.
func (c *composition) serialFor(t *typeInfo, next *composition) uint32 {
	serial := 1<<29 + crc32.ChecksumIEEE(t.uuid[:])>>3
	for c.indexOfSerial(serial) >= 0 || next.indexOfSerial(serial) >= 0 {
		serial++
	}
	return serial
}

// giveIDs numbers the parts that have no id. One that is added later comes after
// the others of its type.
func (c *composition) giveIDs(later bool) {
	for i := range c.parts {
		p := &c.parts[i]
		if p.id != 0 {
			continue
		}
		id := ComponentID(p.serial)
		for _, other := range c.parts {
			if later && other.info == p.info {
				id = max(id, other.id+1)
			}
		}
		for c.indexOfID(id) >= 0 {
			id++
		}
		p.id = id
	}
}

func newPart(c Component) (part, pointer, error) {
	if c.Type == nil {
		return part{}, nil, fmt.Errorf("%w: a component has no Type; make it with its type's New or With", ErrInvalidType)
	}
	t := c.Type.info()
	if t.err != nil {
		return part{}, nil, t.err
	}
	value := t.defaults
	if c.Value != nil {
		value = t.stored.Unbox(c.Value)
	}
	if value == nil {
		return part{}, nil, fmt.Errorf("%w: the Value of a %s is a %T; make it a pointer to a %v", ErrInvalidType, t.Name(), c.Value, t.stored.Go)
	}
	return part{info: t, id: c.ID}, value, nil
}

// born returns the indexes of the parts that decide a new entity's layout, in
// that layout's order. A transient part of a saved entity does not, so that it
// has no effect on where the others go.
func (c *composition) born() (indexes []int) {
	for i, p := range c.parts {
		if c.transient || !p.info.descriptor.Transient {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return store.Compare(&c.parts[a].info.stored, &c.parts[b].info.stored) })
	return indexes
}

// check returns the reason that the entity with this name cannot have c, or nil.
func (c *composition) check(name string) error {
	if c.invalid == nil {
		return nil
	}
	err := *c.invalid
	err.Entity = name
	return &err
}

func (c *composition) indexOfID(id ComponentID) int {
	return slices.IndexFunc(c.parts, func(p part) bool { return p.id == id })
}

func (c *composition) indexOfSerial(serial uint32) int {
	return slices.IndexFunc(c.parts, func(p part) bool { return p.serial == serial })
}

func (c *composition) indexOfType(t *typeInfo) int {
	return slices.IndexFunc(c.parts, func(p part) bool { return p.info == t })
}

// maxCompositions bounds a world's cache of them, since there is no end to the
// combinations that a game can make.
const maxCompositions = 1 << 14

// own returns the world's copy of a composition, which all its entities with
// that list share, and on which it caches edges and a layout.
func (t *entities) own(c *composition) *composition {
	if known := t.compositions[c.key]; known != nil {
		return known
	}
	if len(t.compositions) >= maxCompositions {
		t.forgetCompositions()
	}
	copied := *c
	copied.layout, copied.adds, copied.removes = nil, nil, nil
	t.compositions[c.key], t.largest = &copied, max(t.largest, len(c.parts))
	t.transients = t.transients || slices.ContainsFunc(c.parts, func(p part) bool { return p.info.descriptor.Transient })
	return &copied
}

// forgetCompositions empties the cache. Entities keep the compositions that they have.
func (t *entities) forgetCompositions() {
	for _, c := range t.compositions {
		c.layout, c.adds, c.removes = nil, nil, nil
	}
	t.compositions, t.recent.template, t.recent.own = map[string]*composition{}, nil, nil
}

// forBirth returns the world's copy of a template's composition, with its layout.
func (t *entities) forBirth(c *composition) *composition {
	if c != t.recent.template {
		t.recall(c)
	}
	return t.recent.own
}

func (t *entities) recall(c *composition) {
	own := t.own(c)
	if own.layout == nil {
		var types []*store.Type
		for _, i := range c.born() {
			types = append(types, &c.parts[i].info.stored)
		}
		own.layout = t.store.Layout(types)
	}
	t.recent.template, t.recent.own = c, own
}
