package webeditor_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	builtineditor "github.com/facet-engine/facet/gems/builtin/editor"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/tick"
)

// A witness reports what a running game holds, at its first frame.
type witness struct{}

var played = make(chan testimony, 1)

var witnessType = entity.Define(witness{}, entity.Descriptor{Name: "Witness", UUID: "{91C4E2B7-3F58-4A06-BD71-6E8A05F3C2D9}"})

func (*witness) Activate(ctx entity.Context) error {
	tick.After(ctx, "testify", time.Nanosecond, func() { played <- testify(ctx.World()) })
	return nil
}

// A testimony is the sampler of the entity A, with the name of its target in place of the id.
type testimony struct {
	Sampler sampler
	Target  string
}

func testify(w *entity.World) (found testimony) {
	for e := range w.Entities() {
		if s := samplerType.Get(e); s != nil && e.Name() == "A" {
			found = testimony{*s, w.Entity(s.Target).Name()}
			found.Sampler.Target = 0
		}
	}
	return found
}

// A typist enters random values in the inspector, and leaves each field in a random way.
type typist struct {
	*yard
	*rand.Rand
}

func (p typist) text(label, text string) {
	p.t.Helper()
	p.enter(label, "")
	p.Paste(text[:len(text)-1])
	p.Type(text[len(text)-1:])
	switch p.IntN(4) {
	case 0:
		p.Type("\r")
	case 1:
		p.Type("\t")
	case 2:
		p.Shortcut("s")
	default: // by whatever is done next
	}
}

func (p typist) float(label string, low, high float64) float64 {
	x := low + p.Float64()*(high-low)
	p.text(label, strconv.FormatFloat(x, "feg"[p.IntN(3)], -1, 64))
	return x
}

// wide types a float of any size.
func (p typist) wide(label string) float64 {
	reach := math.Pow(10, float64(p.IntN(40)-15))
	return p.float(label, -reach, reach)
}

func (p typist) vector(label string) geom.Vec3 {
	return geom.V3(p.wide(label+" X"), p.wide(label+" Y"), p.wide(label+" Z"))
}

func (p typist) word(label string) string {
	pieces := []string{"é", `"`, `\`, "<b>", " ", "__proto__", "漢", "🙂", "12", "~/", "{}"}
	word := pieces[p.IntN(len(pieces))] + pieces[p.IntN(len(pieces))] + strconv.Itoa(p.IntN(1000))
	p.text(label, word)
	return word
}

func whole[T int | int64 | uint64](p typist, label string, n T) T {
	p.text(label, fmt.Sprint(n))
	return n
}

func (p typist) pick(label string, choices ...string) string {
	choice := choices[p.IntN(len(choices))]
	p.Click(field(label), "")
	p.Paste(choice)
	p.Click(option+" span", choice[max(0, len(choice)-10):])
	return choice
}

// fillIn types into every property of the inspected sampler, which holds s, and returns what it should then hold.
func (p typist) fillIn(s sampler) testimony {
	p.Click(field("On"), "")
	s.On = !s.On
	s.Count, s.Hash, s.Serial = whole(p, "Count", 1+p.IntN(9)), whole(p, "Hash", p.Uint64()), whole(p, "Serial", int64(p.Uint64()))
	s.Title, s.Ratio, s.Weight = p.word("Title"), p.wide("Ratio"), float32(p.wide("Weight"))
	s.Mood = map[string]string{"Calm": "Angry", "Angry": "Calm"}[s.Mood]
	p.Do(chromedp.SendKeys(chromedp.CSS(field("Mood")), s.Mood[:1]))
	s.Delay = time.Duration(p.Int64N(1 << (20 + p.IntN(40))))
	p.text("Delay", s.Delay.String())
	s.Offset, s.Spot = geom.V2(p.wide("Offset X"), p.wide("Offset Y")), p.vector("Spot")
	s.Turn = geom.FromEulerDegrees(geom.V3(p.float("Turn X", -360, 360), p.float("Turn Y", -360, 360), p.float("Turn Z", -360, 360)))
	r, g, b := p.IntN(256), p.IntN(256), p.IntN(256)
	p.text("Tint hex", fmt.Sprintf("#%02x%02X%02x", r, g, b))
	s.Tint = geom.Color{R: float64(r) / 255, G: float64(g) / 255, B: float64(b) / 255, A: p.float("Tint alpha", 0, 1)}
	s.Drop = prefab.Ref("Prefabs/" + p.pick("Drop", "Bot.prefab"))
	s.Notes = property.Asset(p.pick("Notes", "notes.txt", "todo.txt"))

	p.Click(field("Add to Route"), "")
	last := fmt.Sprint("Route ", len(s.Route))
	s.Route = append(s.Route, waypoint{p.vector(last + " At"), p.float(last+" Speed", 1, 99)})
	p.Click(field("Remove Tags 0"), "")
	s.Tags = append([]string{p.word("Tags 0")}, s.Tags[2:]...)
	p.Click(field("Add to Prices"), "")
	last = fmt.Sprint("Prices ", len(s.Prices))
	key := p.word(last + " key")
	s.Prices[key] = whole(p, last, p.Int())
	s.Chest = chest{Gold: whole(p, "Chest Gold", -p.Int()), Loot: map[string]int{p.word("Chest Loot 0 key"): 1}}
	return testimony{s, p.pick("Target", "B", "C", "D")}
}

func TestRandomValuesReachTheFileAndTheGame(t *testing.T) {
	y := openYard(t)
	y.write("notes.txt", "")
	y.write("todo.txt", "")
	y.choose("D")
	addComponent(y.Browser, "Witness")
	y.choose("A")
	want := testimony{Sampler: *samplerType.New().Value.(*sampler)}
	want.Sampler.Tags, want.Sampler.Prices = []string{"a", "b", "c"}, map[string]int{"axe": 1, "bow": 2}
	// Only a rotation is worked out, and so may differ in its last digits.
	options := cmp.Options{cmpopts.EquateEmpty(), cmp.Comparer(func(a, b geom.Quat) bool {
		return math.Abs(a.X-b.X)+math.Abs(a.Y-b.Y)+math.Abs(a.Z-b.Z)+math.Abs(a.W-b.W) < 1e-14
	})}
	p := typist{y, rand.New(rand.NewPCG(14, 1))}
	for range 2 {
		want = p.fillIn(want.Sampler)
		y.save()
		if diff := cmp.Diff(want, y.run(), options); diff != "" {
			t.Errorf("the saved file (-typed +got):\n%s", diff)
		}
	}
	y.Shortcut("g")
	y.Wait(`Number($("#frame").textContent.split(" ")[1]) > 1`)
	if diff := cmp.Diff(want, <-played, options); diff != "" {
		t.Errorf("play (-typed +got):\n%s", diff)
	}
}

// run spawns the saved level in an application of its own.
func (y *yard) run() testimony {
	y.t.Helper()
	types := gem.Declare("Test", func() *gem.Module { return &gem.Module{Components: y.types} })
	editorForms := builtineditor.Gem.Source()
	editorForms.Editor = true
	a, err := app.Start(app.Config{
		Host:    gem.Host{Kind: gem.Editor, Assets: assets.New(y.Folder)},
		Modules: []gem.Source{builtin.Gem.Source(), editorForms, types.Source()},
	})
	y.check(err)
	defer func() { y.check(a.Stop()) }()
	level, err := a.Prefabs().Load(yardLevel)
	y.check(err)
	w, err := a.NewWorld(app.WorldConfig{Name: "game"})
	y.check(err)
	_, err = level.Spawn(w)
	y.check(err)
	return testify(w)
}

func (y *yard) check(err error) {
	y.t.Helper()
	if err != nil {
		y.t.Fatal(err)
	}
}
