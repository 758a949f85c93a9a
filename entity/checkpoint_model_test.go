package entity_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facet-engine/facet/entity"
)

// A cog is a component that notes its lifecycle calls, by entity and type.
type cog struct {
	N    int
	List []int `facet:"state"`
}

var cogCalls = entity.NewLocal(func(*entity.World) *map[entity.ID]string { return &map[entity.ID]string{} })

func noteCog(ctx entity.Context, call string) {
	c, _ := ctx.Component()
	(*cogCalls.Get(ctx.World()))[ctx.ID()] += call + c.Type.Name() + " "
}

func (c *cog) Init(ctx entity.Context) error     { noteCog(ctx, "i"); c.N = -1; return nil }
func (c *cog) Activate(ctx entity.Context) error { noteCog(ctx, "+"); return nil }
func (c *cog) Deactivate(ctx entity.Context)     { noteCog(ctx, "-") }

// The cogs activate in the order of their letters. B requires A, and C follows B.
var cogTypes = [3]*entity.TypeOf[cog]{
	entity.Define(cog{}, entity.Descriptor{Name: "A", UUID: numberedUUID(31), Provides: services{"A"}}),
	entity.Define(cog{}, entity.Descriptor{Name: "B", UUID: numberedUUID(32), Provides: services{"B"}, Requires: services{"A"}}),
	entity.Define(cog{}, entity.Descriptor{Name: "C", UUID: numberedUUID(33), Dependent: services{"B"}}),
}

// A plainEntity is all that the model knows of an entity.
type plainEntity struct {
	handle entity.Entity
	name   string
	active bool
	has    [4]bool // the cogs, then P
	n      [4]int
	life   int // changes whenever one of its cogs could be called
}

func (p plainEntity) calls(call string, types ...int) (text string) {
	for _, i := range types {
		if p.has[i] {
			text += call + cogTypes[i].Name() + " "
		}
	}
	return text
}

func (p plainEntity) on() string  { return p.calls("+", 0, 1, 2) }
func (p plainEntity) off() string { return p.calls("-", 2, 1, 0) }

// A plainWorld is a world as a map of structs.
type plainWorld map[entity.ID]plainEntity

type savedModel struct {
	checkpoint entity.Checkpoint
	world      plainWorld
	order      []entity.ID
}

type rewindModel struct {
	*rig
	random  *rand.Rand
	world   plainWorld
	saved   [3]savedModel
	handles []entity.Entity
	lives   int
	want    map[entity.ID]string // the calls of one step
}

func (m *rewindModel) renew(p *plainEntity) {
	m.lives++
	p.life = m.lives
}

func (m *rewindModel) spawn() {
	p := plainEntity{name: "Cogs", active: true, n: [4]int{-1, -1, -1, 0}}
	var components []entity.Component
	for i, t := range []entity.Type{cogTypes[0], cogTypes[1], cogTypes[2], typeP} {
		if p.has[i] = m.random.IntN(2) == 0 && (i != 1 || p.has[0]); p.has[i] {
			components = append(components, t.New())
		}
	}
	template, err := entity.NewTemplate(p.name, components...)
	m.ok(err)
	p.handle, err = template.Spawn(m.World)
	m.ok(err)
	m.renew(&p)
	m.world[p.handle.ID()], m.handles, m.want[p.handle.ID()] = p, append(m.handles, p.handle), p.calls("i", 0, 1, 2)+p.on()
}

// toggle adds or removes a cog, and returns the calls that this should make.
func (m *rewindModel) toggle(p *plainEntity, i int) string {
	before, t := *p, cogTypes[i]
	var err error
	if p.has[i] {
		err = t.Remove(p.handle)
	} else {
		err = t.Add(p.handle, cog{})
	}
	if p.has[i] = !p.has[i]; p.has[1] && !p.has[0] {
		m.refused(err, entity.ErrMissingService, "B requires A")
		*p = before
		return ""
	}
	m.ok(err)
	m.renew(p)
	p.n[i] = -1
	affected := []int{i}
	if i == 1 {
		affected = append(affected, 2)
	}
	if !p.active {
		return p.calls("i", i)
	}
	on := p.calls("+", affected...)
	slices.Reverse(affected)
	return before.calls("-", affected...) + p.calls("i", i) + on
}

func (m *rewindModel) edit(id entity.ID) {
	p, i := m.world[id], m.random.IntN(3)
	switch e := p.handle; m.random.IntN(9) {
	case 0:
		if e.Destroy(); p.active {
			m.want[id] = p.off()
		}
		delete(m.world, id)
		return
	case 1:
		if m.renew(&p); p.active {
			e.Deactivate()
			m.want[id] = p.off()
		} else {
			m.ok(e.Activate())
			m.want[id] = p.on()
		}
		p.active = !p.active
	case 2, 3:
		m.want[id] = m.toggle(&p, i)
	case 4, 5:
		if p.has[3], p.n[3] = !p.has[3], m.random.Int(); p.has[3] {
			m.ok(typeP.Add(e, number{p.n[3]}))
		} else {
			m.ok(typeP.Remove(e))
		}
	case 6:
		p.name = fmt.Sprint(m.random.Int())
		e.SetName(p.name)
	default:
		if c := cogTypes[i].Get(e); c != nil {
			p.n[i] = m.random.IntN(1000)
			c.N, c.List = p.n[i], append(c.List[:0], p.n[i])
		}
	}
	m.world[id] = p
}

func (m *rewindModel) queryOrder() (ids []entity.ID) {
	for row := range entity.NewQuery1(m.World, typeP).All() {
		ids = append(ids, row.ID())
	}
	return ids
}

func (m *rewindModel) rewind(to *savedModel) {
	m.ok(m.Rewind(&to.checkpoint))
	next := maps.Clone(to.world)
	for id, now := range m.world {
		if then := next[id]; now.active && (then.handle != now.handle || then.life != now.life) {
			m.want[id] = now.off()
		}
	}
	for id, then := range next {
		if now := m.world[id]; then.handle != now.handle || then.life != now.life {
			if m.want[id] += then.calls("i", 0, 1, 2); then.active {
				m.want[id] += then.on()
			}
			m.renew(&then)
			next[id] = then
		}
	}
	m.world = next
	hash, err := m.Hash()
	if m.ok(err); hash != to.checkpoint.Hash() || !slices.Equal(m.queryOrder(), to.order) {
		m.t.Fatalf("the hash or the order differs: %v, want %v", m.queryOrder(), to.order)
	}
}

func (m *rewindModel) step() {
	ids, slot := slices.Sorted(maps.Keys(m.world)), &m.saved[m.random.IntN(len(m.saved))]
	switch choice := m.random.IntN(20); {
	case choice < 3 || len(ids) == 0:
		m.spawn()
	case choice < 5:
		m.ok(m.Checkpoint(&slot.checkpoint))
		slot.world, slot.order = maps.Clone(m.world), m.queryOrder()
	case choice < 7 && slot.world != nil:
		m.rewind(slot)
	case choice < 8:
		for range m.random.IntN(2)*600 + 1 { // at times enough to free the empty chunks
			m.Flush()
		}
	default:
		m.edit(ids[m.random.IntN(len(ids))])
	}
}

func (m *rewindModel) check() (err error) {
	calls, visible := cogCalls.Get(m.World), 0
	maps.DeleteFunc(m.want, func(_ entity.ID, calls string) bool { return calls == "" })
	if !maps.Equal(*calls, m.want) {
		err = fmt.Errorf("the calls were %v, want %v", *calls, m.want)
	}
	*calls, m.want = map[entity.ID]string{}, map[entity.ID]string{}
	for _, e := range m.handles {
		if e.Alive() != (m.world[e.ID()].handle == e) {
			err = errors.Join(err, fmt.Errorf("a handle of %v is %v", e.ID(), e.State()))
		}
	}
	for id, want := range m.world {
		e := m.Entity(id)
		got := plainEntity{handle: e, name: e.Name(), active: e.State() == entity.Active, n: want.n, life: want.life}
		for i, t := range cogTypes {
			if c := t.Get(e); c != nil {
				if got.has[i], got.n[i] = true, c.N; c.N >= 0 && !slices.Equal(c.List, []int{c.N}) {
					err = errors.Join(err, fmt.Errorf("%v has %+v", id, c))
				}
			}
		}
		if p := typeP.Get(e); p != nil {
			got.has[3], got.n[3] = true, p.N
		}
		if got != want {
			err = errors.Join(err, fmt.Errorf("got %+v, want %+v", got, want))
		}
		if want.active && want.has[3] {
			visible++
		}
	}
	if m.Len() != len(m.world) || len(m.queryOrder()) != visible {
		err = errors.Join(err, fmt.Errorf("there are %d entities and %d in the query, want %d and %d", m.Len(), len(m.queryOrder()), len(m.world), visible))
	}
	return err
}

func TestRandomChangesCheckpointsAndRewindsMatchAMapOfStructs(t *testing.T) {
	for seed := range uint64(60) {
		m := &rewindModel{rig: newRig(t), random: rand.New(rand.NewPCG(seed, 0)), world: plainWorld{}, want: map[entity.ID]string{}}
		for step := range 300 {
			m.step()
			if err := m.check(); err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
		}
	}
}
