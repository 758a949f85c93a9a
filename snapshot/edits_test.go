package snapshot_test

import (
	"bytes"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/transform"
)

type gun struct {
	Range, Damage int
	Aim           struct{ Yaw, Pitch int }
	Costs         map[string]int
	Bursts        []int
	Target        entity.ID
	Route         []entity.ID
	Ammo          int `facet:"state"`

	activatedWith int
}

func (g *gun) Activate(entity.Context) error { g.activatedWith = g.Range; return nil }

type rules struct{ Limit, Lives int }

var fort = map[string]string{
	"turret": `{"ContainerEntity": {"Name": "Turret", "Components": [{"$type": "Gun", "Range": 20}]},
		"Entities": {"Barrel": {"Components": [{"$type": "TransformComponent", "Transform Data": {"Translate": [0, 0, 1]}}]}}}`,
	"level": `{"ContainerEntity": {"Name": "Level"}, "Entities": {
		"Gate": {"Components": [{"$type": "TransformComponent", "IsStatic": true, "Transform Data": {"Translate": [1, 0, 0]}}]},
		"Lamp": {"Components": [{"$type": "TransformComponent", "Parent Entity": "Gate", "Transform Data": {"Translate": [0, 2, 0]}}]},
		"Well": {"Components": [{"$type": "TransformComponent", "Transform Data": {"Translate": [9, 0, 0]}}]},
		"Guard": {"Components": [{"$type": "TransformComponent", "Transform Data": {"Translate": [3, 0, 0]}},
			{"$type": "Gun", "Damage": 1, "Aim": {"Yaw": 1, "Pitch": 1}, "Costs": {"a": 1, "b": 1, "c": 1, "d": 1}, "Bursts": [1, 1], "Target": "Gate", "Route": ["Well"]}]}},
		"Instances": {"Plain": {"Source": "turret", "Patches": [{"op": "replace", "path": "/ContainerEntity/Name", "value": "Plain"}]},
			"Tuned": {"Source": "turret", "Patches": [{"op": "replace", "path": "/ContainerEntity/Name", "value": "Tuned"},
				{"op": "replace", "path": "/ContainerEntity/Components/0/Range", "value": 70}]}}}`,
}

// A program is one version of a game's code and files, with its world.
type program struct {
	*entity.World
	t        *testing.T
	files    map[string]string
	defaults gun
	rules    rules

	gunType   *entity.TypeOf[gun]
	rulesType *entity.TypeOf[rules]
	sources   *snapshot.Sources
	problems  problem.List
}

func (p *program) start(more ...entity.Type) {
	p.gunType = entity.Define(p.defaults, entity.Descriptor{Name: "Gun", UUID: uuid(20)})
	p.rulesType = entity.DefineData(p.rules, entity.Descriptor{Name: "Rules", UUID: uuid(21), Kind: entity.WorldSystem})
	if more == nil {
		more = []entity.Type{p.gunType}
	}
	p.World = newWorld(p.t, 0, append(more, p.rulesType, transform.Type, prefab.MemberType)...)
	files := fstest.MapFS{}
	for name, text := range p.files {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	library := prefab.NewLibrary(files, p.Registry(), prefab.Options{Logger: slog.New(slog.DiscardHandler)})
	ctx, _ := p.NewContext()
	must(p.t, prefab.SharedLibrary.Publish(ctx, library))
	p.sources = snapshot.NewSources(p.Registry(), library)
}

func startFort(t *testing.T) *program {
	p := &program{t: t, files: maps.Clone(fort), defaults: gun{Range: 10, Damage: 1, Ammo: 6}, rules: rules{1, 1}}
	p.start()
	must(t, p.StartSystems(p.rulesType.New()))
	p.spawn("level", prefab.AsLevel())
	return p
}

func (p *program) spawn(ref prefab.Ref, options ...prefab.Option) {
	_, err := ref.Spawn(p.World, options...)
	must(p.t, err)
}

// noted returns the world as a reload's file has it.
func (p *program) noted() *snapshot.Snapshot {
	s, err := snapshot.Take(p.World)
	must(p.t, err)
	p.sources.Note(s)
	var file bytes.Buffer
	must(p.t, snapshot.Write(&file, s))
	read, err := snapshot.Read(&file)
	must(p.t, err)
	return read[0]
}

// reload takes pairs of old and new text, which it replaces in the files.
func (p *program) reload(edits ...string) {
	p.t.Helper()
	s := p.noted()
	for name, text := range p.files {
		p.files[name] = strings.NewReplacer(edits...).Replace(text)
	}
	p.start()
	var err error
	p.problems, err = p.sources.Follow(s).Restore(p.World)
	must(p.t, err)
}

func (p *program) named(name string) entity.Entity {
	all := slices.Collect(p.Entities())
	return all[slices.IndexFunc(all, func(e entity.Entity) bool { return e.Name() == name })]
}

func (p *program) gun(name string) *gun { return p.gunType.Get(p.named(name)) }

func (p *program) pose(name string) *transform.Component { return transform.Type.Get(p.named(name)) }

func (p *program) want(got, want any) {
	p.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		p.t.Errorf("(-want +got):\n%s%v", diff, p.problems)
	}
}

func (p *program) wantRanges(want map[string]int) {
	p.t.Helper()
	for name, r := range want {
		if g := p.gun(name); g.Range != r || g.activatedWith != r {
			p.t.Errorf("%s has the range %d, and activated with %d; want %d", name, g.Range, g.activatedWith, r)
		}
	}
}

func TestAReloadAppliesEditsWhereTheGameHasChangedNothing(t *testing.T) {
	p := startFort(t)
	p.spawn("turret", prefab.Named("Spawned"))
	p.spawn("turret", prefab.Named("Upgraded"), prefab.Set(p.gunType, func(g *gun) { g.Range = 25 }))
	_, err := p.Spawn("In code", p.gunType.New())
	must(t, err)
	must(t, p.gunType.Add(p.named("Well"), p.defaults))
	p.gun("Plain").Ammo--
	p.rulesType.Get(p.System(p.rulesType)).Lives = 3

	p.defaults, p.rules = gun{Range: 11, Damage: 2, Ammo: 8}, rules{2, 2}
	p.reload()
	p.wantRanges(map[string]int{"Guard": 11, "In code": 11, "Well": 11, "Plain": 20, "Spawned": 20, "Tuned": 70, "Upgraded": 25})
	p.want([]int{p.gun("Plain").Damage, p.gun("Guard").Damage}, []int{2, 1}) // the level gives the old default
	p.want([]int{p.gun("Plain").Ammo, p.gun("Tuned").Ammo}, []int{5, 8})
	p.want(*p.rulesType.Get(p.System(p.rulesType)), rules{2, 3})

	p.reload(`"Range": 20`, `"Range": 21`)
	p.wantRanges(map[string]int{"Guard": 11, "Plain": 21, "Spawned": 21, "Tuned": 70, "Upgraded": 25})
	expectProblems(t, p.problems, "applied_edit Gun.Range: the new value is applied (2), except where the game has another (1)")

	p.reload(`, "Range": 21`, `, "Range": 22`, `"value": 70`, `"value": 71`)
	p.wantRanges(map[string]int{"Plain": 22, "Spawned": 22, "Tuned": 71, "Upgraded": 25})

	before, err := p.Hash()
	must(t, err)
	p.reload()
	after, _ := p.Hash()
	p.want(after, before)
	expectProblems(t, p.problems)
}

func TestAnOrdinaryRestoreAppliesNoEdit(t *testing.T) {
	p := startFort(t)
	s := p.noted()
	p.defaults.Range, p.files["turret"] = 11, strings.Replace(fort["turret"], "20", "21", 1)
	p.start()
	_, err := s.Restore(p.World)
	must(t, err)
	p.wantRanges(map[string]int{"Guard": 10, "Plain": 20})
}

func TestEditsMergeInsideAValue(t *testing.T) {
	p := startFort(t)
	g := p.gun("Guard")
	g.Aim.Yaw, g.Costs, g.Bursts[0] = 5, map[string]int{"a": 5, "b": 1, "c": 1, "own": 5}, 5
	p.reload(`{"Yaw": 1, "Pitch": 1}`, `{"Yaw": 2, "Pitch": 2}`, `"a": 1, "b": 1, "c": 1, "d": 1`, `"a": 2, "b": 2, "d": 2, "e": 2`, `[1, 1]`, `[2, 2]`)
	g = p.gun("Guard")
	p.want([]any{g.Aim.Yaw, g.Aim.Pitch, g.Costs, g.Bursts}, []any{5, 2, map[string]int{"a": 5, "b": 2, "e": 2, "own": 5}, []int{5, 2}})
	p.reload(`[2, 2]`, `[3, 3, 3]`)
	p.want(p.gun("Guard").Bursts, []int{5, 2})
}

func TestAnEditedReferenceNamesAnEntityOfTheSameSpawn(t *testing.T) {
	p := startFort(t)
	well := p.named("Well").ID()
	p.named("Well").Destroy()
	p.reload(`"Target": "Gate"`, `"Target": "Lamp"`, `["Well"]`, `["Well", "Gate"]`)
	p.want(p.gun("Guard").Target, p.named("Lamp").ID())
	p.want(p.gun("Guard").Route, []entity.ID{well, p.named("Gate").ID()})

	p.reload(`"Target": "Lamp"`, `"Target": "Added"`, `"Gate": {`, `"Added": {}, "Gate": {`, `"Damage": 1`, `"Damage": 4`)
	p.want([]any{p.gun("Guard").Target, p.gun("Guard").Damage}, []any{p.named("Lamp").ID(), 4})
	expectProblems(t, p.problems, "skipped_edit level, or a prefab in it, has gained or lost", "applied_edit Gun.Damage", "applied_edit Gun.Target")
	origin, _ := prefab.OriginOf(p.named("Guard"))
	library, _ := prefab.SharedLibrary.Get(p.World)
	level, _ := library.Load("level")
	p.want(level.Path(origin.Index), "Guard")
}

func TestAnEditedPoseMovesWhatTheGameHasNotMoved(t *testing.T) {
	p := startFort(t)
	p.spawn("turret", prefab.Named("Spawned"), prefab.At(geom.V3(5, 5, 0)))
	p.pose("Guard").PlaceAt(geom.V3(4, 4, 0))
	p.pose("Well").Place(geom.Transform{Translation: geom.V3(9, 0, 0), Rotation: geom.Quat{Z: 1}, Scale: 1})
	p.reload(`[1, 0, 0]`, `[2, 0, 0]`, `[3, 0, 0]`, `[7, 0, 0], "UniformScale": 2`, `[9, 0, 0]`, `[8, 0, 0]`, `[0, 0, 1]`, `[0, 0, 3]`)
	p.want(p.pose("Gate").World(), geom.At(geom.V3(2, 0, 0)))
	p.want(p.pose("Lamp").World(), geom.At(geom.V3(2, 2, 0)))
	p.want(p.pose("Guard").World(), geom.Transform{Translation: geom.V3(4, 4, 0), Rotation: geom.Quat{W: 1}, Scale: 2})
	p.want(p.pose("Well").World(), geom.Transform{Translation: geom.V3(8, 0, 0), Rotation: geom.Quat{Z: 1}, Scale: 1})
	barrels := 0
	for e := range p.Entities() {
		if o, _ := prefab.OriginOf(e); o.Prefab == "turret" && o.Index == 1 {
			p.want(transform.Position(e), geom.V3(5, 5, 3))
			barrels++
		}
	}
	p.want(barrels, 1)

	p.reload(`"Parent Entity": "Gate"`, `"Parent Entity": "Guard"`)
	p.want([]any{p.pose("Lamp").Parent(), p.pose("Lamp").World().Translation}, []any{p.named("Guard").ID(), geom.V3(4, 8, 0)})

	must(t, p.pose("Well").PlaceUnder(p.named("Lamp").ID()))
	p.reload(`"Parent Entity": "Guard"`, `"Parent Entity": "Well"`, `[0, 2, 0]`, `[0, 9, 0]`) // which would be a cycle
	p.want([]any{p.pose("Lamp").Parent(), p.pose("Lamp").World().Translation}, []any{p.named("Guard").ID(), geom.V3(4, 8, 0)})
}

func TestAnEditThatCameWithAMistakeIsAppliedOnceThatIsCorrected(t *testing.T) {
	p := startFort(t)
	p.reload(`"Damage": 1`, `"Damage": 4 oops`)
	expectProblems(t, p.problems, "skipped_edit the entities of level are left as they are")
	p.reload(` oops`, ``)
	p.want(p.gun("Guard").Damage, 4)
}

func TestEditsGoThroughTheTypesUpgrade(t *testing.T) {
	type cannon struct{ Reach, Bore int }
	cannonType := entity.DefineData(cannon{Reach: 1200, Bore: 1}, entity.Descriptor{
		Name: "Gun", UUID: uuid(20), Version: 1,
		Upgrade: func(_ int, fields map[string]any) error {
			reach, given := fields["Range"]
			maps.DeleteFunc(fields, func(name string, _ any) bool { return name != "Bore" })
			if given {
				fields["Reach"] = map[string]int{"10": 1000, "20": 2000, "70": 7000, "15": 1500}[reach.(interface{ String() string }).String()]
			}
			return nil
		},
	})
	p := startFort(t)
	p.gun("Tuned").Range = 15
	s := p.noted()
	p.files["turret"] = strings.Replace(fort["turret"], `"Range": 20`, `"Range": 20, "Bore": 3`, 1)
	p.start(cannonType)
	_, err := p.sources.Follow(s).Restore(p.World)
	must(t, err)
	for name, want := range map[string]cannon{"Guard": {1200, 1}, "Plain": {2000, 3}, "Tuned": {1500, 3}} {
		p.want(*cannonType.Get(p.named(name)), want)
	}
}
