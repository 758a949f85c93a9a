package bench

import (
	"fmt"
	"testing"

	"github.com/facet-engine/facet/entity"
)

type (
	position struct{ X, Y float64 }
	velocity struct{ X, Y float64 }
	marker   struct{}
)

var (
	positionType = entity.DefineData(position{}, named("Position"))
	velocityType = entity.DefineData(velocity{1, 2}, named("Velocity"))
)

func moverTemplate(tb testing.TB, extra ...entity.Component) *entity.Template {
	return newTemplate(tb, append(extra, positionType.New(), velocityType.New())...)
}

func checkMoved(b *testing.B, p position, passes int) {
	if p != (position{float64(passes), float64(2 * passes)}) {
		b.Fatalf("an entity is at %v after %d passes", p, passes)
	}
}

// move is the work of the baseline and of the queries by slices.
func move(positions []position, velocities []velocity) {
	velocities = velocities[:len(positions)]
	for i := range positions {
		positions[i].X += velocities[i].X
		positions[i].Y += velocities[i].Y
	}
}

// slicesBaseline moves entities that are two plain slices.
func slicesBaseline(b *testing.B) {
	positions, velocities := make([]position, population), make([]velocity, population)
	for i := range velocities {
		velocities[i] = velocity{1, 2}
	}
	passes := measure(b, population, func() { move(positions, velocities) })
	for _, p := range positions {
		checkMoved(b, p, passes)
	}
}

type movers = entity.Query2[position, velocity]

func moveByRow(q *movers) {
	for row := range q.All() {
		p, v := row.Get()
		p.X += v.X
		p.Y += v.Y
	}
}

func moveBySlices(q *movers) {
	for span := range q.Slices() {
		move(span.Get())
	}
}

// A scene fills a world with n movers and returns their ids.
type scene func(b *testing.B, w *entity.World, n int) []entity.ID

func clean(b *testing.B, w *entity.World, n int) []entity.ID { return spawn(b, w, n, moverTemplate(b)) }

// churned has had a random half destroyed in one frame, and respawned in the next.
func churned(b *testing.B, w *entity.World, n int) []entity.ID {
	ids := thinned(b, w, n/2)
	return append(ids, clean(b, w, n-len(ids))...)
}

// thinned is what is left when a random half is destroyed.
func thinned(b *testing.B, w *entity.World, n int) []entity.ID {
	ids := clean(b, w, 2*n)
	shuffle(ids)
	for _, id := range ids[n:] {
		w.Entity(id).Destroy()
	}
	w.Flush()
	return ids[:n]
}

// changed has had a component added to each entity.
func changed(b *testing.B, w *entity.World, n int) []entity.ID {
	ids := clean(b, w, n)
	if err := entity.DefineData(marker{}, named("Marker")).AddAll(entity.NewQuery1(w, positionType), marker{}); err != nil {
		b.Fatal(err)
	}
	return ids
}

// mixed is spread over 32 compositions.
func mixed(b *testing.B, w *entity.World, n int) []entity.ID {
	extras := [][]entity.Component{nil}
	for bit := range 5 {
		mark := entity.DefineData(marker{}, named(fmt.Sprint("Marker", bit))).New()
		for _, without := range extras {
			extras = append(extras, append([]entity.Component{mark}, without...))
		}
	}
	var templates []*entity.Template
	for _, extra := range extras {
		templates = append(templates, moverTemplate(b, extra...))
	}
	return spawn(b, w, n, templates...)
}

func moving(fill scene, n int, pass func(*movers)) func(*testing.B) {
	return func(b *testing.B) {
		w := newWorld(b)
		ids := fill(b, w, n)
		q := entity.NewQuery2(w, positionType, velocityType)
		passes := measure(b, n, func() { pass(q) })
		for _, id := range ids {
			checkMoved(b, *positionType.Get(w.Entity(id)), passes)
		}
	}
}

func BenchmarkQuery(b *testing.B) {
	b.Run("baseline", slicesBaseline)
	b.Run("facet", moving(clean, population, moveByRow))
}

func BenchmarkQuerySlices(b *testing.B) {
	b.Run("baseline", slicesBaseline)
	b.Run("facet", moving(clean, population, moveBySlices))
}

// against compares a query in some scene with the same query in a clean one.
func against(b *testing.B, fill scene, pass func(*movers)) {
	b.Run("baseline", moving(clean, population, pass))
	b.Run("facet", moving(fill, population, pass))
}

func BenchmarkQueryChurned(b *testing.B)       { against(b, churned, moveByRow) }
func BenchmarkQuerySlicesChurned(b *testing.B) { against(b, churned, moveBySlices) }
func BenchmarkQueryMixed(b *testing.B)         { against(b, mixed, moveByRow) }
func BenchmarkQuerySlicesMixed(b *testing.B)   { against(b, mixed, moveBySlices) }
func BenchmarkQueryThinned(b *testing.B)       { against(b, thinned, moveByRow) }
func BenchmarkQuerySlicesThinned(b *testing.B) { against(b, thinned, moveBySlices) }
func BenchmarkQueryChanged(b *testing.B)       { against(b, changed, moveByRow) }
