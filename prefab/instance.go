package prefab

import (
	"slices"
	"strings"

	"github.com/facet-engine/facet/entity"
)

// An Instance is the entities of one spawn. It is plain data, so a component
// can keep it in a state field. The zero value is an instance with no entities.
type Instance struct {
	// Root is the entity made from the prefab's container.
	Root entity.ID
	// Entities holds Root and then the others, parents before children.
	Entities []entity.ID
}

// Despawn destroys those of the instance's entities that are still alive,
// children first, wherever in the hierarchy they have been moved to.
func (in Instance) Despawn(w *entity.World) {
	for _, id := range slices.Backward(in.Entities) {
		w.Entity(id).Destroy()
	}
}

// Despawn destroys the instance that e belongs to. That is the innermost one,
// so an entity removes the same entities whether its prefab was spawned alone
// or placed in a level. If e is not from a prefab, is one of a level's own
// entities, or its container is already gone, only e is destroyed.
func Despawn(e entity.Entity) {
	m := memberType.Get(e)
	if m != nil && m.Container != 0 {
		m = memberType.Get(e.World().Entity(m.Container))
	}
	if m != nil {
		Instance{Entities: m.Instance}.Despawn(e.World())
	}
	e.Destroy()
}

// inLevels reports whether a prefab is where O3DE and Facet keep levels.
func inLevels(source string) bool { return strings.HasPrefix(strings.ToLower(source), "levels/") }

// loosen makes each of a level's own entities belong to no instance.
func loosen(w *entity.World, ids []entity.ID) {
	for _, id := range ids[1:] {
		if m := memberType.Get(w.Entity(id)); m != nil && m.Container == ids[0] {
			m.Container = 0
		}
	}
}
