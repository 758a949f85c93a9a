package level

import (
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

// Persistent makes an entity and its children outlive [Switch] and [Unload].
//
// If the next level has a persistent entity of the same name, that one is left
// out, and the one from before takes its place. So each level can hold the
// player where they enter it, and can be played by itself.
type Persistent struct {
	Stay bool `doc:"Stay where it is, and do not move to where the next level has an entity of this name"`
}

// PersistentType is the type of [Persistent].
var PersistentType = entity.DefineData(Persistent{}, entity.Descriptor{
	UUID: "{B4F07A39-21DC-4C65-9A18-E3D6508C7F2B}", Category: "Gameplay",
	Description: "Keeps the entity and its children when the level changes.",
	Provides:    []entity.Service{"PersistentService"}, Incompatible: []entity.Service{"PersistentService"},
})

// Keep makes an entity [Persistent], if it is not yet.
func Keep(e entity.Entity) error {
	if e.Has(PersistentType) {
		return nil
	}
	return PersistentType.Add(e, Persistent{})
}

func isKept(e entity.Entity) bool {
	for ; e.Alive(); e = transform.Parent(e) {
		if e.Has(PersistentType) {
			return true
		}
	}
	return false
}

func withDescendants(w *entity.World, ids []entity.ID) (all []entity.Entity) {
	seen := map[entity.ID]bool{}
	for _, id := range ids {
		if e := w.Entity(id); e.Alive() && !seen[id] {
			for _, member := range transform.Tree(e) {
				if !seen[member.ID()] {
					seen[member.ID()], all = true, append(all, member)
				}
			}
		}
	}
	return all
}

func destroyUnlessKept(entities []entity.Entity) { destroy(slices.DeleteFunc(entities, isKept)) }

// destroy deactivates all of the entities first, so that none which is still
// running finds another gone.
func destroy(entities []entity.Entity) {
	for _, e := range slices.Backward(entities) {
		e.Deactivate()
	}
	for _, e := range slices.Backward(entities) {
		e.Destroy()
	}
}

// replaceByPersistent destroys those of a new level's persistent entities that
// the world has already, with their children, before any of their code runs.
func replaceByPersistent(w *entity.World, in prefab.Instance) {
	if w.Count(PersistentType) < 2 {
		return
	}
	isNew := map[entity.ID]bool{}
	for _, id := range in.Entities {
		isNew[id] = true
	}
	older := map[string][]entity.Entity{}
	for e := range w.Entities() {
		if e.Has(PersistentType) && !isNew[e.ID()] {
			older[e.Name()] = append(older[e.Name()], e)
		}
	}
	var doomed []entity.Entity
	isDoomed := map[entity.ID]bool{}
	for _, id := range in.Entities { // parents first
		e := w.Entity(id)
		switch same := older[e.Name()]; {
		case isDoomed[transform.Parent(e).ID()]:
		case len(same) > 0 && e.Has(PersistentType):
			takePlace(same[0], e)
			older[e.Name()] = same[1:]
		default:
			continue
		}
		isDoomed[id], doomed = true, append(doomed, e)
	}
	destroy(doomed)
}

// takePlace moves an entity to where one that is not initialised would start.
func takePlace(e, of entity.Entity) {
	t := transform.Type.Get(e)
	if t == nil || PersistentType.Get(e).Stay || isKept(transform.Parent(e)) {
		return
	}
	pose := transform.World(of) // which is still local
	for parent := transform.Parent(of); parent.Alive(); parent = transform.Parent(parent) {
		pose = transform.World(parent).Mul(pose)
	}
	if err := t.PlaceUnder(0); err == nil { // no parent makes no cycle
		t.Place(pose)
	}
}
