package webeditor

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/prefab"
)

// A session is the note by which the next process goes on where this one was.
type session struct {
	Level   prefab.Ref
	Entered []editor.Key // the instances that were entered, each within the one before
	Unsaved []bool       // for the level, and then for each of those
	Playing bool
}

// resume opens what the session's note has open, or else the level of the settings.
// A level that cannot be opened leaves the editor running, to say why.
func (s *server) resume() error {
	last := session{Level: prefab.Ref(s.settings.Level)}
	if note, err := os.ReadFile(s.settings.Session); err == nil {
		if err := json.Unmarshal(note, &last); err != nil {
			return fmt.Errorf("%s: %w", s.settings.Session, err)
		}
	}
	if last.Playing {
		s.greeting = "Play ended, because the editor restarted with new code."
	}
	if last.Level == "" {
		return nil
	}
	reopen := func(i int, resume, open func() (*editor.Document, error)) (*editor.Document, error) {
		if i < len(last.Unsaved) && last.Unsaved[i] {
			doc, err := resume()
			if err == nil {
				return doc, nil
			}
			s.world.Logger().Error("the unsaved work could not be taken back", "error", err)
		}
		return open()
	}
	a := app.Of(s.world)
	doc, err := reopen(0,
		func() (*editor.Document, error) { return editor.Resume(a, last.Level, s.options()) },
		func() (*editor.Document, error) { return editor.Open(a, last.Level, s.options()) })
	if err != nil {
		s.world.Logger().Error("the level cannot be opened", "error", err)
		s.unopened, s.disk.modified = last.Level, s.modified(last.Level)
		return nil
	}
	for i, key := range last.Entered {
		inner, err := reopen(i+1,
			func() (*editor.Document, error) { return doc.ResumeEntered(key) },
			func() (*editor.Document, error) { return doc.Enter(key) })
		if err != nil {
			s.greeting = "The prefab could not be entered again, but opening it offers any unsaved work: " + err.Error()
			break
		}
		s.outer, doc = append(s.outer, outerDocument{doc, key}), inner
	}
	s.show(doc)
	return nil
}

// writeNote notes the session as it is now.
func (s *server) writeNote() error {
	if s.settings.Session == "" {
		return nil
	}
	now := session{Level: s.unopened, Playing: s.doc != nil && s.doc.Playing() != nil}
	for i, doc := range s.documents() {
		if now.Unsaved = append(now.Unsaved, doc.Dirty()); i == 0 {
			now.Level = doc.Ref()
		}
	}
	for _, outer := range s.outer {
		now.Entered = append(now.Entered, outer.entered)
	}
	note, err := json.Marshal(now)
	draft := s.settings.Session + ".new" // so that a kill leaves the old note whole
	if err == nil {
		err = os.WriteFile(draft, note, 0o600)
	}
	if err == nil {
		err = os.Rename(draft, s.settings.Session)
	}
	return err
}

// beforeRestart refuses a restart that would lose work.
func (s *server) beforeRestart() error {
	var failures []error
	anyUnsaved := false
	for _, doc := range s.documents() {
		unsaved, err := doc.Secure()
		failures, anyUnsaved = append(failures, err), anyUnsaved || unsaved
	}
	if err := s.writeNote(); anyUnsaved {
		failures = append(failures, err)
	}
	if err := errors.Join(failures...); err != nil {
		return fmt.Errorf("the new code was not taken: %w; save, and then change the code again", err)
	}
	return nil
}
