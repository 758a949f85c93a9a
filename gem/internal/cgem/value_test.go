package cgem

import (
	"reflect"
	"runtime"
	"testing"

	"github.com/facet-engine/facet/behavior"
)

// Libraries already built count on these positions.
func TestAStructOnABusIsItsExportedFieldsWhateverTheirTags(t *testing.T) {
	type Place struct{ X, Y int }
	type hit struct {
		Place
		Damage int `facet:"-"`
		hidden int
		Source string `facet:"state"`
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	onBus := behavior.TypeOf(reflect.TypeFor[hit]())
	c := encode(onBus.Value(reflect.ValueOf(hit{Place{1, 2}, 3, 4, "axe"})), onBus, &pins)

	var kinds []kind
	for _, item := range items[cValue](uintptr(c.as[0]), uintptr(c.as[1]), "the struct") {
		kinds = append(kinds, item.kind)
	}
	if want := []kind{kindList, kindInt, kindString}; !reflect.DeepEqual(kinds, want) {
		t.Errorf("C got %v, want %v", kinds, want)
	}
	var got hit
	if err := onBus.Set(reflect.ValueOf(&got).Elem(), decode(c), nil); err != nil || got != (hit{Place{1, 2}, 3, 0, "axe"}) {
		t.Errorf("it came back as %v, %v", got, err)
	}
}
