package peers

import (
	"testing"

	"github.com/mlange-42/ark/ecs"

	"github.com/facet-engine/facet/entity"
)

// addAndRemove gives each entity a component, and then takes it from each.
func addAndRemove(extra int) func(*pair, int) {
	return func(p *pair, n int) {
		p.spawn(n, extra)
		hastes, value := ecs.NewMap[haste](p.ark), &haste{1, 2}
		p.compare(n, side{work: func() {
			for _, e := range p.ours {
				p.must(hasteType.Add(e, *value))
			}
			for _, e := range p.ours {
				p.must(hasteType.Remove(e)) // it fails if there is none
			}
		}}, side{work: func() {
			for _, e := range p.theirs {
				hastes.Add(e, value)
			}
			for _, e := range p.theirs {
				hastes.Remove(e) // it panics if there is none
			}
		}})
		checkCount(p, hasteType, 0, 0)
	}
}

func BenchmarkAddRemove(b *testing.B)   { bySize(b, addAndRemove(0)) }
func BenchmarkAddRemove11(b *testing.B) { bySize(b, addAndRemove(allFillers)) }

// lives returns the steps of each library that spawn n entities one by one, and
// that destroy them. Facet's destruction includes the flush.
func (p *pair) lives(n, extra int) (ourSpawn, ourDestroy, theirSpawn, theirDestroy func()) {
	template, _ := p.template(extra)
	p.ours, p.theirs = make([]entity.Entity, n), make([]ecs.Entity, n)
	ourSpawn = func() {
		for i := range p.ours {
			e, err := template.Spawn(p.facet)
			p.must(err)
			p.ours[i] = e
		}
	}
	ourDestroy = func() {
		for _, e := range p.ours {
			e.Destroy()
		}
		p.facet.Flush()
	}
	two, ten := ecs.NewMap2[position, velocity](p.ark), ecs.NewMap10[position, velocity, f1, f2, f3, f4, f5, f6, f7, f8](p.ark)
	theirSpawn = func() {
		for i := range p.theirs {
			if extra == 0 {
				p.theirs[i] = two.NewEntity(&position{}, &speed)
			} else {
				p.theirs[i] = ten.NewEntity(&position{}, &speed, &f1{}, &f2{}, &f3{}, &f4{}, &f5{}, &f6{}, &f7{}, &f8{})
			}
		}
	}
	theirDestroy = func() {
		for _, e := range p.theirs {
			p.ark.RemoveEntity(e)
		}
	}
	return ourSpawn, ourDestroy, theirSpawn, theirDestroy
}

// batches is lives with each library's bulk calls.
func (p *pair) batches(n, extra int) (ourSpawn, ourDestroy, theirSpawn, theirDestroy func()) {
	template, _ := p.template(extra)
	q, f := entity.NewQuery1(p.facet, positionType), ecs.NewFilter1[position](p.ark).Register()
	two := ecs.NewMap2[position, velocity](p.ark)
	return func() { p.must(template.SpawnMany(p.facet, n, nil)) }, func() { q.DestroyAll(); p.facet.Flush() },
		func() { two.NewBatch(n, &position{}, &speed) }, func() { p.ark.RemoveEntities(f.Batch(), nil) }
}

type steps func(p *pair, n, extra int) (ourSpawn, ourDestroy, theirSpawn, theirDestroy func())

func spawning(with steps, extra int) func(*pair, int) {
	return func(p *pair, n int) {
		ourSpawn, ourDestroy, theirSpawn, theirDestroy := with(p, n, extra)
		p.compare(n,
			side{work: ourSpawn, after: func() { checkCount(p, velocityType, n, unchecked); ourDestroy() }},
			side{work: theirSpawn, after: func() { checkCount(p, velocityType, unchecked, n); theirDestroy() }})
	}
}

func destroying(with steps, extra int) func(*pair, int) {
	return func(p *pair, n int) {
		ourSpawn, ourDestroy, theirSpawn, theirDestroy := with(p, n, extra)
		gone := func() { checkCount(p, velocityType, 0, 0) }
		p.compare(n, side{ourSpawn, ourDestroy, gone}, side{theirSpawn, theirDestroy, gone})
	}
}

func BenchmarkSpawn2(b *testing.B)       { bySize(b, spawning((*pair).lives, 0)) }
func BenchmarkSpawn10(b *testing.B)      { bySize(b, spawning((*pair).lives, allFillers)) }
func BenchmarkDestroy2(b *testing.B)     { bySize(b, destroying((*pair).lives, 0)) }
func BenchmarkDestroy10(b *testing.B)    { bySize(b, destroying((*pair).lives, allFillers)) }
func BenchmarkBatchSpawn(b *testing.B)   { bySize(b, spawning((*pair).batches, 0)) }
func BenchmarkBatchDestroy(b *testing.B) { bySize(b, destroying((*pair).batches, 0)) }

// batchChanges returns the steps of each library that add a component to all
// entities, and that remove it.
func (p *pair) batchChanges(n int) (ourAdd, ourRemove, theirAdd, theirRemove func()) {
	p.spawn(n, 0)
	q, hastes := entity.NewQuery1(p.facet, positionType), ecs.NewMap[haste](p.ark)
	without, with := ecs.NewFilter1[position](p.ark).Without(ecs.C[haste]()).Register(), ecs.NewFilter1[haste](p.ark).Register()
	return func() { p.must(hasteType.AddAll(q, haste{1, 2})) }, func() { p.must(hasteType.RemoveAll(q)) },
		func() { hastes.AddBatch(without.Batch(), &haste{1, 2}) }, func() { hastes.RemoveBatch(with.Batch(), nil) }
}

func BenchmarkBatchAdd(b *testing.B) {
	bySize(b, func(p *pair, n int) {
		ourAdd, ourRemove, theirAdd, theirRemove := p.batchChanges(n)
		p.compare(n,
			side{work: ourAdd, after: func() { checkCount(p, hasteType, n, 0); ourRemove() }},
			side{work: theirAdd, after: func() { checkCount(p, hasteType, 0, n); theirRemove() }})
	})
}

func BenchmarkBatchRemove(b *testing.B) {
	bySize(b, func(p *pair, n int) {
		ourAdd, ourRemove, theirAdd, theirRemove := p.batchChanges(n)
		gone := func() { checkCount(p, hasteType, 0, 0) }
		p.compare(n, side{ourAdd, ourRemove, gone}, side{theirAdd, theirRemove, gone})
	})
}
