package suite

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gem/cabi"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/snapshot"
)

// What the components of every language share.
var (
	pokeBus   = entity.NewBus[func()]("Poke")
	reportBus = entity.NewWorldBus[func(string)]("Report")

	gaugeType = entity.DefineData(gauge{}, entity.Descriptor{Name: "Gauge", UUID: "{5A17E000-0000-4000-8000-000000000001}"})
	markType  = entity.DefineData(struct{}{}, entity.Descriptor{Name: "Mark", UUID: "{5A17E000-0000-4000-8000-000000000002}"})

	stageGem = gem.Declare("Stage", func() *gem.Module {
		return &gem.Module{Components: []entity.Type{gaugeType, markType}, Buses: []entity.AnyBus{pokeBus, reportBus}}
	})
)

type gauge struct {
	Level float64 `max:"100"`
}

// A language makes the component of a name, with values for some of its properties.
type language struct {
	name      string
	component func(s *stage, name string, values behavior.Table) entity.Component
}

var languages = []language{{"Go", compiled("Go")}, {"C", compiled("C")}, {"Lua", scripted}}

// compiled is for a language whose components are types, named with a prefix.
func compiled(prefix string) func(*stage, string, behavior.Table) entity.Component {
	return func(s *stage, name string, values behavior.Table) entity.Component {
		t, err := behavior.FindType(s.world, prefix+name)
		s.must(err)
		c := t.New()
		for _, e := range values {
			s.must(behavior.Set(c, e.Key.(string), e.Value))
		}
		return c
	}
}

func scripted(_ *stage, name string, values behavior.Table) entity.Component {
	properties := map[string]any{}
	for _, e := range values {
		properties[e.Key.(string)] = e.Value
	}
	return lua.New("Scripts/"+name+".lua", properties)
}

// A stage is an application with the Gems of all the languages.
type stage struct {
	*testing.T
	language
	app     *gemtest.World
	world   *entity.World
	library string
	reports []string
}

func newStage(t *testing.T, library string, l language) *stage {
	s := &stage{T: t, language: l, library: library}
	inC, err := cabi.Loader{}.Open(library)
	s.must(err)
	t.Cleanup(func() { s.must(inC.Close()) })
	s.app = gemtest.Options{Assets: os.DirFS("testdata"), Settings: map[string]any{"/Suite/Stake": 12}, Seed: 5}.
		New(t, stageGem, goGem, lua.Gem, gem.Declaration{Name: "C", EntryPoints: inC.EntryPoints})
	s.world = s.app.World()
	s.must(reportBus.Connect(s.app.Context(), func(text string) { s.reports = append(s.reports, text) }))
	return s
}

func compileC(t *testing.T) string { return testenv.Compile(t, "testdata/suite.c") }

func (s *stage) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// make returns a component in a language, with pairs of a property's name and its value.
func (s *stage) make(l language, name string, pairs ...any) entity.Component {
	var values behavior.Table
	for i := 0; i < len(pairs); i += 2 {
		values = append(values, behavior.Entry{Key: pairs[i], Value: pairs[i+1]})
	}
	return l.component(s, name, values)
}

// spawn makes an entity with one component, in the stage's own language.
func (s *stage) spawn(name string, pairs ...any) entity.Entity {
	s.Helper()
	return s.app.Spawn(name, s.make(s.language, name, pairs...))
}

func (s *stage) gauge(level float64, more ...entity.Component) entity.Entity {
	return s.app.Spawn("Gauge", append(more, gaugeType.With(gauge{level}))...)
}

func (s *stage) poke(e entity.Entity) {
	s.Helper()
	for poke := range pokeBus.At(s.world, e.ID()) {
		poke()
	}
	s.must(s.world.Handle().Err())
	for _, fault := range lua.Faults(s.world) {
		s.Fatal(fault)
	}
}

// expect checks the reports since it was last called.
func (s *stage) expect(want ...string) {
	s.Helper()
	if got, want := strings.Join(s.reports, "; "), strings.Join(want, "; "); got != want {
		s.Errorf("it reported\n\t%s\nwant\n\t%s", got, want)
	}
	s.reports = nil
}

func (s *stage) equal(what string, got, want any) {
	s.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (s *stage) hash() uint64 {
	s.Helper()
	hash, err := s.world.Hash()
	s.must(err)
	return hash
}

// repeats plays on from the present in four ways, and each must end with the same hash:
// straight on; after a rewind; after a rewind that has to bring e back; and from a
// snapshot's file in another application.
func (s *stage) repeats(e entity.Entity, play func(*stage)) {
	s.Helper()
	var checkpoint entity.Checkpoint
	s.must(s.world.Checkpoint(&checkpoint))
	saved, err := snapshot.Take(s.world)
	s.must(err)
	play(s)
	want := s.hash()

	for _, way := range []string{"a rewind", "a rewind of its destruction"} {
		if way != "a rewind" {
			s.world.Entity(e.ID()).Destroy()
		}
		s.must(s.world.Rewind(&checkpoint))
		s.equal("the hash at "+way, s.hash(), checkpoint.Hash())
		play(s)
		s.equal("the hash after "+way, s.hash(), want)
	}

	var file bytes.Buffer
	s.must(snapshot.Write(&file, saved))
	read, err := snapshot.Read(&file)
	s.must(err)
	other := newStage(s.T, s.library, s.language)
	problems, err := read[0].Restore(other.world)
	s.must(err)
	s.equal("the restore's problems", len(problems), 0)
	play(other)
	s.equal("the hash after a restore", other.hash(), want)
}
