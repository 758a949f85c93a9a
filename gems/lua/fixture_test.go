package lua_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/gemtest"
)

// noteBus is how the tests' scripts tell what they see. Their first line gives them note(...).
var noteBus = entity.NewWorldBus[func(string)]("Note")

const preamble = `local function note(...) local t = {...} for i = 1, select("#", ...) do t[i] = tostring(t[i]) end NoteBus.Broadcast.OnNote(table.concat(t, " ")) end `

var testGem = gem.Declare("Test", func() *gem.Module {
	return &gem.Module{Components: []entity.Type{gaugeType, askerType}, Buses: []entity.AnyBus{noteBus, askBus, gaugeBus}}
})

type files = map[string]string

type game struct {
	*gemtest.World
	t     testing.TB
	w     *entity.World
	files fstest.MapFS
	notes []string
}

func newGame(t testing.TB, texts files, more ...gem.Declaration) *game {
	t.Helper()
	return newGameWith(t, gemtest.Options{}, texts, more...)
}

func newGameWith(t testing.TB, o gemtest.Options, texts files, more ...gem.Declaration) *game {
	t.Helper()
	g := &game{t: t, files: fstest.MapFS{}}
	for name, text := range texts {
		g.write(name, text)
	}
	o.Assets = g.files
	g.World = o.New(t, append(more, lua.Gem, testGem)...)
	g.w = g.World.World()
	must(t, noteBus.Connect(g.Context(), func(text string) { g.notes = append(g.notes, text) }))
	return g
}

func (g *game) write(name, text string) {
	if strings.HasSuffix(name, ".lua") && strings.Contains(text, "note(") {
		text = preamble + text
	}
	g.files[name] = &fstest.MapFile{Data: []byte(text)}
}

func (g *game) run(script string, properties ...map[string]any) entity.Entity {
	return g.Spawn(strings.TrimSuffix(script, ".lua"), lua.New(script, append(properties, nil)[0]))
}

func (g *game) swap(name, text string) {
	g.t.Helper()
	g.write(name, text)
	must(g.t, lua.Swap(g.w, name))
}

// expect checks the notes since the last call, and that no script is stopped.
func (g *game) expect(want ...string) {
	g.t.Helper()
	g.healthy()
	g.expectNotes(want...)
}

func (g *game) expectNotes(want ...string) {
	g.t.Helper()
	if diff := cmp.Diff(want, g.notes); diff != "" {
		g.t.Errorf("notes (-want +got):\n%s", diff)
	}
	g.notes = nil
}

func (g *game) healthy() {
	g.t.Helper()
	for _, f := range lua.Faults(g.w) {
		g.t.Fatal(f)
	}
}

func (g *game) hash() uint64 {
	g.t.Helper()
	hash, err := g.w.Hash()
	must(g.t, err)
	return hash
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// script returns one whose OnActivate is body. Its first line is the file's first.
func script(body string) string {
	return "local T = {} function T:OnActivate() " + body + "\nend return T"
}

// ticking returns a script whose OnTick is body.
func ticking(body string) string {
	return "local T = {} function T:OnActivate() self.tick = TickBus.Connect(self) end function T:OnTick(dt) " + body + "\nend return T"
}

// askBus has a func for its handler, and gaugeBus an interface.
var (
	askBus    = entity.NewBus[func(question string) float64]("Ask")
	gaugeBus  = entity.NewBus[gaugeRequests]("Gauge")
	gaugeType = entity.Define(gauge{Level: 1}, entity.Descriptor{Name: "Gauge", UUID: "{00000000-0000-4000-8000-0000000000A1}"})
)

type reading struct {
	Level int
	Marks []string
}

type gaugeRequests interface {
	Raise(by int)
	Read() reading
	Peer() *int
}

type gauge struct{ Level int }

func (g *gauge) Activate(ctx entity.Context) error { return gaugeBus.Connect(ctx, g) }
func (g *gauge) Raise(by int)                      { g.Level += by }
func (g *gauge) Read() reading                     { return reading{g.Level, []string{"a", "b"}} }
func (g *gauge) Peer() *int                        { return &g.Level }

type asker struct{ Whom entity.ID }

var askerType = entity.Define(asker{}, entity.Descriptor{Name: "Asker", UUID: "{00000000-0000-4000-8000-0000000000A2}"})

func (a *asker) Activate(ctx entity.Context) error {
	for ask := range askBus.At(ctx.World(), a.Whom) {
		ask("")
	}
	return nil
}
