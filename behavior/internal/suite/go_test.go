package suite

import (
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// The components in Go. They use package behavior only for another language's bus.

var goGem = gem.Declare("Go", func() *gem.Module {
	return &gem.Module{
		Components: goTypes,
		Buses:      []entity.AnyBus{behavior.WithProxy(tradeBus, func(f behavior.Forward) any { return &traderProxy{f} })},
	}
})

var goTypes = []entity.Type{
	entity.Define(life{}, describe(1, "Life")),
	entity.Define(knobs{Label: "plain", Speed: 2.5, On: true, Heading: geom.V3(0, 1, 0)}, describe(2, "Knobs")),
	entity.Define(clock{}, describe(3, "Clock")),
	entity.Define(alarm{}, describe(4, "Alarm")),
	entity.Define(walker{}, describe(5, "Walker")),
	entity.Define(seller{}, describe(6, "Seller")),
	entity.Define(buyer{}, describe(7, "Buyer")),
	entity.Define(hen{}, describe(8, "Hen")),
	entity.Define(census{}, describe(9, "Census")),
	entity.Define(tailor{}, describe(10, "Tailor")),
	entity.Define(reader{}, describe(11, "Reader")),
	entity.Define(diary{}, describe(12, "Diary")),
}

func describe(n int, name string) entity.Descriptor {
	return entity.Descriptor{Name: "Go" + name, UUID: fmt.Sprintf("{5A17E000-0000-4000-8000-0000000001%02d}", n), Requires: []entity.Service{transform.Service}}
}

func report(ctx entity.Context, format string, args ...any) {
	for h := range reportBus.All(ctx.World()) {
		h(fmt.Sprintf(format, args...))
	}
}

func onPoke(ctx entity.Context, f func() error) error {
	return pokeBus.Connect(ctx, func() {
		if err := f(); err != nil {
			ctx.World().Handle().Stop(err)
		}
	})
}

type life struct{}

func (*life) Activate(ctx entity.Context) error {
	report(ctx, "activate")
	return pokeBus.Connect(ctx, func() { report(ctx, "poke") })
}

func (*life) Deactivate(ctx entity.Context) { report(ctx, "deactivate") }

type knobs struct {
	Label   string
	Speed   float64
	On      bool
	Heading geom.Vec3
	Target  entity.ID
}

func (k *knobs) Activate(ctx entity.Context) error {
	return pokeBus.Connect(ctx, func() {
		report(ctx, "%s %g %s %g", k.Label, k.Speed, map[bool]string{true: "on", false: "off"}[k.On], k.Heading.Y)
		k.Speed *= 2
		g := gaugeType.Get(ctx.World().Entity(k.Target))
		report(ctx, "level %g", g.Level)
		if level := g.Level + k.Speed; level <= gaugeType.Struct().Field("Level").Max {
			g.Level = level
		} else {
			report(ctx, "refused")
		}
	})
}

type clock struct{}

func (*clock) Activate(ctx entity.Context) error {
	return tick.Bus.Connect(ctx, tick.Func(func(t tick.Time) {
		report(ctx, "tick %d of %.4f drew %.6f", t.Frame, t.Delta, ctx.World().Rand().Float64())
		if t.Frame == 3 {
			tick.Bus.Disconnect(ctx)
		}
	}))
}

type alarm struct{}

func (*alarm) Activate(ctx entity.Context) error {
	ring := func() {
		report(ctx, "ring")
		tick.Cancel(ctx, "beat")
	}
	tick.Every(ctx, "beat", 40*time.Millisecond, func() { report(ctx, "beat") })
	tick.Resume(ctx, "ring", ring)
	return pokeBus.Connect(ctx, func() { tick.After(ctx, "ring", 70*time.Millisecond, ring) })
}

type walker struct{ ctx entity.Context }

func (w *walker) OnTransformChanged(_, world geom.Transform) {
	report(w.ctx, "moved to %g", world.Translation.X)
}

func (w *walker) Activate(ctx entity.Context) error {
	w.ctx = ctx
	if err := transform.NotificationBus.Connect(ctx, w); err != nil {
		return err
	}
	return pokeBus.Connect(ctx, func() {
		for t := range transform.Bus.At(ctx.World(), ctx.ID()) {
			t.Move(geom.V3(2, 0, 0))
			report(ctx, "at %g", t.Position().X)
		}
	})
}

type trader interface {
	Quote(item string, count int) (price float64, receipt string)
}

var tradeBus = entity.NewBus[trader]("GoTrade")

type traderProxy struct{ forward behavior.Forward }

func (p *traderProxy) Quote(item string, count int) (price float64, receipt string) {
	p.forward("Quote", []any{item, count}, &price, &receipt)
	return price, receipt
}

type seller struct {
	Bus string
	ctx entity.Context
}

func (s *seller) Quote(item string, count int) (float64, string) {
	report(s.ctx, "Go sells %d %s", count, item)
	return 1.5 * float64(count), item + "!"
}

func (s *seller) Activate(ctx entity.Context) error {
	if s.ctx = ctx; s.Bus == tradeBus.Name() {
		return tradeBus.Connect(ctx, s)
	}
	bus, err := behavior.Find(ctx.World(), s.Bus)
	if err != nil {
		return err
	}
	return behavior.Scope{Context: ctx}.Connect(bus, nil, bus.Order, func(c behavior.Call) ([]any, error) {
		price, receipt := s.Quote(c.Args[0].(string), int(c.Args[1].(int64)))
		return []any{price, receipt}, nil
	})
}

type buyer struct {
	Bus  string
	Shop entity.ID
}

func (b *buyer) Activate(ctx entity.Context) error {
	return onPoke(ctx, func() (err error) {
		var reply behavior.Reply
		if b.Bus != tradeBus.Name() {
			reply, err = behavior.Scope{Context: ctx}.Call(b.Bus, "Quote", b.Shop, "tea", 4)
		} else if shop, ok := tradeBus.FirstAt(ctx.World(), b.Shop); ok {
			price, receipt := shop.Quote("tea", 4)
			reply.Results = []any{price, receipt}
		}
		if reply.Results == nil {
			report(ctx, "closed")
		} else {
			report(ctx, "paid %g for %s", reply.Results...)
		}
		return err
	})
}

type hen struct {
	Pokes int       `facet:"state"`
	Egg   entity.ID `facet:"state"`
}

func (h *hen) Activate(ctx entity.Context) error {
	return onPoke(ctx, func() error {
		switch h.Pokes++; h.Pokes {
		case 1:
			egg, err := prefab.Ref("Prefabs/Egg.prefab").Spawn(ctx.World(),
				prefab.Under(ctx.ID()), prefab.At(geom.V3(0, 3, 0)), prefab.Set(gaugeType, func(g *gauge) { g.Level = 7 }))
			h.Egg = egg.Root
			return err
		case 2:
			prefab.Despawn(ctx.World().Entity(h.Egg))
		default:
			ctx.Entity().Destroy()
		}
		return nil
	})
}

type census struct{}

func (*census) Activate(ctx entity.Context) error {
	gauges := entity.NewQuery1(ctx.World(), gaugeType, entity.Without(markType))
	return pokeBus.Connect(ctx, func() {
		words := []string{"found"}
		for row := range gauges.All() {
			words = append(words, fmt.Sprint(row.Get().Level))
		}
		report(ctx, "%s", strings.Join(words, " "))
	})
}

type tailor struct {
	Target entity.ID
	Pokes  int `facet:"state"`
}

func (t *tailor) Activate(ctx entity.Context) error {
	return onPoke(ctx, func() error {
		target := ctx.World().Entity(t.Target)
		switch t.Pokes++; {
		case t.Pokes == 3:
			report(ctx, "retired")
			self, _ := ctx.Component()
			return ctx.Entity().Change([]entity.ComponentID{self.ID}, []entity.Component{markType.New()})
		case target.Has(gaugeType):
			report(ctx, "removed")
			return gaugeType.Remove(target)
		default:
			report(ctx, "added")
			return gaugeType.Add(target, gauge{9})
		}
	})
}

type reader struct{}

func (*reader) Activate(ctx entity.Context) error {
	return onPoke(ctx, func() error {
		host := gem.HostOf(ctx.World())
		for _, name := range []string{"Data/card.txt", "Data/lost.txt"} {
			if text, err := fs.ReadFile(host.Assets, name); err == nil {
				report(ctx, "%s", text)
			} else {
				report(ctx, "no such asset")
			}
		}
		suite := struct{ Stake, Limit int }{Limit: 3}
		err := host.Settings.Decode("/Suite", &suite)
		report(ctx, "stake %d", suite.Stake)
		report(ctx, "limit %d", suite.Limit)
		return err
	})
}

type page struct {
	Square int
	Text   string
}

type diary struct {
	Pages []page `facet:"state"`
}

func (d *diary) Activate(ctx entity.Context) error {
	return pokeBus.Connect(ctx, func() {
		n := len(d.Pages) + 1
		d.Pages = append(d.Pages, page{n * n, strings.Repeat("x", n)})
		var words []string
		for _, p := range d.Pages {
			words = append(words, fmt.Sprintf("%d:%s", p.Square, p.Text))
		}
		report(ctx, "%s", strings.Join(words, " "))
	})
}
