package collision

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/scale"
	"github.com/facet-engine/facet/gems/shape"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

func TestACoinIsTakenOnce(t *testing.T) {
	f := start(t)
	coin := f.at("Coin", 0, 0, 0, Trigger(Sphere(1)))
	f.at("A", 0, 0, 0, Solid(Sphere(1)), listenerType.New())
	f.at("B", 0, 0, 0, Solid(Sphere(1)), listenerType.New())
	ctx, _ := f.NewContext()
	f.must(EnterBus.ConnectTo(ctx, coin.ID(), func(e Event) { e.Trigger.Destroy() }))
	names := f.names()
	f.expect(names, "[A:+Coin]")
	f.expect(names, "[A:-Coin]")
	f.expect(names, "[]")
}

func TestATransientVisitorIsNotSavedAndOutlastsARewind(t *testing.T) {
	f := start(t)
	f.at("Zone", 0, 0, 0, Trigger(Sphere(1)), listenerType.New())
	cursor := f.at("Cursor", 0, 0, 0, Solid(Sphere(1)), entity.TransientType.New())
	names := f.names()
	f.expect(names, "[Zone:+Cursor]")
	var saved savedScene
	if scenes.Get(f.World).Save(&saved); len(saved.Pairs) > 0 {
		t.Errorf("saved %v", saved)
	}
	var c entity.Checkpoint
	f.must(f.Checkpoint(&c))
	f.must(f.Rewind(&c))
	f.expect(names, "[]")
	cursor.Destroy()
	f.expect(names, "[Zone:-Cursor]")
}

func TestGainingOrLosingAShapeOrAScaleIsNoExit(t *testing.T) {
	f := start(t)
	f.at("Zone", 0, 0, 0, Trigger(Sphere(1)), listenerType.New())
	hero := f.at("Hero", 0, 0, 0, Solid(Box(1, 1, 1)))
	names := f.names()
	f.expect(names, "[Zone:+Hero]")
	f.must(hero.Add(shape.NewBox(geom.V3(1, 1, 1)), scale.Type.New()))
	f.expect(names, "[]")
	f.must(scale.Type.Remove(hero))
	f.expect(names, "[]")
	f.must(colliderType.Remove(hero))
	f.expect(names, "[Zone:-Hero]")
}

func TestAColliderTakesItsEntitysPoseScaleAndShape(t *testing.T) {
	stretch := scale.Type.With(scale.Component{NonUniformScale: geom.V3(3, 1, 1)})
	for name, c := range map[string]struct {
		parts []entity.Component
		want  float64 // its reach along the entity's X, before the uniform scale
	}{
		"sphere":    {[]entity.Component{Solid(Sphere(2))}, 2},
		"offset":    {[]entity.Component{Collider{Shape: Cylinder(1, 4), Offset: geom.V3(3, 0, 0)}.New()}, 4},
		"lying":     {[]entity.Component{Collider{Shape: Capsule(1, 6), Rotate: geom.V3(0, 90, 0)}.New()}, 3},
		"stretched": {[]entity.Component{Collider{Shape: Box(2, 4, 8), Offset: geom.V3(1, 0, 0), Rotate: geom.V3(0, 0, 90)}.New(), stretch}, 9},
		"copied":    {[]entity.Component{Collider{FromShape: true}.New(), shape.NewBox(geom.V3(5, 1, 1))}, 2.5},
	} {
		f := start(t)
		f.posed(name, geom.Transform{Translation: geom.V3(7, 0, 0), Rotation: geom.FromEulerDegrees(geom.V3(0, 0, 90)), Scale: 2}, c.parts...)
		h, _ := Raycast(f.World, geom.V3(7, 100, 0), geom.V3(7, 0, 0), Filter{})
		if !near(h.Point, geom.V3(7, 2*c.want, 0)) || !near(h.Normal, geom.V3(0, 1, 0)) || math.Abs(h.Distance-100+2*c.want) > 1e-9 {
			t.Errorf("%s: hit %v", name, h)
		}
	}
}

func TestSight(t *testing.T) {
	f := start(t)
	a, b := f.at("A", 0, 0, 0, Solid(Sphere(1))), f.at("B", 10, 0, 0, Solid(Sphere(1)))
	f.at("Fog", 3, 0, 0, Trigger(Sphere(1)))
	crate := f.at("Crate", 5, 0, 0, Collider{Shape: Box(0.001, 1, 1), Layer: 2}.New())
	got := []bool{Sees(a, b, 0), Sees(a, b, Layers(2)), Sees(a, b, Layers(0))}
	transform.Move(crate, geom.V3(0, 1, 0))
	crate.Destroy()
	if got = append(got, Sees(a, b, 0), Sees(a, crate, 0)); !slices.Equal(got, []bool{false, false, true, true, false}) {
		t.Errorf("got %v", got)
	}
}

func TestALoopOverHitsMayChangeTheWorldAndAskAgain(t *testing.T) {
	f := start(t)
	var row []entity.Entity
	for i, name := range []string{"A", "B", "C"} {
		row = append(row, f.at(name, float64(i), 0, 0, Solid(Sphere(0.1))))
	}
	var got string
	for h := range Overlap(f.World, Sphere(5), geom.Identity(), Filter{}) {
		got += h.Entity.Name() + "("
		row[1].Destroy()
		for inner := range Overlap(f.World, Sphere(5), geom.At(geom.V3(3, 0, 0)), Filter{}) {
			got += inner.Entity.Name()
		}
		got += ")"
	}
	if got != "A(CA)C(CA)" {
		t.Errorf("got %s", got)
	}
}

func TestAWildPoseTouchesNothingAndSpoilsNothing(t *testing.T) {
	for _, wild := range []float64{math.NaN(), math.Inf(1), 1e200} {
		f := start(t)
		f.at("Zone", 0, 0, 0, Trigger(Box(1, 1, 1)), listenerType.New())
		hero := f.at("Hero", 0, 0, 0, Walker(Capsule(1, 3)))
		names := f.names()
		f.expect(names, "[Zone:+Hero]")
		if m := Move(hero, geom.V3(wild, 0, 0)); m.Position != (geom.Vec3{}) {
			t.Errorf("a move by %v ends at %v", wild, m.Position)
		}
		transform.Type.Get(hero).PlaceAt(geom.V3(wild, 0, 0))
		f.expect(names, "[Zone:-Hero]")
		if h, ok := Raycast(f.World, geom.V3(wild, 0, 0), geom.Vec3{}, Filter{Triggers: true}); ok {
			t.Errorf("a ray from %v hits %v", wild, h)
		}
		transform.Type.Get(hero).PlaceAt(geom.Vec3{})
		f.expect(names, "[Zone:+Hero]")
	}
}

func TestBadCollidersAreRefused(t *testing.T) {
	f := start(t)
	good := f.at("Good", 0, 0, 0, Solid(Sphere(1)))
	for want, c := range map[string]Collider{
		"Radius": {Shape: Sphere(-1)}, "Size": {Shape: Box(math.NaN(), 1, 1)}, "Layer": {Layer: 64}, "Shape": {Shape: Shape{Kind: 9}},
		`no collision group "Ghosts"`: {Group: "Ghosts"}, "has no box": {FromShape: true},
	} {
		_, spawning := f.Spawn("Bad", transform.Type.New(), c.New())
		for _, err := range []error{spawning, Edit(good, func(old *Collider) { *old = c })} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error about %s", err, want)
			}
		}
	}
	if c, _ := Of(good); c.Shape != Sphere(1) {
		t.Errorf("a refused edit left %+v", c)
	}
	steep := Character{Walking: Walking{MaxSlope: 90}}
	if _, err := f.Spawn("Bad", transform.Type.New(), steep.New()); err == nil || !strings.Contains(err.Error(), "MaxSlope") {
		t.Errorf("a slope of 90 degrees gives %v", err)
	}
	_, err := gemtest.New(t).World().Spawn("Wall", transform.Type.New(), Solid(Sphere(1)))
	if err == nil || !strings.Contains(err.Error(), "enable the Gem") {
		t.Errorf("without the Gem: %v", err)
	}
}

func TestCollidersDrawThemselvesAndGoDormant(t *testing.T) {
	w := gemtest.New(t, Gem)
	w.Spawn("Hero", Walker(Capsule(1, 4)))
	w.Spawn("Zone", Trigger(Box(1, 2, 3)))
	w.Step(2)
	var canvas debugdraw.Canvas
	canvas.Collect(w.World())
	if got := canvas.Figures; len(got) != 2 || got[0].Kind != debugdraw.Capsule || got[0].Size != geom.V3(2, 2, 4) ||
		got[1].Size != geom.V3(1, 2, 3) || got[1].Color != triggerColor || got[1].Filled {
		t.Errorf("drew %+v", got)
	}
}

func TestStepsQueriesAndMovesAllocateNothing(t *testing.T) {
	c := newCrowd(t, 300)
	hero := c.at("Hero", 0, 0, 0, Walker(Capsule(0.4, 2)))
	hits, all := 0, Filter{Triggers: true}
	frame := func() {
		c.move()
		c.step()
		for range Overlap(c.World, Box(9, 9, 9), geom.Identity(), all) {
			hits++
		}
		for range RaycastAll(c.World, geom.V3(-20, 0, 0), geom.V3(20, 0, 0), all) {
			hits++
		}
		for range SweepAll(c.World, Sphere(1), geom.Identity(), geom.V3(20, 0, 0), all) {
			hits++
		}
		for range Inside(c.movers[0]) {
			hits++
		}
		Raycast(c.World, geom.V3(-20, 0, 0), geom.V3(20, 0, 0), all)
		Sweep(c.World, Cylinder(1, 1), geom.Identity(), geom.V3(20, 0, 0), all)
		Sees(hero, c.movers[1], 0)
		Move(hero, geom.V3(0.1, 0.05, 0))
	}
	for range 100 {
		frame()
	}
	if n := testing.AllocsPerRun(50, frame); n > 0 || hits == 0 {
		t.Errorf("%v allocations a frame, with %d hits", n, hits)
	}
}
