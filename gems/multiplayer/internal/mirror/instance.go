package mirror

import (
	"errors"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

// An instance is this side's spawn of a prefab. All its entities are created, so that
// they can refer to each other, but only those that the server shows are started.
type instance struct {
	instanceKey
	ids        []entity.ID
	shown      int
	announced  bool
	transients map[int][]int // the places of each entity's transient children
}

type instanceKey struct {
	root   entity.ID // on the server
	prefab *schema.Prefab
}

// member returns the entity of a replica that is from a prefab.
func (m *Mirror) member(c *copied, r *replica) (entity.Entity, error) {
	key := instanceKey{r.Root, r.prefab}
	in := m.instances[key]
	if in == nil {
		in = &instance{instanceKey: key, ids: make([]entity.ID, len(r.prefab.Entities))}
	}
	if e := m.world.Entity(in.ids[r.Place]); !e.Alive() {
		if err := r.prefab.Spawnable.Create(m.world, in.ids); err != nil {
			return e, err
		}
	} else if m.byLocal[e.ID()] != nil { // the server has copied an entity, with its origin
		return m.world.Create(r.Name, r.prefab.Spawnable.Components(int(r.Place))...)
	}
	if m.instances[key] == nil {
		m.instances[key] = in
		in.findTransients(m.world)
	}
	if c.instance == nil {
		c.instance = in
		in.shown++
	}
	return m.world.Entity(in.ids[r.Place]), nil
}

// findTransients notes the entities that each side has its own of, such as a level's menu.
// One with no parent goes with the root.
func (in *instance) findTransients(w *entity.World) {
	var places map[entity.ID]int
	for i, id := range in.ids[1:] {
		if e := w.Entity(id); e.Has(entity.TransientType) {
			if places == nil {
				places, in.transients = map[entity.ID]int{}, map[int][]int{}
				for place, id := range in.ids {
					places[id] = place
				}
			}
			parent := places[transform.Parent(e).ID()]
			in.transients[parent] = append(in.transients[parent], i+1)
		}
	}
}

// under lists the transient entities below one, parents first.
func (in *instance) under(place int) []int {
	found := slices.Clone(in.transients[place])
	for i := 0; i < len(found); i++ {
		found = append(found, in.transients[found[i]]...)
	}
	return found
}

func (in *instance) startTransients(w *entity.World, place int) (err error) {
	places := in.under(place)
	for _, i := range places {
		if e := w.Entity(in.ids[i]); e.Alive() {
			err = errors.Join(err, e.Init())
		}
	}
	for _, i := range places {
		if e := w.Entity(in.ids[i]); e.State() == entity.Initialized && in.prefab.Spawnable.StartsActive(i) {
			err = errors.Join(err, e.Activate())
		}
	}
	return err
}

// announce tells of a level, as its spawn did on the server.
func (in *instance) announce(w *entity.World) {
	if !in.announced {
		in.announced = true
		for handler := range prefab.LevelBus.All(w) {
			handler(in.prefab.Ref, prefab.Instance{Root: in.ids[0], Entities: in.ids})
		}
	}
}

// leave ends a copy that is from a prefab. One that is only out of view is kept,
// inactive, for the sake of the references to it that were not sent.
func (m *Mirror) leave(c *copied, destroyed bool) {
	in := c.instance
	if in.shown--; in.shown == 0 {
		delete(m.instances, in.instanceKey)
		prefab.Instance{Entities: in.ids}.Despawn(m.world)
		return
	}
	for _, i := range slices.Backward(in.under(int(c.replica.Place))) {
		m.world.Entity(in.ids[i]).Deactivate()
	}
	if destroyed {
		c.entity.Destroy()
	} else {
		c.entity.Deactivate()
	}
}
