package editor_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

var seeds = flag.Uint64("seeds", 6, "how many runs of random edits to make")

// A monkey edits at random, and follows the changes as a client would.
type monkey struct {
	*project
	*rand.Rand
	mirror  map[editor.Key]shown
	prefabs int
	batches int // that are under way
	done    []string
}

func newMonkey(p *project, seed uint64) *monkey {
	return &monkey{project: p, Rand: rand.New(rand.NewPCG(seed, 0)), mirror: snapshot(p.Document)}
}

// shown is all that a client sees of an entity.
type shown struct {
	Entity     editor.Entity
	Components []editor.Component
}

var modelOptions = []cmp.Option{
	cmp.Comparer(func(a, b entity.Type) bool { return a == b }), cmp.Comparer(samePose), cmpopts.IgnoreFields(editor.Entity{}, "ID"),
}

func snapshot(d *editor.Document) map[editor.Key]shown {
	all := map[editor.Key]shown{}
	for _, e := range d.Entities() {
		all[e.Key] = shown{e, d.Components(e.Key)}
	}
	return all
}

// sameModel is equal, but quick where the two are the same.
func sameModel(t testing.TB, got, want map[editor.Key]shown) {
	t.Helper()
	if !maps.EqualFunc(got, want, func(a, b shown) bool {
		a.Entity.ID = b.Entity.ID
		return a.Entity == b.Entity && bytes.Equal(must(json.Marshal(a.Components)), must(json.Marshal(b.Components)))
	}) {
		equal(t, got, want, modelOptions...)
	}
}

func pick[T any](m *monkey, from ...T) T { return from[m.IntN(len(from))] }

func (m *monkey) key() editor.Key { return pick(m, m.Entities()...).Key }

func (m *monkey) keys() []editor.Key { return []editor.Key{m.key(), m.key()}[:1+m.IntN(2)] }

func (m *monkey) pose() geom.Transform {
	v := func() geom.Vec3 { return geom.V3(m.Float64(), m.Float64(), m.Float64()) }
	return geom.Transform{Translation: v().Scale(9), Rotation: geom.FromEulerDegrees(v().Scale(80)), Scale: pick(m, 1, 1, 0.5, 2)}
}

func (m *monkey) setAny(key editor.Key, component string) (editor.Change, error) {
	choice := pick(m, [][2]string{
		{"Power", "10"}, {"Power", "50"}, {"Power", "42.5"}, {"Power", "-1"}, {"Translate", "[1,2,3]"}, {"Translate", "[0,0,0]"},
		{"Target", `""`}, {"Target", fmt.Sprintf("%q", m.key())}, {"Others", fmt.Sprintf("[%q,%q]", m.key(), m.key())},
		{"Tuning", `{"Gain":2}`}, {"Tuning", `{}`}, {"Labels", `{}`}, {"Labels", `{"b":2}`}, {"Labels", `{"a":1}`},
		{"Parent Entity", fmt.Sprintf("%q", m.key())},
	}...)
	return m.SetProperty(key, component, choice[0], json.RawMessage(choice[1]))
}

// override returns the container of an instance, and the path of one of its overrides.
func (m *monkey) override() (editor.Key, string) {
	choices := [][2]string{{string(m.Root()), "/none"}}
	for _, e := range m.Entities() {
		for _, o := range m.Overrides(e.Key) {
			if e.Container && strings.Count(string(e.Key), "/") == 1 {
				choices = append(choices, [2]string{string(e.Key), o.Path})
			}
		}
	}
	choice := pick(m, choices...)
	return editor.Key(choice[0]), choice[1]
}

var instanceKey = regexp.MustCompile(`"Instance_[^"]*"`)

// looks describes an entity and those of its descendants that are in the same
// record or, for the root, all. It has places in the outline in place of keys.
func (p *project) looks(top editor.Key) (lines []string) {
	var keys []editor.Key
	var places []string
	for _, e := range p.Entities() {
		if top == p.Root() || aliasOf(e.Key) == aliasOf(top) {
			keys, places = append(keys, e.Key), append(places, fmt.Sprintf("%q", e.Key), fmt.Sprint("#", len(keys)))
		}
	}
	for _, key := range keys {
		e := p.entity(key)
		if e.Parent == "" || key == top { // an instance can stand beside the container, or under what a push removes
			e.Parent = p.Root()
		}
		line := fmt.Sprintf("%s under %q, %s, at %.4f", e.Name, e.Parent, e.Start, e.Local)
		for _, c := range p.Components(key) {
			if delete(c.Values, "Parent Entity"); !c.Fixed {
				line += fmt.Sprintf(" %s %s %s", c.Key, c.Status, must(json.Marshal(c.Values)))
			}
		}
		lines = append(lines, instanceKey.ReplaceAllString(strings.NewReplacer(places...).Replace(line), "elsewhere"))
	}
	return lines
}

// references lists, by the entities' names, what refers to what.
func (m *monkey) references() (lines []string) {
	for _, e := range m.Entities() {
		for _, c := range m.Components(e.Key) {
			var targets []editor.Key
			if c.Values["Target"] != nil {
				check(json.Unmarshal(fmt.Appendf(nil, "[%s]", c.Values["Target"]), &targets))
				var others []editor.Key
				check(json.Unmarshal(c.Values["Others"], &others))
				targets = append(targets, others...)
			}
			for _, key := range targets {
				if target, ok := m.Entity(key); ok {
					lines = append(lines, e.Name+" "+c.Key+" "+target.Name)
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// keepingLooks makes an edit that must change only where things are stored.
func (m *monkey) keepingLooks(top editor.Key, edit func() (editor.Change, error)) (editor.Change, error) {
	before := m.looks(top)
	change, err := edit()
	equal(m, m.looks(top), before)
	return change, err
}

// files returns the prefabs that the yard places.
func (m *monkey) files() string {
	return m.file("Prefabs/Cart.prefab") + m.file("Prefabs/Train.prefab")
}

// edit makes an edit of any kind, and names the kind.
func (m *monkey) edit() (string, editor.Change, error) {
	key := m.key()
	component := pick(m, m.Components(key)...).Key
	kinds := map[string]func() (editor.Change, error){
		"create":    func() (editor.Change, error) { return m.CreateEntity(key, "New") },
		"rename":    func() (editor.Change, error) { return m.Rename(key, pick(m, "Body", "Ü<b>", "")) },
		"duplicate": func() (editor.Change, error) { return m.Duplicate(m.keys()...) },
		"delete":    func() (editor.Change, error) { return m.Delete(m.keys()...) },
		"pose":      func() (editor.Change, error) { return m.SetPose(key, m.pose()) },
		"set":       func() (editor.Change, error) { return m.setAny(key, component) },
		"remove":    func() (editor.Change, error) { return m.RemoveComponent(key, component) },
		"enable":    func() (editor.Change, error) { return m.SetEnabled(key, component, m.IntN(2) == 0) },
		"reparent": func() (editor.Change, error) {
			return m.Reparent(m.keys(), key, pick(m, append(m.Children(key), "")...))
		},
		"start": func() (editor.Change, error) {
			return m.SetStart(key, pick(m, editor.StartActive, editor.StartInactive, editor.EditorOnly))
		},
		"add": func() (editor.Change, error) {
			_, change, err := m.AddComponent(key, pick(m, plainOnes...).Name())
			return change, err
		},
		"place": func() (editor.Change, error) {
			return m.Place(pick[prefab.Ref](m, "Prefabs/Cart.prefab", "Prefabs/Train.prefab", levelRef), key)
		},
		"make": func() (editor.Change, error) {
			m.prefabs++
			before := m.references()
			change, err := m.MakePrefab(m.keys(), prefab.Ref(fmt.Sprintf("Made/%d.prefab", m.prefabs)))
			equal(m, m.references(), before)
			return change, err
		},
		"revert": func() (editor.Change, error) { return m.Revert(m.override()) },
		"push": func() (editor.Change, error) {
			if m.batches > 0 {
				return editor.Change{}, editor.ErrFixed
			}
			key, path := m.override()
			return m.keepingLooks(key, func() (editor.Change, error) { return m.Push(key, path) })
		},
		"detach": func() (editor.Change, error) {
			return m.keepingLooks(m.Root(), func() (editor.Change, error) { return m.Detach(m.entity(key).Instance) })
		},
		"batch": func() (editor.Change, error) {
			m.batches++
			defer func() { m.batches-- }()
			return m.Batch("Batch", func() error {
				_, _, _ = m.edit()
				_, _, err := m.edit()
				return err
			})
		},
	}
	kind := pick(m, append(slices.Sorted(maps.Keys(kinds)), "add", "add", "set", "set", "set", "enable", "reparent", "push")...)
	m.done = append(m.done, fmt.Sprint(kind, " ", key, " ", component))
	change, err := kinds[kind]()
	return kind, change, err
}

// follow updates the mirror from a change alone, and checks the whole model.
func (m *monkey) follow(change editor.Change) {
	for _, key := range change.Removed {
		delete(m.mirror, key)
	}
	for _, key := range slices.Concat(change.Updated, change.Moved) {
		m.mirror[key] = shown{m.entity(key), m.Components(key)}
	}
	sameModel(m, m.mirror, snapshot(m.Document))
	equal(m, m.app.World().Len(), len(m.mirror))
	for _, s := range m.mirror {
		m.checkValid(s)
	}
}

func (m *monkey) checkValid(s shown) {
	staged := m.app.World().Entity(s.Entity.ID)
	if staged.State() != entity.Active || !samePose(transform.World(staged), s.Entity.World) || m.Key(transform.Parent(staged).ID()) != s.Entity.Parent {
		m.Fatalf("%s is %v in the world, at %v; want it active at %v", s.Entity.Key, staged.State(), transform.World(staged), s.Entity.World)
	}
	var live []entity.Component
	for _, c := range s.Components {
		if c.Status == editor.Live {
			live = append(live, c.Type.New())
		}
	}
	must(entity.NewTemplate(s.Entity.Name, live...))
	equal(m, len(staged.Components()), len(live))
	for _, c := range s.Components {
		if c.Status != editor.Pending || slices.ContainsFunc(s.Components, func(c editor.Component) bool { return c.Status == editor.Unknown }) {
			continue
		}
		if _, err := entity.NewTemplate("", append(live, c.Type.New())...); err == nil || len(c.Missing)+len(c.Conflicts) == 0 {
			m.Fatalf("%s of %s is pending for no reason", c.Key, s.Entity.Key)
		}
	}
}

// checkFile loads what would be saved as the runtime does, and as another editor does.
func (m *monkey) checkFile(other *project, strict bool) {
	loaded := must(prefabdoc.NewLoader(assets.New(m.dir), m.app.World().Registry()).LoadBytes(levelRef, m.Bytes()))
	if strict && len(loaded.Problems) > 0 {
		m.Fatalf("the file has problems: %v", loaded.Problems)
	}
	check(os.WriteFile(filepath.Join(m.dir, "copy.prefab"), m.Bytes(), 0o666))
	other.open("copy.prefab")
	sameModel(m, snapshot(other.Document), m.mirror)
	equal(m, other.Dirty(), false)
}

func TestRandomEditsKeepEntitiesValidAndUndoToTheSameBytes(t *testing.T) {
	succeeded := map[string]bool{}
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := newMonkey(openYard(t), seed)
			defer func() {
				if t.Failed() {
					t.Logf("after %q", m.done)
				}
			}()
			other, states := startIn(t, m.dir, m.dir), []string{m.file(levelRef)}
			sources, pushed := m.files(), false
			for i := range 40 {
				before := m.UndoLabel()
				kind, change, err := m.edit()
				m.follow(change)
				now := string(m.Bytes())
				if err != nil || len(change.Updated)+len(change.Removed) == 0 {
					equal(t, now+m.UndoLabel(), states[len(states)-1]+before)
					if err != nil && !slices.ContainsFunc(refusals, func(known error) bool { return errors.Is(err, known) }) {
						t.Fatal(err)
					}
					continue
				}
				succeeded[kind], states = true, append(states, now)
				pushed = pushed || kind == "push" // which can leave another instance's overrides stale
				m.checkFile(other, !pushed)
				if i == 20 {
					check(m.Save())
				}
			}
			for _, want := range slices.Backward(states[:len(states)-1]) {
				m.follow(must(m.Undo()))
				equal(t, string(m.Bytes()), want)
			}
			equal(t, m.UndoLabel()+m.files(), sources)
			for _, want := range states[1:] {
				m.follow(must(m.Redo()))
				equal(t, string(m.Bytes()), want)
			}
			if m.Dirty() {
				m.Kill()
				must(other.open(levelRef).Recover())
				sameModel(t, snapshot(other.Document), m.mirror)
			}
			check(m.Save())
			equal(t, m.file(levelRef), states[len(states)-1])
		})
	}
	if len(succeeded) != 17 && !t.Failed() {
		t.Errorf("only these kinds of edit ever succeeded: %v", succeeded)
	}
}

var refusals = []error{editor.ErrInvalid, editor.ErrFixed, editor.ErrNotFound, transform.ErrCycle, entity.ErrWrongKind}
