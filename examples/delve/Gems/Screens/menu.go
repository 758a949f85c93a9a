package screens

import (
	"errors"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/input"
	"github.com/facet-engine/facet/gems/level"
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

// A Menu is a list of things to do, at its entity's place on the screen.
type Menu struct {
	Items  []Item
	Pauses bool   `doc:"Stay hidden until Pause is pressed, and stop the game while open"`
	Slot   string `doc:"The slot to save in and continue from"`
	Sound  property.Asset

	Chosen int `facet:"state"`

	ctx    entity.Context
	shown  []Item // without Continue, if there is no save
	after  string // the level to load once a save has been written
	notice string
}

// An Item is a line of a [Menu].
type Item struct {
	Label string
	Does  string     `enum:"Load,Continue,Resume,Save"`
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
	m.shown = slices.DeleteFunc(slices.Clone(m.Items), func(item Item) bool {
		return item.Does == "Continue" && !level.HasSave(ctx.World(), m.Slot)
	})
	return errors.Join(tick.AlwaysBus.Connect(ctx, m), level.Bus.Connect(ctx, m.done), window.DrawBus.Connect(ctx, m.draw))
}

func (m *Menu) isOpen() bool { return len(m.shown) > 0 && (!m.Pauses || level.Paused(m.ctx.World())) }

// OnTick implements [tick.Handler].
func (m *Menu) OnTick(tick.Time) {
	w, count := m.ctx.World(), len(m.shown)
	switch {
	case m.Pauses && Pause.Pressed(w):
		level.TogglePause(w)
		m.Chosen, m.notice = 0, ""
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
		level.Resume(w)
	case "Save":
		level.Resume(w) // or the save would continue in this menu
		level.Save(w, m.Slot)
		m.after = string(item.Level)
	}
}

// done leaves the game only once it has been saved, and otherwise says why not.
func (m *Menu) done(e level.Event) {
	switch {
	case e.Err != nil:
		m.notice = fmt.Sprintf("%s failed: %v", e.Kind, e.Err)
		level.Pause(m.ctx.World())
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
	at := c.Position(m.ctx.Entity())
	if m.Pauses {
		c.Rect(geom.Vec2{}, window.ScreenSize(m.ctx.World()), shade)
		c.Text(at.Add(geom.V2(0, -80)), window.Text{Text: "Paused", Size: 48, Color: white, Align: window.Center})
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
