package input

import (
	"fmt"
	"path"
	"runtime"
	"strings"
	"sync"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
)

// An Action is something that the player can do, by its name in input.json: a
// button such as Jump, or a direction such as Move. It can be a component's property.
//
// Using one that the file does not bind stops the world, with an error that
// names the file and the line of code.
type Action string

// declared holds the place of each call of NewAction, by action. Only facet check
// reads it, so no world depends on what else the process links.
var declared sync.Map

// NewAction declares an action, so that facet check reports it if it is not bound.
func NewAction(name string) Action {
	declared.LoadOrStore(Action(name), caller())
	return Action(name)
}

// caller returns the nearest line of code outside this package.
func caller() string {
	var stack [8]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(1, stack[:])])
	own, more := frames.Next()
	for prefix := strings.TrimSuffix(own.Function, "caller"); more; {
		var f runtime.Frame
		if f, more = frames.Next(); !strings.HasPrefix(f.Function, prefix) {
			return fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(f.File)), path.Base(f.File), f.Line)
		}
	}
	return "the game"
}

// find returns the action in w's table. Failing that, it stops w and returns nil.
func (a Action) find(w *entity.World) (*player, *action) {
	p := playerOf(w)
	if p == nil {
		w.Handle().Stop(fmt.Errorf("%s uses the action %q: %w", caller(), a, ErrNotEnabled))
		return nil, nil
	}
	return p, p.frame.find(a)
}

// frame returns the current frame, for a query of a.
func (a Action) frame(w *entity.World) *Frame {
	if p, _ := a.find(w); p != nil {
		return &p.frame
	}
	return new(Frame)
}

// Down reports whether the action is held in this frame. A press that is shorter
// than a step holds it for one frame.
func (a Action) Down(w *entity.World) bool { return a.frame(w).Down(a) }

// Pressed reports whether the action went down in this frame.
func (a Action) Pressed(w *entity.World) bool { return a.frame(w).Pressed(a) }

// Released reports whether the action came up in this frame.
func (a Action) Released(w *entity.World) bool { return a.frame(w).Released(a) }

// Vector returns a direction, with right and up positive and Z zero. Its length
// is at most 1, so a diagonal is no faster.
func (a Action) Vector(w *entity.World) geom.Vec3 { return a.frame(w).Vector(a) }

// Value returns the X of a direction, from -1 to 1, and for a button 0 or 1.
func (a Action) Value(w *entity.World) float64 { return a.frame(w).Value(a) }

// Tap presses the action for the next frame, as a player might. A direction goes right.
func (a Action) Tap(w *entity.World) {
	if p, found := a.find(w); found != nil {
		p.channels[found.index][right].press()
	}
}

// Hold keeps the action down from the next frame on, until [Action.Release].
func (a Action) Hold(w *entity.World) { a.Steer(w, 1, 0) }

// Release undoes [Action.Hold] and [Action.Steer].
func (a Action) Release(w *entity.World) { a.Steer(w, 0, 0) }

// Steer holds a direction from the next frame on. One longer than 1 is shortened.
func (a Action) Steer(w *entity.World, x, y float64) {
	p, found := a.find(w)
	if found == nil {
		return
	}
	x, y = shorten(x, y)
	for way, level := range [ways]float64{up: y, left: -x, down: -y, right: x} {
		p.channels[found.index][way].forced = max(level, 0)
	}
}

// Actions lists the actions of input.json in its order, as for a menu of controls.
func Actions(w *entity.World) (all []Action) {
	if p := playerOf(w); p != nil {
		for _, a := range p.table.actions {
			all = append(all, a.name)
		}
	}
	return all
}

// Current returns the input of the frame under way, or else of the latest.
func Current(w *entity.World) Frame {
	if p := playerOf(w); p != nil {
		return p.frame
	}
	return Frame{}
}

// Feed makes f the input of the next frame, in place of the devices. It is for
// input from the network, and for running frames again after a rewind.
func Feed(w *entity.World, f Frame) {
	if p := playerOf(w); p != nil {
		p.fed, p.isFed = f.frameData, true
	}
}
