package collision

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/transform"
)

// A crowd is colliders 1 m wide that cross a square at 3 m/s and bounce off its
// sides, with 16 m² for each. One in four is a trigger, and one in three a box.
type crowd struct {
	fixture
	r          *rand.Rand
	reach      float64 // half of the square's side
	movers     []entity.Entity
	velocities []geom.Vec3
}

func reachOf(colliders int) float64 { return math.Sqrt(16*float64(colliders)) / 2 }

func crowdCollider(i int) entity.Component {
	return Collider{Shape: []Shape{Sphere(0.5), Sphere(0.5), Box(1, 1, 1)}[i%3], Trigger: i%4 == 0}.New()
}

func newCrowd(t testing.TB, n int) *crowd {
	c := &crowd{fixture: start(t), r: rand.New(rand.NewPCG(1, 1)), reach: reachOf(n)}
	for i := range n {
		c.movers = append(c.movers, c.posed("", geom.At(flatten(randomVector(c.r, c.reach))), crowdCollider(i)))
		c.velocities = append(c.velocities, flatten(randomVector(c.r, 1)).Normalize().Scale(3.0/60))
	}
	return c
}

// surround adds still colliders at the same density, in a world that goes on around the square.
func (c *crowd) surround(n int) *crowd {
	for i := 0; i < n; {
		if p := flatten(randomVector(c.r, reachOf(n+len(c.movers)))); max(math.Abs(p.X), math.Abs(p.Y)) > c.reach {
			c.posed("", geom.At(p), crowdCollider(i))
			i++
		}
	}
	return c
}

// litter adds still solids inside the square, where the moving triggers meet them.
func (c *crowd) litter(n int) *crowd {
	for range n {
		c.posed("", geom.At(flatten(randomVector(c.r, c.reach))), Solid(Sphere(0.5)))
	}
	return c
}

func (c *crowd) move() {
	for i, e := range c.movers {
		p, v := transform.Position(e), &c.velocities[i]
		if math.Abs(p.X+v.X) > c.reach {
			v.X = -v.X
		}
		if math.Abs(p.Y+v.Y) > c.reach {
			v.Y = -v.Y
		}
		transform.Move(e, *v)
	}
}

// A lapTimer keeps the fastest time of each lap of a job that is done again and again.
// Short laps let it see past the other work of a busy machine.
type lapTimer []time.Duration

func (t *lapTimer) time(lap int, f func()) {
	began := time.Now()
	f()
	took := time.Since(began)
	if lap == len(*t) {
		*t = append(*t, took)
	}
	(*t)[lap] = min((*t)[lap], took)
}

func (t *lapTimer) total() (seconds float64) {
	for _, lap := range *t {
		seconds += lap.Seconds()
	}
	return seconds
}

// allPairs is a tick with no broad phase: each pair is tried by its roles, its
// bounds and then its solids. It returns the number that touch.
func (c *crowd) allPairs(timer *lapTimer) (touching int) {
	s := scenes.Get(c.World)
	type item struct {
		bounds geom.AABB
		role
	}
	items := make([]item, len(s.bodies))
	for i := 1; i < len(items); i++ {
		timer.time(i-1, func() {
			a := &items[i]
			*a = item{s.solid(int32(i)).Bounds(), s.sources[i].role}
			for j := 1; j < i; j++ {
				if b := &items[j]; a.trigger != b.trigger && a.bounds.Overlaps(b.bounds) && a.meets(&b.role) && s.touch(int32(i), int32(j)) {
					touching++
				}
			}
		})
	}
	return touching
}

// BenchmarkTick compares the ticks of several crowds; the moves before each are not
// timed. Every pass plays the same ticks, enough for each collider to leave its loose
// box, and the fastest time of each tick counts. Give it several passes: -benchtime 8x.
func BenchmarkTick(b *testing.B) {
	const ticks = 150
	var small, large, around, among, brute lapTimer
	var allocations float64
	play := func(c *crowd, timer *lapTimer) {
		runtime.GC()
		for i := -ticks; i < ticks; i++ {
			if c.move(); i < 0 {
				c.step()
			} else {
				timer.time(i, func() { c.step() })
			}
		}
	}
	for b.Loop() {
		for _, scenario := range []struct {
			movers, around, among int
			timer                 *lapTimer
		}{{1000, 0, 0, &small}, {10000, 0, 0, &large}, {10000, 100000, 0, &around}, {10000, 0, 100000, &among}} {
			c := newCrowd(b, scenario.movers).surround(scenario.around).litter(scenario.among)
			if play(c, scenario.timer); scenario.timer == &large {
				if got, want := len(scenes.Get(c.World).pairs), c.allPairs(&brute); got != want {
					b.Fatalf("the scene has %d pairs, and all pairs finds %d", got, want)
				}
				allocations = testing.AllocsPerRun(20, func() { c.move(); c.step() })
			}
			c.stop()
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(large.total()/ticks*1e6, "µs/10k")
	b.ReportMetric(brute.total()/(large.total()/ticks), "allpairs/10k")
	b.ReportMetric(large.total()/small.total(), "10k/1k")
	b.ReportMetric(around.total()/large.total(), "still-around/10k")
	b.ReportMetric(among.total()/large.total(), "still-among/10k")
	b.ReportMetric(allocations, "allocs/tick")
}

func BenchmarkQueries(b *testing.B) {
	c := newCrowd(b, 10000)
	hero := c.at("Hero", 0, 0, 0, TopDown(Sphere(0.5)))
	for _, q := range []struct {
		name string
		ask  func(at, by geom.Vec3)
	}{
		{"Raycast", func(at, by geom.Vec3) { Raycast(c.World, at, at.Add(by.Scale(20)), Filter{}) }},
		{"Sweep", func(at, by geom.Vec3) { Sweep(c.World, Capsule(0.5, 2), geom.At(at), by.Scale(20), Filter{}) }},
		{"TryMove", func(at, by geom.Vec3) { TryMove(hero, at, by.Scale(0.1)) }},
	} {
		b.Run(q.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				q.ask(flatten(randomVector(c.r, c.reach)), flatten(randomVector(c.r, 1)))
			}
		})
	}
}
