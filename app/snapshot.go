package app

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/snapshot"
)

// Snapshot copies the main world, and then each world from [App.StartWorld] that
// has not ended. Call it between frames, not during [App.Run].
//
// A world that has failed or hangs is given as it was when it was last saved or
// restored, so that the result can replace the earlier one. It is left out if it
// has no such state, or with [Config.AllowLoss].
//
// If the main world has failed, or a world cannot be copied, there is an error.
// The list then holds what could be rescued, and is no substitute for an earlier save.
func (a *App) Snapshot() ([]*snapshot.Snapshot, error) { return a.snapshot(snapshot.Take) }

func (a *App) snapshot(take func(*entity.World) (*snapshot.Snapshot, error)) (all []*snapshot.Snapshot, err error) {
	if a.active != nil {
		return nil, errRunning
	}
	lost := slices.Clone(a.lost)
	for _, h := range a.allWorlds() {
		if h.transient {
			continue
		}
		if h == a.main || h.atRest() {
			s, failure := take(h.world)
			if failure == nil {
				s.Name, h.saved = h.name, s
				all = append(all, s)
				continue
			}
			err = errors.Join(err, fmt.Errorf("world %q: %w", h.name, failure))
			if incomplete, ok := errors.AsType[*snapshot.IncompleteError](failure); ok {
				incomplete.Partial.Name = h.name
				all = append(all, incomplete.Partial)
				continue
			}
		} else if !h.started || !h.busy() && !h.failed() {
			continue
		}
		switch {
		case h == a.main:
			all = append(all, a.standInForMain())
		case h.saved != nil:
			lost = append(lost, h.saved)
		case h.busy():
			h.world.Logger().Error("the world is left out of the snapshot", "error", ErrHung)
		}
	}
	return a.carry(all, lost), err
}

// Rescue is for an application whose main world hangs in [App.Run], and so cannot
// call [App.Snapshot]. Any goroutine may call it. It copies the other worlds
// between their frames, and gives the main one as it was last saved, or empty. It
// returns nil unless the main world hangs.
func (a *App) Rescue() []*snapshot.Snapshot {
	if !a.main.hung.Load() {
		return nil
	}
	all := []*snapshot.Snapshot{a.standInForMain()}
	for _, h := range a.allWorlds() {
		if !h.started || h.transient || h.hung.Load() {
			continue
		}
		select {
		case h.turn <- struct{}{}:
			if s, err := takeDespiteJobs(h.world); err == nil { // else it has failed or ended
				s.Name = h.name
				all = append(all, s)
			}
			<-h.turn
		case <-time.After(a.hangTimeout() / hangChecks):
		}
	}
	return all
}

// standInForMain returns the main world's last state, or else an empty one, so
// that the worlds after it can still be restored.
func (a *App) standInForMain() *snapshot.Snapshot {
	if a.main.saved != nil {
		return a.main.saved
	}
	empty := entity.NewWorld(entity.Options{Seed: a.config.Seed})
	defer empty.Close()
	s, _ := snapshot.Take(empty) // a new world has nothing to refuse
	s.Name = MainWorld
	return s
}

// carry adds the last states of lost worlds, each under a name that is free.
func (a *App) carry(all, lost []*snapshot.Snapshot) []*snapshot.Snapshot {
	if a.config.AllowLoss || len(lost) == 0 {
		return all
	}
	taken := map[string]bool{}
	for _, s := range all {
		taken[s.Name] = true
	}
	for _, s := range lost {
		carried := *s
		for n := 2; taken[carried.Name]; n++ {
			carried.Name = fmt.Sprintf("%s (%d)", s.Name, n)
		}
		taken[carried.Name] = true
		a.config.Logger.Warn("the world has failed or hangs, so the snapshot keeps its last saved state", worldLabel, carried.Name)
		all = append(all, &carried)
	}
	return all
}

// Restore is [App.Start] with the worlds from [App.Snapshot] in place of the
// level. The list says what differs from the saved worlds.
//
// Unless [Config.AllowLoss] is set, a restore that would drop components, fields
// or timers is refused with [snapshot.ErrLoss]. Missing types and changed fields
// are found before any world is touched, and the application can then be started
// in another way. Any other error stops the main world.
func (a *App) Restore(snapshots []*snapshot.Snapshot) (problem.List, error) {
	if len(snapshots) == 0 {
		return nil, a.fail(errors.New("there is no snapshot to restore; give at least the main world's"))
	}
	if err := a.loadModules(); err != nil {
		return nil, a.fail(err)
	}
	var options []snapshot.Option
	if a.config.AllowLoss {
		options = append(options, snapshot.AllowLoss())
	}
	for _, s := range snapshots {
		if err := s.Check(a.world.Registry(), options...); errors.Is(err, snapshot.ErrLoss) {
			return nil, err
		} else if err != nil {
			return nil, a.fail(err)
		}
	}
	problems, err := a.restore(snapshots, options)
	return problems, a.fail(err)
}

func (a *App) restore(snapshots []*snapshot.Snapshot, options []snapshot.Option) (problem.List, error) {
	// Worlds that system components have just started are among those saved.
	for _, h := range a.allWorlds() {
		if h.started {
			h.close()
			a.forget(h)
		}
	}
	problems, err := snapshots[0].Restore(a.world, options...)
	if err != nil {
		return problems, err
	}
	a.main.saved = snapshots[0]
	for _, s := range snapshots[1:] {
		h, err := a.addWorld(WorldConfig{Name: s.Name}, true, func(w *entity.World) error {
			more, err := s.Restore(w, options...)
			problems = append(problems, more...)
			return err
		})
		if err != nil {
			return problems, err
		}
		h.saved = s
	}
	return problems, nil
}
