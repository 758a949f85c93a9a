package editor_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/internal/format/assets"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/format/propjson"
	"github.com/facet-engine/facet/internal/testenv"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

var auditEdits = flag.Int("edits", 4, "how many edits of each level of the corpus to audit")

// A line is one line of a saved level.
type line struct {
	text string // without a trailing comma
	// at points to what the line starts or ends. In a patch, it points to the patch's target.
	at string
	// names is the key that the line's string would stand for as a reference.
	names editor.Key
}

// A saved is a level as its file has it, read without the editor.
type saved struct {
	root  *jsondoc.Node
	lines []line
}

func readSaved(data []byte) saved {
	s := saved{root: must(jsondoc.Parse("", data, prefabdoc.Syntax()))}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
	end := 0
	for text := range bytes.Lines(data) {
		start := end
		end += len(text)
		l := line{text: strings.TrimRight(string(text), ",\r\n")}
		for first := true; int(decoder.InputOffset()) < start+len(l.text); first = false {
			token, err := decoder.ReadToken()
			if errors.Is(err, io.EOF) {
				break
			}
			if check(err); first {
				l.at = s.target(string(decoder.StackPointer()))
			}
			if token.Kind() == '"' && (strings.Contains(l.text, "Entity_[") || strings.Contains(l.text, "ContainerEntity")) {
				l.names = editor.Key(path.Join(instanceAt(l.at), token.String()))
			}
		}
		s.lines = append(s.lines, l)
	}
	return s
}

// target turns a pointer into a patch into one to the patch's target.
func (s saved) target(pointer string) string {
	if !strings.HasPrefix(pointer, "/Instances/") {
		return pointer
	}
	p := strings.SplitN(pointer, "/", 7)[1:]
	if len(p) < 3 || p[2] != "Patches" {
		return pointer
	}
	instance := "/Instances/" + p[1]
	if len(p) == 3 {
		return instance
	}
	target := instance + s.root.Find(p[:4]).Get("path").Text()
	if len(p) == 6 && p[4] == "value" {
		return target + "/" + p[5]
	}
	return target
}

func instanceAt(pointer string) (instance string) {
	for p := strings.Split(pointer, "/")[1:]; len(p) > 2 && p[0] == "Instances"; p = p[2:] {
		instance = path.Join(instance, p[1])
	}
	return instance
}

func aliasOf(key editor.Key) string { return strings.Split(string(key), "/")[0] }

// records gives the pointer of the container, and of each entity and instance, by alias.
func (s saved) records() map[string]string {
	records := map[string]string{prefabdoc.ContainerAlias(s.root): "/ContainerEntity"}
	for _, section := range []string{"Entities", "Instances"} {
		for _, member := range s.root.Get(section).Children() {
			records[member.Name()] = "/" + section + "/" + member.Name()
		}
	}
	return records
}

// parents gives the parent of each entity of the level's own, and of each instance.
func (s saved) parents() map[string]editor.Key {
	parents := map[string]editor.Key{}
	for _, l := range s.lines {
		if l.names == "" || !strings.HasSuffix(l.at, "/Parent Entity") || strings.Contains(l.text, `"path"`) {
			continue
		}
		if p := strings.Split(l.at, "/"); p[1] == "Entities" || p[1] == "Instances" && p[3] == "ContainerEntity" {
			parents[p[2]] = l.names
		}
	}
	return parents
}

func (s saved) deadParents() (count int) {
	records := s.records()
	for _, parent := range s.parents() {
		if records[aliasOf(parent)] == "" {
			count++
		}
	}
	return count
}

// An audit makes one edit, says where that may change the file, and checks that
// every other line is as it was.
type audit struct {
	*monkey
	loader                *prefabdoc.Loader
	opened, before, after saved
	claims                []string
}

// part returns the record that holds an entity, with its references as they are stored.
func (a *audit) part(s saved, key editor.Key) *prefabdoc.Prefab {
	root := jsondoc.NewObject()
	if at := s.records()[aliasOf(key)]; at != "" {
		p := must(jsondoc.ParsePointer(at))
		check(root.Put(p, s.root.Find(p).ShallowClone()))
	}
	return must(a.loader.LoadPart(string(a.Ref()), root))
}

// claim allows changes to an entity at the pointers that f gives, before or after.
func (a *audit) claim(key editor.Key, f func(*prefabdoc.Entity) []jsondoc.Pointer) {
	for _, s := range []saved{a.before, a.after} {
		if e := a.part(s, key).Entity(string(key)); e != nil {
			for _, p := range f(e) {
				a.claims = append(a.claims, slices.Concat(e.Pointer(), p).String())
			}
		}
	}
}

// claimComponents claims the same place in each component that matches, and any
// bookkeeping component that the entity did not have.
func (a *audit) claimComponents(key editor.Key, matches func(*prefabdoc.Component) bool, inside ...string) {
	old := a.part(a.before, key).Entity(string(key))
	a.claim(key, func(e *prefabdoc.Entity) (places []jsondoc.Pointer) {
		for _, c := range e.Components {
			switch {
			case (c.Bookkeeping || c.Type == transform.Type) && old != nil && old.Find(c.Type) == nil, matches(c) && inside == nil:
				places = append(places, c.Pointer())
			case matches(c):
				places = append(places, append(c.FieldsPointer(), inside...))
			}
		}
		return places
	})
}

func isTransform(c *prefabdoc.Component) bool { return c.Type == transform.Type }

// claimOrder claims a parent's child order, and accounts for it entry by entry: all
// but the moved keep their order, and the only others that come or go are those of
// entities which the list was wrong about.
func (a *audit) claimOrder(parent editor.Key, moved ...editor.Key) {
	if parent == "" {
		return
	}
	isSort := func(c *prefabdoc.Component) bool { return c.Type == prefabdoc.SortType }
	a.claimComponents(parent, isSort, prefabdoc.OrderMember)
	a.claimComponents(parent, isSort, "ChildEntityOrderEntryArray")
	if e := a.part(a.after, parent).Entity(string(parent)); e != nil && e.Find(prefabdoc.SortType) == nil {
		a.claimComponents(parent, isSort) // the file is back to needing none
	}
	order := func(s saved) (keys []editor.Key) {
		if e := a.part(s, parent).Entity(string(parent)); e != nil {
			for _, reference := range e.Order() {
				keys = append(keys, editor.Key(path.Join(e.Instance.Path, reference.Text())))
			}
		}
		return slices.DeleteFunc(keys, func(key editor.Key) bool { return slices.Contains(moved, key) })
	}
	was, now := order(a.before), order(a.after)
	if len(now)+len(order(a.opened)) == 0 { // the file is back to needing no list
		was = slices.DeleteFunc(was, func(key editor.Key) bool { return slices.Contains(a.Children(parent), key) })
	}
	now = slices.DeleteFunc(now, func(key editor.Key) bool {
		e, _ := a.Entity(key)
		return e.Parent == parent && !slices.Contains(was, key)
	})
	was = slices.DeleteFunc(was, func(key editor.Key) bool {
		e, exists := a.Entity(key)
		return exists && e.Parent != parent && !slices.Contains(now, key)
	})
	equal(a, now, was, emptyIsNil)
}

// below returns the keys of an entity's tree, and the records in it. It finds the
// instances whose source is missing from the file.
func (a *audit) below(top editor.Key) (keys map[editor.Key]bool, records map[string]bool) {
	keys, records = map[editor.Key]bool{}, map[string]bool{}
	for queue := []editor.Key{top}; len(queue) > 0; queue = append(queue[1:], a.Children(queue[0])...) {
		e := a.entity(queue[0])
		if keys[e.Key] = true; e.Instance == "" || e.Container && strings.Count(string(e.Key), "/") == 1 {
			records[aliasOf(e.Key)] = true
		}
	}
	parents := a.before.parents()
	for count := -1; count != len(records); {
		count = len(records)
		for alias, parent := range parents {
			if keys[parent] || records[aliasOf(parent)] {
				records[alias] = true
			}
		}
	}
	return keys, records
}

// claimRemoval claims entities and records, and each reference to them.
func (a *audit) claimRemoval(keys map[editor.Key]bool, records map[string]bool) {
	pointers := a.before.records()
	for alias := range records {
		a.claims = append(a.claims, pointers[alias])
		equal(a, a.after.records()[alias], "")
	}
	for _, l := range a.before.lines {
		if keys[l.names] || records[aliasOf(l.names)] {
			a.claims = append(a.claims, l.at)
		}
	}
	for key := range keys {
		if records[aliasOf(key)] {
			continue
		}
		for _, e := range a.part(a.before, key).Entities {
			switch {
			case e.Path == string(key) && e.Container:
				a.claims = append(a.claims, e.Instance.Pointer.String())
			case e.Path == string(key) || strings.Contains(e.JSON.String(), path.Base(string(key))+`"`) && len(e.Order()) == 0:
				a.claims = append(a.claims, e.Pointer().String())
			}
		}
	}
}

func (a *audit) claimNewRecords(want int) {
	old, count := a.before.records(), 0
	for alias, at := range a.after.records() {
		if old[alias] == "" {
			a.claims, count = append(a.claims, at), count+1
		}
	}
	equal(a, count, want)
}

// unclaimed returns the lines that are neither in a claim nor the brackets around one.
func (a *audit) unclaimed(s saved) (lines []string) {
	claimed, around := map[string]bool{}, map[string]bool{}
	for _, claim := range a.claims {
		claimed[claim] = true
		for at := claim; at != "/"; at = path.Dir(at) {
			around[at] = true
		}
	}
	for _, l := range s.lines {
		at := l.at
		for at != "" && !claimed[at] {
			at = at[:strings.LastIndexByte(at, '/')]
		}
		if at == "" && !around[l.at] {
			lines = append(lines, l.text)
		}
	}
	return lines
}

// choose returns a kind of edit, and the entity to make it to. The first is always
// a new child of the root, whose order is the longest.
func (a *audit) choose(first bool) (kind string, e editor.Entity) {
	if first {
		return "create", a.entity(a.Root())
	}
	if e = a.entity(a.key()); a.IntN(2) == 0 && e.Parent != "" { // leaves are many, and parents are where things go wrong
		e = a.entity(e.Parent)
	}
	return pick(a.monkey, auditedKinds...), e
}

// edit makes an edit of a kind. What it returns makes that edit's claims.
func (a *audit) edit(kind string, e editor.Entity) (claim func(), err error) {
	other := a.key()
	components := a.Components(e.Key)
	if len(components) == 0 {
		return nil, editor.ErrNotFound
	}
	c := components[max(a.IntN(len(components)), a.IntN(len(components)))] // seldom the transform, which is first
	keys, records := a.below(e.Key)
	var change editor.Change
	switch kind {
	case "create", "place":
		if kind == "create" {
			change, err = a.CreateEntity(e.Key, "New")
		} else {
			change, err = a.Place("Prefabs/Buoy.prefab", e.Key)
		}
		claim = func() { a.claimNewRecords(1); a.claimOrder(e.Key, change.Created...) }
	case "duplicate":
		change, err = a.Duplicate(e.Key)
		claim = func() {
			count := len(records)
			for key := range keys {
				if !records[aliasOf(key)] {
					count++
				}
			}
			a.claimNewRecords(count)
			a.claimOrder(e.Parent, change.Created...)
		}
	case "delete":
		_, err = a.Delete(e.Key)
		claim = func() { a.claimRemoval(keys, records); a.claimOrder(e.Parent, e.Key) }
	case "make":
		a.prefabs++
		change, err = a.MakePrefab([]editor.Key{e.Key}, prefab.Ref(fmt.Sprintf("Made/%d.prefab", a.prefabs)))
		claim = func() {
			made := readSaved([]byte(a.file(fmt.Sprintf("Made/%d.prefab", a.prefabs))))
			equal(a, [2]int{len(made.records()), made.deadParents()}, [2]int{len(records) + 1, 0})
			a.claimRemoval(keys, records)
			a.claimNewRecords(1)
			a.claimOrder(e.Parent, e.Key, change.Created[0])
			a.claimOrder(a.entity(change.Created[0]).Parent, e.Key, change.Created[0])
		}
	case "detach":
		if e.Instance == "" {
			return nil, editor.ErrNotFound
		}
		e = a.entity(e.Instance)
		count := 0
		if in := a.part(a.before, e.Key).Root.Instances[0]; in.Container != nil {
			count = 1 + len(in.Entities) + len(in.Instances)
		}
		change, err = a.Detach(e.Key)
		claim = func() {
			a.claimRemoval(nil, map[string]bool{aliasOf(e.Key): true})
			a.claimNewRecords(count)
			a.claimOrder(e.Parent, e.Key, change.Created[0])
		}
	case "push":
		return a.push()
	case "reparent":
		_, err = a.Reparent([]editor.Key{e.Key}, other, pick(a.monkey, append(a.Children(other), "")...))
		claim = func() {
			a.claimComponents(e.Key, isTransform, "Transform Data")
			a.claimComponents(e.Key, isTransform, prefabdoc.ParentMember)
			a.claimOrder(e.Parent, e.Key)
			a.claimOrder(other, e.Key)
		}
	case "pose":
		_, err = a.SetPose(e.Key, a.pose())
		claim = func() { a.claimComponents(e.Key, isTransform, "Transform Data") }
	case "rename":
		_, err = a.Rename(e.Key, "Renamed")
		claim = func() {
			a.claim(e.Key, func(*prefabdoc.Entity) []jsondoc.Pointer { return []jsondoc.Pointer{{"Name"}} })
		}
	case "start":
		_, err = a.SetStart(e.Key, pick(a.monkey, editor.StartActive, editor.StartInactive, editor.EditorOnly))
		claim = func() {
			a.claim(e.Key, func(*prefabdoc.Entity) []jsondoc.Pointer { return []jsondoc.Pointer{{prefabdoc.ActiveMember}} })
			a.claimComponents(e.Key, func(c *prefabdoc.Component) bool { return c.Type == prefabdoc.EditorOnlyType }, "IsEditorOnly")
		}
	case "set":
		return a.set(e.Key, c)
	case "add":
		_, _, err = a.AddComponent(e.Key, pick(a.monkey, "EditorBoxShapeComponent", "EditorTagComponent", "Tank", "Motor"))
	case "remove":
		_, err = a.RemoveComponent(e.Key, c.Key)
	case "enable":
		_, err = a.SetEnabled(e.Key, c.Key, c.Status == editor.Disabled)
	}
	if claim == nil {
		claim = func() { a.claimRecomposed(e.Key, components) }
	}
	return claim, err
}

// push renames an entity of a buoy, and pushes that. The level is then as it was.
func (a *audit) push() (claim func(), err error) {
	entities := a.Entities()
	i := slices.IndexFunc(entities, func(e editor.Entity) bool {
		return e.Source == "Prefabs/Buoy.prefab" && strings.Count(string(e.Key), "/") == 1 && !e.Overridden
	})
	if i < 0 {
		return nil, editor.ErrNotFound
	}
	e, source := entities[i], a.file("Prefabs/Buoy.prefab")
	must(a.Rename(e.Key, e.Name+"!"))
	_, err = a.Push(e.Key, a.Overrides(e.Key)[0].Path)
	return func() {
		equal(a, a.file("Prefabs/Buoy.prefab"), strings.Replace(source, `"Name": "`+e.Name+`"`, `"Name": "`+e.Name+`!"`, 1))
	}, err
}

func (a *audit) set(key editor.Key, c editor.Component) (claim func(), err error) {
	choices := slices.DeleteFunc([][2]string{
		{"IsStatic", "true"}, {"Translate", "[1,2,3]"}, {"Parent Activation Transform Mode", "1"}, {"ShapeColor", "[1,0,0,1]"},
		{"DisplayFilled", strconv.FormatBool(a.IntN(2) == 0)}, {"Radius", "3"}, {"Field of View", "50"}, {"Tags", `["a"]`}, {"Power", "50"},
	}, func(choice [2]string) bool { return c.Values[choice[0]] == nil })
	if len(choices) == 0 {
		return nil, editor.ErrNotFound
	}
	choice := pick(a.monkey, choices...)
	_, err = a.SetProperty(key, c.Key, choice[0], json.RawMessage(choice[1]))
	return func() {
		for _, place := range propjson.Places(c.Type, c.Type.Struct().Field(choice[0])) {
			a.claimComponents(key, func(stored *prefabdoc.Component) bool { return stored.Key == c.Key }, propjson.Pointer(place)...)
		}
	}, err
}

// claimRecomposed claims the components that came, went or changed their status.
func (a *audit) claimRecomposed(key editor.Key, old []editor.Component) {
	was, now := map[string]editor.Status{}, map[string]editor.Status{}
	for _, c := range old {
		was[c.Key] = c.Status
	}
	for _, c := range a.Components(key) {
		now[c.Key] = c.Status
	}
	a.claimComponents(key, func(c *prefabdoc.Component) bool { return was[c.Key] != now[c.Key] })
}

var auditedKinds = strings.Fields("create place duplicate delete make reparent pose rename start set add remove enable detach push")

// auditLevel makes random edits to the open level, and counts them by kind.
func auditLevel(m *monkey, folders []string, edits int, counts map[string]int) {
	original := m.Bytes()
	a := audit{monkey: m, after: readSaved(original), loader: prefabdoc.NewLoader(assets.New(folders...), m.app.World().Registry())}
	a.opened, a.loader.KeepMissing = a.after, true
	for done, tries := 0, 0; done < edits && tries < 10*edits; tries++ {
		kind, e := a.choose(tries == 0)
		a.before, a.claims = a.after, nil
		claim, err := a.edit(kind, e)
		if slices.ContainsFunc(refusals, func(known error) bool { return errors.Is(err, known) }) {
			continue // the next edit's diff shows if this changed anything
		}
		check(err)
		m.Logf("%s", kind)
		a.after = readSaved(m.Bytes())
		claim()
		if was, now := a.unclaimed(a.before), a.unclaimed(a.after); !slices.Equal(was, now) {
			equal(m, now, was)
		}
		if a.after.deadParents() > a.before.deadParents() {
			m.Fatal("the edit left something with a parent that does not exist")
		}
		counts[kind]++
		done++
	}
	for m.Dirty() {
		must(m.Undo())
	}
	equal(m, bytes.Equal(m.Bytes(), original), true)
}

func TestEachLineOfADiffIsOfItsEdit(t *testing.T) {
	counts := map[string]int{}
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := openHarbour(t)
			auditLevel(&monkey{project: p, Rand: rand.New(rand.NewPCG(seed, 1))}, []string{p.dir}, 32, counts)
		})
	}
	equal(t, slices.Sorted(maps.Keys(counts)), slices.Sorted(slices.Values(auditedKinds)))
}

func TestEachLineOfADiffIsOfItsEditInTheCorpus(t *testing.T) {
	corpus, counts, seed := testenv.Shared(t, "corpus"), map[string]int{}, uint64(0)
	check(fs.WalkDir(os.DirFS(corpus), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".prefab" || !strings.Contains(name, "/Levels/") {
			return err
		}
		seed++
		t.Run(name, func(t *testing.T) {
			if !bytes.HasPrefix(must(os.ReadFile(filepath.Join(corpus, name))), []byte("{")) {
				t.Skip("it is not JSON")
			}
			dir := testenv.Tree(t, testdata("Prefabs/Buoy.prefab"))
			folders := []string{dir, corpus, filepath.Join(corpus, "o3de", "AutomatedTesting"), filepath.Join(corpus, "multiplayersample")}
			p := startIn(t, dir, folders...).open(prefab.Ref(name))
			if p.Root() == "" {
				t.Skip("it has no entity")
			}
			auditLevel(&monkey{project: p, Rand: rand.New(rand.NewPCG(seed, 2))}, folders, *auditEdits, counts)
		})
		return nil
	}))
	t.Logf("%d levels: %v", seed, counts)
	equal(t, slices.Sorted(maps.Keys(counts)), slices.Sorted(slices.Values(auditedKinds)))
}
