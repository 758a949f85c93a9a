package webeditor

import (
	"maps"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/internal/web"
)

// publish brings the pages up to date. While editing, it looks only at the
// entities of the change and at those being inspected.
func (s *server) publish(change editor.Change) {
	var u web.Update
	if status := s.currentStatus(); !reflect.DeepEqual(status, s.status) {
		if status.Level != s.status.Level || status.Dirty != s.status.Dirty || status.Mode != s.status.Mode || status.OuterDirty != s.status.OuterDirty {
			if err := s.writeNote(); err != nil {
				s.world.Logger().Warn("a restart will not open this level again", "error", err)
			}
		}
		s.status, u.Status = status, &status
	}
	if s.doc == nil {
		return
	}
	if s.play != s.doc.Playing() {
		s.switchMode()
		return
	}
	if s.play != nil {
		s.publishPlay(u.Status)
		return
	}
	old := s.outline
	s.outline = outlineOf(s.doc)
	changed, gone := s.outline.since(old)
	for _, key := range slices.Concat(change.Removed, gone) {
		u.Removed = append(u.Removed, string(key))
	}
	u.Entities = s.outline.rows(s.doc, slices.Concat(change.Updated, change.Moved, changed))
	for _, t := range s.tabs {
		if u.Details = s.changedDetails(t); !reflect.ValueOf(u).IsZero() {
			t.Send(u)
		}
	}
}

// publishPlay sends a new status with the frame that it holds for, so that a page
// never shows an earlier one as paused.
func (s *server) publishPlay(status *web.Status) {
	if status == nil {
		return
	}
	for _, t := range s.tabs {
		u := s.frame(t)
		u.Status = status
		t.Send(u)
	}
}

func (s *server) frame(t *tab) (u web.Update) {
	w := s.play.World()
	_ = w.Do(func() { u = t.watcher.Frame(w) }) // after a panic here, the next tick ends play
	return u
}

// switchMode follows the start or the end of play.
func (s *server) switchMode() {
	ended := s.play
	s.play = s.doc.Playing()
	s.showAll(s.tabs...)
	if ended == nil || ended.Err() == nil {
		return
	}
	s.world.Logger().Error(ended.Err().Error())
	for _, t := range s.tabs {
		t.Send(web.Update{Notice: ended.Err().Error()})
	}
}

// tellOfQuitting explains an end of play that is neither a failure nor the user's doing.
func (s *server) tellOfQuitting() {
	if s.play.Err() != nil {
		return
	}
	const notice = "Play ended, because the game asked to stop."
	s.world.Logger().Info(notice)
	for _, t := range s.tabs {
		t.Send(web.Update{Notice: notice})
	}
}

// showAll replaces all that pages have.
func (s *server) showAll(tabs ...*tab) {
	u := web.Update{Status: new(s.currentStatus()), Types: describeTypes(s.world.Registry(), s.doc), Reset: true}
	play := s.play
	if s.doc != nil && play == nil && len(tabs) > 0 {
		var keys []editor.Key
		for _, e := range s.doc.Entities() {
			keys = append(keys, e.Key)
		}
		s.outline = outlineOf(s.doc)
		u.Entities, u.Surroundings = s.outline.rows(s.doc, slices.AppendSeq(keys, maps.Keys(s.outline.missing))), s.surroundings()
	}
	for _, t := range tabs {
		t.details, t.watcher = nil, nil
		if play != nil {
			t.watcher = &web.Watcher{Key: func(id entity.ID) string { return string(play.Key(id)) }}
			u.Entities = inLevelOrder(s.doc, s.frame(t).Entities)
		}
		t.Send(u)
	}
}

// inLevelOrder keeps the outliner's rows in place when play starts. The entities
// that the level lacks go last.
func inLevelOrder(d *editor.Document, played []web.Entity) []web.Entity {
	level := d.Entities()
	rank := make(map[string]int, len(level))
	for i, e := range level {
		rank[string(e.Key)] = i - len(level)
	}
	slices.SortStableFunc(played, func(a, b web.Entity) int { return rank[a.ID] - rank[b.ID] })
	return played
}

func (s *server) changedDetails(t *tab) *web.Details {
	details := describeDetails(s.doc, t.inspected)
	if s.outline.isMissing(t.inspected) {
		details = &web.Details{ID: string(t.inspected), Components: []web.Component{}}
	}
	if details != nil {
		addPeers(s.doc, details, t.others)
	}
	if reflect.DeepEqual(details, t.details) {
		return nil
	}
	t.details = details
	return details
}

func (s *server) currentStatus() web.Status {
	status := web.Status{Project: s.host.Project, Mode: web.Edit, Unopened: string(s.unopened)}
	if s.doc == nil {
		return status
	}
	status.Level, status.Dirty = string(s.doc.Ref()), s.doc.Dirty()
	status.Undo, status.Redo = s.doc.UndoLabel(), s.doc.RedoLabel()
	status.Recoverable, status.Stale = s.disk.recoverable, s.disk.stale
	for _, outer := range s.outer {
		status.Outer, status.OuterDirty = append(status.Outer, string(outer.Ref())), status.OuterDirty || outer.Dirty()
	}
	if play := s.doc.Playing(); play != nil && play.Paused() {
		status.Mode = web.Pause
	} else if play != nil {
		status.Mode = web.Play
	}
	return status
}
