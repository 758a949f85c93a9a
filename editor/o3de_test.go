package editor_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/prefab"
)

// The harbour places prefabs that are missing: two walls, and on the pier a crane,
// which holds a hook and the flag. The buoy is there, but not its bell.
const (
	harbourRef = "Levels/harbour.prefab"

	pier    editor.Key = "Entity_[1]"
	bollard editor.Key = "Entity_[2]" // a wall refers to it
	ladder  editor.Key = "Entity_[3]"
	beacon  editor.Key = "Entity_[4]" // refers into the crane, and to the ladder; the crane refers to it
	flagKey editor.Key = "Entity_[5]"
	buoy    editor.Key = "Instance_[5]/ContainerEntity"
	float   editor.Key = "Instance_[5]/Entity_[1]"
)

func openHarbour(t testing.TB) *project {
	return newProject(t, testdata(harbourRef, "Prefabs/Buoy.prefab")).open(harbourRef)
}

// stored returns the JSON that saving would write at a pointer.
func (p *project) stored(pointer string) string {
	return raw(readSaved(p.Bytes()).root.Find(must(jsondoc.ParsePointer(pointer))))
}

func raw(n *jsondoc.Node) string {
	if n == nil {
		return ""
	}
	return n.String()
}

func TestMissingInstancesKeepTheirPlacesInTheOrder(t *testing.T) {
	const order = "/ContainerEntity/Components/Component_[2]/Child Entity Order"
	p := openHarbour(t)
	added := p.create("Shed")
	must(p.Reparent([]editor.Key{buoy}, "", pier))
	equal(t, p.stored(order), `["Instance_[5]/ContainerEntity","Instance_[1]/ContainerEntity","Entity_[1]","Instance_[2]/ContainerEntity","Entity_[4]","`+string(added)+`"]`)

	inside := must(p.CreateEntity(buoy, "Light")).Created[0]
	must(p.Reparent([]editor.Key{inside}, buoy, float))
	if patches := p.stored("/Instances/Instance_[5]/Patches"); !strings.Contains(patches, `"Instance_[1]/ContainerEntity"`) {
		t.Errorf("the bell lost its place: %s", patches)
	}
}

func TestDeletingSparesWhatIsMissing(t *testing.T) {
	p := openHarbour(t)
	must(p.Delete(ladder, bollard))
	equal(t, p.stored("/Entities/Entity_[4]/Components/Aim"), `{"$type":"EditorAimComponent","Id":3,"At":"Instance_[3]/Entity_[7]","Else":""}`)
	equal(t, p.stored("/Instances/Instance_[1]/Patches/1/value"), `""`)
	equal(t, p.stored("/Entities/Entity_[1]/Components/Component_[2]/Child Entity Order"), `["Instance_[3]/ContainerEntity"]`)

	_, err := p.Reparent([]editor.Key{pier}, flagKey, "")
	if err == nil {
		t.Error("the pier went under the flag, which is below it")
	}
}

// Once the crane's prefab is back, all is where it would have been.
func TestCopiesTakeMissingInstancesAlong(t *testing.T) {
	const container = `{"Id": "ContainerEntity", "Name": "NAME", "Components": {"Component_[1]": {"$type": "TransformComponent", "Parent Entity": ""}}}`
	const arm = `, "Entities": {"Entity_[7]": {"Name": "Arm", "Components": {"Aim": {"$type": "EditorAimComponent", "At": ""}}}}`
	p := openHarbour(t)
	must(p.Duplicate(pier))
	must(p.MakePrefab([]editor.Key{pier}, "Prefabs/Pier.prefab"))
	check(p.Save())
	check(os.Mkdir(filepath.Join(p.dir, "Gone"), 0o777))
	for file, more := range map[string]string{"Crane.procprefab": arm, "Wall.prefab": arm, "Hook.prefab": "", "Bell.prefab": ""} {
		text := `{"ContainerEntity": ` + strings.Replace(container, "NAME", strings.Split(file, ".")[0], 1) + more + "}"
		check(os.WriteFile(filepath.Join(p.dir, "Gone", file), []byte(text), 0o666))
	}
	p.Close()
	p = startIn(t, p.dir, p.dir).open(harbourRef)
	equal(t, p.Problems().Error(), "")
	var outline func(editor.Key) string
	outline = func(key editor.Key) string {
		var children []string
		for _, child := range p.Children(key) {
			children = append(children, outline(child))
		}
		return p.entity(key).Name + strings.TrimSuffix("("+strings.Join(children, " ")+")", "()")
	}
	for _, child := range p.Children(p.Root()) {
		if got := outline(child); strings.Contains(got, "Pier") && (!strings.Contains(got, "Pier(Bollard Crane(") || !strings.Contains(got, "Hook") || !strings.Contains(got, "Flag")) {
			t.Errorf("a pier is %s", got)
		}
	}
	aimsAtBeacon := 0
	for _, e := range p.Entities() {
		if e.Name == "Arm" && strings.Contains(string(p.component(e.Key, "Aim").Raw), `../Entity_[4]"`) {
			aimsAtBeacon++
		}
	}
	equal(t, aimsAtBeacon, 2)
}

func TestBuiltInValuesAreWrittenWhereO3DEReadsThem(t *testing.T) {
	const mode = "Parent Activation Transform Mode"
	p := openHarbour(t)
	p.set(bollard, "Box", "ShapeColor", "[1, 0, 0, 1]")
	p.set(bollard, "Box", "DisplayFilled", "true")
	equal(t, p.stored("/Entities/Entity_[2]/Components/Box"),
		`{"$type":"EditorBoxShapeComponent","Id":3,"BoxShape":{"Configuration":{"DrawColor":[1.0,0.0,0.0,1.0]}},"ShapeColor":[1.0,0.0,0.0,1.0]}`)
	p.set(bollard, "Component_[1]", mode, `"MaintainCurrentWorldTransform"`)
	equal(t, p.stored("/Entities/Entity_[2]/Components/Component_[1]/"+mode), "1")
	equal(t, p.value(bollard, "Component_[1]", mode), `"MaintainCurrentWorldTransform"`)

	// In an instance, both places are one override.
	original := string(p.Bytes())
	equal(t, p.value(float, "Ball", "ShapeColor"), "[0.0,1.0,0.0,0.4]")
	p.set(float, "Ball", "ShapeColor", "[0, 0, 1, 1]")
	equal(t, p.stored("/Instances/Instance_[5]/Patches/2"),
		`{"op":"replace","path":"/Entities/Entity_[1]/Components/Ball/SphereShape/Configuration/DrawColor","value":[0.0,0.0,1.0,1.0]}`)
	overrides := p.Overrides(float)
	if len(overrides) != 1 || overrides[0].Property != "ShapeColor" {
		t.Fatalf("the overrides are %+v", overrides)
	}
	must(p.Revert(float, overrides[0].Path))
	equal(t, string(p.Bytes()), original)
	p.set(float, "Ball", "ShapeColor", "[0, 0, 1, 1]")
	p.set(float, "Ball", "ShapeColor", "[0, 1, 0, 0.4]")
	equal(t, string(p.Bytes()), original)

	p.set(float, "Component_[1]", mode, `"MaintainCurrentWorldTransform"`)
	equal(t, p.stored("/Instances/Instance_[5]/Patches/1/value"), "1")
}

func TestNewFilesHaveNamesThatO3DEAndWindowsTake(t *testing.T) {
	p := openHarbour(t)
	for _, name := range []string{"a>b", "a<b", "a|b", `a"b`, "a?b", "a*b", "a:b", "a\nb", "a?/b", "a./b", "a /b", "NUL", "com1.old", "Aux/b"} {
		_, err := p.MakePrefab([]editor.Key{ladder}, prefab.Ref("Prefabs/"+name+".prefab"))
		wantError(t, err, editor.ErrInvalid)
		_, err = editor.Create(p.app, prefab.Ref(name+".prefab"), editor.Options{Dir: p.dir})
		wantError(t, err, editor.ErrInvalid)
	}
	must(p.MakePrefab([]editor.Key{ladder}, "Prefabs/Console v1.2/Léa's door (2).prefab"))
}
