package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/shape"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// shapesOf returns a func for each built-in shape, which draws all of its kind.
func shapesOf(w *entity.World) []func(*debugdraw.Canvas) {
	return []func(*debugdraw.Canvas){all(w, shape.BoxType), all(w, shape.SphereType), all(w, shape.CapsuleType), all(w, shape.CylinderType)}
}

func all[T any](w *entity.World, t *entity.TypeOf[T]) func(*debugdraw.Canvas) {
	query := entity.NewQuery2(w, t, transform.Type)
	return func(c *debugdraw.Canvas) {
		for row := range query.All() {
			solid, place := row.Get()
			c.Begin(w.Entity(row.ID()), place.World())
			any(solid).(debugdraw.Drawer).Draw(c)
		}
	}
}

func (s *Scene) addShapes() {
	s.solids.Figures = s.solids.Figures[:0]
	for _, draw := range s.shapes {
		draw(&s.solids)
	}
	for _, f := range s.solids.Figures {
		e := s.world.Entity(f.Entity)
		f.Position = f.Position.Add(s.shownPose(e).Translation.Sub(transform.Position(e)))
		if flat(f.Position).Distance(s.view.Center) <= (s.view.Size.Len()+f.Size.Len())/2 {
			s.addSolid(rank{kind: shapeKind, depth: f.Position.Z}, f)
		}
	}
}

// addSolid adds a line, or the silhouette of a solid from above.
func (s *Scene) addSolid(r rank, f debugdraw.Figure) {
	if f.Kind == debugdraw.Line {
		s.addLine(r, flat(f.Position), flat(f.To), f.Color)
		return
	}
	corners := silhouette(f)
	if f.Filled {
		s.addPolygon(r, corners, f.Color)
		return
	}
	for i, corner := range corners {
		s.addLine(r, corner, corners[(i+1)%len(corners)], f.Color)
	}
}

// addLine adds a line that is two of the screen's pixels wide.
func (s *Scene) addLine(r rank, from, to geom.Vec2, c geom.Color) {
	along := to.Sub(from).Normalize().Scale(s.view.Size.Y / s.view.Screen.Y)
	side := geom.V2(-along.Y, along.X)
	s.addPolygon(r, []geom.Vec2{from.Add(side), to.Add(side), to.Sub(side), from.Sub(side)}, c)
}

var circle = func() (points [48]geom.Vec3) {
	for i := range points {
		points[i].Y, points[i].X = math.Sincos(2 * math.Pi * float64(i) / float64(len(points)))
	}
	return points
}()

func silhouette(f debugdraw.Figure) (points []geom.Vec2) {
	half := f.Size.Scale(0.5)
	place := func(local geom.Vec3) geom.Vec2 { return flat(f.Position.Add(f.Rotation.Rotate(local))) }
	if f.Kind == debugdraw.Sphere {
		for _, p := range circle {
			points = append(points, flat(f.Position.Add(p.Scale(half.X))))
		}
		return points
	}
	for _, end := range [...]float64{-1, 1} {
		if f.Kind == debugdraw.Box {
			for _, p := range [...]geom.Vec3{{X: -1, Y: -1, Z: end}, {X: 1, Y: -1, Z: end}, {X: 1, Y: 1, Z: end}, {X: -1, Y: 1, Z: end}} {
				points = append(points, place(p.Mul(half)))
			}
			continue
		}
		for _, p := range circle {
			if p = p.Scale(half.X); f.Kind == debugdraw.Capsule {
				points = append(points, place(geom.Vec3{Z: end * (half.Z - half.X)}).Add(flat(p)))
			} else {
				points = append(points, place(geom.V3(p.X, p.Y, end*half.Z)))
			}
		}
	}
	return hull(points)
}

// hull returns the convex hull, by Andrew's monotone chain.
func hull(points []geom.Vec2) (corners []geom.Vec2) {
	slices.SortFunc(points, func(a, b geom.Vec2) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	for range 2 {
		start := len(corners)
		for _, p := range points {
			for n := len(corners); n >= start+2; n-- {
				if a, b := corners[n-1].Sub(corners[n-2]), p.Sub(corners[n-2]); a.X*b.Y > a.Y*b.X {
					break
				}
				corners = corners[:n-1]
			}
			corners = append(corners, p)
		}
		corners = corners[:len(corners)-1] // it starts the other half
		slices.Reverse(points)
	}
	return corners
}

func flat(v geom.Vec3) geom.Vec2 { return geom.V2(v.X, v.Y) }
