package suite

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

var behaviors = []struct {
	name string
	test func(*stage)
}{
	{"lifecycle", func(s *stage) {
		e := s.spawn("Life")
		s.expect("activate")
		e.Deactivate()
		s.poke(e)
		s.expect("deactivate")
		s.must(e.Activate())
		s.poke(e)
		e.Destroy()
		s.expect("activate", "poke", "deactivate")
	}},
	{"properties", func(s *stage) {
		target := s.gauge(10)
		plain := s.spawn("Knobs", "Target", target.ID())
		s.poke(plain)
		s.poke(plain)
		s.expect("plain 2.5 on 1", "level 10", "plain 5 on 1", "level 15")
		s.poke(s.spawn("Knobs", "Label", "naïve", "Speed", 60.0, "On", false, "Heading", geom.V3(0, -4, 0), "Target", target.ID()))
		s.expect("naïve 60 off -4", "level 25", "refused")
		s.equal("the level", gaugeType.Get(target).Level, 25)
	}},
	{"ticks and random numbers", func(s *stage) {
		s.spawn("Clock")
		s.app.Step(5)
		source := rand.New(rand.NewPCG(5, 0))
		for frame := 1; frame <= 3; frame++ {
			want := fmt.Sprintf("tick %d of %.4f drew %.6f", frame, 1.0/60, source.Float64())
			s.equal("a tick", s.reports[:min(1, len(s.reports))], []string{want})
			s.reports = s.reports[min(1, len(s.reports)):]
		}
		s.expect()
	}},
	{"timers", func(s *stage) {
		e := s.spawn("Alarm") // beats each 0.04 s; a poke rings 0.07 s later, which stops the beat
		s.app.Step(4)
		s.expect("beat")
		s.poke(e)
		s.app.Step(2)
		s.expect("beat")
		s.repeats(e, func(s *stage) {
			s.app.Step(2)
			s.expect("beat")
			s.app.Step(1)
			s.expect("ring")
			s.app.Step(10)
			s.expect()
			s.equal("the timers left", tick.Timers(s.world), []string{})
		})
	}},
	{"the transform's buses", func(s *stage) {
		e := s.spawn("Walker")
		s.poke(e)
		s.expect("moved to 2", "at 2")
		for t := range transform.Bus.At(s.world, e.ID()) {
			t.Move(geom.V3(5, 0, 0))
		}
		s.expect("moved to 7")
	}},
	{"buses in every pairing", func(s *stage) {
		for _, declarer := range languages {
			for _, seller := range languages {
				bus := declarer.name + "Trade"
				s := newStage(s.T, s.library, s.language)
				s.app.Spawn("Market", s.make(declarer, "Life")) // a script declares its bus as it loads
				s.expect("activate")
				shop := s.app.Spawn("Shop", s.make(seller, "Seller", "Bus", bus))
				buyer := s.spawn("Buyer", "Bus", bus, "Shop", shop.ID())
				s.repeats(shop, func(s *stage) {
					s.reports = nil // of a restore
					s.poke(buyer)
					s.expect(seller.name+" sells 4 tea", "paid 6 for tea!")
					s.world.Entity(shop.ID()).Deactivate()
					s.poke(buyer)
					s.expect("closed")
				})
			}
		}
	}},
	{"spawning", func(s *stage) {
		e := s.spawn("Hen")
		for t := range transform.Bus.At(s.world, e.ID()) {
			t.Move(geom.V3(10, 0, 0))
		}
		s.poke(e)
		s.equal("the entities", s.world.Len(), 3)
		for row := range entity.NewQuery1(s.world, gaugeType).All() {
			s.equal("the yolk", fmt.Sprint(row.Get().Level, transform.Position(row.Entity())), fmt.Sprint(7, geom.V3(10, 3, 0)))
		}
		s.repeats(e, func(s *stage) {
			s.poke(e)
			s.equal("the entities after a despawn", s.world.Len(), 1)
			s.poke(e)
			s.equal("the entities after it destroys itself", s.world.Len(), 0)
		})
	}},
	{"queries", func(s *stage) {
		e := s.spawn("Census")
		s.poke(e)
		s.expect("found")
		s.gauge(1)
		s.gauge(2, markType.New())
		s.gauge(3).Deactivate()
		s.must(s.app.Spawn("Late").Add(gaugeType.With(gauge{4})))
		s.gauge(5)
		s.poke(e)
		want := "found"
		for row := range entity.NewQuery1(s.world, gaugeType, entity.Without(markType)).All() {
			want += fmt.Sprint(" ", row.Get().Level)
		}
		s.equal("the length of "+want, len(want), len("found 1 4 5"))
		s.expect(want)
	}},
	{"live change", func(s *stage) {
		target := s.spawn("Life")
		e := s.spawn("Tailor", "Target", target.ID())
		s.poke(e)
		s.equal("the new gauge", gaugeType.Get(target), &gauge{9})
		s.poke(e)
		s.equal("a gauge is left", target.Has(gaugeType), false)
		s.expect("activate", "added", "removed") // and the target was not disturbed

		s.poke(e) // it swaps itself for a mark
		s.poke(e)
		s.expect("retired")
		s.equal("it is active, and its components", fmt.Sprint(e.State() == entity.Active, len(e.Components()), e.Has(markType)), "true 2 true")
	}},
	{"assets and settings", func(s *stage) {
		s.poke(s.spawn("Reader"))
		s.expect("seven of cups", "no such asset", "stake 12", "limit 3")
	}},
	{"saved state", func(s *stage) {
		e := s.spawn("Diary")
		s.poke(e)
		s.poke(e)
		s.expect("1:x", "1:x 4:xx")
		s.repeats(e, func(s *stage) {
			s.poke(e)
			s.app.Step(1)
			s.poke(e)
			s.expect("1:x 4:xx 9:xxx", "1:x 4:xx 9:xxx 16:xxxx")
		})
	}},
}

func TestEachLanguageBehavesAlike(t *testing.T) {
	library := compileC(t)
	for _, l := range languages {
		for _, b := range behaviors {
			t.Run(l.name+"/"+b.name, func(t *testing.T) { b.test(newStage(t, library, l)) })
		}
	}
}

func TestADeclaredBusListsItsMessages(t *testing.T) {
	s := newStage(t, compileC(t), languages[0])
	for _, l := range languages {
		s.app.Spawn("Market", s.make(l, "Life"))
		bus, err := behavior.Find(s.world, l.name+"Trade")
		s.must(err)
		m, err := bus.Message("Quote")
		s.must(err)
		kinds := []behavior.Kind{bus.Address.Kind}
		for _, t := range slices.Concat(m.Args, m.Results) {
			kinds = append(kinds, t.Kind)
		}
		s.equal(bus.Name, kinds, "[entity string int float string]")
	}
}
