package transform_test

import (
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/transform"
)

func TestMovesHoldsWhatHasMovedSinceItWasDrained(t *testing.T) {
	f := setUp(t)
	tank, rock := f.spawn("Tank", root, 1), f.spawn("Rock", root, 5)
	turret := f.spawn("Turret", tank, 1)
	ctx, end := f.world.NewContext()
	moves := transform.Track(ctx)
	expect := func(want string) {
		t.Helper()
		got := ""
		for e := range moves.Drain() {
			got += e.Name() + " "
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect("Tank Rock Turret ")
	expect("")
	var c entity.Checkpoint
	f.must(f.world.Checkpoint(&c))

	transform.Move(rock, along(1))
	for range 2 {
		transform.Move(tank, along(1))
	}
	for range moves.Drain() {
		break
	}
	f.spawn("Shell", root, 0).Destroy()
	if expect("Tank Turret "); transform.Position(turret) != along(4) {
		t.Errorf("the turret is at %v", transform.Position(turret))
	}
	f.must(f.world.Rewind(&c))
	expect("Tank Rock Turret ")
	end()
	transform.Move(tank, along(1))
	expect("")
}
