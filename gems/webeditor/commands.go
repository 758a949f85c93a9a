package webeditor

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/editor"
	"github.com/facet-engine/facet/gems/internal/web"
	"github.com/facet-engine/facet/prefab"
)

// Play has the step and the seed that facet run has by default, and so the same outcome.
const (
	playStep = app.DefaultStep
	playSeed = 1
)

// arguments holds those of every command. Each uses a few.
type arguments struct {
	Entity, Parent, Before     editor.Key
	Entities                   []editor.Key
	Name, Type                 string
	Overrides                  []string
	Component, Property, Value string
	Start                      editor.Start
	Path                       prefab.Ref
	At                         *vector
	Command                    string
	Each                       []json.RawMessage
	Create, Discard, Overwrite bool
	Force                      bool // whatever it breaks in other files
	gesture
}

// handle carries out a request, and tells every page what that changed.
func (s *server) handle(t *tab, r web.Request) (result any, err error) {
	var args arguments
	if err := json.Unmarshal(r.Args, &args); err != nil {
		return nil, err
	}
	var change editor.Change
	switch watching := slices.Contains([]string{"frame", "inspect", "key"}, r.Command); {
	case r.Command == "engine":
		return s.engine(), nil
	case watching && s.play != nil:
		// The watcher calls components, and a panic in one ends play.
		w := s.play.World()
		if w.Do(func() { result, err = t.watcher.Do(w, t.Page, r) }) != nil {
			s.play.Stop()
		}
	case r.Command == "inspect":
		t.inspected, t.others, t.details = args.Entity, args.Entities, nil
	case watching: // sent before the page heard that play had ended
	case r.Command == "open":
		err = s.open(args.Path, args.Create, args.Discard)
	case s.doc == nil:
		err = errors.New("no level is open")
	case r.Command == "unsaved":
		result = s.doc.Unsaved()
	case r.Command == "check":
		s.problems.level.invalidate()
		s.problems.project.invalidate()
	default:
		s.problems.level.invalidate()
		change, err = s.command(r, args)
		result = change.Created
	}
	s.publish(change)
	return result, err
}

func (s *server) command(r web.Request, a arguments) (editor.Change, error) {
	d := s.doc
	switch r.Command {
	case "create":
		return d.CreateEntity(a.Parent, a.Name)
	case "rename":
		return d.Rename(a.Entity, a.Name)
	case "start":
		return d.SetStart(a.Entity, a.Start)
	case "duplicate":
		return d.Duplicate(a.Entities...)
	case "delete":
		return d.Delete(a.Entities...)
	case "reparent":
		return d.Reparent(a.Entities, a.Parent, s.outline.entityFrom(a.Before))
	case "move", "rotate", "scale":
		return drag(d, r.Command, a.Entities, a.gesture)
	case "copy", "cut":
		return s.copy(a.Entities, r.Command == "cut")
	case "paste":
		return s.paste(a.Parent)
	case "batch":
		return s.batch(a.Command, a.Each)
	case "add":
		t := s.world.Registry().ByUUID(a.Type)
		if t == nil {
			return editor.Change{}, fmt.Errorf("no loaded Gem defines the component type %q", a.Type)
		}
		_, change, err := d.AddComponent(a.Entity, t.Name())
		return change, err
	case "remove":
		return d.RemoveComponent(a.Entity, a.Component)
	case "enable", "disable":
		return d.SetEnabled(a.Entity, a.Component, r.Command == "enable")
	case "set":
		return d.SetProperty(a.Entity, a.Component, a.Property, json.RawMessage(a.Value))
	case "place":
		return place(d, a.Path, a.Parent, a.At)
	case "makePrefab", "detach", "push", "enter", "leave":
		return s.prefabCommand(r.Command, a)
	case "revert":
		return d.Revert(a.Entity, a.Overrides...)
	case "undo":
		return s.travel(d.Undo)
	case "redo":
		return s.travel(d.Redo)
	case "recover", "reload", "saveOuter":
		return s.fileCommand(r.Command, a)
	case "save":
		return editor.Change{}, s.save(a.Overwrite)
	case "play", "pause", "step", "stop":
		return editor.Change{}, s.control(r.Command)
	default:
		return editor.Change{}, r.Unknown()
	}
}

func (s *server) control(command string) error {
	switch {
	case s.play == nil && command == "play":
		_, err := s.doc.Play(playSeed)
		if err != nil {
			s.world.Logger().Error("the level cannot be played", "error", err)
			return web.CodedError{Code: "problems", Err: err}
		}
	case s.play == nil: // it has just ended
	case command == "stop":
		s.play.Stop()
	case command == "step":
		s.play.SetPaused(true)
		_ = s.play.Step(playStep) // publish tells of a failure
		if s.play.Ended() {
			s.tellOfQuitting()
		}
	default:
		s.play.SetPaused(command == "pause")
	}
	return nil
}

func (s *server) engine() *web.Engine {
	report := web.NewEngine(s.world)
	if s.play != nil {
		report.Add(s.play.World())
	}
	return report
}
