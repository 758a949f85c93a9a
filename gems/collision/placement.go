package collision

import (
	"math"

	"github.com/facet-engine/facet/gems/collision/internal/convex"
	"github.com/facet-engine/facet/geom"
)

// turn works out a body's solid, all but its centre, for the rotation and scale of a pose.
func (s *scene) turn(i int32, pose *geom.Transform) {
	b, src := &s.bodies[i], &s.sources[i]
	solid := src.form.at(geom.Transform{Rotation: pose.Rotation, Scale: pose.Scale})
	b.rotation, b.scale, b.offset, solid.Center = pose.Rotation, pose.Scale, solid.Center, src.solid.Center
	if solid != src.solid || b.leaf == 0 {
		src.solid, b.extent = solid, solid.Extent()
		if b.room = inset(src.loose, b.extent); src.mobility == still {
			b.room = geom.AABB{Min: geom.V3(1, 1, 1)} // none, so that it is indexed again
		}
		s.note(i, moved)
	}
}

// place gives a body the pose of its entity.
func (s *scene) place(i int32, pose *geom.Transform) {
	b := &s.bodies[i]
	if pose.Rotation != b.rotation || pose.Scale != b.scale {
		s.turn(i, pose)
	}
	from, to := b.center, pose.Translation.Add(b.offset)
	if b.center = to; to != from {
		s.note(i, moved)
	}
	if b.leaf == 0 || !b.room.Contains(to) {
		s.index(i, to.Sub(from))
	}
}

// index gives a body a new loose box, after a move.
func (s *scene) index(i int32, move geom.Vec3) {
	b, src := &s.bodies[i], &s.sources[i]
	box, room := geom.Around(b.center, b.extent), geom.AABB{Min: b.center, Max: b.center}
	if b.leaf != 0 {
		s.unindex(i)
		src.mobility, box = moving, loosen(box, move)
		room = inset(box, b.extent)
	}
	if inBounds(box) {
		src.loose, b.room, b.leaf = box, room, s.tree(i).Insert(box, i)
		s.note(i, reindexed)
	}
}

// solid returns a body's solid. A move leaves its centre to be set here, and so touches less memory.
func (s *scene) solid(i int32) *convex.Solid {
	solid := &s.sources[i].solid
	solid.Center = s.bodies[i].center
	return solid
}

func inset(box geom.AABB, by geom.Vec3) geom.AABB {
	return geom.AABB{Min: box.Min.Add(by), Max: box.Max.Sub(by)}
}

// loosen gives a box room on all sides, and more ahead of its latest move.
func loosen(box geom.AABB, move geom.Vec3) geom.AABB {
	const (
		margin     = 0.2 // of its width
		movesAhead = 64
		mostAhead  = 4 // times its width, so that a jump does not make it huge
	)
	size := box.Size()
	width := max(min(size.X, size.Y, size.Z), 0.25)
	room, ahead := geom.V3(1, 1, 1).Scale(margin*width), move.Scale(movesAhead).Limit(mostAhead*width)
	if math.IsNaN(ahead.Len()) {
		ahead = geom.Vec3{}
	}
	return geom.AABB{Min: box.Min.Sub(room).Add(ahead.Min(geom.Vec3{})), Max: box.Max.Add(room).Add(ahead.Max(geom.Vec3{}))}
}

func inBounds(box geom.AABB) bool { return box.Min.Len()+box.Max.Len() < farthest }

func (s *scene) unindex(i int32) {
	if b := &s.bodies[i]; b.leaf != 0 {
		s.tree(i).Remove(b.leaf)
		b.leaf, s.disturbed = 0, s.disturbed || s.sources[i].mobility == still
		s.note(i, reindexed)
	}
}
