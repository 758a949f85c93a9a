package prefabdoc_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/shape"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

// boxLoader has "box", a prefab whose one component is a box with these members.
func boxLoader(t *testing.T, members string) *prefabdoc.Loader {
	t.Helper()
	text := `{"ContainerEntity": {"Components": {"T": {"$type": "TransformComponent"}, "Box": {"$type": "BoxShapeComponent"` + members + `}}}}`
	return prefabdoc.NewLoader(fstest.MapFS{"box": {Data: []byte(text)}}, nil, shape.BoxType)
}

func TestAShapeLooksAsO3DEDrawsIt(t *testing.T) {
	const (
		shown   = `, "ShapeColor": [0.0, 1.0, 0.0, 1.0], "DisplayFilled": false`
		drawn   = `, "BoxShape": {"Configuration": {"DrawColor": [1.0, 0.0, 0.0], "IsFilled": false}}`
		toBlue  = `{"op": "replace", "path": "/ContainerEntity/Components/Box/ShapeColor", "value": [0.0, 0.0, 1.0, 1.0]}`
		toSolid = `{"op": "replace", "path": "/ContainerEntity/Components/Box/DisplayFilled", "value": true}`
		toGreen = `{"op": "replace", "path": "/ContainerEntity/Components/Box/BoxShape/Configuration/DrawColor/1", "value": 1.0}`
	)
	for _, c := range []struct{ members, patches, want string }{
		{"", "", "{1 1 0.78 0.4} true"},
		{shown, "", "{0 1 0 1} false"},
		{drawn, "", "{1 0 0 0.4} false"},
		{shown + drawn, "", "{1 0 0 0.4} false"},
		{drawn + shown, "", "{1 0 0 0.4} false"},
		{drawn, toBlue + "," + toSolid, "{0 0 1 1} true"},
		{drawn, toBlue + "," + toGreen, "{1 1 0 0.4} false"},
		{drawn, toGreen + "," + toBlue, "{1 1 0 0.4} false"},
	} {
		// The second instance shows that the first one's patches leave the source alone.
		level, err := boxLoader(t, c.members).LoadBytes("level", []byte(`{"Instances": {"A": {"Source": "box", "Patches": [`+c.patches+`]}, "B": {"Source": "box"}}}`))
		if err != nil || len(level.Problems) > 0 {
			t.Fatal(err, level.Problems)
		}
		look := func(path string) string {
			e := level.Entity(path)
			decoded, problems := level.Decode(e, e.Find(shape.BoxType), func(*prefabdoc.Entity) entity.ID { return 0 })
			box := decoded.Value.(*shape.Box)
			return fmt.Sprint(box.Color, " ", box.Filled, problems.Error())
		}
		if got := look("A/ContainerEntity"); got != c.want || c.patches != "" && look("B/ContainerEntity") != "{1 0 0 0.4} false" {
			t.Errorf("%+v: got %s, and %s unpatched", c, got, look("B/ContainerEntity"))
		}
	}
}

func TestSettingABuiltInValueStoresWhatO3DEReads(t *testing.T) {
	const box = `{"ContainerEntity": {"Components": {"T": {"$type": "TransformComponent"},
		"Box": {"$type": "BoxShapeComponent", "BoxShape": {"Configuration": {"DrawColor": [1.0, 0.0, 0.0]}}}}},
		"Instances": {"A": {"Source": "box"}}}`
	for _, c := range []struct {
		pointer, value, want string
		count                int
	}{
		{"/ContainerEntity/Components/Box/ShapeColor", "[0, 0, 1, 1]", `Color":[0.0,0.0,1.0,1.0]`, 2},
		{"/ContainerEntity/Components/Box/ShapeColor/2", "1", `Color":[1.0,0.0,1.0,0.4]`, 2},
		{"/ContainerEntity/Components/Box/BoxShape/Configuration/IsFilled", "false", `Filled":false`, 2},
		{"/Instances/A/ContainerEntity/Components/Box/DisplayFilled", "false", `Filled","value":false`, 2},
		{"/ContainerEntity/Components/T/Parent Activation Transform Mode", `"MaintainCurrentWorldTransform"`, `Mode":1`, 1},
	} {
		doc, err := jsondoc.ParseDocument("level", []byte(box), prefabdoc.Syntax())
		if err != nil {
			t.Fatal(err)
		}
		p, _ := jsondoc.ParsePointer(c.pointer)
		value, _ := jsondoc.Parse("", []byte(c.value), jsondoc.Options{})
		if err := boxLoader(t, "").Set("level", doc, p, value); err != nil || strings.Count(doc.Root.String(), c.want) != c.count {
			t.Errorf("%+v: %v in %s", c, err, doc.Root)
		}
	}
}
