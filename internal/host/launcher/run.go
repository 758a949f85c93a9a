package launcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/snapshot"
	"github.com/facet-engine/facet/tick"
)

// A launch is one application, from its start to its stop.
type launch struct {
	flags       *Flags
	loop        Loop
	app         *app.App
	level       prefab.Ref
	restored    []*snapshot.Snapshot
	reloading   bool // restored is from the version before
	arrangement arrangement
	matches     []*entity.Handle // the worlds that the flags or a snapshot started
	supervisor  *supervisor      // nil without one
}

func run(ctx context.Context, p Program, flags *Flags, loop Loop) error {
	config, err := Configure(p, flags)
	if err != nil {
		return err
	}
	slog.SetDefault(config.Logger)
	l := &launch{flags: flags, loop: loop, level: config.Level}
	if l.supervisor, err = findSupervisor(&config); err != nil {
		return err
	}
	if flags.Restore != "" {
		if l.restored, err = snapshot.Load(flags.Restore); err != nil {
			return err
		}
	}
	if l.arrangement = arrange(flags, l.restored); l.arrangement != inMainWorld {
		config.Level, config.NoWorldSystems = "", true
	}
	if l.app, err = app.New(config); err != nil {
		return err
	}
	endProfile, err := startProfile(l.app, flags)
	if err == nil {
		err = l.live(ctx, config)
	}
	l.app.Handle().Stop(err) // so that Stop returns it, once
	return errors.Join(l.app.Stop(), l.matchFailures(), endProfile())
}

// live starts the application, and ticks it to the end.
func (l *launch) live(ctx context.Context, config app.Config) (err error) {
	if l.supervisor != nil {
		handedOver, err := l.supervisor.awaitTurn(ctx, l.app, config)
		if err != nil || ctx.Err() != nil {
			return err
		}
		if l.reloading = handedOver != nil; l.reloading {
			l.restored = handedOver
		}
	}
	if err := l.start(); err != nil {
		return err
	}
	handedOver := false
	if l.supervisor != nil {
		handedOver, err = l.supervisor.serve(ctx, l)
	} else {
		err = l.tick(ctx)
	}
	if err != nil || handedOver || l.flags.Save == "" {
		return err
	}
	return l.save(l.flags.Save)
}

func (l *launch) start() error {
	if l.restored != nil {
		problems, err := l.app.Restore(l.restored)
		for _, p := range problems {
			slog.Warn("restoring: "+p.Error(), "code", string(p.Code))
			if l.reloading && p.Code == snapshot.MissingType {
				err = cmp.Or(err, errLosesComponents)
			}
		}
		if err != nil {
			l.supervisor.mute()
			return err
		}
		if restored := len(l.restored) - 1; !l.reloading && l.flags.set.Changed("worlds") && l.flags.Worlds != restored {
			slog.Warn("--worlds has no effect with --restore", "restored", restored)
		}
	} else if err := l.startFresh(); err != nil {
		return err
	}
	for _, w := range l.app.Worlds()[1:] {
		l.matches = append(l.matches, w.Handle)
	}
	return nil
}

func (l *launch) startFresh() error {
	if err := l.app.Start(); err != nil {
		return err
	}
	for i := range l.flags.Worlds {
		if _, err := l.app.StartWorld(app.WorldConfig{Level: l.level, Seed: l.flags.Seed + uint64(i)}); err != nil {
			return err
		}
	}
	return nil
}

// tick runs frames until ctx ends or the run is over.
func (l *launch) tick(ctx context.Context) error {
	if l.flags.noFrames() {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if l.arrangement == inMatches {
		go l.whenWorldsAreOver(ctx, cancel)
	}
	if l.loop == nil {
		return l.app.Run(ctx, l.flags.Pace)
	}
	return l.runLoop(ctx, cancel)
}

// runLoop runs the user's loop, and cancels its context when the run should end.
func (l *launch) runLoop(ctx context.Context, cancel func()) error {
	go func() {
		select {
		case <-l.app.Handle().Stopping():
			cancel()
		case <-ctx.Done():
		}
	}()
	owner, end := l.app.World().NewContext()
	defer end()
	left := l.flags.Pace.Frames
	err := tick.Bus.WithOrder(tick.OrderLast).Connect(owner, tick.Func(func(tick.Time) {
		if left--; left == 0 {
			cancel()
		}
	}))
	if err != nil {
		return err
	}
	if err := l.loop(ctx, l.app); err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	return l.app.Handle().Err()
}

func (l *launch) save(path string) error {
	snapshots, err := l.app.Snapshot()
	if err == nil {
		snapshots[0].Labels = map[string]string{arrangementLabel: string(l.arrangement)}
		err = snapshot.Save(path, snapshots...)
	}
	if err != nil {
		return fmt.Errorf("the snapshot was not saved: %w", err)
	}
	return nil
}
