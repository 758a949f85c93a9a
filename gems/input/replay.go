package input

import (
	"fmt"
	"os"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/tick"
)

// Play makes a script, or the text of a recording, the input of w's next frames,
// and returns how many those are. Each line is a number of frames and the
// actions that are held in them:
//
//	30 Move=1,0
//	1  Move=1,0 Jump
//	60 # wait
//
// A recording that read saves brings them, in place of the user's data.
func Play(w *entity.World, text string) (frames int, err error) {
	p := playerOf(w)
	if p == nil {
		return 0, ErrNotEnabled
	}
	s, err := parseScript("script", text, p.table)
	if err != nil {
		return 0, err
	}
	if a := app.Of(w); a != nil && a.World() == w && s.seed != nil && *s.seed != a.Config().Seed {
		return 0, fmt.Errorf("the recording was made with seed %d, and the world has %d; give it the same", *s.seed, a.Config().Seed)
	}
	if len(s.files) > 0 {
		gem.HostOf(w).UserData.Isolate(s.files)
		p.loadOverrides()
	}
	p.script = s
	return s.frames, nil
}

// replay carries out --replay.
func (p *player) replay(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("--replay: %w", err)
	}
	if p.script, err = parseScript(path, string(text), p.table); err != nil {
		return err
	}
	if p.script.frames == 0 {
		return &problem.Problem{Position: problem.Position{File: path}, Code: BadRecording, Message: "it has no frames", Cure: "make one with --record"}
	}
	p.script.exclusive = true
	gem.HostOf(p.world).UserData.Isolate(p.script.files) // a replay that saves must not replace real saves
	return nil
}

// next returns the input of the frame that begins, or nil if there is no more.
func (s *script) next(p *player) *step {
	if s == nil || len(s.steps) == 0 {
		return nil
	}
	now := s.steps[0]
	if s.inStep > 0 {
		now.events = nil
	}
	if s.inStep, s.played = s.inStep+1, s.played+1; s.inStep < now.frames {
		return &now
	}
	s.steps, s.inStep = s.steps[1:], 0
	if now.hash != nil && !s.diverged {
		tick.AfterStep(p.world, func() { s.compare(p.world, &now) })
	}
	if len(s.steps) == 0 && s.exclusive {
		tick.AfterStep(p.world, func() { p.handle.Stop(nil) })
	}
	return &now
}

// compare only warns, since a recording is still of use after the game has changed.
func (s *script) compare(w *entity.World, recorded *step) {
	if hash, err := w.Hash(); err == nil && hash != *recorded.hash {
		s.diverged = true
		w.Logger().Warn("the replay differs from the recorded run; the game, its settings or --restore have changed, or it depends on real time or a map's order",
			"file", s.name, "line", recorded.line, "frame", s.played)
	}
}
