package transform_test

import (
	"errors"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/transform"
)

func TestATransientChildFollowsItsParentThroughARewind(t *testing.T) {
	f := setUp(t)
	player := f.spawn("Player", root, 1)
	camera := f.create("Camera", player, 2, entity.TransientType.New())
	var c entity.Checkpoint
	f.must(errors.Join(camera.Activate(), f.world.Checkpoint(&c)))
	for _, restarted := range []bool{false, true} {
		if transform.Move(player, along(10)); restarted {
			player.Deactivate()
			f.must(player.Activate())
		}
		f.must(f.world.Rewind(&c))
		f.at(camera, 2, 3)
	}
}

func TestATransientChildDoesNotChangeTheHash(t *testing.T) {
	hash := func(attached bool) uint64 {
		f := setUp(t)
		player, camera := f.spawn("Player", root, 1), f.create("Camera", root, 2, entity.TransientType.New())
		if f.must(camera.Activate()); attached {
			f.must(f.ask(camera).SetParent(player.ID()))
		}
		f.spawn("Sword", player, 1)
		sum, err := f.world.Hash()
		f.must(err)
		return sum
	}
	if hash(true) != hash(false) {
		t.Error("the hashes differ")
	}
}

// A viewer is a system component that makes a camera for the player, and tracks moves.
type viewer struct {
	Player entity.ID `facet:"state"`
	camera entity.Entity
	moves  *transform.Moves
}

func (v *viewer) Activate(ctx entity.Context) (err error) {
	v.moves = transform.Track(ctx)
	v.camera, err = ctx.World().Spawn("Camera", entity.TransientType.New(), transform.At(along(2)))
	if err == nil && v.Player != 0 {
		err = transform.Type.Get(v.camera).PlaceUnder(v.Player)
	}
	return err
}

func TestWhatASystemComponentMakesInARestoreSeesTheRestoredTransforms(t *testing.T) {
	viewerType := entity.Define(viewer{}, entity.Descriptor{UUID: "{00000000-0000-4000-8000-000000000002}", Kind: entity.WorldSystem})
	registry := new(entity.Registry)
	f, g := &fixture{T: t}, &fixture{T: t}
	f.world, g.world = entity.NewWorld(entity.Options{Registry: registry}), entity.NewWorld(entity.Options{Registry: registry})
	f.must(errors.Join(registry.Register("Test", transform.Type, viewerType), f.world.StartSystems(viewerType.New())))
	viewerType.Get(f.world.System(viewerType)).Player = f.spawn("Player", root, 1).ID()
	saved, err := snapshot.Take(f.world)
	f.must(err)
	_, err = saved.Restore(g.world)
	f.must(err)

	v := viewerType.Get(g.world.System(viewerType))
	moved := map[string]bool{}
	for e := range v.moves.Drain() {
		moved[e.Name()] = true
	}
	if !moved["Player"] {
		t.Errorf("only %v moved", moved)
	}
	g.at(v.camera, 2, 3)
}
