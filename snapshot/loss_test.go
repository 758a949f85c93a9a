package snapshot_test

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
)

func TestLossOfATypeOrAFieldIsRefusedWithTheWorldUntouched(t *testing.T) {
	thing := entity.Descriptor{Name: "Thing", UUID: uuid(10)}
	saved, err := snapshot.Read(bytes.NewReader(savedValue(t, struct{ Gold int }{500}, 0)))
	must(t, err)
	for code, now := range map[problem.Code]entity.Type{
		snapshot.MissingType:  nil,
		snapshot.RemovedField: entity.DefineData(struct{ Coins int }{}, thing),
		snapshot.ChangedField: entity.DefineData(struct{ Gold int8 }{}, thing),
	} {
		w := simulate(t, 1, 3)
		if now != nil {
			must(t, w.Registry().Register("Test", now))
		}
		before := save(t, w)
		_, err := saved[0].Restore(w)
		for _, err := range []error{err, saved[0].Check(w.Registry())} {
			if !errors.Is(err, snapshot.ErrLoss) || !errors.Is(err, code) || !bytes.Equal(save(t, w), before) {
				t.Errorf("%s: got %v", code, err)
			}
		}
		must(t, saved[0].Check(w.Registry(), snapshot.AllowLoss()))
	}
}

func TestLossOfATimerIsRefusedAndTheWorldIsPutBack(t *testing.T) {
	withTimer := func() *entity.World {
		w := probeWorld(t, func(ctx entity.Context) error {
			if !ctx.Restoring() {
				tick.After(ctx, "fuse", time.Second, func() {})
			}
			return nil
		})
		spawnProbe(t, w, "bomb")
		return w
	}
	data := save(t, withTimer())

	w := probeWorld(t, nil, serverType.New())
	probeType.Get(spawnProbe(t, w, "own")).Count = 7
	must(t, tick.Step(w, time.Minute))
	if _, err := tryRestore(data, w); !errors.Is(err, snapshot.ErrLoss) || !errors.Is(err, snapshot.LostTimer) {
		t.Fatalf("got %v", err)
	}
	for e := range w.Entities() {
		if e.Name() != "own" || probeType.Get(e).Count != 7 {
			t.Errorf("the world holds %q", e.Name())
		}
	}
	if w.Len() != 1 || tick.Now(w).Elapsed != time.Minute || w.Handle().Err() != nil {
		t.Errorf("got %d entities at %v, and %v", w.Len(), tick.Now(w), w.Handle().Err())
	}

	restore(t, data, probeWorld(t, func(ctx entity.Context) error { // which is how code retires a timer
		tick.Resume(ctx, "fuse", func() {})
		tick.Cancel(ctx, "fuse")
		return nil
	}))

	w = withTimer()
	if _, err := tryRestore(data, w); !errors.Is(err, snapshot.ErrLoss) || w.Handle().Err() == nil {
		t.Errorf("a world that lost its own timer goes on after %v", err)
	}
}
