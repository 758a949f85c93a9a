package values_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/property"
)

type (
	ref uint64
	bag struct {
		Items []int
		Owner ref
	}
	shop struct {
		bag
		Open    bool
		hidden  int
		Small   int8
		Wide    uint32
		Share   float32
		Name    string
		Pose    geom.Transform
		Shelves [1]bag
		Bytes   []byte
		Lockers map[int]bag
		Rooms   map[string][]bag `facet:"state"`
		None    []int
	}
)

func (ref) ReferenceKind() property.Kind { return property.EntityRef }

func newShop() *shop {
	return &shop{
		bag: bag{[]int{1}, 1}, Open: true, Small: -128, Wide: math.MaxUint32, Share: 0.1, Name: "é", Pose: geom.Identity(),
		Shelves: [1]bag{{[]int{2}, 2}}, Bytes: []byte{255}, Lockers: map[int]bag{2: {Owner: 4}, -1: {Owner: 3}},
		Rooms: map[string][]bag{"a": {{[]int{3}, 5}}},
	}
}

// edits each change one part of a shop in place.
var edits = []func(*shop){
	func(s *shop) { s.Items[0]++ }, func(s *shop) { s.Open = false }, func(s *shop) { s.Small++ },
	func(s *shop) { s.Name = "e" }, func(s *shop) { s.Pose.Rotation.W++ }, func(s *shop) { s.Shelves[0].Items[0]++ },
	func(s *shop) { s.Bytes[0]-- }, func(s *shop) { s.Rooms["a"][0].Items[0]++ }, func(s *shop) { s.Rooms["b"] = nil },
	func(s *shop) { delete(s.Lockers, 2); s.Lockers[3] = bag{Owner: 4} }, func(s *shop) { s.None = []int{} },
}

func planOf[T any](t *testing.T) *values.Plan {
	described, err := property.Describe(reflect.TypeFor[T]())
	if err != nil {
		t.Fatal(err)
	}
	return values.Compile(described)
}

func TestCopyingComparingAndEncodingAgree(t *testing.T) {
	plan := planOf[shop](t)
	for i, edit := range edits {
		original := newShop()
		assigned, copied, decoded := *original, shop{hidden: 7}, shop{}
		plan.Unshare(values.Pointer(&assigned))
		plan.Copy(values.Pointer(&copied), values.Pointer(original))
		data := plan.Append(nil, values.Pointer(original))
		d := values.Decoder{Data: data}
		if d.Read(plan, values.Pointer(&decoded)); !d.Done() || copied.hidden != 7 || !plan.Equal(values.Pointer(&copied), values.Pointer(original)) {
			t.Fatalf("got %+v and %+v", decoded, copied)
		}
		copied.hidden = 0
		edit(original)
		for _, other := range []*shop{&assigned, &copied, &decoded} {
			if !reflect.DeepEqual(other, newShop()) || plan.Equal(values.Pointer(other), values.Pointer(original)) {
				t.Errorf("after edit %d, a copy is %+v", i, other)
			}
		}
		if slices.Equal(data, plan.Append(nil, values.Pointer(original))) {
			t.Errorf("edit %d does not show in the encoding", i)
		}
	}
}

func TestCopyNeverWritesToAListThatMayBeShared(t *testing.T) {
	shared := []int{1, 2}
	to, from := bag{Items: shared}, bag{Items: []int{3, 4}}
	if planOf[bag](t).Copy(values.Pointer(&to), values.Pointer(&from)); shared[0] != 1 || to.Items[0] != 3 {
		t.Errorf("got %v and %v", shared, to)
	}
}

func TestVisitFindsTheReferencesAmongProperties(t *testing.T) {
	s := newShop()
	var seen []ref
	values.Visit(planOf[shop](t), values.Pointer(s), property.EntityRef, func(r *ref) { seen, *r = append(seen, *r), *r*10 })
	if !slices.Equal(seen, []ref{1, 2, 3, 4}) || s.Lockers[2].Owner != 40 || s.Rooms["a"][0].Owner != 5 {
		t.Errorf("saw %v, and left %+v", seen, s)
	}
}

func TestAPlanKnowsWhenAssignmentIsEnough(t *testing.T) {
	type partial struct {
		A, b int //nolint:unused // it only takes up room
	}
	type outer struct{ partial }
	for name, c := range map[string]struct {
		plan        *values.Plan
		flat, whole bool
	}{
		"poses": {planOf[[2]geom.Transform](t), true, true}, "lists": {planOf[[1]bag](t), false, true},
		"embedded": {planOf[outer](t), true, false}, "in an array": {planOf[struct{ P [1]partial }](t), true, false},
	} {
		if c.plan.Flat != c.flat || c.plan.Whole != c.whole {
			t.Errorf("%s: flat is %v, and whole %v", name, c.plan.Flat, c.plan.Whole)
		}
	}
}

func TestANumberThatDoesNotFitIsBadData(t *testing.T) {
	wide, narrow := int64(128), int8(0)
	d := values.Decoder{Data: planOf[int64](t).Append(nil, values.Pointer(&wide))}
	if d.Read(planOf[int8](t), values.Pointer(&narrow)); d.Done() {
		t.Errorf("got %d", narrow)
	}
}
