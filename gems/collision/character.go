package collision

import (
	"math"
	"reflect"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// A Character is a collider with the rules by which [Move] moves it. Up is Z.
type Character struct {
	Collider
	Walking
}

// Walking is how a character treats the ground.
type Walking struct {
	Planar     bool    `doc:"Keep to one height and take everything for a wall, as in a game seen from above"`
	StepHeight float64 `min:"0" doc:"The highest step that it climbs, or follows down"`
	MaxSlope   float64 `min:"0" max:"89" doc:"The steepest slope that it climbs and stands on, in degrees"`
}

type character struct {
	collider
	Walking `net:"all,rare"`
}

func (c *character) Activate(ctx entity.Context) error {
	if !(c.StepHeight >= 0 && c.StepHeight < farthest && c.MaxSlope >= 0 && c.MaxSlope <= 89) {
		if err := characterType.Struct().Check(reflect.ValueOf(*c)); err != nil {
			return err
		}
	}
	return c.collider.Activate(ctx)
}

const characterService entity.Service = "CharacterService"

var (
	defaultWalking = Walking{StepHeight: 0.5, MaxSlope: 30}

	characterType = entity.Define(character{collider{Collider: Collider{Shape: Shape{KindCapsule, geom.V3(1, 1, 1), 0.25, 1}}}, defaultWalking}, entity.Descriptor{
		Name: "CharacterController", UUID: "{C93F6D18-2A7E-4B05-A4C1-8D50E7B2F964}",
		Category: category, Description: "A collider that slides along walls and climbs steps when it is moved",
		Provides: []entity.Service{Service, characterService}, Incompatible: []entity.Service{characterService},
		Requires: []entity.Service{transform.Service}, Dependent: []entity.Service{scale.Service},
	})

	// CharacterType is the type of the component that [Character.New] makes.
	CharacterType entity.Type = characterType
)

// New returns the component.
func (c Character) New() entity.Component {
	return characterType.With(character{collider{Collider: c.Collider}, c.Walking})
}

// Walker returns a character on layer 0 that climbs steps of 0.5 and slopes of 30 degrees.
func Walker(s Shape) entity.Component { return Character{Collider{Shape: s}, defaultWalking}.New() }

// TopDown returns a character on layer 0 that keeps its height.
func TopDown(s Shape) entity.Component {
	return Character{Collider{Shape: s}, Walking{Planar: true}}.New()
}

// A Motion is the outcome of a move.
type Motion struct {
	Position geom.Vec3 // of the entity, at the end
	Blocked  bool      // a wall, a ceiling or too steep a slope was in the way
	Obstacle Hit       // the first of those
	Grounded bool      // it ends on something that it can stand on; never so if it is planar
	Ground   Hit
}

// Move moves an entity by an offset, as far as the solids around it allow, and slides
// it along them. It adds no gravity. An entity that is no character moves its first
// collider as a [Walker] would, and one with no active collider is never blocked.
func Move(e entity.Entity, by geom.Vec3) Motion {
	from := transform.Position(e)
	m := TryMove(e, from, by)
	if m.Position != from {
		for t := range transform.Bus.At(e.World(), e.ID()) {
			t.SetPosition(m.Position)
		}
		m.Position = transform.Position(e) // a static transform stays
	}
	return m
}

// TryMove returns what [Move] would do if the entity were at from. It changes nothing.
func TryMove(e entity.Entity, from, by geom.Vec3) Motion {
	if !e.Alive() || !(by.Len() < farthest) {
		return Motion{Position: from}
	}
	c, rules := firstCollider(e), defaultWalking
	if c == nil || c.body == 0 {
		return Motion{Position: from.Add(by)}
	}
	if own := characterType.Get(e); own != nil {
		rules = own.Walking
	}
	s, pose := scenes.Get(e.World()), transform.World(e)
	s.sync()
	pose.Translation = from
	w := walk{
		Walking: rules, Motion: Motion{Position: from}, scene: s, entity: e.ID(), role: s.sources[c.body].role,
		solid: s.sources[c.body].form.at(pose), level: math.Cos(geom.Radians(rules.MaxSlope)) - 1e-9,
	}
	w.move(by)
	return w.Motion
}
