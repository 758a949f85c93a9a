package behavior

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
)

type suit uint8

func (suit) EnumNames() []string { return []string{"Cups", "Swords"} }

type card struct {
	Suit suit
	Rank int
}

type chain struct{ Links []chain }

func TestAValueIsTakenOnlyIfNothingIsLost(t *testing.T) {
	for _, c := range []struct {
		start, value any
		want         string // the result, or part of the error
	}{
		{int8(0), 127.0, "127"},
		{int8(0), 128, "out of range"},
		{0, 0.5, "make it a whole number"},
		{0, math.NaN(), "make it a whole number"},
		{0, math.Inf(1), "out of range"},
		{int64(0), float64(1 << 63), "out of range"},
		{int64(0), float64(-1 << 63), "-9223372036854775808"},
		{int64(0), uint64(1 << 63), "out of range"},
		{uint64(0), float64(1 << 63), "9223372036854775808"},
		{uint64(0), -1, "out of range"},
		{float32(0), 1e300, "out of range"},
		{0.0, uint64(3), "3"},
		{0.0, "3", "it is a string; make it a float"},
		{false, nil, "it is nothing; make it a bool"},
		{"", 3, "it is an int; make it a string"},
		{"", []byte("ab"), "ab"},
		{time.Second, 0.07, "70ms"},
		{time.Second, 7, "it is an int; make it a duration"},
		{time.Second, 1e30, "out of range"},
		{entity.ID(1), nil, "[0.0]"},
		{entity.ID(0), 1.0, "make it an entity"},
		{geom.Vec3{}, geom.Vec2{}, "it is a vec2; make it a vec3"},
		{suit(0), "Swords", "1"},
		{suit(0), "Sword", `"Sword" is not a choice; use "Swords"`},
		{card{1, 2}, Table{{"Rank", 7.0}}, "{1 7}"},
		{card{}, []any{"Swords", 7}, "{1 7}"},
		{card{}, []any{1}, "it has 1 items; give it 2"},
		{card{}, Table{{"Rang", 7}}, `it has no field "Rang"; use "Rank"`},
		{[]card{{}}, Table{}, "[]"},
		{[]card{}, []any{Table{{"Rank", true}}}, "item 1: Rank: it is a bool"},
		{[]byte{}, []byte{1, 2}, "[1 2]"},
		{[]byte{}, "ab", "[97 98]"},
		{[]suit{}, "Cups", "it is a string; make it a list"},
		{[2]int{}, []int{1, 2, 3}, "it has 3 items; give it 2"},
		{map[int]string{9: "old"}, Table{{2.0, "b"}}, "map[2:b]"},
		{map[int]string{}, []any{"a", "b"}, "map[1:a 2:b]"},
		{map[string]int{}, []any{1}, "make it a map"},
		{new(int), 3, "pass Go's *int"},
	} {
		to := reflect.New(reflect.TypeOf(c.start)).Elem()
		to.Set(reflect.ValueOf(c.start))
		err := TypeOf(to.Type()).Set(to, c.value, nil)
		refused := errors.Is(err, ErrInvalid) || errors.Is(err, ErrNotFound)
		if err == nil && fmt.Sprint(to) != c.want || err != nil && (!refused || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%#v into a %T: got %v, %v; want %s", c.value, c.start, to, err, c.want)
		}
	}
}

func TestAGoValueBecomesAPlainOneInAFixedOrder(t *testing.T) {
	got := valueOf(map[string][]card{"b": {{1, 2}}, "a": nil})
	want := Table{{"a", []any{}}, {"b", []any{Table{{"Suit", uint64(1)}, {"Rank", int64(2)}}}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
	for _, v := range []any{chain{}, new(int), map[float64]int{}, time.Time{}, []func(){}} {
		if TypeOf(reflect.TypeOf(v)).Plain() {
			t.Errorf("%T counts as plain", v)
		}
	}
}
