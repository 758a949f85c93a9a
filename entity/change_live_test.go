package entity_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/facet-engine/facet/entity"
)

// A Fan follows any Motor, and provides nothing.
var typeFan = actorType("Fan", 6, entity.Descriptor{Dependent: services{"Motor"}})

func (r *rig) add(t *entity.TypeOf[actor], e entity.Entity) error {
	return t.Add(e, actor{t.Name(), r})
}

func TestALiveChangeRestartsOnlyWhatDependsOnIt(t *testing.T) {
	r := newRig(t)
	contexts := map[string][]entity.Context{}
	for _, label := range []string{"A", "B", "Fan", "X"} {
		r.on("+"+label, func(ctx entity.Context) { contexts[label] = append(contexts[label], ctx) })
	}
	e := r.spawn(typeA, typeFan, typeX)
	fan := typeFan.Get(e)
	r.ok(r.add(typeB, e))
	r.expect("-Fan iB +B +Fan")
	r.ok(typeB.Remove(e))
	r.expect("-Fan -B +Fan")
	r.ok(r.add(typeB, e))
	r.calls = nil
	for label, all := range contexts {
		for i, ctx := range all {
			if ctx.Ended() != (i < len(all)-1) {
				t.Errorf("context %d of %d of %s: ended is %v", i+1, len(all), label, ctx.Ended())
			}
		}
	}
	r.inState(e, entity.Active)
	e.Deactivate()
	r.ok(e.Activate())
	r.expect("-Fan -X -B -A +A +B +X +Fan")
	if typeFan.Get(e) != fan {
		t.Error("a component moved")
	}
}

func TestASwapOnALiveEntityRestartsThoseThatNeedItThroughOthers(t *testing.T) {
	r := newRig(t)
	e := r.spawn(typeA, typeB, typeC, typeX)
	r.ok(e.Change([]entity.ComponentID{componentID(e, typeA)}, []entity.Component{r.labelled(typeA, "New")}))
	r.expect("-C -B -A iNew +New +B +C")
}

func TestARefusedOrFailedLiveChangeLeavesTheEntityAsItWas(t *testing.T) {
	r := newRig(t)
	e := r.spawn(typeA, typeB, typeC, typeX)
	before := e.Components()
	r.refused(typeA.Remove(e), entity.ErrMissingService, "B requires Frame")
	r.refused(r.add(typeA, e), entity.ErrIncompatibleService, "Frame")
	r.refused(typeP.Remove(e), entity.ErrNoComponent, "it has no P")
	r.expect("")

	r.on("iA", func(entity.Context) { typeA.Get(e).Label = "Reset" })
	for call, want := range map[string]string{"iNew": "-C -B -A iNew iA +A +B +C", "+New": "-C -B -A iNew +New iA +A +B +C"} {
		r.failOn(call)
		r.refused(e.Change([]entity.ComponentID{before[0].ID}, []entity.Component{r.labelled(typeA, "New")}), errScripted, "A failed in")
		r.expect(want)
		if delete(r.script, call); !slices.Equal(e.Components(), before) || e.State() != entity.Active {
			t.Errorf("the entity is %v, with %v", e.State(), e.Components())
		}
	}
}

func TestAHandlerCanRemoveItsOwnComponent(t *testing.T) {
	r := newRig(t)
	bus := entity.NewWorldBus[func()]("Expire")
	r.script["+X"] = func(ctx entity.Context) error { return bus.Connect(ctx, func() { r.ok(typeX.Remove(ctx.Entity())) }) }
	a, b := r.spawn(typeA), r.spawn(typeX)
	r.ok(r.add(typeX, a))
	for handler := range bus.All(r.World) {
		handler()
	}
	if r.expect("iX +X -X -X"); a.Has(typeX) || b.Has(typeX) || bus.Len(r.World) != 0 {
		t.Error("a component or its handler is left")
	}
}

func TestChangesThatAskForEachOtherWithoutEndAreStopped(t *testing.T) {
	r := newRig(t)
	r.on("+X", func(ctx entity.Context) { _ = errors.Join(typeX.Remove(ctx.Entity()), r.add(typeX, ctx.Entity())) })
	if r.spawn(typeX); r.logged.Len() == 0 || r.Handle().Err() != nil {
		t.Errorf("the log has %q", r.logged.String())
	}
}

func values(q *entity.Query1[number]) (seen []int) {
	for row := range q.All() {
		seen = append(seen, row.Get().N)
	}
	return seen
}

func TestAQueryVisitsWhatMatchesWhenItsTurnComes(t *testing.T) {
	r := newRig(t)
	all := r.numbers(5000)
	r.ok(errors.Join(typeQ.Add(all[0], number{0}), typeQ.Add(all[1], number{1}), typeQ.Add(all[2], number{2})))
	var seen []int
	for row := range entity.NewQuery1(r.World, typeQ).All() {
		if seen = append(seen, row.Get().N); row.Get().N == 1 {
			r.ok(errors.Join(typeQ.Remove(all[0]), typeQ.Add(all[0], number{-1}), typeQ.Remove(all[2]), typeQ.Add(all[4999], number{4999})))
		}
	}
	if !slices.Equal(seen, []int{0, 1, 4999}) || r.Count(typeQ) != 3 {
		t.Errorf("saw %v", seen)
	}
}

func TestTheFirstOfSeveralOfATypeIsFoundAfterAnyChange(t *testing.T) {
	r := newRig(t)
	all := r.numbers(3)
	r.ok(errors.Join(typeP.Add(all[1], number{10}), typeP.Add(all[1], number{11})))
	q := entity.NewQuery1(r.World, typeP)
	for _, want := range [][]int{{0, 1, 2}, {0, 10, 2}, {0, 11, 2}} {
		var bySlices []int
		for span := range q.Slices() {
			for _, p := range span.Get() {
				bySlices = append(bySlices, p.N)
			}
		}
		if got := values(q); !slices.Equal(got, want) || !slices.Equal(bySlices, want) || typeP.Get(all[1]).N != want[1] {
			t.Errorf("got %v and %v, want %v", got, bySlices, want)
		}
		r.ok(all[1].Remove(componentID(all[1], typeP)))
	}
}

func TestAChangeOfPlainDataAllocatesNothing(t *testing.T) {
	r := newRig(t)
	e := r.numbers(1)[0]
	if n := testing.AllocsPerRun(10, func() { _, _ = typeQ.Add(e, number{1}), typeQ.Remove(e) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
