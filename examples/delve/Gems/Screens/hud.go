package screens

import (
	"fmt"
	"strconv"
	"time"

	"github.com/facet-engine/facet/entity"
	combat "github.com/facet-engine/facet/examples/delve/Gems/Combat"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	loot "github.com/facet-engine/facet/examples/delve/Gems/Loot"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
)

// The frames of a HUD's icons.
const (
	heartIcon = iota
	emptyHeartIcon
	goldIcon
	keyIcon
	hasteIcon
	wardIcon
	flameIcon
)

// A HUD shows a hero's hearts, purse and boons to that hero's player, and how the others fare.
type HUD struct {
	Icons window.Sheet `doc:"A heart, an empty heart, gold, a key, haste, ward and flame"`

	self entity.Entity
}

// HUDType is the component type of [HUD].
var HUDType = entity.Define(HUD{}, entity.Descriptor{
	UUID: "{5FD78B3F-7D01-4427-8F4F-DCBF707B4D40}", Category: "Screens",
	Description: "Shows the hero's hearts, purse and boons",
	Requires:    []entity.Service{combat.HealthService, hero.PurseService},
})

// Activate shows the HUD.
func (h *HUD) Activate(ctx entity.Context) error {
	h.self = ctx.Entity()
	return window.DrawBus.Connect(ctx, h.draw)
}

func (h *HUD) draw(c *window.Canvas) {
	if !multiplayer.IsLocal(h.self) {
		return
	}
	c.OnScreen, c.Layer = true, 5
	w, purse := h.self.World(), hero.PurseType.Get(h.self)
	h.hearts(c, h.self, geom.V2(32, 30), 48)
	h.drawOthers(c)

	at := geom.V2(32, 70)
	row := func(frame int, text string) {
		c.Text(at.Add(geom.V2(28, 2)), window.Text{Text: text, Size: 22, Color: shade}) // a shadow, for light walls
		h.icon(c, at, frame, 48)
		c.Text(at.Add(geom.V2(26, 0)), window.Text{Text: text, Size: 22, Color: white})
		at.Y += 40
	}
	row(goldIcon, strconv.Itoa(purse.Gold))
	row(keyIcon, strconv.Itoa(hero.PartyOf(w).Keys))
	if b := loot.HasteType.Get(h.self); b != nil {
		row(hasteIcon, fmt.Sprintf("Haste %.0f", b.Left(w).Seconds()))
	}
	if b := loot.WardType.Get(h.self); b != nil {
		row(wardIcon, fmt.Sprintf("Ward %.0f", b.Left(w).Seconds()))
	}
	if b := loot.FlameType.Get(h.self); b != nil {
		row(flameIcon, fmt.Sprintf("Flame %.0f", b.Left(w).Seconds()))
	}

	if r := hero.RespawnType.Get(h.self); r != nil && r.Falls > 0 && tick.Now(w).Elapsed-r.FellAt < 3*time.Second {
		banner(c, w, 430, window.Text{Text: "You fell, and lost half your gold", Size: 28, Color: red})
	}
}

// drawOthers lists the other players on the right of the screen.
func (h *HUD) drawOthers(c *window.Canvas) {
	w := h.self.World()
	at := geom.V2(window.ScreenSize(w).X-150, 70)
	for _, p := range multiplayer.Players(w) {
		if p.Avatar.ID() != h.self.ID() && p.Avatar.Has(combat.HealthType) {
			name := nameOf(p)
			name.Size = 18
			c.Text(at, name)
			h.hearts(c, p.Avatar, at.Add(geom.V2(8, 22)), 24)
			at.Y += 52
		}
	}
}

func (h *HUD) hearts(c *window.Canvas, of entity.Entity, at geom.Vec2, size float64) {
	health := combat.HealthType.Get(of)
	for i := range health.Max {
		frame := heartIcon
		if i >= health.Current {
			frame = emptyHeartIcon
		}
		h.icon(c, at.Add(geom.V2(0.75*size*float64(i), 0)), frame, size)
	}
}

func (h *HUD) icon(c *window.Canvas, at geom.Vec2, frame int, size float64) {
	c.Sprite(at, window.Sprite{Sheet: h.Icons, Frame: frame, Size: geom.V2(size, size)})
}
