package entity_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet/entity"
)

func (r *rig) checkpoint() *entity.Checkpoint {
	r.t.Helper()
	c := new(entity.Checkpoint)
	r.ok(r.Checkpoint(c))
	return c
}

func TestAfterARewindTheSameSpawnGivesTheSameIDAndTheOldEntityStaysDead(t *testing.T) {
	r := newRig(t)
	kept, c := r.numbers(1)[0], r.checkpoint()
	arrow, luck := r.numbers(1)[0], r.Rand().Uint64()
	kept.Destroy()
	r.ok(r.Rewind(c))
	chest := r.numbers(1)[0]
	arrow.Destroy()
	if chest.ID() != arrow.ID() || arrow.Alive() || typeP.Get(arrow) != nil || !chest.Alive() || !kept.Alive() || r.Rand().Uint64() != luck {
		t.Errorf("the arrow %v is %v, and the chest %v is %v", arrow.ID(), arrow.State(), chest.ID(), chest.State())
	}
	r.refused(typeQ.Add(arrow, number{}), entity.ErrDestroyed, "")
}

func TestARewindDropsTheResultOfAGoroutineFromTheFuture(t *testing.T) {
	r := newRig(t)
	var ctx entity.Context
	r.on("+X", func(c entity.Context) { ctx = c })
	r.spawn(typeX)
	c, cancelled := r.checkpoint(), make(chan struct{})
	ctx.Go(func(work context.Context) func() {
		<-work.Done()
		close(cancelled)
		return nil
	})
	r.ok(r.Rewind(c))
	<-cancelled
	r.expect("-X iX +X")
}

func TestARewindThatCannotBeDoneIsRefused(t *testing.T) {
	r := newRig(t)
	c, e := r.checkpoint(), r.numbers(1)[0]
	errs := []error{r.Rewind(new(entity.Checkpoint)), r.Rewind(newRig(t).checkpoint())}
	r.ok(r.Do(func() { errs = append(errs, r.Rewind(c), r.Checkpoint(c)) }))
	r.ok(r.Handle().Post(func(w *entity.World) { r.ok(w.Handle().Post(func(*entity.World) {})) }))
	r.refused(r.Rewind(c), entity.ErrJobsWaiting, "(1)")
	r.ok(r.StartSystems(r.part(typeNetwork)))
	if errs = append(errs, r.Rewind(c)); slices.Contains(errs, nil) || !e.Alive() {
		t.Errorf("got %v", errs)
	}
}

func TestACheckpointAndARewindAllocateNothing(t *testing.T) {
	type mixed struct {
		Name   string
		Path   []int
		hidden *int
	}
	mixedType := entity.DefineData(mixed{"a", []int{1}, new(int)}, entity.Descriptor{UUID: numberedUUID(22)})
	r := newRig(t)
	bus := entity.NewWorldBus[int]("Order")
	r.script["+X"] = func(ctx entity.Context) error { return bus.Connect(ctx, 1) }
	all, c := r.numbers(1000, mixedType.New(), r.part(typeX)), r.checkpoint()
	n := testing.AllocsPerRun(5, func() {
		r.ok(r.Checkpoint(c))
		typeP.Get(all[5]).N++
		r.ok(r.Rewind(c))
	})
	if n != 0 || typeP.Get(all[5]).N != 5 {
		t.Errorf("%v allocations", n)
	}
}

func TestDifferencesNameWhatHasChangedAndTheHashFollows(t *testing.T) {
	type pair struct{ Left, Right int }
	pairType := entity.DefineData(pair{}, entity.Descriptor{UUID: numberedUUID(23)})
	for want, change := range map[string]func(*rig, entity.Entity){
		"":                            func(_ *rig, e entity.Entity) { _, _ = typeQ.Add(e, number{}), typeQ.Remove(e) },
		"[1.1] value changed Right":   func(_ *rig, e entity.Entity) { pairType.Get(e).Right++ },
		"[1.1] added Q":               func(_ *rig, e entity.Entity) { _ = typeQ.Add(e, number{}) },
		"[1.1] removed P":             func(_ *rig, e entity.Entity) { _ = typeP.Remove(e) },
		"[1.1] changed":               func(_ *rig, e entity.Entity) { e.Deactivate() },
		"[0.0] value changed Players": func(r *rig, _ entity.Entity) { scores.Get(r.World).points["Ada"]++ },
		"[1.1] destroyed, [1.2] spawned, [1.2] added P": func(r *rig, e entity.Entity) { e.Destroy(); r.numbers(1) },
	} {
		r, twin := newRig(t), newRig(t)
		twin.numbers(2, pairType.New())
		e, before := r.numbers(2, pairType.New())[0], twin.checkpoint()
		change(r, e)
		var got []string
		after := r.checkpoint()
		for d := range entity.Differences(before, after) {
			words := []string{d.Entity.String(), d.Kind.String()}
			switch d.Kind {
			case entity.ComponentAdded:
				words = append(words, d.After.Type.Name())
			case entity.ComponentRemoved:
				words = append(words, d.Before.Type.Name())
			}
			for _, f := range d.Fields() {
				words = append(words, f.Name)
			}
			got = append(got, strings.Join(words, " "))
		}
		if strings.Join(got, ", ") != want || (before.Hash() == after.Hash()) != (want == "") {
			t.Errorf("got %q, want %q; the hashes are %x and %x", got, want, before.Hash(), after.Hash())
		}
	}
}

// A scoreTable is a Gem's own table.
type scoreTable struct{ points map[string]int }

type savedScores struct{ Players map[string]int }

func (s *scoreTable) Save(into *savedScores) { into.Players = maps.Clone(s.points) }
func (s *scoreTable) Load(from *savedScores) { clear(s.points); maps.Copy(s.points, from.Players) }

var scores = entity.DefineSection(entity.Descriptor{Name: "Scores", UUID: "{0C6D1F7A-52B9-4E31-8A47-D93E5B20C6F8}"},
	func(*entity.World) *scoreTable { return &scoreTable{map[string]int{}} })

func ExampleDefineSection() {
	world := entity.NewWorld(entity.Options{})
	var start, later entity.Checkpoint
	err := world.Checkpoint(&start)
	scores.Get(world).points["Ada"] = 3
	err = errors.Join(err, world.Checkpoint(&later), world.Rewind(&start))
	fmt.Println(scores.Get(world).points, err)
	err = world.Rewind(&later)
	fmt.Println(scores.Get(world).points, err)
	// Output:
	// map[] <nil>
	// map[Ada:3] <nil>
}

func TestWhatIsTransientIsLeftAlone(t *testing.T) {
	spriteType := entity.DefineData(number{}, entity.Descriptor{Name: "Sprite", UUID: numberedUUID(24), Transient: true})
	r := newRig(t)
	all, gone := r.numbers(2), r.numbers(1, spriteType.With(number{4}))[0]
	c := r.checkpoint()
	gone.Destroy()
	hud := r.numbers(1, entity.TransientType.New())[0]
	r.ok(errors.Join(spriteType.Add(all[0], number{5}), typeQ.Add(all[0], number{})))
	typeP.Get(hud).N = 6
	first := r.numbers(2)

	r.ok(r.Rewind(c))
	if hash, _ := r.Hash(); hash != c.Hash() || typeP.Get(hud).N != 6 || spriteType.Get(all[0]).N != 5 || all[0].Has(typeQ) || spriteType.Get(gone).N != 4 {
		t.Errorf("the entities have %v, %v and %v", hud.Components(), all[0].Components(), gone.Components())
	}
	gone.Destroy()
	if again := r.numbers(2); again[0].ID() != first[0].ID() || again[1].ID() != first[1].ID() {
		t.Errorf("the same spawns gave %v, and before %v", again, first)
	}
	r.refused(entity.TransientType.Remove(hud), entity.ErrWrongKind, "from its birth")
}

func TestAnEntityOfAnotherFutureStaysDeadWhenItsIDComesBack(t *testing.T) {
	r := newRig(t)
	start := r.checkpoint()
	arrow, first := r.numbers(1)[0], r.checkpoint()
	r.ok(r.Rewind(start))
	chest := r.numbers(1)[0]
	r.ok(r.Rewind(first))
	if !arrow.Alive() || chest.Alive() || chest.Has(typeP) {
		t.Errorf("the arrow is %v, and the chest is %v with %v", arrow.State(), chest.State(), typeP.Get(chest))
	}
}

func TestARewindUndoesWhatInitDoesToOtherEntities(t *testing.T) {
	r := newRig(t)
	census := r.numbers(1)[0]
	r.on("iX", func(entity.Context) { typeP.Get(census).N++ })
	var ctx entity.Context
	r.on("+X", func(c entity.Context) { ctx = c })
	r.spawn(typeX)
	c := r.checkpoint()
	ctx.Entity().Deactivate()
	if r.ok(r.Rewind(c)); typeP.Get(census).N != 1 {
		t.Errorf("it counted %d", typeP.Get(census).N)
	}
}

func TestSavingDoesNotChangeWhereTheNextEntityGoes(t *testing.T) {
	order := func(between func(*rig)) (ids []entity.ID) {
		r := newRig(t)
		r.numbers(3)[0].Destroy()
		r.ok(r.Handle().Post(func(*entity.World) {}))
		between(r)
		r.numbers(1)
		for row := range entity.NewQuery1(r.World, typeP).All() {
			ids = append(ids, row.ID())
		}
		return ids
	}
	for name, between := range map[string]func(*rig){
		"checkpoint": func(r *rig) { r.checkpoint() },
		"rewind":     func(r *rig) { c := r.checkpoint(); r.Flush(); r.numbers(2); r.ok(r.Rewind(c)) },
		"capture":    func(r *rig) { _, _, err := r.Capture(func(int, entity.Type, any) {}); r.ok(err) },
	} {
		if got, want := order(between), order(func(*rig) {}); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestARewindDoesNotBringBackATypeThatWasUnregistered(t *testing.T) {
	registry := new(entity.Registry)
	r := newRigWith(t, entity.Options{Registry: registry})
	r.ok(registry.Register("Numbers", typeP))
	e, c := r.numbers(1)[0], r.checkpoint()
	e.Destroy()
	registry.Unregister(typeP)
	if err := r.Rewind(c); err == nil || e.Alive() {
		t.Errorf("got %v, and the entity is %v", err, e.State())
	}
}

func TestTheEntitiesAreRestartedWithASystemComponentOfTheirWorld(t *testing.T) {
	r := newRig(t)
	var index entity.Context
	r.on("+Index", func(c entity.Context) { index = c })
	r.ok(r.StartSystems(r.part(actorType("Index", 25, entity.Descriptor{Kind: entity.WorldSystem}))))
	r.spawn(typeX)
	c := r.checkpoint()
	r.ok(entity.NewWorldBus[int]("Later").Connect(index, 1))
	r.ok(r.Rewind(c))
	r.expect("-X -Index iIndex +Index iX +X")
}

type counter struct{ next int }

func (c *counter) Save(into *number) { into.N = c.next }
func (c *counter) Load(from *number) { c.next = from.N }

func counterSection(uuid string) *entity.SectionOf[*counter] {
	return entity.DefineSection(entity.Descriptor{UUID: uuid}, func(*entity.World) *counter { return &counter{100} })
}

func TestASectionThatWasNotYetUsedIsRewoundToHowItBegan(t *testing.T) {
	r, tickets := newRig(t), counterSection(numberedUUID(26))
	unused := r.checkpoint()
	c := tickets.Get(r.World)
	read := r.checkpoint()
	c.next = 0
	spent := r.checkpoint()
	if r.ok(r.Rewind(unused)); c.next != 100 || read.Hash() != unused.Hash() || spent.Hash() == unused.Hash() {
		t.Errorf("it is at %d, and the hashes are %x, %x and %x", c.next, unused.Hash(), read.Hash(), spent.Hash())
	}
}

func TestASectionThatIsWronglyDefinedFailsTheSave(t *testing.T) {
	r := newRig(t)
	counterSection("none").Get(r.World)
	_, _, err := r.Capture(func(int, entity.Type, any) {})
	r.refused(err, entity.ErrInvalidType, "not a UUID")
}

func TestARewindWithdrawsASharedValueFromTheFuture(t *testing.T) {
	r, shared := newRig(t), entity.NewShared[int]("Lobby")
	var ctx entity.Context
	r.on("+X", func(c entity.Context) { ctx = c })
	r.spawn(typeX)
	c := r.checkpoint()
	r.ok(errors.Join(shared.Publish(ctx, 1), r.Rewind(c)))
	r.ok(shared.Publish(ctx, 1))
}
