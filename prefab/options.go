package prefab

import (
	"fmt"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// An Option changes the entities of a spawn before any of their code runs.
// The zero value changes nothing.
type Option struct {
	// Plain data rather than a func, so that placing a spawn allocates nothing.
	kind   optionKind
	pose   geom.Transform
	parent entity.ID
	name   string
	set    func(*entity.World, []entity.ID) error
}

type optionKind uint8

const (
	setPosition optionKind = iota + 1
	setPose
	setParent
	setName
	setLevel
	setValues
)

// At moves the root to a position, relative to its parent if it has one. The
// root keeps the rotation and scale that it has in the prefab.
func At(position geom.Vec3) Option {
	return Option{kind: setPosition, pose: geom.At(position)}
}

// Posed replaces the root's whole pose, relative to its parent if it has one.
func Posed(pose geom.Transform) Option { return Option{kind: setPose, pose: pose} }

// Under makes the root a child of parent.
func Under(parent entity.ID) Option { return Option{kind: setParent, parent: parent} }

// Named gives the root another name.
func Named(name string) Option { return Option{kind: setName, name: name} }

// AsLevel says that the prefab is a level, whose own entities [Despawn] removes
// one by one. A prefab under the folder Levels counts as one without it.
func AsLevel() Option { return Option{kind: setLevel} }

// Set calls set with each component of type t, on all of the entities. If there
// is none, the spawn fails with [entity.ErrNoComponent].
//
//	prefab.Set(ProjectileType, func(p *Projectile) { p.Owner = ctx.ID() })
func Set[T any](t *entity.TypeOf[T], set func(*T)) Option {
	return Option{kind: setValues, set: func(w *entity.World, ids []entity.ID) error {
		found := false
		for _, id := range ids {
			for component := range t.All(w.Entity(id)) {
				set(component)
				found = true
			}
		}
		return checkFound(found, t)
	}}
}

// Prepare calls f with the entities, which it may change in any way. An error fails the spawn.
func Prepare(f func(Instance) error) Option {
	return Option{kind: setValues, set: func(_ *entity.World, ids []entity.ID) error { return f(Instance{Root: ids[0], Entities: ids}) }}
}

// SetDynamic is [Set] for a type that is known only at run time. An error fails the spawn.
func SetDynamic(t entity.Type, set func(entity.Component) error) Option {
	return Option{kind: setValues, set: func(w *entity.World, ids []entity.ID) error {
		found := false
		for _, id := range ids {
			for _, c := range w.Entity(id).Components() {
				if c.Type != t {
					continue
				}
				if err := set(c); err != nil {
					return err
				}
				found = true
			}
		}
		return checkFound(found, t)
	}}
}

func checkFound(found bool, t entity.Type) error {
	if !found {
		return fmt.Errorf("%w: the prefab has no %s to set; add one to it", entity.ErrNoComponent, t.Name())
	}
	return nil
}

func (o *Option) apply(w *entity.World, ids []entity.ID) error {
	root := w.Entity(ids[0])
	switch o.kind {
	case setPosition:
		transform.Type.Get(root).PlaceAt(o.pose.Translation)
	case setPose:
		transform.Type.Get(root).Place(o.pose)
	case setParent:
		if o.parent != 0 && !w.Entity(o.parent).Alive() {
			return fmt.Errorf("parent %v: %w", o.parent, entity.ErrDestroyed)
		}
		return transform.Type.Get(root).PlaceUnder(o.parent)
	case setName:
		root.SetName(o.name)
	case setLevel:
		loosen(w, ids)
	case setValues:
		return o.set(w, ids)
	}
	return nil
}
