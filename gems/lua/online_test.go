package lua_test

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/multiplayer/link"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/gemtest/nettest"
	"github.com/facet-engine/facet/transform"
)

const walker = preamble + `
local Walker = { Properties = { Steps = 1 } }
function Walker:OnActivate()
	note("started", self.Properties.Steps)
	self.left = self.Properties.Steps
	TickBus.Connect(self)
	Facet.After("rest", 1, function() note("rested") end)
	Facet.Create("Footprint", {})
end
function Walker:OnTick()
	if self.left > 0 then
		self.left = self.left - 1
		TransformBus.Event.SetWorldX(self.entityId, TransformBus.Event.GetWorldX(self.entityId) + 0.5)
		if self.left == 0 then note("arrived") end
	end
end
return Walker`

func TestOnlineAScriptTicksOnTheServerAlone(t *testing.T) {
	assets := fstest.MapFS{
		"Walker.lua": {Data: []byte(walker)},
		"Levels/Road/Road.prefab": {Data: []byte(`{"Entities": {"Entity_[1]": {"Name": "Walker", "Components": {
			"T": {"$type": "TransformComponent"},
			"S": {"$type": "LuaScript", "Script": "Walker.lua", "Properties": {"Steps": 90}}}}}}`)},
	}
	m := nettest.Options{
		Game: gemtest.Options{Assets: assets, Level: "Road"},
		Line: link.Conditions{Delay: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05},
	}.New(t, lua.Gem, testGem)
	listen := func(ctx entity.Context) *game {
		g := &game{t: t, w: ctx.World()}
		must(t, noteBus.Connect(ctx, func(text string) { g.notes = append(g.notes, text) }))
		return g
	}
	c := m.Join(multiplayer.JoinOptions{Name: "Ann"})
	server, client := listen(m.Server.Context()), listen(c.Context())
	m.Step(180)

	server.expect("rested", "arrived")
	client.expect("started 90")
	m.CheckInSync()
	for e := range c.World().Entities() {
		if x := transform.World(e).Translation.X; e.Name() == "Walker" && x != 45 {
			t.Errorf("the client's walker is at %v, want 45", x)
		}
	}

	c.Spawn("Effect", transform.Type.New(), entity.TransientType.New(), lua.New("Walker.lua", nil))
	m.Step(90)
	client.expect("started 1", "arrived", "rested")
	server.expect()
	m.CheckInSync()
}
