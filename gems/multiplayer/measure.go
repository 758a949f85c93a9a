package multiplayer

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/metrics/meter"
)

// sampleEvery is the real time between two readings of a world's links.
const sampleEvery = 500 * time.Millisecond

// measure gives the figures of every world's links to the Metrics Gem, and if
// asked prints their sums when the application stops.
func measure(env *gem.Environment, printSums bool) error {
	sums := &trafficSums{bySide: map[string]*traffic{}}
	if printSums {
		env.Context.OnEnd(func() { sums.print(os.Stderr) })
	}
	watch := func(ctx entity.Context) error {
		s := &sampler{world: ctx.World(), sums: sums}
		ctx.OnEnd(func() { s.sample(nil, 0) })
		return app.FrameBus.Connect(ctx, s.onFrame)
	}
	return cmp.Or(watch(env.Context), app.WorldAddedBus.Connect(subcontext(env.Context), func(_ string, w *entity.World) {
		ctx, _ := w.NewContext() // it lasts as long as the world
		_ = watch(ctx)           // fails only once the world has closed
	}))
}

// A sampler reads one world's links.
type sampler struct {
	world  *entity.World
	sums   *trafficSums
	when   time.Time
	totals LinkStats
	links  int
	side   string  // that the world last had
	series *series // of that side, made once there is traffic
}

const serverSide, clientSide = "server", "client"

type series struct {
	links                       meter.Gauge
	roundTrip                   meter.Histogram
	received, sent, corrections meter.Counter
}

func newSeries(w *entity.World, side string) *series {
	named := func(name, help string) meter.Series {
		return meter.Series{Name: "facet_multiplayer_" + name, Help: help, Labels: map[string]string{"side": side}}
	}
	return &series{
		links:       meter.NewGauge(w, named("links", "Open links between a server and a player.")),
		roundTrip:   meter.NewHistogram(w, named("round_trip_seconds", "Each link's round trip, twice a second."), .01, .025, .05, .075, .1, .15, .2, .3, .5, 1),
		received:    meter.NewCounter(w, named("received_bytes_total", "Bytes of messages received.")),
		sent:        meter.NewCounter(w, named("sent_bytes_total", "Bytes of messages sent.")),
		corrections: meter.NewCounter(w, named("corrections_total", "Predictions that were wrong.")),
	}
}

func (s *sampler) onFrame(f app.Frame) {
	side := serverSide
	if IsClient(s.world) {
		side = clientSide
	}
	if side != s.side {
		s.sample(nil, 0)
		s.side, s.series, s.when = side, nil, f.Start
	}
	if since := f.Start.Sub(s.when); since >= sampleEvery {
		s.when = f.Start
		s.sample(Links(s.world), since)
	}
}

func (s *sampler) sample(links []LinkStats, since time.Duration) {
	totals := Totals(s.world)
	if totals == s.totals && len(links) == s.links {
		return
	}
	if s.series == nil {
		s.series = newSeries(s.world, s.side)
	}
	more := traffic{
		received: float64(totals.BytesIn - s.totals.BytesIn), sent: float64(totals.BytesOut - s.totals.BytesOut),
		corrections: float64(totals.Corrections - s.totals.Corrections), linkTime: time.Duration(len(links)) * since,
	}
	for _, l := range links {
		if l.RoundTrip > 0 { // else it has not been measured yet
			s.series.roundTrip.Observe(l.RoundTrip.Seconds())
			more.trips, more.tripTime, more.longestTrip = more.trips+1, more.tripTime+l.RoundTrip, max(more.longestTrip, l.RoundTrip)
		}
	}
	s.series.links.Add(float64(len(links) - s.links))
	s.series.received.Add(more.received)
	s.series.sent.Add(more.sent)
	s.series.corrections.Add(more.corrections)
	s.totals, s.links = totals, len(links)
	s.sums.add(s.side, more)
}

// traffic is what some links have carried.
type traffic struct {
	received, sent, corrections float64
	linkTime                    time.Duration // for which they were open, together
	trips                       int
	tripTime, longestTrip       time.Duration
}

type trafficSums struct {
	mu     sync.Mutex
	bySide map[string]*traffic
}

func (s *trafficSums) add(side string, more traffic) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := cmp.Or(s.bySide[side], new(traffic))
	s.bySide[side] = t
	t.received, t.sent, t.corrections = t.received+more.received, t.sent+more.sent, t.corrections+more.corrections
	t.linkTime, t.trips, t.tripTime = t.linkTime+more.linkTime, t.trips+more.trips, t.tripTime+more.tripTime
	t.longestTrip = max(t.longestTrip, more.longestTrip)
}

func (s *trafficSums) print(to io.Writer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, side := range []string{serverSide, clientSide} {
		t := s.bySide[side]
		if t == nil {
			continue
		}
		ms, seconds := float64(time.Millisecond), max(t.linkTime, sampleEvery).Seconds()
		fmt.Fprintf(to, "As a %s: round trip %.1f ms, at most %.1f ms; %.0f bytes received and %.0f sent, or %.0f and %.0f a second on each link; %.0f corrections\n",
			side, float64(t.tripTime)/ms/float64(max(t.trips, 1)), float64(t.longestTrip)/ms, t.received, t.sent, t.received/seconds, t.sent/seconds, t.corrections)
	}
}
