package multiplayer_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/internal/mirror"
	"github.com/facet-engine/facet/gems/multiplayer/internal/publish"
	"github.com/facet-engine/facet/gems/multiplayer/internal/schema"
	"github.com/facet-engine/facet/gems/multiplayer/internal/wire"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// A Ship has the fields of the manual's example.
type Ship struct {
	Health float64   `facet:"state" net:"all"`
	Ammo   int       `facet:"state" net:"all"`
	Speed  geom.Vec3 `facet:"state" net:"all" step:"0.01"`
}

var shipType = entity.DefineData(Ship{Health: 100}, entity.Descriptor{UUID: "{00000000-0000-4000-8000-0000000000C1}"})

// A fleet is a server's world of ships, with clients that only count bytes and answer.
type fleet struct {
	tb      testing.TB
	ships   []entity.Entity
	source  *publish.Source
	clients []*sink
	frame   uint32
	budget  int
}

// A sink answers each update a number of updates later.
type sink struct {
	link.Conn
	view    *publish.View
	lag     int
	packets uint32
	sent    []uint32 // the last packet of each update that waits for an answer
	bytes   int      // without the packets' heads
}

func (s *sink) Send([]byte)  {}
func (s *sink) Backlog() int { return 0 }

func (s *sink) SendDatagram(packet []byte) {
	r := wire.NewReader(packet[1:])
	s.packets = wire.ReadUpdate(&r).Packet
	s.bytes += r.Len()
}

// newFleet spreads ships over a square kilometre. They fly at 5 m/s, each its own way in space.
func newFleet(tb testing.TB, ships, clients int, radius float64, budget int) *fleet {
	var types entity.Registry
	noError(tb, types.Register("Test", transform.Type, shipType))
	w := entity.NewWorld(entity.Options{Registry: &types})
	tb.Cleanup(func() { noError(tb, w.Close()) })
	f, random := &fleet{tb: tb, budget: budget}, rand.New(rand.NewPCG(1, 2))
	place := func() geom.Vec3 { return geom.V3(random.Float64()*1000, random.Float64()*1000, random.Float64()*20) }
	for range ships {
		speed := geom.V3(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Normalize().Scale(5)
		pose := geom.Transform{Translation: place(), Rotation: geom.FromEulerDegrees(geom.V3(0, 0, random.Float64()*360)), Scale: 1}
		e, err := w.Spawn("Ship", transform.New(0, pose), shipType.With(Ship{Health: 100, Ammo: 20, Speed: speed}))
		noError(tb, err)
		f.ships = append(f.ships, e)
	}
	ctx, _ := w.NewContext()
	var err error
	f.source, err = publish.NewSource(ctx, publish.Options{
		Catalog: new(schema.Catalog), Grid: 256, JumpDistance: 4, Radius: radius,
		Owner: func(entity.ID) uint32 { return 0 }, IsLevel: func(entity.ID) bool { return false },
		Policy: func(entity.Entity) func() publish.Policy { return nil },
	})
	noError(tb, err)
	for i := range clients {
		s := &sink{lag: 6 - i%5} // round trips of 200 ms down to 67
		s.view = f.source.NewView(uint32(i+1), s)
		s.view.Look(place())
		f.clients = append(f.clients, s)
	}
	for range 200 {
		f.fly(0)
		f.update()
	}
	return f
}

// fly moves the ships for the time of an update, and turns them by some degrees a second.
func (f *fleet) fly(turn float64) {
	by := geom.FromEulerDegrees(geom.V3(0, 0, turn/30))
	for _, e := range f.ships {
		t := transform.Type.Get(e)
		pose := t.Local()
		pose.Translation, pose.Rotation = pose.Translation.Add(shipType.Get(e).Speed.Scale(1.0/30)), by.Mul(pose.Rotation)
		t.Place(pose)
	}
}

// update is all the server's work for its clients: finding the changes, sending them, and taking the answers.
func (f *fleet) update() {
	f.frame += 2
	if err := f.source.Update(f.frame); err != nil {
		f.tb.Fatal(err)
	}
	for _, s := range f.clients {
		s.view.Send(publish.Turn{Budget: f.budget})
		if s.sent = append(s.sent, s.packets); len(s.sent) >= s.lag {
			if _, _, err := s.view.Acknowledge(wire.Ack{Latest: s.sent[0], Before: math.MaxUint64}); err != nil {
				f.tb.Fatal(err)
			}
			s.sent = append(s.sent[:0], s.sent[1:]...)
		}
	}
}

// bytesEach returns what an entity takes in an update, once the change has gone on for a while.
func (f *fleet) bytesEach(change func()) float64 {
	const updates = 120
	for i := range 2 * updates {
		if i == updates {
			f.clients[0].bytes = 0
		}
		change()
		f.update()
	}
	return float64(f.clients[0].bytes) / updates / float64(len(f.ships))
}

const noBudget = 1 << 20

func TestBytesInAnUpdate(t *testing.T) {
	f := newFleet(t, 100, 1, 0, noBudget)
	moving, turning, still := f.bytesEach(func() { f.fly(0) }), f.bytesEach(func() { f.fly(90) }), f.bytesEach(func() {})
	if t.Log(moving, turning, still); moving < 5 || turning > 10 || still != 0 {
		t.Errorf("an entity takes %v bytes as it moves, %v as it turns too, and %v as it stands", moving, turning, still)
	}
}

func BenchmarkBytes(b *testing.B) {
	f := newFleet(b, 1000, 1, 0, noBudget)
	for b.Loop() {
		b.ReportMetric(f.bytesEach(func() { f.fly(0) }), "B/moving")
		b.ReportMetric(f.bytesEach(func() { f.fly(90) }), "B/turning")
		b.ReportMetric(f.bytesEach(func() {}), "B/still")
	}
	b.ReportMetric(0, "ns/op")
}

// timed returns how long f takes.
func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

// BenchmarkUpdate takes turns between an update of 1,000 moving entities, the JSON of the same
// state, and only finding what has changed by comparing checkpoints.
func BenchmarkUpdate(b *testing.B) {
	type state struct {
		ID   entity.ID
		Pose geom.Transform
		Ship
	}
	f := newFleet(b, 1000, 1, 0, noBudget)
	states := make([]state, len(f.ships))
	var facet, text, checkpoints []time.Duration
	var before, after entity.Checkpoint
	const turn = 10
	for b.Loop() {
		for range turn {
			f.fly(0)
			facet = append(facet, timed(f.update))
		}
		for range turn {
			f.fly(0)
			before, after = after, before
			checkpoints = append(checkpoints, timed(func() {
				noError(b, f.ships[0].World().Checkpoint(&after))
				for d := range entity.Differences(&before, &after) {
					_ = d.Fields()
				}
			}))
			f.update()
		}
		for range turn {
			text = append(text, timed(func() {
				for i, e := range f.ships {
					states[i] = state{e.ID(), transform.World(e), *shipType.Get(e)}
				}
				if _, err := json.Marshal(states); err != nil {
					b.Fatal(err)
				}
			}))
		}
	}
	b.ReportMetric(median(facet), "ns/op")
	b.ReportMetric(median(text)/median(facet), "times-faster-than-json")
	b.ReportMetric(median(checkpoints)/median(facet), "times-faster-than-comparing-checkpoints")
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

// BenchmarkClients gives the share of a core that 100 clients of 2,000 moving entities take at 30 updates a second.
func BenchmarkClients(b *testing.B) {
	const defaultBudget = (64 << 10) / 30
	for _, c := range []struct {
		name   string
		radius float64
		budget int
	}{{"AllInView", 0, noBudget}, {"AllInViewOnBudget", 0, defaultBudget}, {"Within200m", 200, defaultBudget}} {
		b.Run(c.name, func(b *testing.B) {
			f := newFleet(b, 2000, 100, c.radius, c.budget)
			var spent time.Duration
			f.clients[0].bytes = 0
			for b.Loop() {
				f.fly(0)
				spent += timed(f.update)
			}
			b.ReportMetric(float64(spent)/float64(b.N), "ns/op")
			b.ReportMetric(spent.Seconds()/float64(b.N)*30, "cores")
			b.ReportMetric(float64(f.clients[0].bytes)/float64(b.N), "B/update")
		})
	}
}

// BenchmarkReplay takes turns between a correction, with its N inputs run again, and N
// frames of the same game for one. It also gives the ratio to N bare calls of ProcessInput.
func BenchmarkReplay(b *testing.B) {
	for _, n := range []int{12, mirror.MaxAhead - 8} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			alone := newWorld(b, rangeOptions(1, nil))
			m := newRange(b, 1, 1, link.Conditions{}, nil)
			c := m.Clients[0]
			alone.Step(1)
			for _, w := range []*entity.World{alone.World(), c.World()} {
				moveAction.Steer(w, -1, 0.01) // along the wall
			}
			alone.Step(60)
			m.Step(60)
			c.Step(n - multiplayer.Unconfirmed(c.World()))
			own, g := gunnerType.Get(activeNamed(alone.World(), "Gunner")[0]), gunnerType.Get(c.Avatar())
			start, frame := transform.Type.Get(own.ctx.Entity()).Local(), input.Current(alone.World())
			var replay, steps, bare time.Duration
			for b.Loop() {
				before := g.again
				if replay += timed(func() { multiplayer.Correct(c.World()) }); g.again != before+n {
					b.Fatalf("%d inputs were run again", g.again-before)
				}
				transform.Type.Get(own.ctx.Entity()).Place(start)
				steps += timed(func() {
					for range n {
						_ = tick.Step(alone.World(), app.DefaultStep) // the world keeps the error
					}
				})
				transform.Type.Get(own.ctx.Entity()).Place(start)
				bare += timed(func() {
					for range n {
						own.ProcessInput(frame, 1.0/60)
					}
				})
			}
			b.ReportMetric(float64(replay)/float64(b.N), "ns/op")
			b.ReportMetric(float64(replay)/float64(steps), "of-plain-steps")
			b.ReportMetric(float64(replay)/float64(bare), "of-bare-calls")
		})
	}
}
