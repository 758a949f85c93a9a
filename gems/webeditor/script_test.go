package webeditor_test

import (
	"strings"
	"testing"

	"github.com/facet-engine/facet/gems/internal/webtest"
	"github.com/facet-engine/facet/gems/lua"
)

func TestAScriptsPropertiesAreEditedAndFollowItsFile(t *testing.T) {
	t.Parallel()
	const script = `return { Properties = { Speed = { default = 2, max = 9 }, Legs = { Count = 4 } } }`
	p := newProject(t)
	p.write("walk.lua", script)
	server := p.serve(lua.Gem)
	b := webtest.Open(t, server.URL)
	selectEntity(b, "Fence")
	addComponent(b, "LuaScript")
	b.Click(field("Script"), "")
	b.Click(option, "walk.lua")
	b.Expect(valueOf("Speed")+"+"+valueOf("Legs Count"), "24")

	b.Fill(field("Speed"), "5")
	b.Expect(stored("LuaScript", "Speed"), "5.0")
	b.Fill(field("Speed"), "10")
	b.Wait(`$(".toast")?.textContent.includes("Speed")`)
	b.Fill(field("Legs Count"), "6")
	b.Expect(stored("LuaScript", "Legs"), `{"Count":6.0}`)
	b.Shortcut("z")
	b.Expect(valueOf("Speed")+"+"+valueOf("Legs Count"), "54")

	p.write("walk.lua", strings.Replace(script, "Count = 4", "Count = 8, Size = 3", 1))
	server.App.AssetChanged("walk.lua")
	b.Expect(valueOf("Speed")+"+"+valueOf("Legs Count")+"+"+valueOf("Legs Size"), "583")
}
