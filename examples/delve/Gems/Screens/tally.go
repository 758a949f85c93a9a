package screens

import (
	"fmt"
	"strings"

	"github.com/facet-engine/facet/entity"
	hero "github.com/facet-engine/facet/examples/delve/Gems/Hero"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/tick"
)

// A Tally writes how each hero did into its entity's text.
type Tally struct{}

// TallyType is the component type of [Tally].
var TallyType = entity.Define(Tally{}, entity.Descriptor{
	UUID: "{2F994A1E-68C7-4F6E-A707-80E655D5B24F}", Category: "Screens",
	Description: "Writes the heroes' gold and falls",
	Requires:    []entity.Service{window.TextService},
})

// Activate writes the score in the next tick, when the whole level is there.
func (*Tally) Activate(ctx entity.Context) error {
	tick.After(ctx, "count", 0, func() {
		var lines []string
		for row := range entity.NewQuery2(ctx.World(), hero.PurseType, hero.RespawnType).All() {
			purse, respawn := row.Get()
			lines = append(lines, fmt.Sprintf("Gold: %d      Falls: %d", purse.Gold, respawn.Falls))
		}
		window.TextType.Get(ctx.Entity()).Text = strings.Join(lines, "\n")
	})
	return nil
}
