package peers

import (
	"testing"

	"github.com/mlange-42/ark/ecs"

	"github.com/facet-engine/facet/entity"
)

type (
	ourMovers   = entity.Query2[position, velocity]
	theirMovers = ecs.Filter2[position, velocity]
)

func facetRows(q *ourMovers) {
	for row := range q.All() {
		p, v := row.Get()
		p.X += v.X
		p.Y += v.Y
	}
}

func arkRows(f *theirMovers) {
	q := f.Query() // not in the for clause, which would copy it on each turn
	for q.Next() {
		p, v := q.Get()
		p.X += v.X
		p.Y += v.Y
	}
}

// move is not inlined, so that both libraries run the same instructions.
//
//go:noinline
func move(positions []position, velocities []velocity) {
	velocities = velocities[:len(positions)]
	for i := range positions {
		positions[i].X += velocities[i].X
		positions[i].Y += velocities[i].Y
	}
}

func facetSlices(q *ourMovers) {
	for span := range q.Slices() {
		move(span.Get())
	}
}

func facetBlocks(q *ourMovers) {
	for block := range q.Blocks() {
		moveBlock(block)
	}
}

func moveBlock(block entity.Block2[position, velocity]) {
	positions, velocities := block.Get()
	velocities = velocities[:len(positions)]
	for i := range block.Rows() {
		positions[i].X += velocities[i].X
		positions[i].Y += velocities[i].Y
	}
}

func arkSlices(f *theirMovers) {
	q := f.Query()
	for q.NextTable() {
		move(q.GetColumns())
	}
}

// query moves all the entities, with a filter that Ark has cached.
func (p *pair) query(ours func(*ourMovers), theirs func(*theirMovers)) {
	q, f := entity.NewQuery2(p.facet, positionType, velocityType), ecs.NewFilter2[position, velocity](p.ark).Register()
	p.checkMoved(len(p.ours), p.compare(len(p.ours), side{work: func() { ours(q) }}, side{work: func() { theirs(f) }}))
}

func rowsOver(compositions int) func(*pair, int) {
	return func(p *pair, n int) {
		extras := make([]int, compositions)
		for i := range extras {
			extras[i] = i
		}
		p.spawn(n, extras...)
		p.query(facetRows, arkRows)
	}
}

func BenchmarkRows1(b *testing.B)   { bySize(b, rowsOver(1)) }
func BenchmarkRows32(b *testing.B)  { bySize(b, rowsOver(32)) }
func BenchmarkRows256(b *testing.B) { bySize(b, rowsOver(256)) }

func BenchmarkSlices(b *testing.B) {
	bySize(b, func(p *pair, n int) { p.spawn(n, 0); p.query(facetSlices, arkSlices) })
}

// thin spawns n entities and destroys a random half.
func (p *pair) thin(n int) {
	p.spawn(n, 0)
	p.shuffle()
	for i := n / 2; i < n; i++ {
		p.ours[i].Destroy()
		p.ark.RemoveEntity(p.theirs[i])
	}
	p.facet.Flush()
	p.ours, p.theirs = p.ours[:n/2], p.theirs[:n/2]
}

func BenchmarkRowsThinned(b *testing.B) {
	bySize(b, func(p *pair, n int) { p.thin(n); p.query(facetRows, arkRows) })
}

func BenchmarkBlocksThinned(b *testing.B) {
	bySize(b, func(p *pair, n int) { p.thin(n); p.query(facetBlocks, arkSlices) })
}

// hasten spawns n entities and adds a component to a random half, which come first.
func (p *pair) hasten(n int) {
	p.spawn(n, 0)
	p.shuffle()
	hastes := ecs.NewMap[haste](p.ark)
	for i := range n / 2 {
		p.must(hasteType.Add(p.ours[i], haste(speed)))
		hastes.Add(p.theirs[i], &haste{1, 2})
	}
}

func BenchmarkRowsAfterAdd(b *testing.B) {
	bySize(b, func(p *pair, n int) { p.hasten(n); p.query(facetRows, arkRows) })
}

func facetHastened(q *entity.Query2[position, haste]) {
	for row := range q.All() {
		p, h := row.Get()
		p.X += h.X
		p.Y += h.Y
	}
}

func arkHastened(f *ecs.Filter2[position, haste]) {
	q := f.Query()
	for q.Next() {
		p, h := q.Get()
		p.X += h.X
		p.Y += h.Y
	}
}

func BenchmarkRowsOfAdded(b *testing.B) {
	bySize(b, func(p *pair, n int) {
		p.hasten(n)
		q, f := entity.NewQuery2(p.facet, positionType, hasteType), ecs.NewFilter2[position, haste](p.ark).Register()
		p.checkMoved(n/2, p.compare(n/2, side{work: func() { facetHastened(q) }}, side{work: func() { arkHastened(f) }}))
	})
}

func facetFind(w *entity.World, ids []entity.ID) {
	for _, id := range ids {
		p := positionType.Get(w.Entity(id))
		p.X, p.Y = p.X+1, p.Y+2
	}
}

func arkFind(positions *ecs.Map[position], entities []ecs.Entity) {
	for _, e := range entities {
		p := positions.Get(e)
		p.X, p.Y = p.X+1, p.Y+2
	}
}

func BenchmarkFindShuffled(b *testing.B) {
	bySize(b, func(p *pair, n int) {
		p.spawn(n, 0)
		p.shuffle()
		ids, positions := make([]entity.ID, n), ecs.NewMap[position](p.ark)
		for i, e := range p.ours {
			ids[i] = e.ID()
		}
		p.checkMoved(n, p.compare(n, side{work: func() { facetFind(p.facet, ids) }}, side{work: func() { arkFind(positions, p.theirs) }}))
	})
}
