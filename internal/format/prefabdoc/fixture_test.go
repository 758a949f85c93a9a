package prefabdoc_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

type turret struct {
	Range  float64
	Muzzle geom.Vec3 `in:"Aim"`
	Tint   geom.Color
	Target entity.ID
	Route  []struct{ Speed float64 }
	Ammo   []string
	Note   string
}

var turretType = entity.DefineData(turret{Range: 10, Muzzle: geom.V3(1, 2, 3), Ammo: []string{"shell"}}, entity.Descriptor{
	Name: "Turret", UUID: "{00000000-0000-4000-8000-00000000000A}",
})

type armour struct{ Plates, Weight int }

var armourType = entity.DefineData(armour{}, entity.Descriptor{
	Name: "Armour", UUID: "{00000000-0000-4000-8000-00000000000B}", Version: 1,
	Upgrade: func(_ int, fields map[string]any) error {
		if layers, ok := fields["Layers"]; ok {
			fields["Plates"] = layers
			delete(fields, "Layers")
		}
		return nil
	},
})

type files map[string]string

func (f files) loader() *prefabdoc.Loader {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return prefabdoc.NewLoader(fsys, nil, turretType, armourType)
}

func (f files) load(t testing.TB, name string) *prefabdoc.Prefab {
	t.Helper()
	p, err := f.loader().Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// body is an entity with a transform, under the key T, and other components.
func body(transform string, components ...string) string {
	if transform != "" {
		transform = ", " + transform
	}
	all := append([]string{`"T": {"$type": "{27F1E1A1-8D9D-4C3B-BD3A-AFB9762449C0} TransformComponent"` + transform + `}`}, components...)
	return `{"Components": {` + strings.Join(all, ", ") + `}}`
}

func document(entities, instances string) string {
	return `{"ContainerEntity": ` + body("") + `, "Entities": {` + entities + `}, "Instances": {` + instances + `}}`
}

func instance(alias, source string, patches ...string) string {
	return fmt.Sprintf(`%q: {"Source": %q, "Patches": [%s]}`, alias, source, strings.Join(patches, ", "))
}

func op(name, path, value string) string {
	if value == "" {
		return fmt.Sprintf(`{"op": %q, "path": %q}`, name, path)
	}
	return fmt.Sprintf(`{"op": %q, "path": %q, "value": %s}`, name, path, value)
}

func repeat(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ", ")
}

// kinds lists the codes of the problems, once for each placement.
func kinds(p *prefabdoc.Prefab) string {
	var codes []string
	for _, found := range prefabdoc.NewReport(p, nil).Problems {
		codes = append(codes, string(found.Kind))
	}
	return strings.Join(codes, " ")
}

func decoded[T any](t *testing.T, p *prefabdoc.Prefab, path string, of *entity.TypeOf[T]) T {
	t.Helper()
	e := p.Entity(path)
	c, problems := p.Decode(e, e.Find(of), func(e *prefabdoc.Entity) entity.ID { return entity.ID(e.Index + 1) })
	if problems != nil {
		t.Fatal(problems)
	}
	return *c.Value.(*T)
}

// town is a level of n entities, half of them in patched instances.
func town(n int) files {
	return files{
		"house": document(`"Entity_[1]": `+body("", `"G": {"$type": "Turret", "Target": "ContainerEntity"}`), ""),
		"town": document(
			repeat(n/2, func(i int) string {
				return fmt.Sprintf(`"Entity_[%d]": %s`, i, body(fmt.Sprintf(`"Parent Entity": "Entity_[%d]", "Transform Data": {"Translate": [1, 0, 0]}`, i+1)))
			})+fmt.Sprintf(`, "Entity_[%d]": {}`, n/2),
			repeat(n/4, func(i int) string {
				return instance(fmt.Sprintf("Instance_[%d]", i), "house",
					op("replace", "/ContainerEntity/Components/T/Parent Entity", `"../ContainerEntity"`),
					op("replace", "/Entities/Entity_[1]/Components/G/Aim/Muzzle/1", fmt.Sprint(i)))
			})),
	}
}
