package entity_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/facet-engine/facet/entity"
)

func withID(c entity.Component, id entity.ComponentID) entity.Component {
	c.ID = id
	return c
}

func componentID(e entity.Entity, t entity.Type) entity.ComponentID {
	components := e.Components()
	return components[slices.IndexFunc(components, func(c entity.Component) bool { return c.Type == t })].ID
}

// resting returns an initialised entity whose Init contexts note their ends.
func (r *rig) resting(types ...*entity.TypeOf[actor]) entity.Entity {
	for _, t := range types {
		r.on("i"+t.Name(), func(ctx entity.Context) { ctx.OnEnd(func() { r.note("end", t.Name()) }) })
	}
	e := r.create(types...)
	r.ok(e.Init())
	r.calls = nil
	return e
}

func TestAComponentKeepsItsIDUnlessThatIsZeroOrTaken(t *testing.T) {
	r := newRig(t)
	e, err := r.Create("Tank", typeP.New(), withID(typeQ.New(), 1), withID(typeR.New(), 1))
	r.ok(errors.Join(err, e.Add(withID(typeS.New(), 77))))
	ids := []entity.ComponentID{0, componentID(e, typeP), componentID(e, typeQ), componentID(e, typeR), componentID(e, typeS)}
	if ids[2] != 1 || ids[4] != 77 || len(slices.Compact(slices.Sorted(slices.Values(ids)))) != len(ids) {
		t.Errorf("the ids are %v", ids[1:])
	}
	if c, ok := e.Component(77); !ok || c.Value != typeS.Get(e) {
		t.Errorf("id 77 finds %+v", c)
	}
	if _, ok := e.Component(0); ok {
		t.Error("id 0 finds a component")
	}
}

func TestLookupByTypeIsExactAndGivesTheFirstOrAll(t *testing.T) {
	r := newRig(t)
	e, err := r.Spawn("Tank", r.labelled(typeX, "one"), r.part(typeA), r.labelled(typeX, "two"))
	r.ok(err)
	r.expect("iA ione itwo +A +one +two")
	for x := range typeX.All(e) {
		r.note(x.Label)
	}
	r.expect("one two")
	if typeX.Get(e).Label != "one" || typeB.Get(e) != nil || r.Count(typeX) != 1 {
		t.Error("Get or Count is wrong")
	}
}

func TestAChangeDuringATransitionIsMadeWhenThatEnds(t *testing.T) {
	for call, want := range map[string]string{"iA": "iA +A iX +X -X -A", "+A": "iA +A iX +X -X -A", "-A": "iA +A -A iX"} {
		r := newRig(t)
		r.on(call, func(ctx entity.Context) {
			r.refused(ctx.Entity().Add(r.part(typeC)), entity.ErrMissingService, `entity "Tank"`)
			r.ok(typeX.Add(ctx.Entity(), actor{"X", r}))
		})
		e := r.create(typeA)
		r.ok(e.Activate())
		e.Deactivate()
		r.expect(want)
		r.refused(e.Remove(99), entity.ErrNoComponent, "none has id 99")
	}
}

func TestAddingInitialisesAtOnceAndSortsAgainButMovesNothing(t *testing.T) {
	r := newRig(t)
	e := r.resting(typeX)
	before := typeX.Get(e)
	r.ok(e.Add(r.parts(typeB, typeA)...))
	r.expect("iA iB")
	r.ok(e.Activate())
	r.expect("+A +B +X")
	if typeX.Get(e) != before {
		t.Error("a component moved")
	}
}

func TestAComponentIsCopiedAndInitialisedOnceForEachEntityThatOwnsIt(t *testing.T) {
	r := newRig(t)
	giver, taker := r.resting(typeX), r.resting()
	c := giver.Components()[0]
	r.ok(errors.Join(taker.Add(c), giver.Remove(c.ID)))
	r.expect("iX endX")
	if giver.Has(typeX) || typeX.Get(taker) == c.Value {
		t.Error("the component was shared, or not removed")
	}
}

func TestAnInitialisedEntityRefusesAChangeThatLeavesServicesUnmet(t *testing.T) {
	r := newRig(t)
	e := r.resting(typeA, typeB)
	r.refused(e.Remove(componentID(e, typeA)), entity.ErrMissingService, "B requires Frame")
	r.refused(e.Add(r.part(typeA)), entity.ErrIncompatibleService, "only one provider of Frame")
	r.ok(e.Activate())
	r.expect("+A +B")
}

func TestASwapIsOneChangeInWhichTheNewcomerTakesTheOldID(t *testing.T) {
	r := newRig(t)
	e := r.resting(typeA, typeB)
	id := componentID(e, typeA)
	r.ok(e.Change([]entity.ComponentID{id}, []entity.Component{withID(r.labelled(typeA, "New"), id)}))
	r.ok(e.Activate())
	r.expect("endA iNew +New +B")
	if componentID(e, typeA) != id {
		t.Error("the id changed")
	}
}

func TestAFailedChangeLeavesTheComponentsThatWereThere(t *testing.T) {
	r := newRig(t)
	e := r.resting(typeA, typeB)
	before := e.Components()
	r.failOn("iNew")
	swap := func() error {
		return e.Change([]entity.ComponentID{before[0].ID}, []entity.Component{r.labelled(typeA, "New")})
	}
	r.refused(swap(), errScripted, "A failed in Init")
	r.expect("endA iNew iA")
	if !slices.Equal(e.Components(), before) {
		t.Errorf("the components are %v", e.Components())
	}
	r.failOn("iA")
	r.refused(swap(), errScripted, "A failed in Init")
	r.inState(e, entity.Destroyed)
}

func TestCheckChangeNamesAllThatNeedAComponentAndChangesNothing(t *testing.T) {
	r := newRig(t)
	wheel := actorType("Wheel", 5, entity.Descriptor{Requires: services{"Frame"}})
	e := r.spawn(typeA, typeB, wheel)
	r.refused(e.CheckChange([]entity.ComponentID{componentID(e, typeA)}, nil), entity.ErrMissingService, "B and Wheel require Frame")
	r.refused(e.CheckChange(nil, r.parts(typeA)), entity.ErrIncompatibleService, "Frame")
	r.ok(e.CheckChange(nil, r.parts(typeC)))
	if r.expect(""); e.Has(typeC) {
		t.Error("the check added the component")
	}
}

func TestEndlessChangesFromInitAreAnError(t *testing.T) {
	r := newRig(t)
	var entities []entity.Entity
	for range 600 {
		entities = append(entities, r.resting())
	}
	r.script["iX"] = func(entity.Context) error {
		entities = entities[1:]
		return entities[0].Add(r.part(typeX))
	}
	r.refused(r.script["iX"](entity.Context{}), entity.ErrLimit, "deep")
}

func TestAnEntityRefusesMalformedMisplacedAndTooManyComponents(t *testing.T) {
	r := newRig(t)
	gizmo := actorType("Gizmo", 5, entity.Descriptor{Kind: entity.Editor})
	for _, c := range []struct {
		components []entity.Component
		err        error
		words      string
	}{
		{[]entity.Component{{}}, entity.ErrInvalidType, "has no Type"},
		{[]entity.Component{{Type: typeP, Value: number{}}}, entity.ErrInvalidType, "make it a pointer to a entity_test.number"},
		{[]entity.Component{{Type: typeP, Value: (*number)(nil)}}, entity.ErrInvalidType, "make it a pointer"},
		{r.parts(gizmo), entity.ErrWrongKind, "Gizmo is an editor component, and this world is not being edited"},
		{r.parts(typeNetwork), entity.ErrWrongKind, "Network is a system component"},
		{slices.Repeat(r.parts(typeX), entity.MaxComponents+1), entity.ErrLimit, "at most 1024 components"},
	} {
		_, err := r.Spawn("Tank", c.components...)
		r.refused(err, c.err, c.words)
		r.refused(r.resting().Add(c.components...), c.err, c.words)
	}
	newRigWith(t, entity.Options{Editing: true}).spawn(gizmo)
}
