package launcher

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/host/savefile"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/snapshot"
)

// A launch is one application, from its start to its stop.
type launch struct {
	flags       *Flags
	loop        Loop
	app         *app.App
	level       prefab.Ref
	restored    []*snapshot.Snapshot
	origin      savefile.Digest // of the file that the run went on from, and so may replace
	reloading   bool            // restored is from the version before
	arrangement arrangement
	matches     []*entity.Handle  // the worlds that the flags or a snapshot started
	supervisor  *supervisor       // nil without one
	sources     *snapshot.Sources // likewise
	guard       saveGuard
	taking      sync.Mutex // held except while the application runs, which is when a rescue may copy worlds
}

func newLaunch(flags *Flags, loop Loop) *launch {
	l := &launch{flags: flags, loop: loop}
	l.taking.Lock()
	if l.guard.saved = make(chan struct{}); !inBrowser {
		l.guard.rescue = sync.OnceFunc(l.rescue)
	}
	return l
}

func (l *launch) run(ctx context.Context, p Program) error {
	saved := sync.OnceFunc(func() { close(l.guard.saved) })
	if l.flags.Save == "" {
		saved()
	}
	config, err := Configure(p, l.flags)
	if err != nil {
		return err
	}
	slog.SetDefault(config.Logger)
	l.level = config.Level
	if l.supervisor, err = findSupervisor(&config); err != nil {
		return err
	}
	if !inBrowser && l.flags.Restore != "" {
		if err := l.load(); err != nil {
			return err
		}
	}
	if l.arrangement = arrange(l.flags, l.restored); l.arrangement != inMainWorld {
		config.Level, config.NoWorldSystems = "", true
	}
	if err := l.configureMatches(&config); err != nil {
		return err
	}
	if l.app, err = app.New(config); err != nil {
		return err
	}
	if !inBrowser && (l.supervisor != nil || config.Host.Kind == gem.Editor) {
		defer watchAssets(l.app)()
	}
	if myTurn, err := l.awaitTurn(ctx, config); !myTurn {
		l.app.Handle().Stop(err)
		return l.app.Stop()
	}
	// Only now has the version before let go of the profiles' files.
	endProfile, err := startProfile(l.app, l.flags)
	if err == nil {
		err = l.start()
	}
	if err == nil {
		err = l.chooseDisplay()
	}
	var saveErr error
	if err == nil {
		var toSave bool
		if toSave, err = l.live(ctx); !inBrowser && toSave && l.flags.Save != "" {
			saveErr = l.saveAtEnd()
		}
	}
	saved()
	l.app.Handle().Stop(err) // so that Stop returns it, once
	if err = l.app.Stop(); errors.Is(err, snapshot.ErrLoss) {
		err = fmt.Errorf("%w\nto go on without that state, run with --allow-loss", err)
	}
	return errors.Join(err, l.matchFailures(), saveErr, endProfile())
}

// awaitTurn reports whether the application is to start.
func (l *launch) awaitTurn(ctx context.Context, config app.Config) (bool, error) {
	if inBrowser || l.supervisor == nil {
		return true, nil
	}
	handedOver, err := l.supervisor.awaitTurn(ctx, l.app, config, l.level)
	l.sources = snapshot.NewSources(l.app.World().Registry(), l.app.Prefabs())
	if l.reloading = handedOver != nil; l.reloading && !l.flags.network.joining { // a client gets its world from the server
		l.restored, l.origin = handedOver, savefile.Digest(handedOver[0].Labels[originLabel])
	}
	for i, s := range l.restored {
		if l.reloading {
			l.restored[i] = l.sources.Follow(s)
		} else {
			l.sources.Note(s) // which reads the prefabs before they are edited
		}
	}
	return err == nil && ctx.Err() == nil, err
}

// live ticks the application to the end, and reports whether the state is still
// this process's to save.
func (l *launch) live(ctx context.Context) (toSave bool, err error) {
	if !inBrowser && l.supervisor != nil {
		return l.supervisor.serve(ctx, l)
	}
	return true, l.tick(ctx)
}

func (l *launch) start() error {
	if l.restored != nil {
		problems, err := l.app.Restore(l.restored)
		if err != nil {
			l.supervisor.mute()
			return err
		}
		for _, p := range problems {
			if p.Code == snapshot.AppliedEdit {
				slog.Info(p.Message)
			} else {
				slog.Warn("restoring: "+p.Error(), "code", string(p.Code))
			}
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
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if l.flags.noFrames() {
		if l.flags.Screenshot == "" {
			return nil
		}
		cancel() // the display still draws once
	}
	if l.arrangement == inMatches {
		go l.whenWorldsAreOver(ctx, cancel)
	}
	if l.loop == nil && l.flags.online() && l.flags.Pace.Frames > 0 {
		l.loop = runInRealTime // whose frames runLoop counts
	}
	if l.loop == nil {
		l.taking.Unlock()
		defer l.taking.Lock()
		return l.app.Run(ctx, l.flags.unattendedPace())
	}
	return l.runLoop(ctx, cancel)
}
