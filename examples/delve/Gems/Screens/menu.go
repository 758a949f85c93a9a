package screens

import (
	"errors"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// The actions that work a menu.
var (
	Up      = input.NewAction("MenuUp")
	Down    = input.NewAction("MenuDown")
	Confirm = input.NewAction("Confirm")
	Pause   = input.NewAction("Pause")
)

// A Menu is a list of things to do, at its entity's place on the screen. None of it is
// sent, so each player has their own.
type Menu struct {
	Items  []Item
	Pauses bool   `doc:"Stay hidden until Pause is pressed. While open it stops the hero, and a game for one."`
	Slot   string `doc:"The slot to save in and continue from"`
	Sound  property.Asset

	Opened bool `facet:"state"`
	Chosen int  `facet:"state"`

	ctx    entity.Context
	shown  []Item // those that this machine can do
	after  string // the level to load once a save has been written
	notice string
}

// An Item is a line of a [Menu].
type Item struct {
	Label string
	Does  string     `enum:"Load,Continue,Resume,Save,Join,Leave"`
	Level prefab.Ref `doc:"The level to load, or to go to after saving"`
}

// MenuType is the component type of [Menu].
var MenuType = entity.Define(Menu{Slot: "delve"}, entity.Descriptor{
	UUID: "{EC4CE5FC-337D-4BF9-971C-0009347E445C}", Category: "Screens",
	Description: "Starts, pauses, saves and continues the game",
	Requires:    []entity.Service{transform.Service},
})

// Activate connects to [tick.AlwaysBus], which goes on in a pause.
func (m *Menu) Activate(ctx entity.Context) error {
	m.ctx = ctx
	m.shown = slices.DeleteFunc(slices.Clone(m.Items), func(item Item) bool { return !m.offers(item) })
	ctx.OnEnd(func() { multiplayer.SetIdle(ctx.World(), false) })
	return errors.Join(tick.AlwaysBus.Connect(ctx, m), level.Bus.Connect(ctx, m.done), window.DrawBus.Connect(ctx, m.draw))
}

func (m *Menu) offers(item Item) bool {
	w := m.ctx.World()
	switch guest := multiplayer.IsClient(w); item.Does {
	case "Resume":
		return true
	case "Leave":
		return guest
	case "Join":
		return !guest && serverOf(w).Join != ""
	case "Continue":
		return !guest && level.HasSave(w, m.Slot)
	default:
		return !guest
	}
}

func (m *Menu) isOpen() bool { return len(m.shown) > 0 && (m.Opened || !m.Pauses) }

// OnTick implements [tick.Handler].
func (m *Menu) OnTick(tick.Time) {
	w, wasOpened := m.ctx.World(), m.Opened
	if m.readKeys(); m.Pauses && (m.Opened || wasOpened) {
		multiplayer.SetIdle(w, m.Opened)
		tick.SetPaused(w, m.Opened && !multiplayer.IsClient(w) && len(multiplayer.Players(w)) == 1)
	}
}

func (m *Menu) readKeys() {
	w, count := m.ctx.World(), len(m.shown)
	switch {
	case m.Pauses && Pause.Pressed(w):
		m.Opened, m.Chosen, m.notice = !m.Opened, 0, ""
	case !m.isOpen():
		return
	case Up.Pressed(w):
		m.Chosen = (m.Chosen + count - 1) % count
	case Down.Pressed(w):
		m.Chosen = (m.Chosen + 1) % count
	case Confirm.Pressed(w):
		m.choose(m.shown[m.Chosen%count])
	default:
		return
	}
	window.Play(m.ctx, m.Sound, 1)
}

func (m *Menu) choose(item Item) {
	switch w := m.ctx.World(); item.Does {
	case "Load", "":
		level.Load(w, string(item.Level))
	case "Continue":
		level.Continue(w, m.Slot)
	case "Resume":
		m.Opened = false
	case "Save":
		m.Opened, m.after = false, string(item.Level)
		level.Save(w, m.Slot)
	case "Join":
		s := serverOf(w)
		if err := multiplayer.Join(w, s.Join, s.JoinOptions); err != nil {
			m.notice = err.Error()
		}
	case "Leave":
		multiplayer.Leave(w)
	}
}

// done leaves the game only once it has been saved, and otherwise says why not.
func (m *Menu) done(e level.Event) {
	switch {
	case e.Err != nil:
		m.Opened, m.notice = true, fmt.Sprintf("%s failed: %v", e.Kind, e.Err)
	case e.Kind == level.Saved && m.after != "":
		level.Load(m.ctx.World(), m.after)
	}
	m.after = ""
}

func (m *Menu) draw(c *window.Canvas) {
	if !m.isOpen() {
		return
	}
	c.OnScreen, c.Layer = true, 10
	w, at := m.ctx.World(), c.Position(m.ctx.Entity())
	if m.Pauses {
		heading := "The game goes on"
		if level.Paused(w) {
			heading = "Paused"
		}
		c.Rect(geom.Vec2{}, window.ScreenSize(w), shade)
		c.Text(at.Add(geom.V2(0, -80)), window.Text{Text: heading, Size: 48, Color: white, Align: window.Center})
	}
	for i, item := range m.shown {
		line := window.Text{Text: item.Label, Size: 28, Color: white, Align: window.Center}
		if i == m.Chosen {
			line.Text, line.Color = "»  "+item.Label+"  «", gold
		}
		c.Text(at, line)
		at.Y += 42
	}
	c.Text(at, window.Text{Text: m.notice, Size: 18, Color: red, Align: window.Center, Width: 800})
}
