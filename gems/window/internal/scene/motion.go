package scene

import (
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// A pose is a transform as it looks from above.
type pose struct {
	at geom.Vec2
	// right is where the entity's X axis ends, and so holds its turn and scale.
	right geom.Vec2
}

var origin = pose{right: geom.V2(1, 0)}

func flatten(t geom.Transform) pose {
	q := t.Rotation
	return pose{
		at:    geom.V2(t.Translation.X, t.Translation.Y),
		right: geom.V2(1-2*(q.Y*q.Y+q.Z*q.Z), 2*(q.X*q.Y+q.W*q.Z)).Scale(t.Scale),
	}
}

func (p pose) point(x, y float64) geom.Vec2 {
	return geom.V2(p.at.X+x*p.right.X-y*p.right.Y, p.at.Y+x*p.right.Y+y*p.right.X)
}

// inverse undoes point.
func (p pose) inverse(v geom.Vec2) geom.Vec2 {
	v = v.Sub(p.at)
	return geom.V2(v.Dot(p.right), v.Y*p.right.X-v.X*p.right.Y).Scale(1 / p.right.Dot(p.right))
}

// leap is the part of the view's height that a move in one step must reach to be
// shown as a jump, with no places between.
const leap = 0.25

// A motion remembers where everything was before the latest step.
type motion struct {
	world      *entity.World
	transforms *entity.Query1[transform.Component]
	before     []sighting // by the index of an id
	step       uint64
	view       window.View

	// fraction is how much of the latest step the picture shows.
	fraction float64
}

type sighting struct {
	pose
	id   entity.ID
	step uint64
}

// OnSystemTick comes before each step, even in a pause.
func (m *motion) OnSystemTick() {
	m.step++
	m.view = window.ViewOf(m.world)
	for row := range m.transforms.All() {
		id := row.ID()
		if i := id.Index(); i >= len(m.before) {
			m.before = append(m.before, make([]sighting, i+1-len(m.before))...)
		}
		m.before[id.Index()] = sighting{flatten(row.Get().World()), id, m.step}
	}
}

// between returns an entity's pose part of the way through the latest step, in a
// view of the given height.
func (m *motion) between(id entity.ID, now pose, height float64) pose {
	if id.Index() >= len(m.before) {
		return now
	}
	was := &m.before[id.Index()]
	if moved := now.at.Sub(was.at); was.id != id || was.step != m.step || moved.Dot(moved) > leap*leap*height*height {
		return now
	}
	now.at = was.at.Lerp(now.at, m.fraction)
	// Blending a sharp turn would shrink the sprite on the way.
	if turned := now.right.Sub(was.right); 2*turned.Dot(turned) < now.right.Dot(now.right) {
		now.right = was.right.Lerp(now.right, m.fraction)
	}
	return now
}

func (m *motion) currentView() window.View {
	now := window.ViewOf(m.world)
	if m.step > 0 && now.Center.Distance(m.view.Center) <= leap*now.Size.Y {
		now.Center = m.view.Center.Lerp(now.Center, m.fraction)
		now.Size = m.view.Size.Lerp(now.Size, m.fraction)
	}
	return now
}
