package transform_test

import (
	"reflect"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

func TestNoPartOfAPoseCanBeAssigned(t *testing.T) {
	component := reflect.TypeFor[*transform.Component]()
	for _, f := range transform.Type.Struct().Fields {
		name := component.Elem().FieldByIndex(f.Index).Name
		_, hidden := component.MethodByName(name)
		if !hidden && (!f.State || f.Type.Go == reflect.TypeFor[geom.Transform]()) {
			t.Errorf("a write to %s would compile, and move nothing", name)
		}
	}
}

func TestPlacingWorksInEveryState(t *testing.T) {
	for name, prepare := range map[string]func(entity.Entity){
		"constructed": func(entity.Entity) {},
		"initialised": func(e entity.Entity) { _ = e.Init() },
		"active":      func(e entity.Entity) { _ = e.Activate() },
		"deactivated": func(e entity.Entity) { _ = e.Activate(); e.Deactivate() },
	} {
		f := setUp(t)
		base, tank := f.spawn("Base", root, 100), f.create("Tank", root, 1)
		prepare(tank)
		pose := transform.Type.Get(tank)
		f.must(pose.PlaceUnder(base.ID()))
		pose.PlaceAt(along(10))
		f.must(tank.Activate())
		if got := transform.Position(tank); got != along(110) || pose.Translate() != along(10) || pose.Parent() != base.ID() {
			t.Errorf("%s: it is at %v, and %v from its parent", name, got, pose.Translate())
		}
	}
}

func TestAParentWithNoSizeKeepsItsChildren(t *testing.T) {
	turn := geom.FromEulerDegrees(geom.V3(0, 0, 90))
	for name, c := range map[string]struct {
		meanwhile func(f *fixture, parent, child entity.Entity)
		want      geom.Vec3
	}{
		"turned":       {func(f *fixture, _, child entity.Entity) { f.ask(child).SetRotation(turn) }, along(12)},
		"set as it is": {func(f *fixture, _, child entity.Entity) { f.ask(child).SetWorld(f.ask(child).World()) }, along(12)},
		"moved":        {func(f *fixture, _, child entity.Entity) { f.ask(child).Move(along(1)) }, along(13)},
		"let go":       {func(f *fixture, _, child entity.Entity) { f.must(f.ask(child).SetParent(0)) }, along(12)},
		"let go and taken back": {func(f *fixture, parent, child entity.Entity) {
			f.must(f.ask(child).SetParent(0))
			f.must(f.ask(child).SetParent(parent.ID()))
		}, along(12)},
		"parent off and on": {func(f *fixture, parent, _ entity.Entity) { parent.Deactivate(); f.must(parent.Activate()) }, along(12)},
	} {
		f := setUp(t)
		parent := f.spawn("Tank", root, 10)
		child := f.spawn("Turret", parent, 2)
		f.ask(parent).SetLocal(geom.Transform{Translation: along(10), Rotation: geom.Quat{W: 1}})
		c.meanwhile(f, parent, child)
		f.ask(parent).SetLocal(geom.At(along(10)))
		if got := transform.World(child); got.Translation != c.want || got.Scale != 1 {
			t.Errorf("%s: the child has %v", name, got)
		}
	}
}

func TestTurningUnderATinyParentKeepsTheOffset(t *testing.T) {
	f := setUp(t)
	parent := f.spawn("Tank", root, 10)
	child := f.spawn("Turret", parent, 2)
	f.ask(parent).SetLocal(geom.Transform{Translation: along(10), Rotation: geom.Quat{W: 1}, Scale: 1e-20})
	f.ask(child).SetRotation(geom.FromEulerDegrees(geom.V3(0, 0, 90)))
	if got := f.ask(child).Local(); got.Translation != along(2) || got.Scale != 1 {
		t.Errorf("the child has %v", got)
	}
}

func TestATreeComesBackAsItWas(t *testing.T) {
	f := setUp(t)
	top := f.spawn("top", root, 0)
	on, spent, arm := f.spawn("on", top, 0), f.spawn("spent", top, 0), f.spawn("arm", top, 0)
	hand, never := f.spawn("hand", arm, 0), f.create("never", top, 0)
	f.must(never.Init())
	expect := func(when, want string) {
		t.Helper()
		got := ""
		for _, e := range []entity.Entity{top, on, spent, arm, hand, never} {
			if e.State() == entity.Active {
				got += " " + e.Name()
			}
		}
		if got != want {
			t.Errorf("%s: active are%s, want%s", when, got, want)
		}
	}
	top.Deactivate()
	f.must(transform.ActivateTree(top))
	expect("after the top alone was off", " top on spent arm hand")

	spent.Deactivate()
	transform.DeactivateTree(arm)
	for range 2 {
		transform.DeactivateTree(top)
	}
	for range 2 {
		f.must(transform.ActivateTree(top))
	}
	expect("after off and on", " top on")
	f.must(transform.ActivateTree(arm))
	expect("after the arm is put back", " top on arm hand")
}
