package behavior

import (
	"fmt"
	"math"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

// A Placement says where a new entity goes. The zero value changes nothing.
type Placement struct {
	// Position is relative to the parent. It keeps a prefab's rotation and scale.
	Position *geom.Vec3
	// Pose replaces all three.
	Pose   *geom.Transform
	Parent entity.ID
	Name   string
}

func (at Placement) check() error {
	pose := geom.Identity()
	if at.Pose != nil {
		pose = *at.Pose
	}
	if at.Position != nil {
		pose.Translation = *at.Position
	}
	p, q := pose.Translation, pose.Rotation
	for _, n := range [...]float64{p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W, pose.Scale} {
		if math.IsNaN(n) || math.IsInf(n, 0) {
			return invalid("the place has the number %v; use finite ones", n)
		}
	}
	if q == (geom.Quat{}) && pose.Scale == 0 {
		return invalid("the pose's rotation and scale are all zeros; set the rotation's w and the scale to 1, or give only a position")
	}
	return nil
}

// Spawn makes and activates the entities of a prefab. Before their code runs, each
// part's values are set on all their components of its type. A failure leaves none.
func (s Scope) Spawn(path string, at Placement, parts ...Part) (prefab.Instance, error) {
	if err := at.check(); err != nil {
		return prefab.Instance{}, err
	}
	var options []prefab.Option
	for _, p := range parts {
		t, err := FindType(s.World(), p.Type)
		if err != nil {
			return prefab.Instance{}, err
		}
		options = append(options, prefab.SetDynamic(t, p.apply))
	}
	if at.Parent != 0 {
		options = append(options, prefab.Under(at.Parent))
	}
	if at.Pose != nil {
		options = append(options, prefab.Posed(*at.Pose))
	}
	if at.Position != nil {
		options = append(options, prefab.At(*at.Position))
	}
	if at.Name != "" {
		options = append(options, prefab.Named(at.Name))
	}
	return prefab.Ref(path).Spawn(s.World(), options...)
}

// A Part is a component to make: its type's name, and the properties that differ from the defaults.
type Part struct {
	Type   string
	Values Table
}

func (p Part) apply(c entity.Component) error {
	for _, e := range p.Values {
		if err := Set(c, fmt.Sprint(e.Key), e.Value); err != nil {
			return err
		}
	}
	return nil
}

func (s Scope) build(parts []Part) ([]entity.Component, error) {
	components := make([]entity.Component, len(parts))
	for i, p := range parts {
		t, err := FindType(s.World(), p.Type)
		if err != nil {
			return nil, err
		}
		components[i] = t.New()
		if err := p.apply(components[i]); err != nil {
			return nil, err
		}
	}
	return components, nil
}

// Create makes and activates one entity. If it is given a place, it gets a transform too.
func (s Scope) Create(at Placement, parts ...Part) (entity.ID, error) {
	if err := at.check(); err != nil {
		return 0, err
	}
	components, err := s.build(parts)
	if err != nil {
		return 0, err
	}
	if at != (Placement{Name: at.Name}) {
		if components, err = s.place(components, at); err != nil {
			return 0, err
		}
	}
	e, err := s.World().Spawn(at.Name, components...)
	return e.ID(), err
}

func (s Scope) place(components []entity.Component, at Placement) ([]entity.Component, error) {
	if at.Parent != 0 && !s.World().Entity(at.Parent).Alive() {
		return nil, fmt.Errorf("parent %v: %w", at.Parent, entity.ErrDestroyed)
	}
	var t *transform.Component
	for _, c := range components {
		if given, ok := c.Value.(*transform.Component); ok {
			t = given
		}
	}
	if t == nil {
		added := transform.Type.New()
		t, components = added.Value.(*transform.Component), append(components, added)
	}
	if at.Pose != nil {
		t.Place(*at.Pose)
	}
	if at.Position != nil {
		t.PlaceAt(*at.Position)
	}
	if at.Parent == 0 {
		return components, nil
	}
	return components, t.PlaceUnder(at.Parent)
}

// Destroy ends an entity. One that is gone already is no mistake.
func (s Scope) Destroy(id entity.ID) { s.World().Entity(id).Destroy() }

// Despawn destroys the prefab instance that an entity belongs to; see [prefab.Despawn].
func (s Scope) Despawn(id entity.ID) { prefab.Despawn(s.World().Entity(id)) }

// Query returns the active entities that have all the types of one list and none of
// the other. Their order follows from the world's state alone.
func (s Scope) Query(with, without []string) ([]entity.ID, error) {
	if len(with) == 0 {
		return nil, invalid("a query has no type to look for; name at least one")
	}
	present, err := s.types(with)
	if err != nil {
		return nil, err
	}
	absent, err := s.types(without)
	if err != nil {
		return nil, err
	}
	return s.World().Select(nil, present[0], entity.With(present[1:]...), entity.Without(absent...)), nil
}

func (s Scope) types(names []string) (list []entity.Type, err error) {
	list = make([]entity.Type, len(names))
	for i, name := range names {
		if list[i], err = FindType(s.World(), name); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// Has reports whether an entity has a component of a type or, given none, whether it exists.
// For a system component the id is zero.
func (s Scope) Has(id entity.ID, typeName string) (bool, error) {
	if typeName == "" {
		return s.World().Entity(id).Alive(), nil
	}
	t, err := FindType(s.World(), typeName)
	return err == nil && s.holder(id, t).Has(t), err
}

// Change removes an entity's first component of each of some types, and adds others,
// as one step; see [entity.Entity.Change]. A type that is named again stands for its next
// component, and an empty name is as for [Scope.Get].
func (s Scope) Change(id entity.ID, remove []string, add ...Part) error {
	var removed []entity.ComponentID
	for _, name := range remove {
		c, err := s.component(id, name, removed...)
		if err != nil {
			return err
		}
		removed = append(removed, c.ID)
	}
	added, err := s.build(add)
	if err != nil {
		return err
	}
	return s.World().Entity(id).Change(removed, added)
}
