package input

import (
	"errors"
	"slices"

	"github.com/facet-engine/facet/entity"
)

// ErrNotEnabled reports the use of actions in an application without the Gem.
var ErrNotEnabled = errors.New("the Input Gem is not loaded; run facet gem enable Input, or in a test give input.Gem to gemtest")

// A player turns one world's devices into frames.
type player struct {
	world  *entity.World
	handle *entity.Handle
	table  *table

	bindings  [][]binding // by action, with the overrides in place
	overrides overrides
	channels  [][ways]channel // by action
	muted     keySet          // that work no action until they come up

	frame Frame
	fed   frameData
	isFed bool

	script   *script
	recorder *recorder
}

var players = entity.NewLocal(func(*entity.World) **player { return new(*player) })

// playerOf returns nil if the Gem is not loaded.
func playerOf(w *entity.World) *player { return *players.Get(w) }

func newPlayer(w *entity.World, t *table) *player {
	p := &player{world: w, handle: w.Handle(), table: t, channels: make([][ways]channel, len(t.actions))}
	p.frame.player = p
	_ = p.bind() // it has no overrides yet
	return p
}

// A channel is a button, or one way of a direction.
type channel struct {
	held    bool    // by a device
	presses int     // that no frame has shown yet
	shown   bool    // the latest frame had it held
	forced  float64 // by code
}

// maxPresses keeps a spun wheel, or a long stall, from playing on for long.
const maxPresses = 8

func (c *channel) press() { c.presses = min(c.presses+1, maxPresses) }

// sample returns the channel's level for a frame, given that of its devices now.
// Each press gets a frame of its own, after one in which the channel is up.
func (c *channel) sample(level float64) float64 {
	switch {
	case c.presses == 0:
		c.shown = c.held
	case c.shown:
		c.shown, level = false, 0
	default:
		if c.presses, c.shown = c.presses-1, true; !c.held {
			level = 1
		}
	}
	return max(level, c.forced)
}

// read returns whether any key of a channel is down, and the greatest pressure.
func (p *player) read(d *devices, action, way int) (held bool, level float64) {
	for _, b := range p.bindings[action] {
		key := b.keys[way]
		if key == "" || slices.Contains(p.muted, key) {
			continue
		}
		pressure, analogue := d.pressure[key]
		if slices.Contains(d.held, key) {
			if held = true; !analogue {
				pressure = 1
			}
		}
		level = max(level, pressure)
	}
	return held, level
}

// notice counts the presses that an event makes.
func (p *player) notice(d *devices, event Event) {
	if !event.Down {
		p.muted.apply(event)
	}
	for i := range p.channels {
		for way := range ways {
			c := &p.channels[i][way]
			held, _ := p.read(d, i, way)
			if held && !c.held && event.Down {
				c.press()
			}
			c.held = held
		}
	}
}

// mute takes back a press, so that no action sees it.
func (p *player) mute(d *devices, key Key) {
	p.muted.apply(Event{Key: key, Down: slices.Contains(d.held, key)})
	for i, bindings := range p.bindings {
		for way := range ways {
			if slices.ContainsFunc(bindings, func(b binding) bool { return b.keys[way] == key }) {
				p.channels[i][way].presses = 0
			}
		}
	}
	p.notice(d, Event{})
}

func (p *player) sample(d *devices) frameData {
	f := frameData{Place: d.pointer}
	for i, a := range p.table.actions {
		var levels [ways]float64
		for way := range ways {
			held, level := p.read(d, i, way)
			if !held && !a.isDirection() {
				level = 0 // a trigger that is pressed too lightly
			}
			levels[way] = p.channels[i][way].sample(level)
		}
		x, y := shorten(levels[right]-levels[left], levels[up]-levels[down])
		f.set(a, [2]int8{quantize(x), quantize(y)})
	}
	return f
}

// OnSystemTick begins a frame. It comes before every other handler, and also in a pause.
func (p *player) OnSystemTick() {
	before := p.frame.Held
	if p.stopping() { // the last system tick belongs to no frame
		p.frame.Before = before
		return
	}
	d := devicesOf.Get(p.world)
	events := d.untold
	d.untold = nil
	scripted := p.script.next(p)
	if scripted != nil {
		events = append(events, scripted.events...)
	}
	for _, event := range events {
		d.tell(p.world, event)
	}
	f := p.sample(d)
	if scripted != nil {
		f = scripted.frame
	}
	if f.Before = before; p.isFed {
		f, p.isFed = p.fed, false
	}
	p.frame.frameData = f
	if p.recorder != nil {
		p.recorder.add(f, events)
	}
}

func (p *player) stopping() bool {
	select {
	case <-p.handle.Stopping():
		return true
	default:
		return false
	}
}
