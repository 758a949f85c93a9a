package webeditor

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/gems/internal/web"
	"github.com/facet-engine/facet/prefab"
)

// loggedProblems keeps a level that lacks its assets from flooding the log.
const loggedProblems = 20

// diskState is what is known of the open level's files, which are too slow to
// read for each edit.
type diskState struct {
	modified           time.Time
	stale, recoverable bool
}

// A session is the note by which the next process goes on where this one was.
type session struct {
	Level prefab.Ref
	Dirty bool
}

// resume opens the level of the session's note, or else that of the settings.
func (s *server) resume() error {
	last := session{Level: prefab.Ref(s.settings.Level)}
	if note, err := os.ReadFile(s.settings.Session); err == nil {
		if err := json.Unmarshal(note, &last); err != nil {
			return fmt.Errorf("%s: %w", s.settings.Session, err)
		}
	}
	if last.Level == "" {
		return nil
	}
	if err := s.open(last.Level, false, false); err != nil || !last.Dirty || !s.disk.recoverable {
		return err
	}
	if _, err := s.recover(false); err != nil {
		s.world.Logger().Error("the unsaved work could not be taken back, and stays on offer", "error", err)
	}
	return nil
}

func (s *server) noteSession(status web.Status) {
	if s.settings.Session == "" {
		return
	}
	note, err := json.Marshal(session{Level: prefab.Ref(status.Level), Dirty: status.Dirty})
	draft := s.settings.Session + ".new" // so that a kill leaves the old note whole
	if err == nil {
		err = os.WriteFile(draft, note, 0o600)
	}
	if err == nil {
		err = os.Rename(draft, s.settings.Session)
	}
	if err != nil {
		s.world.Logger().Warn("a restart will not open this level again", "error", err)
	}
}

// open replaces the document. After an error the old one is still open.
func (s *server) open(level prefab.Ref, create, discard bool) error {
	old := s.doc
	switch {
	case old == nil:
	case s.play != nil:
		return editor.ErrPlaying
	case old.Dirty() && !discard:
		return fmt.Errorf("%s has unsaved changes; save or discard them first", old.Ref())
	}
	open := editor.Open
	if create {
		open = editor.Create
	}
	doc, err := open(app.Of(s.world), level, editor.Options{Dir: s.settings.Folder})
	if err != nil {
		return err
	}
	if old != nil && old.Dirty() {
		_, _ = old.Reload() // to drop the work; if the file has gone, that stays on offer
	}
	s.close()
	s.doc = doc
	problems := doc.Problems()
	for _, p := range problems[:min(len(problems), loggedProblems)] {
		s.world.Logger().Warn(p.Error())
	}
	if more := len(problems) - loggedProblems; more > 0 {
		s.world.Logger().Warn("the level has more problems; facet check lists them all", "more", more)
	}
	s.world.Logger().Info("opened", "level", level)
	s.readDisk()
	s.showAll(s.tabs...)
	return nil
}

// close leaves unsaved work in the recovery file.
func (s *server) close() {
	if s.doc != nil {
		s.doc.Close()
	}
}

func (s *server) save(overwrite bool) error {
	defer s.readDisk()
	save := s.doc.Save
	if overwrite {
		save = s.doc.Overwrite
	}
	switch err := save(); {
	case errors.Is(err, editor.ErrChangedOnDisk):
		return web.CodedError{Code: "stale", Err: err}
	case err != nil:
		return err
	}
	s.world.Logger().Info("saved", "level", s.doc.Ref())
	return nil
}

func (s *server) recover(discard bool) (editor.Change, error) {
	defer s.readDisk()
	if discard {
		return editor.Change{}, s.doc.DiscardRecovery()
	}
	return s.doc.Recover()
}

func (s *server) readDisk() {
	_, recoverable := s.doc.Recovery()
	s.disk = diskState{modified: s.modified(), stale: s.doc.ChangedOnDisk(), recoverable: recoverable}
}

// modified returns the zero time for a file that has gone.
func (s *server) modified() time.Time {
	info, err := fs.Stat(s.host.Assets, string(s.doc.Ref()))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// checkDisk tells the pages when another program has changed the level.
func (s *server) checkDisk() {
	if s.doc != nil && !s.modified().Equal(s.disk.modified) {
		s.readDisk()
		s.publish(editor.Change{})
	}
}

// listFiles lists the assets for a picker. Any goroutine may call it.
func (s *server) listFiles(r web.Request) ([]string, error) {
	var args struct{ Prefabs bool }
	if err := json.Unmarshal(r.Args, &args); err != nil {
		return nil, err
	}
	names := editor.Assets(s.host, s.settings.Folder)
	if args.Prefabs {
		names = slices.DeleteFunc(names, func(name string) bool { return !strings.EqualFold(path.Ext(name), ".prefab") })
	}
	return names, nil
}
