package snapshot_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/tick"
)

// A crowd of awkward components, changed in every way and in every kind of loop.

type (
	marker struct{}
	slab   struct{ Cells [300]int64 }
	route  struct {
		Stops []int
		Name  string
	}
	fuse struct {
		Burnt int `facet:"state"`
	}
)

func (f *fuse) Activate(ctx entity.Context) error {
	tick.Every(ctx, "burn", 30*time.Millisecond, func() {
		if f.Burnt++; f.Burnt%3 == 0 {
			note(ctx, fuseType.Remove(ctx.Entity()), markerType.Add(ctx.Entity(), marker{}))
		}
	})
	return nil
}

var (
	markerType = entity.DefineData(marker{}, entity.Descriptor{UUID: uuid(51)})
	slabType   = entity.DefineData(slab{}, entity.Descriptor{UUID: uuid(52)})
	routeType  = entity.DefineData(route{}, entity.Descriptor{UUID: uuid(53), Provides: []entity.Service{"Route"}})
	spriteType = entity.DefineData(luggage{}, entity.Descriptor{Name: "Sprite", UUID: uuid(54), Transient: true})
	fuseType   *entity.TypeOf[fuse]
)

func init() {
	fuseType = entity.Define(fuse{}, entity.Descriptor{UUID: uuid(55), Dependent: []entity.Service{"Route"}})
}

func crowdWorld(t *testing.T, seed uint64) *entity.World {
	return newWorld(t, seed, markerType, slabType, routeType, fuseType, luggageType)
}

func anyComponent(r *rand.Rand) entity.Component {
	switch r.IntN(8) {
	case 0:
		return markerType.New()
	case 1:
		return slabType.With(slab{[300]int64{299: r.Int64()}})
	case 2:
		return routeType.With(route{[]int{r.Int()}, "road"})
	case 3:
		return fuseType.New()
	case 4:
		return spriteType.New()
	default:
		return luggageType.With(luggage{r.Float32()})
	}
}

func changeOne(e entity.Entity) {
	r := e.World().Rand()
	switch action := r.IntN(12); action {
	case 0:
		e.Destroy()
	case 1:
		e.Deactivate()
	case 2:
		_ = e.Activate() // it may have been destroyed
	case 3:
		_ = e.Add(anyComponent(r))
	case 4:
		_ = luggageType.Add(e, luggage{r.Float32()})
	case 5:
		_ = luggageType.Remove(e)
	case 6, 7:
		saved := slices.DeleteFunc(e.Components(), func(c entity.Component) bool { return c.Type == spriteType })
		if len(saved) > 0 {
			_ = e.Change([]entity.ComponentID{saved[r.IntN(len(saved))].ID}, []entity.Component{anyComponent(r)}[:action-6])
		}
	default:
		if route := routeType.Get(e); route != nil {
			route.Stops[0]++
		}
	}
}

func changeCrowd(t *testing.T, w *entity.World) {
	r := w.Rand()
	filter := []entity.Filter{entity.With(), entity.With(markerType), entity.Without(markerType), entity.Without(routeType), entity.With(slabType)}[r.IntN(5)]
	q, seen := entity.NewQuery1(w, luggageType, filter), map[entity.ID]bool{}
	visit := func(id entity.ID, l *luggage, fresh bool) {
		if e := w.Entity(id); seen[id] || fresh && (e.State() != entity.Active || luggageType.Get(e) != l) {
			t.Fatalf("%v is visited twice, or does not match", id)
		}
		seen[id] = true
		*journal.Get(w) = append(*journal.Get(w), id.String())
		if changeOne(w.Entity(id)); r.IntN(4) == 0 {
			changeOne(anyEntity(w))
		}
	}
	switch r.IntN(14) {
	case 0, 1, 2, 3:
		template, err := entity.NewTemplate("", []entity.Component{anyComponent(r), anyComponent(r), anyComponent(r)}[:r.IntN(4)]...)
		must(t, err)
		must(t, template.SpawnMany(w, r.IntN(90), nil))
	case 4:
		q.DestroyAll()
	case 5:
		must(t, routeType.AddAll(q, route{Stops: []int{1}}))
	case 6:
		must(t, markerType.AddAll(q, marker{}))
	case 7:
		must(t, luggageType.AddAll(entity.NewQuery1(w, markerType), luggage{2}))
	case 8:
		must(t, []func(entity.Query) error{markerType.RemoveAll, luggageType.RemoveAll, fuseType.RemoveAll, routeType.RemoveAll}[r.IntN(4)](q))
	case 9:
		for row := range q.All() {
			visit(row.ID(), row.Get(), true)
		}
	case 10:
		for span := range q.Slices() {
			for i, id := range span.IDs() {
				visit(id, &span.Get()[i], i == 0)
			}
		}
	case 11:
		for block := range q.Blocks() {
			for i := range block.Rows() {
				visit(block.IDs()[i], &block.Get()[i], false)
			}
		}
	default:
		must(t, tick.Step(w, 20*time.Millisecond))
	}
}

// play returns the journal and the hash after each of some changes.
func play(t *testing.T, w *entity.World) []string {
	*journal.Get(w) = nil
	for range 6 {
		changeCrowd(t, w)
		want := 0
		for e := range w.Entities() {
			if e.State() == entity.Active && slices.ContainsFunc(e.Components(), func(c entity.Component) bool { return c.Type == luggageType }) {
				want++
			}
		}
		hash, err := w.Hash()
		if must(t, err); entity.NewQuery1(w, luggageType).Len() != want {
			t.Fatalf("the query does not have %d entities", want)
		}
		*journal.Get(w) = append(*journal.Get(w), fmt.Sprint(hash))
	}
	return *journal.Get(w)
}

func TestACrowdGoesOnAlikeAfterARewindOrARestore(t *testing.T) {
	for seed := range uint64(8) {
		w, r := crowdWorld(t, seed), rand.New(rand.NewPCG(seed, 1))
		var ring [3]struct {
			entity.Checkpoint
			data   []byte
			played []string
		}
		for round := range 12 {
			slot := &ring[r.IntN(len(ring))]
			if slot.data == nil || r.IntN(2) == 0 {
				if r.IntN(3) == 0 {
					must(t, w.Handle().Post(func(w *entity.World) { must(t, w.Checkpoint(&slot.Checkpoint)) }))
					must(t, w.Settle())
				} else {
					must(t, w.Checkpoint(&slot.Checkpoint))
				}
				slot.data, slot.played = save(t, w), play(t, w)
				continue
			}
			for range r.IntN(2) * 600 { // enough to free the empty chunks
				w.Flush()
			}
			if must(t, w.Rewind(&slot.Checkpoint)); !bytes.Equal(save(t, w), slot.data) {
				t.Fatalf("seed %d, round %d: the rewound world saves differently", seed, round)
			}
			for i, again := range []*entity.World{w, restore(t, slot.data, crowdWorld(t, 0))} {
				if diff := cmp.Diff(slot.played, play(t, again)); diff != "" {
					t.Fatalf("seed %d, round %d, world %d: %.600s", seed, round, i, diff)
				}
			}
		}
	}
}

func TestARestoredQueryHasTheSameRuns(t *testing.T) {
	w := crowdWorld(t, 0)
	template, err := entity.NewTemplate("", luggageType.New())
	must(t, errors.Join(err, template.SpawnMany(w, 9, nil)))
	e := slices.Collect(w.Entities())[3]
	must(t, errors.Join(luggageType.Add(e, luggage{7}), e.Remove(1))) // the one that is left is in a side column
	for _, w := range []*entity.World{w, restore(t, save(t, w), crowdWorld(t, 0))} {
		var runs [][]luggage
		for span := range entity.NewQuery1(w, luggageType).Slices() {
			runs = append(runs, span.Get())
		}
		if got := fmt.Sprint(runs); got != "[[{0} {0} {0}] [{7}] [{0} {0} {0} {0} {0}]]" {
			t.Error(got)
		}
	}
}
