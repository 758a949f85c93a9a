package entity_test

import (
	"math/bits"
	"runtime"
	"slices"
	"testing"

	"github.com/facet-engine/facet/entity"
)

func TestBulkCallsDoWhatSingleOnesDo(t *testing.T) {
	type list struct{ Items []int }
	listType := entity.DefineData(list{[]int{1}}, entity.Descriptor{UUID: numberedUUID(20)})
	template, err := entity.NewTemplate("Many", typeP.With(number{7}), listType.New())
	hashes := func(bulk bool) (hashes []uint64) {
		r := newRig(t)
		r.ok(err)
		all, marked := entity.NewQuery1(r.World, typeP), entity.NewQuery1(r.World, typeQ)
		step := func(whole func() error, q *entity.Query1[number], each func(entity.Entity) error) {
			if bulk {
				r.ok(whole())
			} else {
				for row := range q.All() {
					r.ok(each(row.Entity()))
				}
			}
			hash, err := r.Hash()
			r.ok(err)
			hashes = append(hashes, hash)
		}
		for round := range 3 {
			if bulk {
				r.ok(template.SpawnMany(r.World, 5000, nil))
			}
			for i := 0; i < 5000 && !bulk; i++ {
				_, err := template.Spawn(r.World)
				r.ok(err)
			}
			for row := range all.All() {
				if listType.Get(row.Entity()).Items[0]++; row.ID().Index()%(round+2) == 0 {
					r.ok(typeQ.Add(row.Entity(), number{1}))
				}
			}
			step(func() error { return typeR.AddAll(marked, number{2}) }, marked, func(e entity.Entity) error { return typeR.Add(e, number{2}) })
			step(func() error { return typeP.RemoveAll(marked) }, marked, typeP.Remove)
			step(func() error { marked.DestroyAll(); return nil }, marked, func(e entity.Entity) error { e.Destroy(); return nil })
		}
		return append(hashes, uint64(r.Len()), uint64(all.Len()))
	}
	if bulk, single := hashes(true), hashes(false); !slices.Equal(bulk, single) {
		t.Errorf("got %v, want %v", bulk, single)
	}
}

func TestBulkCallsRunLifecyclesAndChangeAllOrNone(t *testing.T) {
	r := newRig(t)
	template, err := entity.NewTemplate("Tank", typeP.New(), r.part(typeA))
	r.ok(err)
	r.ok(template.SpawnMany(r.World, 2, func(i int, e entity.Entity) { typeP.Get(e).N = i + 1 }))
	q, bare := entity.NewQuery1(r.World, typeP), r.numbers(1)[0]
	r.expect("iA +A iA +A")

	r.refused(typeB.AddAll(q, actor{"B", r}), entity.ErrMissingService, `entity "Number": B requires Frame`)
	r.ok(typeA.AddAll(q, actor{"Late", r}))
	r.ok(typeB.AddAll(q, actor{"B", r}))
	r.expect("iLate +Late iB +B iB +B iB +B")
	r.ok(typeB.RemoveAll(q))
	r.expect("-B -B -B")

	r.script["+A"] = func(entity.Context) error { r.failOn("+A"); return nil }
	r.refused(template.SpawnMany(r.World, 3, nil), errScripted, "A failed")
	if r.expect("iA +A iA +A -A"); !slices.Equal(values(q), []int{1, 2, 0}) {
		t.Errorf("the world has %v", values(q))
	}
	q.DestroyAll()
	if r.expect("-A -A -Late"); bare.Alive() || r.Len() != 0 {
		t.Error("an entity is left")
	}
}

func TestDestroyAllTellsThoseWhoWatch(t *testing.T) {
	r := newRig(t)
	watched := r.numbers(3)[1]
	r.ok(entity.LifecycleBus.ConnectTo(r.outsider(), watched.ID(), func(_ entity.Entity, event entity.Event) { r.note(event) }))
	entity.NewQuery1(r.World, typeP).DestroyAll()
	r.expect("initialized activated deactivating destroying destroyed")
}

func TestBlocksGiveTheRowsOfAllAndAreNotSplitByGaps(t *testing.T) {
	r := newRig(t)
	for i, e := range r.numbers(1000) {
		switch {
		case i%3 == 0 || i < 70:
			e.Destroy()
		case i%5 == 0:
			e.Deactivate()
		case i%7 == 0:
			r.ok(typeQ.Add(e, number{}))
		}
	}
	q := entity.NewQuery1(r.World, typeP, entity.Without(typeQ))
	var seen []int
	blocks, masked := 0, 0
	for block := range q.Blocks() {
		blocks++
		for range q.Blocks() { // a loop inside has its own mask
		}
		for _, word := range block.Mask() {
			masked += bits.OnesCount64(word)
		}
		for i := range block.Rows() {
			seen = append(seen, block.Get()[i].N)
			if typeP.Get(r.Entity(block.IDs()[i])) != &block.Get()[i] {
				t.Fatalf("row %d has another's id", i)
			}
		}
	}
	if !slices.Equal(seen, values(q)) || masked != q.Len() || blocks != 2 {
		t.Errorf("%d blocks have %d rows, and %d in their masks; want %d", blocks, len(seen), masked, q.Len())
	}
}

func TestANewEntityTakesTheLowestHole(t *testing.T) {
	r := newRig(t)
	all := r.numbers(5000)
	for _, i := range []int{4500, 3, 700} {
		all[i].Destroy()
	}
	r.Flush()
	r.numbers(4)
	if got := values(entity.NewQuery1(r.World, typeP)); got[3] != 0 || got[700] != 1 || got[4500] != 2 || got[5000] != 3 {
		t.Errorf("got %d, %d, %d and %d", got[3], got[700], got[4500], got[5000])
	}
}

func TestTheMemoryOfWhatHasGoneIsGivenBack(t *testing.T) {
	type big struct{ Values [1024]int }
	bigType := entity.DefineData(big{}, entity.Descriptor{UUID: numberedUUID(21)})
	heap := func() int {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc >> 20)
	}
	r := newRig(t)
	r.numbers(4000, bigType.New())
	r.numbers(4000)
	all := entity.NewQuery1(r.World, typeP)
	full, born := heap(), entity.NewQuery1(r.World, bigType)
	born.DestroyAll()
	r.ok(bigType.AddAll(all, big{}))
	r.ok(bigType.RemoveAll(all))
	for range 600 {
		r.Flush()
	}
	if freed := full - heap(); freed < 30 || r.Len() != 4000 {
		t.Errorf("%d of 32 MB were freed", freed)
	}
}
