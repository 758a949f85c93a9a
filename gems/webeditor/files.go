package webeditor

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/gems/internal/web"
	"github.com/facet-engine/facet/prefab"
)

// diskState is what is known of the open level's files, which are too slow to
// read for each edit.
type diskState struct {
	modified           time.Time
	stale, recoverable bool
}

func (s *server) options() editor.Options { return editor.Options{Dir: s.settings.Folder} }

// documents returns all that are open: the level, and then each prefab entered.
func (s *server) documents() (all []*editor.Document) {
	for _, outer := range s.outer {
		all = append(all, outer.Document)
	}
	if s.doc != nil {
		all = append(all, s.doc)
	}
	return all
}

// open replaces all the documents. After an error the old ones are still open.
func (s *server) open(level prefab.Ref, create, discard bool) error {
	if s.play != nil {
		return editor.ErrPlaying
	}
	old := s.documents()
	if i := slices.IndexFunc(old, (*editor.Document).Dirty); i >= 0 && !discard {
		return unsavedError(old[i])
	}
	open := editor.Open
	if create {
		open = editor.Create
	}
	doc, err := open(app.Of(s.world), level, s.options())
	if err != nil {
		return err
	}
	for _, doc := range slices.Backward(old) {
		doc.Discard()
	}
	s.outer = nil
	s.show(doc)
	return nil
}

func unsavedError(doc *editor.Document) error {
	return fmt.Errorf("%s has unsaved changes; save or discard them first", doc.Ref())
}

// show makes a document the one that is edited.
func (s *server) show(doc *editor.Document) {
	s.doc, s.unopened = doc, ""
	s.world.Logger().Info("opened", "level", doc.Ref())
	s.readDisk()
	s.problems.level.forget()
	s.showAll(s.tabs...)
}

// close leaves unsaved work in the recovery files.
func (s *server) close() {
	for _, doc := range slices.Backward(s.documents()) {
		doc.Close()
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
	s.problems.project.invalidate()
	s.world.Logger().Info("saved", "level", s.doc.Ref())
	return nil
}

// saveOuter saves the documents around the one that is edited.
func (s *server) saveOuter() error {
	for _, outer := range s.outer {
		if outer.Dirty() {
			if err := outer.Save(); err != nil {
				return fmt.Errorf("%w; go back to it first", err)
			}
		}
	}
	return nil
}

// fileCommand carries out a command that may change what is on disk or on offer.
func (s *server) fileCommand(command string, a arguments) (change editor.Change, err error) {
	defer s.readDisk()
	switch {
	case command == "reload":
		return s.doc.Reload()
	case command == "saveOuter":
		return change, s.saveOuter()
	case a.Discard:
		return change, s.doc.DiscardRecovery()
	default:
		return s.doc.Recover()
	}
}

// travel undoes or redoes a step, which may be one that replaced the whole level.
func (s *server) travel(step func() (editor.Change, error)) (editor.Change, error) {
	change, err := step()
	if change.Replaced {
		s.readDisk()
	}
	return change, err
}

func (s *server) readDisk() {
	_, recoverable := s.doc.Recovery()
	s.disk = diskState{modified: s.modified(s.doc.Ref()), stale: s.doc.ChangedOnDisk(), recoverable: recoverable}
	s.problems.level.invalidate()
}

// modified returns the zero time for a file that has gone.
func (s *server) modified(ref prefab.Ref) time.Time {
	info, err := fs.Stat(s.host.Assets, string(ref))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// checkDisk follows what other programs have done to the level and its prefabs.
func (s *server) checkDisk() {
	if s.doc == nil {
		if now := s.modified(s.unopened); s.unopened != "" && !now.Equal(s.disk.modified) {
			s.disk.modified = now
			s.problems.level.invalidate()
			_ = s.open(s.unopened, false, false) // the problems say why not
			s.publish(editor.Change{})
		}
		return
	}
	if !s.modified(s.doc.Ref()).Equal(s.disk.modified) {
		s.readDisk()
		s.publish(editor.Change{})
	}
	s.refresh()
}

// refresh updates the instances whose prefabs have changed.
func (s *server) refresh() {
	change, err := s.doc.Refresh()
	if err != nil {
		s.world.Logger().Error("a prefab has changed, but its instances cannot be updated", "error", err)
	}
	if len(change.Updated)+len(change.Removed) > 0 {
		s.problems.level.invalidate()
		s.problems.project.invalidate()
		s.publish(change)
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
