package dungeon

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/facet-engine/facet/entity"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	"github.com/facet-engine/facet/gems/collision"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/tick"
)

// Stairs take the whole party to another level, once a hero has stepped on them.
type Stairs struct {
	To    prefab.Ref    `doc:"The level"`
	Wait  time.Duration `doc:"Seconds of warning, if there are several players" min:"0"`
	Slot  string        `doc:"The slot to save in on arrival, if any"`
	Sound property.Asset

	// Leaves is when the party goes, or zero.
	Leaves time.Duration `facet:"state" net:"all"`

	ctx entity.Context
}

// StairsType is the component type of [Stairs].
var StairsType = entity.Define(Stairs{Wait: 5 * time.Second}, entity.Descriptor{
	UUID: "{33796B8C-E057-4281-87E9-FC4183C7921D}", Category: "Dungeon",
	Description: "Takes the heroes to another level",
	Requires:    []entity.Service{collision.Service},
})

// Activate waits for a hero.
func (s *Stairs) Activate(ctx entity.Context) error {
	s.ctx = ctx
	return errors.Join(collision.EnterBus.Connect(ctx, s.enter), tick.Bus.Connect(ctx, s), window.DrawBus.Connect(ctx, s.draw))
}

func (s *Stairs) enter(e collision.Event) {
	if w := s.ctx.World(); s.Leaves == 0 && tag.Has(e.Visitor, hero.Tag) {
		window.Play(s.ctx, s.Sound, 1)
		if s.Leaves = tick.Now(w).Elapsed; len(multiplayer.Players(w)) > 1 {
			s.Leaves += s.Wait
		}
	}
}

// OnTick leaves when it is time. A dedicated server keeps no save.
func (s *Stairs) OnTick(t tick.Time) {
	if s.Leaves == 0 || t.Elapsed < s.Leaves {
		return
	}
	w := s.ctx.World()
	level.Switch(w, string(s.To))
	if _, plays := multiplayer.LocalPlayer(w); plays && s.Slot != "" {
		level.Save(w, s.Slot)
	}
}

func (s *Stairs) draw(c *window.Canvas) {
	w := s.ctx.World()
	if left := s.Leaves - tick.Now(w).Elapsed; left > 0 {
		c.OnScreen, c.Layer = true, 5
		c.Text(geom.V2(window.ScreenSize(w).X/2, 110), window.Text{
			Text: fmt.Sprint("The party moves on in ", math.Ceil(left.Seconds())), Size: 32, Align: window.Center,
		})
	}
}
