package input

import (
	"slices"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
)

// A Key names a place on the keyboard, whatever is printed on it. The names are
// those of a browser's KeyboardEvent.code, so any that it gives will do.
type Key string

// Keys that games often use.
const (
	KeyW       Key = "KeyW"
	KeyA       Key = "KeyA"
	KeyS       Key = "KeyS"
	KeyD       Key = "KeyD"
	ArrowUp    Key = "ArrowUp"
	ArrowDown  Key = "ArrowDown"
	ArrowLeft  Key = "ArrowLeft"
	ArrowRight Key = "ArrowRight"
	Space      Key = "Space"
	Enter      Key = "Enter"
	Escape     Key = "Escape"
)

// maxDown is more keys than a keyboard has.
const maxDown = 256

// An Event is a key going down or coming up.
type Event struct {
	Key  Key
	Down bool
}

// A Handler hears of keys.
type Handler interface {
	OnKey(Event)
}

// Bus tells of each change of a key, after [Down] has taken it into account.
var Bus = entity.NewWorldBus[Handler]("Input")

// A proxy is a handler in another language.
type proxy struct{ forward behavior.Forward }

func newProxy(forward behavior.Forward) any { return &proxy{forward} }

func (p *proxy) OnKey(e Event) { p.forward("OnKey", []any{e}) }

// Send records an event and dispatches it. One that changes nothing, such as a
// keyboard's repeat, is dropped, as is a press while 256 keys are down. From
// another goroutine, wrap it in [entity.Handle.Post].
func Send(w *entity.World, event Event) {
	d := devicesOf.Get(w)
	if !d.held.apply(event) {
		return
	}
	switch p := playerOf(w); {
	case p == nil:
		d.tell(w, event)
	case p.script != nil && p.script.exclusive:
	case p.recorder != nil:
		p.notice(d, event)
		d.untold = append(d.untold, event)
	default:
		p.notice(d, event)
		d.tell(w, event)
	}
}

// A keySet lists the keys that are down, oldest first.
type keySet []Key

// apply reports whether the event changed the set.
func (s *keySet) apply(event Event) bool {
	switch i := slices.Index(*s, event.Key); {
	case event.Down && i < 0 && len(*s) < maxDown:
		*s = append(*s, event.Key)
	case !event.Down && i >= 0:
		*s = slices.Delete(*s, i, i+1)
	default:
		return false
	}
	return true
}

// tell lets the game know of an event.
func (d *devices) tell(w *entity.World, event Event) {
	if !d.told.apply(event) {
		return
	}
	if take := d.nextKey; event.Down && take != nil {
		d.nextKey = nil
		if p := playerOf(w); p != nil {
			p.mute(d, event.Key)
		}
		(*take)(event.Key)
	}
	for handler := range Bus.All(w) {
		handler.OnKey(event)
	}
}

// NextKey calls f with the next key or button to go down, unless ctx ends first
// or NextKey is called again. No action sees that press. It is for a menu that
// says "press a key for Jump".
func NextKey(ctx entity.Context, f func(Key)) {
	if ctx.Ended() {
		return
	}
	d := devicesOf.Get(ctx.World())
	var take func(Key)
	stop := ctx.OnEnd(func() {
		if d.nextKey == &take {
			d.nextKey = nil
		}
	})
	take = func(key Key) { stop(); f(key) }
	d.nextKey = &take
}

// ReleaseAll lets go of every key, stick and finger, as when a window loses the focus.
func ReleaseAll(w *entity.World) {
	d := devicesOf.Get(w)
	clear(d.pressure)
	d.fingers = nil
	for _, key := range slices.Clone(d.held) {
		Send(w, Event{Key: key})
	}
}

// Down reports whether a key is down.
func Down(w *entity.World, key Key) bool { return slices.Contains(devicesOf.Get(w).told, key) }

// Axis returns -1 while only the first key is down, 1 while only the second is, and else 0.
func Axis(w *entity.World, negative, positive Key) (value float64) {
	if Down(w, negative) {
		value--
	}
	if Down(w, positive) {
		value++
	}
	return value
}
