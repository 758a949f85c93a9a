package convex

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/facet-engine/facet/geom"
)

// A source makes solids of every kind. On a grid they are square to the axes and
// have round measures, which gives the ties and flat contacts of real levels.
type source struct {
	*rand.Rand
	grid bool
}

func (r source) number(low, high float64) float64 {
	x := low + r.Float64()*(high-low)
	if r.grid {
		return math.Round(2*x) / 2
	}
	return x
}

func (r source) vector(low, high float64) geom.Vec3 {
	return geom.V3(r.number(low, high), r.number(low, high), r.number(low, high))
}

func (r source) solid() Solid {
	s := Solid{Center: r.vector(-2, 2), Rotation: geom.FromEulerDegrees(r.vector(-2, 2).Scale(180))}
	if r.grid && r.IntN(2) == 0 {
		s.Rotation = upright
	}
	switch size := r.vector(0, 2); r.IntN(4) {
	case 0:
		s.Radius = size.X
	case 1:
		s.Half = size
	case 2:
		s.Radius, s.Half.Z = size.X/2, size.Z
	default:
		s.Half, s.Cylinder = geom.V3(size.X, size.X, size.Z), true
	}
	return s
}

// distance goes back and forth between the nearest points of two solids. It is slow,
// shares nothing with gjk, and never gives too little.
func distance(a, b *Solid, from geom.Vec3) float64 {
	onB, d := b.Nearest(from), math.Inf(1)
	for range 20000 {
		onA := a.Nearest(onB)
		onB = b.Nearest(onA)
		before := d
		if d = onA.Distance(onB); before-d < 1e-13 {
			break
		}
	}
	return d
}

func TestNearestAndBoundsAgreeWithSampledPoints(t *testing.T) {
	r := source{Rand: rand.New(rand.NewPCG(1, 1))}
	for range 400 {
		s, p := r.solid(), r.vector(-5, 5)
		nearest, least := s.Nearest(p).Distance(p), math.Inf(1)
		for range 1000 {
			local := r.vector(-2, 2).Min(geom.V3(1, 1, 1)).Max(geom.V3(-1, -1, -1))
			if s.Cylinder {
				local = geom.V3(local.X, local.Y, 0).Limit(1).Add(geom.Vec3{Z: local.Z})
			}
			inside := s.Center.Add(s.Rotation.Rotate(local.Mul(s.Half)))
			inside = inside.Add(p.Sub(inside).Limit(s.Radius))
			if least = min(least, inside.Distance(p)); !s.Bounds().Contains(inside) {
				t.Fatalf("the bounds of %+v lack %v", s, inside)
			}
		}
		if least < nearest-1e-9 || least > nearest+0.5 {
			t.Fatalf("%+v is %v from %v, but the nearest sample is at %v", s, nearest, p, least)
		}
	}
}

func TestContactsAgreeWithAlternatingProjection(t *testing.T) {
	r, touching := source{Rand: rand.New(rand.NewPCG(2, 2))}, 0
	for i := range 8000 {
		r.grid = i%2 == 0
		a, b := r.solid(), r.solid()
		c, want := Measure(&a, &b), distance(&a, &b, a.Center)
		if Touch(&a, &b) != (c.Gap <= Tolerance) || math.Abs(c.Normal.Len()-1) > 1e-9 || c.Gap > want+1e-9 || max(c.Gap, 0) < want-2e-3 {
			t.Fatalf("case %d: %+v and %+v: got %+v and Touch %v, want a gap of %v", i, a, b, c, Touch(&a, &b), want)
		}
		if c.Gap > 0 {
			if off, gap := b.Nearest(c.Point).Distance(c.Point), a.Nearest(c.Point).Distance(c.Point); off > 1e-6 || math.Abs(gap-c.Gap) > 1e-6 {
				t.Fatalf("case %d: the point of %+v is %v off b and %v from a", i, c, off, gap)
			}
			continue
		}
		touching++
		if a.Center = a.Center.Add(c.Normal.Scale(1e-4 - c.Gap)); Touch(&a, &b) {
			t.Fatalf("case %d: %+v does not part %+v and %+v", i, c, a, b)
		}
	}
	if touching < 1000 || touching > 7000 {
		t.Errorf("%d cases touch, which tests one side too little", touching)
	}
}

func TestSweepsAgreeWithSmallSteps(t *testing.T) {
	r, hits := source{Rand: rand.New(rand.NewPCG(3, 3))}, 0
	for i := range 12000 {
		r.grid = i%2 == 0
		a, b := r.solid(), r.solid()
		if i%5 == 0 {
			a = Point(a.Center)
		}
		by := r.vector(-6, 6)
		if a.Center = a.Center.Sub(by.Scale(0.5)); Touch(&a, &b) {
			continue
		}
		at := func(fraction float64) *Solid {
			moved := a
			moved.Center = a.Center.Add(by.Scale(fraction))
			return &moved
		}
		fraction, c, ok := Sweep(&a, &b, by)
		if !ok {
			fraction = 1
		}
		for step := range 41 {
			if s := at(fraction * float64(step) / 40); Touch(s, &b) && sunk(s, &b) {
				t.Fatalf("case %d: %+v by %v is inside %+v at step %d, before %v, %v", i, a, by, b, step, fraction, ok)
			}
		}
		if !ok {
			continue
		}
		hits++
		end := at(fraction)
		apart := end.Center.Sub(b.Center).Dot(c.Normal) - end.Reach(c.Normal) - b.Reach(c.Normal)
		if end.Nearest(c.Point).Distance(c.Point) > 1e-4 || b.Nearest(c.Point).Distance(c.Point) > 1e-5 || math.Abs(apart) > 1e-5 {
			t.Fatalf("case %d: %+v by %v does not touch %+v at %v with %+v", i, a, by, b, fraction, c)
		}
	}
	if hits < 1000 {
		t.Errorf("only %d sweeps hit", hits)
	}
}

// sunk tells an overlap from a graze: no small move parts the solids.
func sunk(a, b *Solid) bool {
	for _, axis := range b.axes() {
		for _, by := range []float64{-1e-5, 1e-5} {
			moved := *a
			if moved.Center = a.Center.Add(axis.Scale(by)); !Touch(&moved, b) {
				return false
			}
		}
	}
	return true
}
