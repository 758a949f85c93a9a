package entity_test

import (
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facet-engine/facet/entity"
)

// A pawn is a component that reports to a worldModel.
type pawn struct{ part *modelPart }

// A stone is a pawn of plain data.
type stone struct{ part *modelPart }

var (
	pawnBus      = entity.NewBus[*pawn]("Pawn")
	pawnWorldBus = entity.NewWorldBus[*pawn]("Pawn")

	// A middle requires a base, of which there can be one. A top follows any middle.
	pawnTypes = []*entity.TypeOf[pawn]{
		entity.Define(pawn{}, entity.Descriptor{UUID: numberedUUID(3), Name: "Base", Provides: services{"Base"}, Incompatible: services{"Base"}}),
		entity.Define(pawn{}, entity.Descriptor{UUID: numberedUUID(2), Name: "Middle", Provides: services{"Middle"}, Requires: services{"Base"}}),
		entity.Define(pawn{}, entity.Descriptor{UUID: numberedUUID(1), Name: "Top", Dependent: services{"Middle"}}),
	}
	stoneType = entity.DefineData(stone{}, entity.Descriptor{UUID: numberedUUID(4)})
)

// The levels of a modelPart index pawnTypes, but for the last.
const (
	baseLevel = iota
	middleLevel
	topLevel
	stoneLevel
)

type modelPart struct {
	model               *worldModel
	level               int
	id                  entity.ComponentID
	address             any // once it has been seen
	inits, activations  int
	initialized, active bool
}

func (p *modelPart) component() entity.Component {
	if p.level == stoneLevel {
		return withID(stoneType.With(stone{p}), p.id)
	}
	return withID(pawnTypes[p.level].With(pawn{p}), p.id)
}

func partOf(c entity.Component) *modelPart {
	if s, ok := c.Value.(*stone); ok {
		return s.part
	}
	return c.Value.(*pawn).part
}

func countLevel(parts []*modelPart, level int) (n int) {
	for _, p := range parts {
		if p.level == level {
			n++
		}
	}
	return n
}

func servicesMet(parts []*modelPart) bool {
	bases := countLevel(parts, baseLevel)
	return bases == 1 || (bases == 0 && countLevel(parts, middleLevel) == 0)
}

// A modelEntity is what was last asked of an entity: that is where it must be
// once all is at rest.
type modelEntity struct {
	entity.Entity
	parts             []*modelPart
	offered           []*modelPart // all that it has had or been offered
	changes           int
	unsure            bool // of its parts, since changes have nested or may be waiting
	active, destroyed bool
	failed            bool // since it was last asked, so it may be on or off
	events            []entity.Event
}

// A worldModel drives a world with random operations, also from inside each
// lifecycle method, listener and query loop.
type worldModel struct {
	*rig
	random   *rand.Rand
	entities []*modelEntity
	byID     map[entity.ID]*modelEntity
	query    *entity.Query1[stone]
	loops    []map[entity.ID]bool // whom each running loop has yet to visit
	budget   int                  // of nested operations
	depth    int
	lastPart entity.ComponentID
}

func (m *worldModel) require(holds bool, format string, args ...any) {
	if !holds {
		m.t.Helper()
		m.t.Fatalf(format, args...)
	}
}

// interfere does some operations from inside another.
func (m *worldModel) interfere() {
	m.observe()
	for m.depth++; m.budget > 0 && m.random.IntN(3) == 0; {
		m.budget--
		m.step()
	}
	m.depth--
}

// observe excuses the running loops from the entities that are not active.
func (m *worldModel) observe() {
	for _, due := range m.loops {
		maps.DeleteFunc(due, func(id entity.ID, _ bool) bool { return m.Entity(id).State() != entity.Active })
	}
}

func (m *worldModel) perhapsFail(ctx entity.Context) error {
	choice := m.random.IntN(24)
	if choice > 1 {
		return nil
	}
	if m.byID[ctx.ID()].failed = true; choice == 0 {
		panic(errScripted)
	}
	return errScripted
}

// checkOrder requires that, of the other pawns, just those of lower levels are active.
func (p *modelPart) checkOrder(ctx entity.Context) {
	for _, c := range ctx.Entity().Components() {
		other := partOf(c)
		unrelated := ctx.Entity().State() == entity.Active && other.level+p.level == baseLevel+topLevel // a live change leaves it alone
		if other.level != p.level && other.level != stoneLevel && !unrelated {
			p.model.require(other.active == (other.level < p.level), "level %d found level %d out of order", p.level, other.level)
		}
	}
}

func (c *pawn) Init(ctx entity.Context) error {
	p, m := c.part, c.part.model
	m.require(!p.initialized, "Init ran twice")
	p.initialized = true
	ctx.OnEnd(func() {
		m.require(!p.active, "Init's context ended while the component was active")
		p.initialized = false
		m.interfere()
	})
	m.interfere()
	if p.inits++; p.inits > 1 {
		return nil // so that a failed change can always be undone
	}
	return m.perhapsFail(ctx)
}

func (c *pawn) Activate(ctx entity.Context) error {
	p, m := c.part, c.part.model
	m.require(p.initialized && !p.active, "Activate found %+v", p)
	p.checkOrder(ctx)
	m.ok(errors.Join(pawnBus.Connect(ctx, c), pawnWorldBus.Connect(ctx, c)))
	m.interfere()
	var err error
	if p.activations++; p.activations == 1 || ctx.Entity().State() != entity.Active { // so that a failed change can always be undone
		err = m.perhapsFail(ctx)
	}
	p.active = err == nil
	return err
}

func (c *pawn) Deactivate(ctx entity.Context) {
	p := c.part
	p.model.require(p.active && !ctx.Ended(), "Deactivate found %+v", p)
	p.checkOrder(ctx)
	p.model.interfere()
	p.active = false
}

func (m *worldModel) listen(e entity.Entity, event entity.Event) {
	known := m.byID[e.ID()]
	if known == nil {
		return // its spawn has not returned
	}
	if n := len(known.events); n > 0 {
		follows := map[entity.Event][]entity.Event{
			entity.EventActivated:    {entity.EventInitialized, entity.EventDeactivating},
			entity.EventDeactivating: {entity.EventActivated},
			entity.EventDestroying:   {entity.EventInitialized, entity.EventDeactivating},
			entity.EventDestroyed:    {entity.EventDestroying},
		}
		m.require(slices.Contains(follows[event], known.events[n-1]), "%v followed %v", event, known.events)
	}
	known.events = append(known.events, event)
	if event == entity.EventActivated {
		for _, due := range m.loops {
			delete(due, e.ID())
		}
	}
	m.interfere()
}

func (m *worldModel) newParts(n int) (parts []*modelPart, components []entity.Component) {
	for range n {
		m.lastPart++
		p := &modelPart{model: m, id: m.lastPart, level: min(m.random.IntN(6), stoneLevel)}
		parts, components = append(parts, p), append(components, p.component())
	}
	return parts, components
}

func (m *worldModel) step() {
	defer m.observe()
	choice := m.random.IntN(14)
	if len(m.entities) < 3 || (choice < 2 && len(m.entities) < 12) {
		m.create()
		return
	}
	e := m.entities[m.random.IntN(len(m.entities))]
	m.note(choice, e.ID())
	switch {
	case choice < 6:
		m.activate(e)
	case choice < 8:
		e.active, e.failed = false, false
		e.Deactivate()
	case choice < 9:
		e.destroyed = true
		e.Destroy()
	case choice < 12:
		m.change(e)
	default:
		m.loop(choice == 12)
	}
}

func (m *worldModel) create() {
	parts, components := m.newParts(m.random.IntN(4))
	e := &modelEntity{parts: parts, offered: slices.Clone(parts)}
	var err error
	if e.active = countLevel(parts, stoneLevel) == len(parts); e.active {
		template, _ := entity.NewTemplate("Stones", components...)
		e.Entity, err = template.Spawn(m.World)
	} else {
		e.Entity, err = m.Create("Pawns", components...)
	}
	m.require(err == nil && m.byID[e.ID()] == nil, "created %v with %v", e.ID(), err)
	m.entities, m.byID[e.ID()] = append(m.entities, e), e
}

func (m *worldModel) activate(e *modelEntity) {
	var want error
	switch {
	case e.destroyed:
		want = entity.ErrDestroyed
	case e.State() != entity.Constructed || servicesMet(e.present()):
		e.active, e.failed = true, false
	default:
		_, unmet := errors.AsType[*entity.ServiceError](e.Activate())
		m.require(unmet, "unmet services were not refused")
		return
	}
	err := e.Activate()
	m.require(errors.Is(err, want) || (want == nil && errors.Is(err, errScripted)), "Activate gave %v, want %v", err, want)
}

// present returns the parts that the world says the entity has.
func (e *modelEntity) present() (parts []*modelPart) {
	for _, c := range e.Components() {
		parts = append(parts, partOf(c))
	}
	return parts
}

func (m *worldModel) change(e *modelEntity) {
	after, added := m.newParts(m.random.IntN(3))
	e.offered = append(e.offered, after...)
	var removed []entity.ComponentID
	for _, p := range e.present() {
		if m.random.IntN(3) == 0 {
			removed = append(removed, p.id)
		} else {
			after = append(after, p)
		}
	}
	e.changes++
	state, changes := e.State(), e.changes
	allowed := !e.destroyed && (state == entity.Constructed || servicesMet(after))
	err := e.Change(removed, added)
	if err == nil {
		e.parts = after
	}
	e.unsure = e.unsure || m.depth > 0 || e.changes != changes
	m.require(m.depth > 0 || (err == nil || errors.Is(err, errScripted)) == allowed, "Change of a %v entity gave %v", state, err)
}

func (m *worldModel) loop(bySlices bool) {
	due := map[entity.ID]bool{}
	for e := range m.Entities() {
		if e.State() == entity.Active && e.Has(stoneType) {
			due[e.ID()] = true
		}
	}
	m.require(m.query.Len() == len(due), "the query counts %d, want %d", m.query.Len(), len(due))
	m.loops = append(m.loops, due)
	before, visited := map[entity.ID]int{}, map[entity.ID]bool{}
	for _, e := range m.entities {
		before[e.ID()] = e.changes
	}
	changed := func(id entity.ID) bool { return m.byID[id].changes != before[id] || m.byID[id].unsure }
	visit := func(id entity.ID, s *stone) {
		current := stoneType.Get(m.Entity(id)) == s || bySlices && changed(id) // a span is not cut short
		m.require((due[id] || changed(id)) && current && !visited[id], "the query visited %v wrongly", id)
		visited[id] = true
		delete(due, id)
		m.note(id)
		m.interfere()
	}
	if bySlices {
		for span := range m.query.Slices() {
			for i, id := range span.IDs() {
				visit(id, &span.Get()[i])
			}
		}
	} else {
		for row := range m.query.All() {
			visit(row.ID(), row.Get())
		}
	}
	m.loops = m.loops[:len(m.loops)-1]
	maps.DeleteFunc(due, func(id entity.ID, _ bool) bool { return changed(id) })
	m.require(len(due) == 0, "the query missed %v", due)
}

// checkAtRest compares the world with the model between operations.
func (m *worldModel) checkAtRest() {
	handlers := 0
	for _, e := range m.entities {
		state := e.State()
		if e.unsure {
			e.parts, e.unsure = e.present(), false
		}
		for _, p := range e.offered {
			m.require(slices.Contains(e.parts, p) || !p.initialized && !p.active, "a component that is gone has %+v", p)
		}
		m.require(state <= entity.Constructed || servicesMet(e.parts), "%v runs with unmet services", e.ID())
		if e.failed {
			e.active, e.failed = state == entity.Active, false
		}
		m.require(e.Alive() != e.destroyed && (state == entity.Active) == (e.active && !e.destroyed), "%+v is %v", e, state)
		m.require(e.destroyed || len(e.Components()) == len(e.parts), "%v has %d components, want %d", e.ID(), len(e.Components()), len(e.parts))
		connected := 0
		for _, p := range e.parts {
			if c, ok := e.Component(p.id); !e.destroyed {
				m.require(ok && partOf(c) == p && (p.address == nil || p.address == c.Value), "a component was lost, overwritten or moved")
				p.address = c.Value
			}
			if p.level != stoneLevel {
				m.require(p.active == (state == entity.Active) && p.initialized == (state >= entity.Initialized), "a %v entity has %+v", state, p)
			}
			if p.active {
				connected++
			}
		}
		m.require(pawnBus.LenAt(m.World, e.ID()) == connected, "%v has the wrong handlers", e.ID())
		handlers += connected
	}
	m.entities = slices.DeleteFunc(m.entities, func(e *modelEntity) bool { return e.destroyed })
	m.require(m.Len() == len(m.entities), "the world has %d entities, want %d", m.Len(), len(m.entities))
	m.require(pawnBus.Len(m.World) == handlers && pawnWorldBus.Len(m.World) == handlers, "the buses have the wrong handlers")
	m.ok(m.Handle().Err())
}

// runWorldModel returns a hash of what happened.
func runWorldModel(t *testing.T, seed uint64) uint64 {
	m := &worldModel{rig: newRig(t), random: rand.New(rand.NewPCG(seed, 0)), byID: map[entity.ID]*modelEntity{}}
	m.query = entity.NewQuery1(m.World, stoneType)
	if seed%2 == 0 {
		m.ok(entity.WorldLifecycleBus.Connect(m.outsider(), m.listen))
	}
	for i := range 150 {
		m.budget = 12
		m.step()
		if m.checkAtRest(); i%7 == 0 {
			m.Flush()
		}
	}
	m.budget = 0
	m.ok(m.Close())
	for _, e := range m.entities {
		e.destroyed = true
	}
	m.checkAtRest()
	history := fnv.New64()
	fmt.Fprint(history, m.calls)
	return history.Sum64()
}

func TestRandomEntityOperationsAlsoFromCallbacksAndQueriesMatchAModel(t *testing.T) {
	seed := uint64(0)
	defer func() { t.Logf("the last seed was %d", seed) }()
	for ; seed < 150; seed++ {
		if history := runWorldModel(t, seed); seed < 10 && history != runWorldModel(t, seed) {
			t.Fatal("the same operations had another outcome")
		}
	}
}
