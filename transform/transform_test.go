package transform_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

func TestWorldIsParentTimesLocalAndScalesMultiply(t *testing.T) {
	f := setUp(t)
	parent, err := f.world.Spawn("", transform.New(0, geom.Transform{Translation: along(1), Rotation: geom.FromEulerDegrees(geom.V3(0, 0, 90)), Scale: 2}))
	f.must(err)
	child, err := f.world.Spawn("", transform.New(parent.ID(), geom.Transform{Translation: along(1), Rotation: geom.Quat{W: 1}, Scale: 3}))
	f.must(err)
	want := geom.Transform{Translation: geom.V3(1, 2, 0), Rotation: f.ask(parent).Rotation(), Scale: 6}
	if got := f.ask(child).World(); !near(got, want) || transform.Parent(child) != parent || transform.Parent(parent).Alive() {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestPlaceSetsThePoseBeforeInit(t *testing.T) {
	f := setUp(t)
	pose := geom.Transform{Translation: along(4), Rotation: geom.AxisAngle(geom.V3(1, 2, 3), 2), Scale: 5}
	e := f.create("", root, 0)
	transform.Type.Get(e).Place(pose)
	before := transform.World(e)
	f.must(e.Activate())
	if !near(before, pose) || !near(f.ask(e).Local(), pose) {
		t.Fatalf("got %v, then %v", before, f.ask(e).Local())
	}
}

func TestRequestsAreAnsweredOnlyWhileActive(t *testing.T) {
	f := setUp(t)
	e := f.spawn("", root, 1)
	kept := f.ask(e)
	e.Deactivate()
	kept.Move(along(1))
	if transform.Bus.LenAt(f.world, e.ID()) != 0 || transform.Position(e) != along(1) {
		t.Fatal("an inactive transform answers")
	}
	e.Destroy()
	if transform.World(e) != geom.Identity() || transform.Children(e) != nil || !errors.Is(kept.SetParent(0), entity.ErrDestroyed) {
		t.Fatal("a destroyed entity has a transform")
	}
}

func TestEachSetUpdatesAndNotifiesDepthFirst(t *testing.T) {
	f := setUp(t)
	a := f.spawn("a", root, 1)
	b, d := f.spawn("b", a, 10), f.spawn("d", a, 20)
	c := f.spawn("c", b, 100)
	f.listen(a, b, c, d)
	for range 2 { // even for an equal value
		f.ask(a).SetLocal(geom.At(along(2)))
		f.expect("a 2/2, b 10/12, c 100/112, d 20/22")
	}
	f.ask(b).SetPosition(along(7))
	f.expect("b 5/7, c 100/107")
	f.ask(b).SetLocal(geom.At(along(1)))
	f.expect("b 1/3, c 100/103")
}

func TestWithNoActiveParentASetMakesBothPosesEqual(t *testing.T) {
	f := setUp(t)
	child := f.spawn("", f.create("", root, 5), 1)
	f.ask(child).SetWorld(geom.At(along(2)))
	f.at(child, 2, 2)
	f.ask(child).SetLocal(geom.At(along(3)))
	f.at(child, 3, 3)
}

func TestChildThatDoesNotFollowKeepsItsPlaceInSilence(t *testing.T) {
	f := setUp(t)
	a := f.spawn("a", root, 1)
	b := f.spawn("b", a, 10)
	f.listen(b, f.spawn("c", b, 100))
	f.ask(b).SetFollowsParent(false)
	f.ask(a).Move(along(4))
	f.at(b, 6, 11)
	f.expect("")
}

func TestChangingTheParent(t *testing.T) {
	f := setUp(t)
	a, b := f.spawn("a", root, 1), f.spawn("b", root, 2)
	c := f.spawn("c", a, 10)
	f.listen(a, b, c)
	f.must(f.ask(c).SetParent(b.ID()))
	f.expect("c 9/11, c parent a b, a removed c, b added c")
	f.must(f.ask(c).SetParentRelative(a.ID()))
	f.expect("c 9/10, c parent b a, b removed c, a added c")
	f.must(f.ask(c).SetParent(a.ID()))
	f.expect("c 9/10, c parent a a, a added c")
	f.must(f.ask(c).SetParentRelative(0))
	f.expect("c 9/9, c parent a none, a removed c") // one move, where O3DE tells of two
}

func TestMovingToAnInactiveParentKeepsTheChosenPose(t *testing.T) {
	f := setUp(t)
	a, b := f.spawn("a", root, 1), f.create("b", root, 2)
	world, local := f.spawn("world", a, 10), f.spawn("local", a, 10)
	f.listen(world)
	f.must(errors.Join(f.ask(world).SetParent(b.ID()), f.ask(local).SetParentRelative(b.ID())))
	f.expect("world parent a b")
	f.must(b.Activate())
	f.at(world, 9, 11)
	f.at(local, 10, 12)
}

func TestActivatingAndDeactivatingTellTheParent(t *testing.T) {
	f := setUp(t)
	a := f.create("a", root, 1)
	b := f.create("b", a, 10)
	f.listen(a, b)
	f.must(errors.Join(a.Activate(), b.Activate()))
	f.expect("a 1/1, a parent none none, b 10/11, b parent a a, a added b")
	b.Deactivate()
	f.expect("a removed b")
	f.ask(a).Move(along(1))
	f.must(b.Activate())
	f.expect("a 2/2, b 10/12, b parent a a, a added b")
}

func TestLinkTakesEffectOnceBothAreActive(t *testing.T) {
	f := setUp(t)
	parent := f.create("", root, 1)
	keepsLocal, keepsWorld, later := f.spawn("", parent, 10), f.create("", parent, 10), f.create("", parent, 10)
	transform.Type.Get(keepsWorld).SetMode(transform.KeepWorld)
	transform.Type.Get(later).SetMode(transform.KeepWorld)
	grandchild := f.spawn("", keepsLocal, 100)
	f.must(errors.Join(keepsWorld.Activate(), parent.Activate(), later.Activate()))
	f.at(keepsLocal, 10, 11)
	f.at(grandchild, 100, 111)
	f.at(keepsWorld, 9, 10)
	f.at(later, 10, 11) // it had no place in the world to keep
}

func TestChildStaysPutWhenItsParentGoesAndComesBack(t *testing.T) {
	f := setUp(t)
	a := f.spawn("a", root, 1)
	b := f.spawn("b", a, 10)
	f.listen(b)
	a.Deactivate()
	f.expect("b 11/11")
	f.must(a.Activate())
	f.expect("b 10/11")
	a.Destroy()
	f.expect("b 11/11")
	f.ask(f.spawn("reuses the index", root, 0)).Move(along(5))
	if f.at(b, 11, 11); f.ask(b).ParentID() != a.ID() {
		t.Fatal("the parent's id is forgotten")
	}
}

func TestBadParentIsRefusedAndTheOldOneStays(t *testing.T) {
	f := setUp(t)
	top, gone := f.spawn("top", root, 1), f.spawn("gone", root, 1)
	a := f.spawn("a", top, 1)
	inactive := f.spawn("inactive", a, 1)
	c := f.spawn("c", inactive, 1)
	inactive.Deactivate()
	gone.Destroy()
	f.listen(top, a, c)
	for parent, want := range map[entity.Entity]error{a: transform.ErrCycle, c: transform.ErrCycle, gone: entity.ErrDestroyed} {
		if err := f.ask(a).SetParent(parent.ID()); !errors.Is(err, want) || transform.Parent(a) != top {
			t.Errorf("%s: got %v", parent.Name(), err)
		}
	}
	f.expect("")
}

func TestCycleInThePropertiesFailsInit(t *testing.T) {
	f := setUp(t)
	a := f.create("a", root, 0)
	b := f.create("b", a, 0)
	f.must(transform.Type.Get(a).PlaceUnder(b.ID()))
	f.must(a.Init())
	if err := b.Init(); !errors.Is(err, transform.ErrCycle) {
		t.Fatalf("got %v", err)
	}
	f.names(transform.Tree(b), "b, a")
}

func TestStaticTransformIgnoresMovesYetFollowsItsParent(t *testing.T) {
	f := setUp(t)
	a, b := f.spawn("a", root, 1), f.spawn("b", root, 2)
	wall := f.create("wall", a, 0, hookType.With(hook{func(ctx entity.Context) error {
		f.ask(ctx.Entity()).SetLocal(geom.At(along(10)))
		return nil
	}}))
	transform.Type.Get(wall).SetStatic(true)
	f.must(wall.Activate())
	r := f.ask(wall)
	r.Move(along(1))
	r.SetPosition(along(1))
	r.SetLocal(geom.Identity())
	r.SetWorld(geom.Identity())
	r.SetRotation(geom.Facing(along(1)))
	f.ask(a).Move(along(2))
	f.at(wall, 10, 13)
	f.must(r.SetParentRelative(b.ID()))
	f.at(wall, 11, 13)
	if strings.Count(f.log.String(), "static") != 1 || r.Rotation() != (geom.Quat{W: 1}) {
		t.Fatalf("rotation %v, log %q", r.Rotation(), f.log.String())
	}
}

func TestMovingAllocatesNothing(t *testing.T) {
	f := setUp(t)
	parent, lone := f.spawn("", root, 0), f.spawn("", root, 0)
	leaf := f.spawn("", f.spawn("", parent, 0), 0)
	allocations := testing.AllocsPerRun(9, func() {
		f.ask(parent).Move(along(1))
		f.ask(lone).Move(along(1))
	})
	if f.at(leaf, 0, 10); allocations != 0 {
		t.Fatalf("%v allocations", allocations)
	}
}
