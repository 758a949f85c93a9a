package editor_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/builtin"
	builtineditor "github.com/facet-engine/facet/gems/builtin/editor"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

type services = []entity.Service

type settings struct {
	Power  float64 `min:"0" max:"100"`
	Target entity.ID
	Others []entity.ID
	Tuning struct{ Gain, Bias float64 } `in:"Config"`
	Labels map[string]int               `in:"Config"`
}

func uuid(n int) string { return fmt.Sprintf("{00000000-0000-4000-8000-%012d}", n) }

func plain(n int, name string, d entity.Descriptor) *entity.TypeOf[settings] {
	d.Name, d.UUID = name, uuid(n)
	return entity.DefineData(settings{Power: 10, Labels: map[string]int{"a": 1}}, d)
}

// Wheel needs Motor, which needs Fuel. Tank and Battery are rivals to provide
// that. Hen and Egg require each other; Ping and Pong would each follow the other.
var (
	tankType  = plain(1, "Tank", entity.Descriptor{Category: "Power", Provides: services{"Fuel"}, Incompatible: services{"Fuel"}})
	motorType = plain(2, "Motor", entity.Descriptor{Category: "Drive", Provides: services{"Torque"}, Requires: services{"Fuel"}})
	plainOnes = []entity.Type{
		tankType, motorType,
		plain(3, "Battery", entity.Descriptor{Category: "Power", Provides: services{"Fuel"}, Incompatible: services{"Fuel"}}),
		plain(4, "Wheel", entity.Descriptor{Category: "Drive", Requires: services{"Torque", transform.Service}}),
		plain(5, "Hen", entity.Descriptor{Provides: services{"Hen"}, Requires: services{"Egg"}}),
		plain(6, "Egg", entity.Descriptor{Provides: services{"Egg"}, Requires: services{"Hen"}}),
		plain(7, "Ping", entity.Descriptor{Provides: services{"Ping"}, Dependent: services{"Pong"}}),
		plain(8, "Pong", entity.Descriptor{Provides: services{"Pong"}, Dependent: services{"Ping"}}),
		plain(9, "Clock", entity.Descriptor{Kind: entity.System}),
	}
)

// callLog holds the lifecycle calls in an application, from all of its worlds.
var callLog = entity.NewShared[*[]string]("calls")

// A probe logs its calls, and panics in the one that FailIn names.
type probe struct {
	FailIn string
	Ticks  int `facet:"state"`
	ctx    entity.Context
}

func (p *probe) note(ctx entity.Context, call string) {
	p.ctx = ctx
	if calls, ok := callLog.Get(ctx.World()); ok {
		*calls = append(*calls, ctx.Entity().Name()+" "+call)
	}
	if p.FailIn == call {
		panic("broken " + call)
	}
}

func (p *probe) Activate(ctx entity.Context) error {
	p.note(ctx, "Activate")
	return errors.Join(tick.Bus.Connect(ctx, p), debugdraw.Bus.Connect(ctx, p))
}

func (p *probe) Deactivate(ctx entity.Context) { p.note(ctx, "Deactivate") }

func (p *probe) OnTick(tick.Time) {
	p.Ticks++
	p.note(p.ctx, "Tick")
}

func (p *probe) Draw(c *debugdraw.Canvas) {
	c.Sphere(c.Pose().Translation, 1, geom.Color{})
	p.note(p.ctx, "Draw")
}

// A lamp is a standard component with the hooks of edit mode.
type lamp struct{ probe }

var lampType = entity.Define(lamp{}, entity.Descriptor{Name: "Lamp", UUID: uuid(20)})

func (l *lamp) EditActivate(ctx entity.Context) error {
	l.note(ctx, "EditActivate")
	return nil
}

func (l *lamp) EditDraw(c *debugdraw.Canvas) { c.Label(c.Pose().Translation, "lamp", geom.Color{}) }

// A marker is an editor component, which exports a tank.
type marker struct{ probe }

func (m *marker) Export(b *prefab.Builder) error {
	b.Add(tankType.With(settings{Power: 77}))
	return nil
}

var testGem = gem.Declare("Test", func() *gem.Module {
	return &gem.Module{Components: append(slices.Clone(plainOnes),
		lampType,
		entity.Define(marker{}, entity.Descriptor{Name: "Marker", UUID: uuid(21), Kind: entity.Editor}),
	)}
})

const levelRef = "Levels/yard.prefab"

// A project is a copy of testdata, and an editor that runs on it.
type project struct {
	testing.TB
	dir   string
	app   *app.App
	calls *[]string
	log   *strings.Builder
	*editor.Document
}

func testdata(names ...string) map[string]string {
	files := map[string]string{}
	for _, name := range names {
		files[name] = string(must(os.ReadFile(filepath.Join("testdata", name))))
	}
	return files
}

// newProject starts an editor, with files added to those of testdata.
func newProject(t testing.TB, files map[string]string) *project {
	all := testdata(levelRef, "Prefabs/Cart.prefab", "Prefabs/Train.prefab")
	maps.Copy(all, files)
	dir := testenv.Tree(t, all)
	return startIn(t, dir, dir)
}

func startIn(t testing.TB, dir string, scanFolders ...string) *project {
	p := &project{TB: t, dir: dir, calls: new([]string), log: new(strings.Builder)}
	p.app = must(app.Start(app.Config{
		Host:   gem.Host{Kind: gem.Editor, Assets: assets.New(scanFolders...)},
		Logger: slog.New(slog.NewTextHandler(p.log, nil)),
		Modules: []gem.Source{
			builtin.Gem.Source(), testGem.Source(),
			{Name: "Facet.Editor", Static: &builtineditor.Gem.EntryPoints, Editor: true},
		},
	}))
	ctx, _ := p.app.World().NewContext()
	check(callLog.Publish(ctx, p.calls))
	t.Cleanup(func() {
		if p.Document != nil {
			p.Close()
		}
		if err := p.app.Stop(); err != nil {
			t.Errorf("the editor failed: %v", err)
		}
	})
	return p
}

func (p *project) open(ref prefab.Ref) *project {
	if p.Document != nil {
		p.Close()
	}
	p.Document = must(editor.Open(p.app, ref, editor.Options{Dir: p.dir}))
	p.Seed(1)
	return p
}

func openYard(t testing.TB) *project { return newProject(t, nil).open(levelRef) }

// Entities of the yard.
const (
	shed  editor.Key = "Entity_[1]" // holds the crate
	crate editor.Key = "Entity_[2]"
	guard editor.Key = "Entity_[3]" // refers to the crate and the cart's body
	relic editor.Key = "Entity_[4]" // has a component of unknown type
	cart  editor.Key = "Instance_[1]/ContainerEntity"
	body  editor.Key = "Instance_[1]/Entity_[1]"
	axle  editor.Key = "Instance_[1]/Entity_[2]"
	train editor.Key = "Instance_[2]/ContainerEntity"
	wagon editor.Key = "Instance_[2]/Instance_[1]/ContainerEntity"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (p *project) create(name string, types ...string) editor.Key {
	key := must(p.CreateEntity("", name)).Created[0]
	p.add(key, types...)
	return key
}

func (p *project) add(key editor.Key, types ...string) {
	for _, name := range types {
		_, _, err := p.AddComponent(key, name)
		check(err)
	}
}

func (p *project) set(key editor.Key, component, name, value string) editor.Change {
	return must(p.SetProperty(key, component, name, json.RawMessage(value)))
}

func (p *project) entity(key editor.Key) editor.Entity {
	p.Helper()
	e, ok := p.Entity(key)
	if !ok {
		p.Fatalf("there is no entity %q", key)
	}
	return e
}

func (p *project) component(key editor.Key, component string) editor.Component {
	p.Helper()
	all := p.Components(key)
	i := slices.IndexFunc(all, func(c editor.Component) bool { return c.Key == component })
	if i < 0 {
		p.Fatalf("%q has no component %q", key, component)
	}
	return all[i]
}

func (p *project) value(key editor.Key, component, name string) string {
	p.Helper()
	return string(p.component(key, component).Values[name])
}

// wantStatuses checks all of an entity's components but the transform.
func (p *project) wantStatuses(key editor.Key, want string) {
	p.Helper()
	var got []string
	for _, c := range p.Components(key)[1:] {
		got = append(got, c.Key+":"+string(c.Status))
	}
	equal(p, strings.Join(got, " "), want)
}

func (p *project) file(name string) string {
	return string(must(os.ReadFile(filepath.Join(p.dir, name))))
}

func (p *project) takeCalls() []string {
	calls := *p.calls
	*p.calls = nil
	return calls
}

func equal[T any](t testing.TB, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

var emptyIsNil = cmpopts.EquateEmpty()

func wantError(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}

func samePose(a, b geom.Transform) bool {
	for _, p := range []geom.Vec3{{}, {X: 1}, {Y: 1}} {
		if !(a.Point(p).Sub(b.Point(p)).Len() < 1e-5) {
			return false
		}
	}
	return true
}
