package input_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/input"
)

func Example() {
	world := entity.NewWorld(entity.Options{})
	input.Send(world, input.Event{Key: input.KeyA, Down: true})
	fmt.Println(input.Axis(world, input.KeyA, input.KeyD), input.Down(world, input.Space))
	// Output: -1 false
}

type recorder []input.Event

func (r *recorder) OnKey(e input.Event) { *r = append(*r, e) }

func TestHandlersHearOnlyChanges(t *testing.T) {
	w := entity.NewWorld(entity.Options{})
	ctx, _ := w.NewContext()
	var heard recorder
	if err := input.Bus.Connect(ctx, &heard); err != nil {
		t.Fatal(err)
	}
	a, d := input.Event{Key: input.KeyA, Down: true}, input.Event{Key: input.KeyD, Down: true}
	for _, e := range []input.Event{a, a, {Key: input.Space}, d} {
		input.Send(w, e)
	}
	if axis := input.Axis(w, input.KeyA, input.KeyD); axis != 0 {
		t.Errorf("both keys give %v", axis)
	}
	input.ReleaseAll(w)
	if !slices.Equal(heard, recorder{a, d, {Key: input.KeyA}, {Key: input.KeyD}}) || input.Down(w, input.KeyD) {
		t.Fatalf("heard %v", heard)
	}
}

func TestKeysThatAreDownAreBounded(t *testing.T) {
	w := entity.NewWorld(entity.Options{})
	for i := range 300 {
		input.Send(w, input.Event{Key: input.Key(fmt.Sprint(i)), Down: true})
	}
	if !input.Down(w, "255") || input.Down(w, "256") {
		t.Fatal("the limit is not 256")
	}
}
