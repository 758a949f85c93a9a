package webeditor

import (
	"errors"
	"fmt"
	"strings"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/gems/internal/web"
)

// An outerDocument waits while one of its instances' prefabs is edited in place.
type outerDocument struct {
	*editor.Document
	entered editor.Key // the container of that instance
}

// prefabCommand carries out a command that concerns a prefab's file.
func (s *server) prefabCommand(command string, a arguments) (change editor.Change, err error) {
	s.refresh()
	switch command {
	case "enter":
		return change, s.enter(a.Entity)
	case "leave":
		return s.leave(a.Discard)
	case "push":
		s.problems.project.invalidate()
		return s.doc.Push(a.Entity, a.Overrides...)
	}
	if !a.Force {
		if err := s.checkDependents(a.Entities); err != nil {
			return change, err
		}
	}
	if command == "detach" {
		return s.doc.Detach(a.Entities...)
	}
	return s.doc.MakePrefab(a.Entities, a.Path)
}

// checkDependents names, a line each, what giving new keys to entities would break.
func (s *server) checkDependents(keys []editor.Key) error {
	dependents, err := s.doc.Dependents(keys, s.documents()...)
	if len(dependents) == 0 {
		return err
	}
	lines := make([]string, len(dependents))
	for i, d := range dependents {
		if lines[i] = fmt.Sprintf("%s: the link from %s to %s", d.File, d.Name, d.Target); d.Override != nil {
			lines[i] = fmt.Sprintf("%s: the override of %s", d.File, describeOverride(s.doc, *d.Override).Text)
		}
	}
	return web.CodedError{Code: "breaks", Err: errors.New(strings.Join(lines, "\n"))}
}

func (s *server) enter(key editor.Key) error {
	inner, err := s.doc.Enter(key)
	if err != nil {
		return err
	}
	e, _ := s.doc.Entity(key)
	s.outer = append(s.outer, outerDocument{s.doc, e.Instance})
	s.show(inner)
	return nil
}

// leave goes back to the document around the prefab. The change names the instance, to be selected.
func (s *server) leave(discard bool) (editor.Change, error) {
	switch {
	case len(s.outer) == 0:
		return editor.Change{}, errors.New("no prefab has been entered")
	case s.play != nil:
		return editor.Change{}, editor.ErrPlaying
	case s.doc.Dirty() && !discard:
		return editor.Change{}, unsavedError(s.doc)
	}
	s.doc.Discard()
	outer := s.outer[len(s.outer)-1]
	s.outer = s.outer[:len(s.outer)-1]
	_, err := outer.Refresh()
	s.problems.project.invalidate()
	s.show(outer.Document)
	return editor.Change{Created: []editor.Key{outer.entered}}, err
}

// surroundings returns what the outer documents draw, less the instances that were entered.
func (s *server) surroundings() (figures []web.Figure) {
	for _, outer := range s.outer {
		instance := string(outer.entered[:strings.LastIndexByte(string(outer.entered), '/')+1])
		var canvas debugdraw.Canvas
		for _, e := range outer.Entities() {
			if !strings.HasPrefix(string(e.Key), instance) {
				outer.DrawEntities(&canvas, e.Key)
			}
		}
		for _, f := range canvas.Figures {
			figures = append(figures, web.NewFigure(f))
		}
	}
	return figures
}
