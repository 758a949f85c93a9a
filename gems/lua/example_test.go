package lua_test

import (
	"os"
	"testing"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/gemtest"
	"github.com/facet-engine/facet/transform"
)

func TestSpikes(t *testing.T) {
	world := gemtest.Options{Assets: os.DirFS("testdata")}.New(t, lua.Gem)
	spikes := world.Spawn("Spikes", lua.New("Spikes.lua", map[string]any{"Height": 2}))
	world.Step(121)
	for _, fault := range lua.Faults(world.World()) {
		t.Error(fault)
	}
	if z := transform.Position(spikes).Z; z < 1.9 {
		t.Errorf("they are at %v", z)
	}

	reply, err := behavior.Scope{Context: world.Context()}.Call("Spikes", "Strikes", spikes.ID())
	if err != nil || reply.Results[0] != 1.0 {
		t.Errorf("they have struck %v times: %v", reply.Results, err)
	}
}
