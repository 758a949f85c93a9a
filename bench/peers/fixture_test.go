package peers

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"
	"time"

	"github.com/mlange-42/ark/ecs"

	"github.com/facet-engine/facet/entity"
)

type (
	position struct{ X, Y float64 }
	velocity struct{ X, Y float64 }
	haste    struct{ X, Y float64 }

	// Each filler is a type of its own, of the same size.
	filler[_ any] struct{ X, Y float64 }
	f1            = filler[[1]int]
	f2            = filler[[2]int]
	f3            = filler[[3]int]
	f4            = filler[[4]int]
	f5            = filler[[5]int]
	f6            = filler[[6]int]
	f7            = filler[[7]int]
	f8            = filler[[8]int]
)

func define[T any](n int) *entity.TypeOf[T] {
	return entity.DefineData(*new(T), entity.Descriptor{Name: fmt.Sprint("Type", n), UUID: fmt.Sprintf("%032x", n)})
}

var (
	positionType, velocityType, hasteType = define[position](1), define[velocity](2), define[haste](3)

	fillers = []entity.Type{define[f1](4), define[f2](5), define[f3](6), define[f4](7), define[f5](8), define[f6](9), define[f7](10), define[f8](11)}
)

var speed = velocity{1, 2}

// A pair is a world of each library, with the same entities in the same order.
type pair struct {
	*testing.B
	facet  *entity.World
	ark    *ecs.World
	ours   []entity.Entity
	theirs []ecs.Entity
}

// bySize runs a benchmark on worlds that fit in a cache, and on worlds that do not.
func bySize(b *testing.B, run func(p *pair, n int)) {
	for _, n := range []int{1 << 14, 1 << 18} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			run(&pair{B: b, facet: entity.NewWorld(entity.Options{}), ark: ecs.NewWorld()}, n)
		})
	}
}

func (p *pair) must(err error) {
	if err != nil {
		p.Fatal(err)
	}
}

// template has a position, a velocity, and the fillers whose bits are set.
func (p *pair) template(extra int) (*entity.Template, []ecs.ID) {
	components := []entity.Component{positionType.New(), velocityType.With(speed)}
	for i, t := range fillers {
		if extra>>i&1 == 1 {
			components = append(components, t.New())
		}
	}
	var ids []ecs.ID
	for _, c := range components {
		ids = append(ids, ecs.TypeID(p.ark, reflect.TypeOf(c.Value).Elem()))
	}
	template, err := entity.NewTemplate("Mover", components...)
	p.must(err)
	return template, ids
}

const allFillers = 255

// spawn adds n entities, taking the sets of fillers in turn.
func (p *pair) spawn(n int, extras ...int) {
	templates, ids := make([]*entity.Template, len(extras)), make([][]ecs.ID, len(extras))
	for i, extra := range extras {
		templates[i], ids[i] = p.template(extra)
	}
	velocities := ecs.NewMap[velocity](p.ark)
	for i := range n {
		e, err := templates[i%len(extras)].Spawn(p.facet)
		p.must(err)
		p.ours, p.theirs = append(p.ours, e), append(p.theirs, p.ark.Unsafe().NewEntity(ids[i%len(extras)]...))
		velocities.Set(p.theirs[i], &speed)
	}
}

func (p *pair) shuffle() {
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(p.ours), func(i, j int) {
		p.ours[i], p.ours[j], p.theirs[i], p.theirs[j] = p.ours[j], p.ours[i], p.theirs[j], p.theirs[i]
	})
}

// A side is one library's work, between steps that are not timed and may be nil.
type side struct{ before, work, after func() }

// compare returns how many times each side did its work. Each does several passes
// in a row, so that it has the caches to itself.
func (p *pair) compare(operations int, facet, ark side) (passes int) {
	const inARow = 4
	fastest := [2]time.Duration{math.MaxInt64, math.MaxInt64}
	runtime.GC()
	for p.Loop() {
		for i, s := range [2]side{facet, ark} {
			for range inARow {
				if s.before != nil {
					s.before()
				}
				start := time.Now()
				s.work()
				if fastest[i] = min(fastest[i], time.Since(start)); s.after != nil {
					s.after()
				}
			}
		}
	}
	p.ReportMetric(0, "ns/op")
	p.ReportMetric(float64(fastest[0])/float64(operations), "facet-ns")
	p.ReportMetric(float64(fastest[1])/float64(operations), "ark-ns")
	p.ReportMetric(float64(fastest[0])/float64(fastest[1]), "ratio")
	return p.N * inARow
}

// checkMoved requires that the first entities have moved once in each pass, and no other has.
func (p *pair) checkMoved(first, passes int) {
	positions := ecs.NewMap[position](p.ark)
	for i, e := range p.ours {
		want := position{}
		if i < first {
			want = position{float64(passes), float64(2 * passes)}
		}
		if ours, theirs := *positionType.Get(e), *positions.Get(p.theirs[i]); ours != want || theirs != want {
			p.Fatalf("entity %d is at %v in Facet and %v in Ark, want %v", i, ours, theirs, want)
		}
	}
}

// checkCount requires that both worlds have so many entities with a type.
func checkCount[T any](p *pair, t *entity.TypeOf[T], ours, theirs int) {
	q := ecs.NewFilter1[T](p.ark).Query()
	defer q.Close()
	if ours >= 0 && p.facet.Count(t) != ours || theirs >= 0 && q.Count() != theirs {
		p.Fatalf("Facet has %d of %s and Ark %d, want %d and %d", p.facet.Count(t), t.Name(), q.Count(), ours, theirs)
	}
}

// unchecked stands for a count that does not matter to checkCount.
const unchecked = -1
