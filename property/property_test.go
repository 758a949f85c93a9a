package property_test

import (
	"errors"
	"fmt"
	"log"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/property"
)

type (
	team      uint8
	entityRef uint64
	prefabRef string
	floatRef  float64
	tree      struct{ Children []tree }
)

func (team) EnumNames() []string               { return []string{"Red", "Blue"} }
func (entityRef) ReferenceKind() property.Kind { return property.EntityRef }
func (prefabRef) ReferenceKind() property.Kind { return property.PrefabRef }
func (floatRef) ReferenceKind() property.Kind  { return property.EntityRef }

func describe(t *testing.T, value any) *property.Type {
	t.Helper()
	described, err := property.Describe(reflect.TypeOf(value))
	if err != nil {
		t.Fatal(err)
	}
	return described
}

func TestEachGoTypeHasItsKind(t *testing.T) {
	for want, values := range map[string][]any{
		"bool": {true}, "int": {0, int8(0)}, "uint": {uint(0), byte(0)}, "float": {0.5, float32(0)},
		"string": {""}, "enum": {team(0)}, "duration": {time.Second},
		"vec2": {geom.Vec2{}}, "vec3": {geom.Vec3{}}, "quat": {geom.Quat{}}, "color": {geom.Color{}},
		"entity": {entityRef(0)}, "prefab": {prefabRef("")}, "asset": {property.Asset("")},
		"list": {[]int{}, [2]team{}}, "map": {map[string]int{}, map[team][]int{}}, "struct": {struct{}{}, geom.Transform{}},
	} {
		for _, value := range values {
			if got := describe(t, value).Kind.String(); got != want {
				t.Errorf("%T is a %s, want %s", value, got, want)
			}
		}
	}
}

func TestTagsAndEmbeddingShapeTheFields(t *testing.T) {
	type base struct{ Speed float64 }
	type memory struct{ Seen map[entityRef]bool }
	type camera struct {
		base
		memory  `facet:"state"`
		Angle   float32 `name:"Field of View" in:"Lens/Main" doc:"Degrees" min:"1" max:"179"`
		Mode    string  `enum:"Near, Far"`
		Skipped func()  `facet:"-"`
		_       chan int
	}
	described := describe(t, camera{})
	var got []string
	for _, f := range described.Fields {
		got = append(got, fmt.Sprintf("%s %v %v %q %v..%v %q %v", f.Name, f.Index, f.In, f.Doc, f.Min, f.Max, f.Type.Names, f.State))
	}
	want := []string{
		`Speed [0 0] [] "" -Inf..+Inf [] false`,
		`Seen [1 0] [] "" -Inf..+Inf [] true`,
		`Field of View [2] [Lens Main] "Degrees" 1..179 [] false`,
		`Mode [3] [] "" -Inf..+Inf ["Near" "Far"] false`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if n := len(slices.Collect(described.Properties())); n != 3 || described.Field("Angle") != nil {
		t.Errorf("%d properties, or a field under its Go name", n)
	}
}

// An Opaque has nothing that can be saved.
type Opaque struct{ _ int }

func nested(depth int) reflect.Type {
	if depth == 0 {
		return reflect.TypeFor[int]()
	}
	return reflect.SliceOf(nested(depth - 1))
}

func TestAComponentMayEmbedAHelperWithNothingToSave(t *testing.T) {
	if got := describe(t, struct {
		Opaque
		N int
	}{}); len(got.Fields) != 1 {
		t.Errorf("got %v", got.Fields)
	}
}

func TestWhatCannotBeStoredIsRefusedWithTheFieldAndTheCure(t *testing.T) {
	field := func(value any, tag reflect.StructTag) reflect.Type {
		return reflect.StructOf([]reflect.StructField{
			{Name: "First", Type: reflect.TypeFor[int]()},
			{Name: "F", Type: reflect.TypeOf(value), Tag: tag},
		})
	}
	for _, c := range []struct {
		goType reflect.Type
		want   string
	}{
		{field(new(int), ""), "field F: *int is a pointer, which cannot be stored; hold the value or an entity.ID"},
		{field(func() {}, ""), "field F: func() cannot be stored; unexport the field"},
		{field([]any{}, ""), "field F: interface {} cannot be stored"},
		{field(uintptr(0), ""), "field F: uintptr cannot be stored"},
		{field(tree{}, ""), "field F: field Children: property_test.tree contains itself"},
		{field(time.Time{}, ""), "field F: time.Time has no exported fields"},
		{field([]time.Time{}, ""), "field F: time.Time has no exported fields"},
		{field(map[int]time.Time{}, ""), "field F: time.Time has no exported fields"},
		{field(map[float64]int{}, ""), "has keys of kind float"},
		{field(map[entityRef]int{}, ""), "has keys of kind entity"},
		{field(floatRef(0), ""), "cannot be a reference of kind entity"},
		{field(0, `facet:"stat"`), `unknown tag`},
		{field(0, `name:"First"`), `two fields are named "First"`},
		{field(0, `min:"2" max:"1"`), "min 2 is above max 1; swap them"},
		{field(0, `min:"one"`), "needs a number"},
		{field("", `max:"1"`), "a string has no max; remove the tag"},
		{field(0.5, `enum:"A"`), "float64 cannot be an enum"},
		{field(0, `enum:"A,A"`), "none twice"},
		{reflect.TypeFor[struct {
			_ int `facet:"state"`
		}](), "state cannot be saved from an unexported field"},
		{reflect.TypeFor[struct{ time.Time }](), "field Time: time.Time has no exported fields"},
		{reflect.TypeFor[struct {
			Opaque `facet:"state"`
		}](), "field Opaque: property_test.Opaque has no exported fields"},
		{field(struct {
			Opaque
			Note string
		}{}, ""), "field F: field Opaque: property_test.Opaque has no exported fields"},
		{field([]struct{ Shown, hidden int }{}, `facet:"state"`), "field F: field hidden: state cannot be saved"},
		{reflect.TypeFor[struct {
			inner []struct {
				N int `facet:"state"`
			}
		}](), "field inner: state cannot be saved"},
		{nested(property.MaxDepth + 1), "nest more than 100 deep"},
	} {
		if _, err := property.Describe(c.goType); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, want %s", c.goType, err, c.want)
		}
	}
}

func TestCheckNamesTheFirstBadProperty(t *testing.T) {
	type unit struct {
		Lives  uint          `max:"9"`
		Share  float32       `min:"-0.1" max:"0.1"`
		Reload time.Duration `min:"0" max:"2"`
		Team   team
		Path   []geom.Vec3
		Odds   map[string]float64
		Heat   float64 `facet:"state" max:"1"`
	}
	described := describe(t, unit{})
	for want, value := range map[string]unit{
		"<nil>":                                 {Lives: 9, Share: 0.1, Heat: math.NaN()},
		"Lives: 10 is too large; use at most 9": {Lives: 10, Team: 7},
		"Share: -1 is too small; use at least -0.1":               {Share: -1},
		"Reload: 1m0s is too large; use at most 2s":               {Reload: time.Minute},
		"Team: 12 is not a choice; use one of Red, Blue":          {Team: 12},
		"Path: item 1: NaN cannot be stored; use a finite number": {Path: []geom.Vec3{{}, {Z: math.NaN()}}},
		"Odds: key a: +Inf cannot be stored; use a finite number": {Odds: map[string]float64{"b": math.NaN(), "a": math.Inf(1)}},
	} {
		if got := fmt.Sprint(described.Check(reflect.ValueOf(value))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestIntegerKeysAreSortedAsNumbers(t *testing.T) {
	if got := property.SortedKeys(reflect.ValueOf(map[int]bool{10: true, -1: true, 9: true}))[2].Int(); got != 10 {
		t.Errorf("the last key is %d", got)
	}
}

func Example() {
	type Weapon struct {
		Damage float64       `doc:"Hit points that a shot takes" min:"0"`
		Reload time.Duration `name:"Reload Time"`
		Shots  int           `facet:"state"`
	}
	described, err := property.Describe(reflect.TypeFor[Weapon]())
	if err != nil {
		log.Panic(err)
	}
	for field := range described.Properties() {
		fmt.Println(field.Name, "is a", field.Type.Kind)
	}
	fmt.Println(described.Check(reflect.ValueOf(Weapon{Damage: -5})))
	// Output:
	// Damage is a float
	// Reload Time is a duration
	// Damage: -5 is too small; use at least 0
}

func TestACureStaysApartFromAValueThatHasASemicolon(t *testing.T) {
	type door struct {
		Sign string `enum:"Push,Pull"`
	}
	v := reflect.ValueOf(door{"Push; hard"})
	described, _ := property.Describe(v.Type())
	if bad, ok := errors.AsType[*property.ValueError](described.Check(v)); !ok || bad.Message != `"Push; hard" is not a choice` || bad.Cure != "use one of Push, Pull" {
		t.Errorf("got %#v", bad)
	}
}
