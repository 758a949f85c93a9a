package transform_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

func TestChildListsHoldActiveChildrenLatestFirst(t *testing.T) {
	f := setUp(t)
	top := f.spawn("top", root, 0)
	a, off, b := f.spawn("a", top, 0), f.spawn("off", top, 0), f.spawn("b", top, 0)
	f.spawn("a1", a, 0)
	f.spawn("b1", b, 0)
	off.Deactivate()
	f.names(transform.Children(top), "b, a")
	f.names(transform.Descendants(top), "b, a, b1, a1")
	f.names(transform.Tree(top), "top, a, a1, off, b, b1")
}

func TestTreeIsSwitchedParentsFirstOnAndLastOff(t *testing.T) {
	f := setUp(t)
	a := f.spawn("a", root, 1)
	b := f.spawn("b", a, 10)
	c := f.spawn("c", b, 100)
	ctx, _ := f.world.NewContext()
	f.must(entity.WorldLifecycleBus.Connect(ctx, func(e entity.Entity, event entity.Event) {
		if event == entity.EventActivated || event == entity.EventDeactivating {
			f.heard = append(f.heard, e.Name())
		}
	}))
	transform.DeactivateTree(a)
	f.expect("c, b, a")
	f.must(transform.ActivateTree(a))
	f.expect("a, b, c")
	f.at(c, 100, 111)
	transform.DestroyTree(b)
	f.expect("c, b")
	if err := transform.ActivateTree(b); f.world.Len() != 1 || !errors.Is(err, entity.ErrDestroyed) {
		t.Fatalf("%d entities are left, and activating gave %v", f.world.Len(), err)
	}
}

func TestFailedTreeActivationIsUndone(t *testing.T) {
	f := setUp(t)
	refusal := errors.New("no")
	a := f.spawn("a", root, 0)
	b := f.create("b", a, 0)
	c := f.create("c", b, 0, hookType.With(hook{func(entity.Context) error { return refusal }}))
	f.must(errors.Join(c.Init(), b.Init()))
	if err := transform.ActivateTree(a); !errors.Is(err, refusal) || a.State() != entity.Active || b.State() != entity.Initialized {
		t.Fatalf("got %v, with a %v and b %v", err, a.State(), b.State())
	}
}

func TestChildrenOutliveTheirParentsTransformBeingReplaced(t *testing.T) {
	f := setUp(t)
	a := f.spawn("a", root, 1)
	b := f.spawn("b", a, 10)
	transform.DeactivateTree(a)
	f.must(a.Change([]entity.ComponentID{a.Components()[0].ID}, []entity.Component{transform.At(along(2))}))
	f.must(transform.ActivateTree(a))
	f.at(b, 10, 12)
}

func TestHandlerMayChangeTheHierarchyDuringAMove(t *testing.T) {
	f := setUp(t)
	top, elsewhere := f.spawn("top", root, 0), f.spawn("elsewhere", root, 50)
	first, doomed, moved, last := f.spawn("", top, 1), f.spawn("", top, 2), f.spawn("", top, 3), f.spawn("", top, 4)
	ctx, _ := f.world.NewContext()
	f.must(transform.NotificationBus.ConnectTo(ctx, first.ID(), onMove(func() {
		first.Destroy()
		doomed.Destroy()
		f.must(f.ask(moved).SetParentRelative(elsewhere.ID()))
		f.ask(elsewhere).Move(along(10))
	})))
	f.ask(top).Move(along(100))
	f.at(moved, 3, 63)
	f.at(last, 4, 104)
}

func TestChainAHundredThousandDeep(t *testing.T) {
	const depth = 100_000
	f := setUp(t)
	template, err := entity.NewTemplate("", transform.At(along(1)))
	f.must(err)
	chain := make([]entity.Entity, depth)
	for i := range chain {
		chain[i], err = template.Create(f.world)
		if f.must(err); i > 0 {
			f.must(transform.Type.Get(chain[i]).PlaceUnder(chain[i-1].ID()))
		}
	}
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(depth) {
		f.must(chain[i].Init())
	}
	f.must(transform.ActivateTree(chain[0]))
	f.ask(chain[0]).Move(along(1))
	f.at(chain[depth-1], 1, depth+1)
	if err := f.ask(chain[0]).SetParent(chain[depth-1].ID()); !errors.Is(err, transform.ErrCycle) {
		t.Fatalf("got %v", err)
	}
	if transform.DestroyTree(chain[0]); f.world.Len() != 0 {
		t.Fatalf("%d entities are left", f.world.Len())
	}
}

func TestRandomChangesKeepPosesAndLinksConsistent(t *testing.T) {
	f := setUp(t)
	random := rand.New(rand.NewPCG(7, 7))
	entities := make([]entity.Entity, 12)
	for range 4000 {
		i := random.IntN(len(entities))
		e, other := entities[i], entities[random.IntN(len(entities))]
		pose := geom.Transform{Translation: along(random.Float64()), Rotation: geom.AxisAngle(geom.V3(1, 2, 3), random.Float64()), Scale: 1}
		switch action := random.IntN(12); {
		case !e.Alive():
			entities[i] = f.spawn("", other, random.Float64())
		case action == 0:
			e.Destroy()
		case e.State() != entity.Active:
			f.must(e.Activate())
		case action == 1:
			e.Deactivate()
		case action < 4:
			f.ask(e).SetLocal(pose)
		case action < 6:
			f.ask(e).SetWorld(pose)
		case other.Alive():
			before, cycle := transform.World(e), slices.Contains(transform.Tree(e), other)
			if err := f.ask(e).SetParent(other.ID()); errors.Is(err, transform.ErrCycle) != cycle || transform.World(e) != before {
				t.Fatalf("got %v where a cycle is %v, and moved from %v to %v", err, cycle, before, transform.World(e))
			}
		}
		for _, e := range entities {
			parent := transform.Parent(e)
			if e.State() != entity.Active || !parent.Alive() {
				continue
			}
			if !slices.Contains(transform.Children(parent), e) {
				t.Fatal("a parent does not list its child")
			}
			if parent.State() == entity.Active && !near(transform.World(e), transform.World(parent).Mul(f.ask(e).Local())) {
				t.Fatal("a world pose is stale")
			}
		}
	}
}
