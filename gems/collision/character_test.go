package collision

import (
	"fmt"
	"math"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/collision/internal/convex"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// bodies are all 1 wide and 2 high, but for the sphere.
var bodies = []Shape{Sphere(0.5), Box(1, 1, 2), Capsule(0.5, 2), Cylinder(0.5, 2)}

// eachGait runs a test for every body, at a crawl, a walk and a dash. Its func
// makes a move in that many parts.
func eachGait(t *testing.T, test func(f fixture, body Shape, travel func(entity.Entity, geom.Vec3) Motion)) {
	for _, body := range bodies {
		for _, parts := range []int{300, 40, 1} {
			t.Run(fmt.Sprint(Kind(0).EnumNames()[body.Kind], parts), func(t *testing.T) {
				test(start(t), body, func(e entity.Entity, by geom.Vec3) (m Motion) {
					for range parts {
						m = Move(e, by.Scale(1/float64(parts)))
					}
					return m
				})
			})
		}
	}
}

// walker stands on its entity's position, on a floor at height 0.
func (f fixture) walker(body Shape) entity.Entity {
	f.at("Floor", 0, 0, -0.5, Solid(Box(100, 100, 1)))
	return f.at("Hero", 0, 0, 0, Character{Collider{Shape: body, Offset: geom.V3(0, 0, max(body.Height/2, body.Size.Z/2, body.Radius))}, defaultWalking}.New())
}

func TestACharacterSlidesAlongTilesIntoACorner(t *testing.T) {
	eachGait(t, func(f fixture, body Shape, travel func(entity.Entity, geom.Vec3) Motion) {
		for i := range 12 {
			f.at("East", 2, float64(i), 0, Solid(Box(1, 1, 1)))
		}
		f.at("North", 0, 11, 0, Solid(Box(9, 0.001, 1)))
		f.at("Floor", 0, 0, -0.6, Solid(Box(100, 100, 0.5))) // which it is sunk in
		hero := f.at("Hero", 0, 0, 0, TopDown(body))
		if m := travel(hero, geom.V3(5, 8, -1)); !near(m.Position, geom.V3(1, 8, 0)) || m.Position.Z != 0 || m.Obstacle.Entity.Name() != "East" {
			f.Errorf("along the wall: %+v", m)
		}
		if m := travel(hero, geom.V3(50, 500, 0)); !near(m.Position, geom.V3(1, 10.4995, 0)) || !m.Blocked {
			f.Errorf("in the corner: %+v", m)
		}
		if m := travel(hero, geom.V3(0, -8, 0)); !near(m.Position, geom.V3(1, 2.4995, 0)) || m.Blocked {
			f.Errorf("back out: %+v", m)
		}
	})
}

func TestACharacterFitsACorridorOfItsOwnWidth(t *testing.T) {
	eachGait(t, func(f fixture, body Shape, travel func(entity.Entity, geom.Vec3) Motion) {
		for i := range 12 {
			f.at("East", 1, float64(i), 0, Solid(Box(1, 1, 1)))
			f.at("West", -1, float64(i), 0, Solid(Box(1, 1, 1)))
		}
		if m := travel(f.at("Hero", 0, 0, 0, TopDown(body)), geom.V3(0, 8, 0)); !near(m.Position, geom.V3(0, 8, 0)) {
			f.Errorf("got %+v", m)
		}
	})
}

func TestACharacterClimbsStairsButNoWall(t *testing.T) {
	eachGait(t, func(f fixture, body Shape, travel func(entity.Entity, geom.Vec3) Motion) {
		hero := f.walker(body)
		for i := range 4 {
			f.at("Stair", 12+0.6*float64(i), 0, 0.15+0.3*float64(i), Solid(Box(20, 4, 0.3)))
		}
		f.at("Ledge", 9, 0, 1.2+0.3, Solid(Box(2, 4, 0.6)))
		if m := travel(hero, geom.V3(10, 0, -1)); !near(m.Position, geom.V3(7.5, 0, 1.2)) || m.Ground.Entity.Name() != "Stair" || m.Obstacle.Entity.Name() != "Ledge" {
			f.Errorf("up: %+v", m)
		}
		if m := travel(hero, geom.V3(-7.5, 0, -2)); !near(m.Position, geom.Vec3{}) || m.Ground.Entity.Name() != "Floor" {
			f.Errorf("down: %+v", m)
		}
	})
}

func TestACharacterClimbsAndStandsOnGentleSlopesOnly(t *testing.T) {
	for _, degrees := range []float64{25, 40} {
		eachGait(t, func(f fixture, body Shape, travel func(entity.Entity, geom.Vec3) Motion) {
			hero := f.walker(body)
			tilt := geom.Transform{Translation: geom.V3(2, 0, 0), Rotation: geom.FromEulerDegrees(geom.V3(0, -degrees, 0)), Scale: 1}
			f.posed("Ramp", tilt, Collider{Shape: Box(40, 40, 1), Offset: geom.V3(0, 0, -0.5)}.New())
			m := travel(hero, geom.V3(8, 0, -1))
			if gentle := degrees < 30; !m.Grounded || m.Blocked == gentle || gentle && m.Position.Z < 2 || !gentle && m.Position.Z > 0.01 {
				f.Errorf("at %v degrees: %+v", degrees, m)
			}
			if rest := travel(hero, geom.V3(0, 0, -5)); !near(rest.Position, m.Position) {
				f.Errorf("at %v degrees it slips from %v to %v", degrees, m.Position, rest.Position)
			}
		})
	}
}

func TestAJumpMeetsTheCeilingAndLands(t *testing.T) {
	eachGait(t, func(f fixture, body Shape, travel func(entity.Entity, geom.Vec3) Motion) {
		hero := f.walker(body)
		f.at("Ceiling", 0, 0, 4, Solid(Box(9, 9, 0.01)))
		if m := travel(hero, geom.V3(1, 0, 6)); m.Grounded || m.Obstacle.Entity.Name() != "Ceiling" || m.Position.Z > 3 {
			f.Errorf("up: %+v", m)
		}
		if m := travel(hero, geom.V3(1, 0, -600)); !m.Grounded || m.Blocked || !near(m.Position, geom.V3(2, 0, 0)) || !near(m.Ground.Normal, up) {
			f.Errorf("down: %+v", m)
		}
	})
}

func TestWhatACharacterIsNotBlockedBy(t *testing.T) {
	f := start(t)
	hero := f.at("Hero", 0, 0, 0, Character{Collider{Shape: Sphere(1), Layer: 1, Ignores: Layers(2)}, Walking{Planar: true}}.New())
	for _, c := range []Collider{{Trigger: true}, {QueriesOnly: true}, {Layer: 2}, {Ignores: Layers(1)}} {
		c.Shape = Sphere(1)
		f.at("Air", 3, 0, 0, c.New())
	}
	_, err := f.Spawn("Shield", transform.New(hero.ID(), geom.At(geom.V3(1, 0, 0))), Solid(Sphere(1)))
	f.must(err)
	f.at("Glass", 9, 0, 0, Collider{Shape: Sphere(1), SkipQueries: true}.New())
	tried := TryMove(hero, geom.Vec3{}, geom.V3(20, 0, 0))
	if transform.Position(hero) != (geom.Vec3{}) || !near(tried.Position, geom.V3(7, 0, 0)) || Move(hero, geom.V3(20, 0, 0)) != tried {
		t.Errorf("tried %+v, and is at %v", tried, transform.Position(hero))
	}
}

func TestACharacterIsPushedOutOfAWall(t *testing.T) {
	for _, body := range bodies {
		f := start(t)
		f.at("Wall", 0, 0, 0, Solid(Box(4, 8, 0.5)))
		if m := Move(f.at("Hero", 1, 0, 0, TopDown(body)), geom.Vec3{}); !near(m.Position, geom.V3(2.5, 0, 0)) {
			t.Errorf("%v is at %v", body, m.Position)
		}
	}
}

func TestNoMoveEndsInsideASolidOrGoesTooFar(t *testing.T) {
	for i := range 16 {
		f, planar := start(t), i%2 == 0
		r := f.Rand()
		for range 20 + i {
			f.posed("", randomPose(r), Solid(randomShape(r)), listenerType.New())
		}
		rocks, blocked := f.plains(), 0
		hero := f.at("Hero", 9, 0, 0, Character{Collider{Shape: bodies[i/2%4]}, Walking{planar, 0.5, 30}}.New())
		for move := range 300 {
			from := transform.Position(hero)
			by := randomVector(r, math.Pow(10, 1-3*r.Float64())).Sub(from.Scale(0.1))
			m, pose := Move(hero, by), transform.World(hero)
			if m.Blocked {
				blocked++
			}
			if gone := m.Position.Sub(from); planar && (gone.Z != 0 || gone.Len() > by.Len()+0.01) {
				t.Fatalf("case %d, move %d: %v took it %v", i, move, by, gone)
			}
			solid := bodies[i/2%4].at(&pose)
			solid.Shrink(2 * skin)
			for _, rock := range rocks {
				if convex.Touch(&solid, &rock.solid) {
					t.Fatalf("case %d, move %d: %v from %v ends inside %+v: %+v", i, move, by, from, rock.solid, convex.Measure(&solid, &rock.solid))
				}
			}
		}
		if blocked < 20 {
			t.Errorf("case %d was blocked only %d times", i, blocked)
		}
	}
}
