package input

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"strings"

	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/settings"
)

// bindingsFile is the asset that binds a project's actions.
const bindingsFile = "input.json"

// The problems of bindings and of recordings.
const (
	BadBinding    problem.Code = "bad_binding"
	UnboundAction problem.Code = "unbound_action"
	BadRecording  problem.Code = "bad_recording"
)

// A table is the bindings file. It does not change, so worlds share it.
type table struct {
	exists   bool
	actions  []*action
	byName   map[Action]*action
	controls controls
	touch    []touchControl
}

type action struct {
	name      Action
	index     int
	direction int // its place among the directions, or -1 for a button
	defaults  []binding
}

func (a *action) isDirection() bool { return a.direction >= 0 }

// bit is the action's in a frame. A nil action has none.
func (a *action) bit() uint64 {
	if a == nil {
		return 0
	}
	return 1 << a.index
}

// A touchControl is a button or a stick on the screen.
type touchControl struct {
	name  string
	area  area
	stick bool
}

// validName matches the names that a script and a JSON pointer can hold as they are.
var validName = regexp.MustCompile(`^\pL[\pL\pM\pN_.-]*$`)

func (t *table) unbound(a Action, user string) *problem.Problem {
	p := &problem.Problem{
		Position: problem.Position{File: bindingsFile}, Code: UnboundAction,
		Message: fmt.Sprintf("%s uses the action %q, which is not bound", user, a),
		Cure:    fmt.Sprintf(`add a line such as %q: ["Space"] to "Actions"`, a),
	}
	if !t.exists {
		p.Cure = fmt.Sprintf(`make this file beside project.json, with {"Actions": {%q: ["Space"]}}`, a)
	}
	for _, other := range t.actions {
		if strings.EqualFold(string(other.name), string(a)) {
			p.Cure = fmt.Sprintf("spell it the same in both; the file has %q", other.name)
		}
	}
	return p
}

func loadTable(assets fs.FS) (*table, error) {
	t, problems := readTable(assets)
	return t, problems.Err()
}

// A tableReader reads the file as settings, which know the line of each value.
type tableReader struct {
	*table
	file       settings.Registry
	directions int
	problems   problem.List
}

// readTable gives a table with no actions if there is no file.
func readTable(assets fs.FS) (*table, problem.List) {
	r := &tableReader{table: &table{byName: map[Action]*action{}, controls: maps.Clone(standardControls())}}
	if _, err := fs.Stat(assets, bindingsFile); errors.Is(err, fs.ErrNotExist) {
		return r.table, nil
	}
	r.exists = true
	if r.failed(r.file.MergeFile(settings.Source{FS: assets, Path: bindingsFile, Strict: true}, "")) {
		return r.table, r.problems
	}
	var actions []string // read last, as they may name touch controls
	for _, section := range r.file.Keys("") {
		switch pointer := "/" + section; strings.ToLower(section) {
		case "actions":
			actions = append(actions, pointer)
		case "touchbuttons":
			r.each(pointer, func(at, name string) { r.readTouch(at, name, false) })
		case "touchsticks":
			r.each(pointer, func(at, name string) { r.readTouch(at, name, true) })
		default:
			r.report(pointer, `put actions under "Actions", and areas under "TouchButtons" or "TouchSticks"`, "the member %q is not known", section)
		}
	}
	for _, pointer := range actions {
		r.each(pointer, r.readAction)
	}
	return r.table, r.problems
}

// each calls read with the pointer and name of each member of an object.
func (r *tableReader) each(pointer string, read func(at, name string)) {
	if r.failed(r.file.Decode(pointer, new(struct{}))) {
		return
	}
	for _, name := range r.file.Keys(pointer) {
		at := pointer + "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(name)
		if validName.MatchString(name) {
			read(at, name)
		} else {
			r.report(at, "start it with a letter, and use only letters, digits, dots, dashes and underscores", "%q cannot be a name", name)
		}
	}
}

func (r *tableReader) readTouch(at, name string, stick bool) {
	var a area
	_, err := r.controls.find(name)
	switch {
	case r.failed(r.file.Decode(at, &a)): // it is still added, or each action that names it would be reported too
	case err == nil:
		r.report(at, "choose another", "the name %q is that of another control", name)
	case min(a[0], a[1]) < 0 || max(a[2], a[3]) > 1 || a[0] >= a[2] || a[1] >= a[3]:
		r.report(at, "give its left, top, right and bottom, from 0 to 1", "the area of %q is %v", name, a)
	}
	if r.touch = append(r.touch, touchControl{name, a, stick}); stick {
		r.controls.addDirection(name, stickKeys(Stick(name)))
	} else {
		r.controls.addKey(Key(name))
	}
}

func (r *tableReader) readAction(at, name string) {
	texts := make([]string, 1)
	if r.file.Decode(at, &texts[0]) != nil && r.failed(r.file.Decode(at, &texts)) { // a lone control needs no list
		return
	}
	bindings, err := r.controls.parseAll(texts)
	switch {
	case err != nil:
		r.report(at, "give buttons such as KeyE, Space, ShiftLeft, MouseLeft or PadSouth, or else directions such as WASD, Arrows, LeftStick or KeyA/KeyD", "the action %q: %v", name, err)
	case len(bindings) == 0:
		r.report(at, `give it one, such as "Space"`, "the action %q has no control", name)
	case r.byName[Action(name)] != nil:
		r.report(at, "put its controls in one list", "the action %q is there twice", name)
	case len(r.actions) == maxActions || bindings[0].isDirection && r.directions == maxDirections:
		r.report(at, fmt.Sprintf("keep to %d actions, of which %d can be directions", maxActions, maxDirections), "the action %q is one too many", name)
	default:
		a := &action{name: Action(name), index: len(r.actions), direction: -1, defaults: bindings}
		if bindings[0].isDirection {
			a.direction = r.directions
			r.directions++
		}
		r.actions, r.byName[a.name] = append(r.actions, a), a
	}
}

func (r *tableReader) report(at, cure, format string, args ...any) {
	p := &problem.Problem{Position: problem.Position{File: bindingsFile}, Code: BadBinding, Message: fmt.Sprintf(format, args...), Cure: cure}
	if origins := r.file.Origins(at); len(origins) > 0 {
		p.Position = origins[0].Position
	}
	r.problems = append(r.problems, p)
}

// failed notes an error, and reports whether there is one.
func (r *tableReader) failed(err error) bool {
	if list, ok := errors.AsType[problem.List](err); ok {
		r.problems = append(r.problems, list...)
	} else if p, ok := errors.AsType[*problem.Problem](err); ok {
		r.problems = append(r.problems, p)
	} else if err != nil {
		r.report("", "correct the file", "%v", err)
	}
	return err != nil
}
