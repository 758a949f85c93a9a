package lua_test

import (
	"os"
	"strings"
	"testing"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/gems/tag"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/transform"
)

func TestTheLanguageAndTheMathsClasses(t *testing.T) {
	for _, name := range []string{"language.lua", "compiler.lua", "maths.lua"} {
		text, err := os.ReadFile("testdata/" + name)
		must(t, err)
		g := newGame(t, files{name: string(text)})
		g.run(name)
		g.healthy()
	}
}

func TestALongTableKeepsEachItemInItsPlace(t *testing.T) {
	g := newGame(t, files{"a.lua": script("local t = { 1, " + strings.Repeat("0, ", 29999) + "x = 2, 3 } note(#t, t[1], t.x, t[30001])")})
	g.run("a.lua")
	g.expect("30001 1 2 3")
}

func TestLifecycleAndTicks(t *testing.T) {
	g := newGame(t, files{"Scripts/Life.lua": `
local Life = { Seen = { "none" } }
function Life:OnActivate()
	note("on", self.ticks, self.Seen[1])
	self.ticks, self.Seen[1] = 0, "mine"
	self.handler = TickBus.Connect(self)
end
function Life:OnTick(deltaTime, timePoint)
	self.ticks = self.ticks + 1
	note(math.floor(1 / deltaTime + 0.5), Math.Round(timePoint:GetMilliseconds()))
	if self.ticks == 2 then self.handler:Disconnect() end
end
function Life:OnDeactivate() note("off", self.ticks, self.handler:IsConnected()) end
return Life`})
	e := g.run("scripts/life.luac")
	g.Step(3)
	e.Deactivate()
	must(t, e.Activate())
	g.expect("on nil none", "60 17", "60 33", "off 2 false", "on nil none")
}

func TestProperties(t *testing.T) {
	g := newGame(t, files{"p.lua": `
local T = { Properties = {
	Speed = { default = 1, min = 0, max = 10, description = "m/s" }, Name = "none", On = { default = false },
	Offset = Vector3(1, 2, 3), Tint = { default = Color(1, 1, 1) }, Target = { default = EntityId() }, Old = { entity = "" },
	Prefab = { default = SpawnableScriptAssetRef() }, Sound = { asset = "wav" }, Stops = { Vector2(0, 0) }, Empty = {},
	Legs = { Count = 2, Front = { Size = { default = 3 } } },
} }
function T:OnActivate()
	local p = self.Properties
	note(p.Speed, p.Name, p.On, p.Offset.z, p.Tint.g, p.Target:IsValid(), p.Old:IsValid(), p.Prefab, p.Sound, p.Stops[#p.Stops].y, #p.Empty, p.Legs.Count, p.Legs.Front.Size)
	p.Offset.z, p.Stops[1].y = 99, 99
end
return T`})
	first := g.run("p.lua")
	g.run("p.lua", map[string]any{
		"Speed": 50, "Name": "x", "On": true, "Offset": geom.V3(0, 0, 7), "Tint": geom.RGB(0, 0.5, 0), "Target": first.ID(), "Old": first.ID(),
		"Prefab": prefab.Ref("a.prefab"), "Sound": "a.wav", "Stops": []geom.Vec2{{}, {Y: 4}}, "Empty": []string{"a"},
		"Legs": map[string]any{"Front": map[string]any{"Size": 5}},
	})
	g.run("p.lua", map[string]any{"Speed": "fast", "Offset": geom.V2(1, 1), "Gone": 1})
	const usual = "1 none false 3 1 false false   0 0 2 3"
	g.expect(usual, "10 x true 7 0.5 true true a.prefab a.wav 4 1 2 5", usual)
}

func TestGoBusesNeedNoBinding(t *testing.T) {
	g := newGame(t, files{"a.lua": `
local T = {}
function T:OnActivate()
	GaugeBus.Event.Raise(self.entityId, 2)
	Gauge.Broadcast.Raise(10)
	local r = GaugeBus.Event.Read(self.entityId)
	note(r.Level, r.Marks[2], GaugeBus.Event.Read(EntityId()))
	note(pcall(GaugeBus.Event.Raise, self.entityId, 0.5) or pcall(GaugeBus.Event.Rase, self.entityId, 1) or pcall(GaugeBus.Event.Raise, nil, 1))
	AskBus.Connect(self, self.entityId)
	Facet.DeclareBus("Alarm", { Address = "string", Messages = { Ring = { "number", "Vector3", Returns = "boolean" } } })
	AlarmBus.Connect({ Ring = function(_, n, at) note(n, at.x, AlarmBus.GetCurrentBusId()) return true end }, "hall")
end
function T:OnAsk(question) if question == "bad" then return {} end return #question end
return T`})
	e := g.Spawn("a", gaugeType.New(), lua.New("a.lua", nil))
	if len(g.notes) != 2 || g.notes[0] != "13 b nil" || !strings.HasPrefix(g.notes[1], "false") {
		t.Errorf("notes: %q", g.notes)
	}
	g.notes = nil
	ask, _ := askBus.FirstAt(g.w, e.ID())
	reply, err := behavior.Scope{Context: g.Context()}.Call("Alarm", "Ring", "hall", 3.0, geom.V3(1, 0, 0))
	if g.expect("3 1 hall"); ask("four") != 4 || err != nil || reply.Results[0] != true {
		t.Errorf("got %v, %v, %v", ask("four"), reply, err)
	}
	if ask("bad"); len(lua.Faults(g.w)) != 1 || lua.Faults(g.w)[0].Line != 13 || g.w.Handle().Err() != nil {
		t.Errorf("a result of the wrong kind gave %v, and the world %v", lua.Faults(g.w), g.w.Handle().Err())
	}
}

const cratePrefab = `{"ContainerEntity": {"Id": "ContainerEntity", "Name": "Crate", "Components": {}},
"Entities": {"Entity_[1]": {"Id": "Entity_[1]", "Name": "Lid", "Components": {"g": {"$type": "Gauge"}}}}}`

func TestTheNamespaceFacet(t *testing.T) {
	g := newGame(t, files{"Prefabs/Crate.prefab": cratePrefab, "words.txt": "hi", "child.lua": `
return { Properties = { Boss = EntityId(), At = Vector3() }, OnActivate = function(self) note(self.Properties.Boss:IsValid(), self.Properties.At.y) end }`,
		"a.lua": script(`
	local root, ids = Facet.Spawn("prefabs/crate.prefab", { Position = Vector3(1, 2, 3), Name = "Box" }, { Gauge = { Level = 7 } })
	note(#ids, TransformBus.Event.GetWorldZ(root), GameEntityContextRequestBus.Broadcast.GetEntityName(root), Facet.Get(ids[2], "Gauge", "Level"))
	local made = Facet.Create("Made", { "Gauge" })
	Facet.Set(made, "Gauge", "Level", 4)
	note(#Facet.Query("Gauge"), Facet.Query({ "Gauge" }, { "TransformComponent" })[1] == made, GaugeBus.Event.Read(made).Level)
	Facet.Remove(made, "Gauge")
	Facet.Add(made, "LuaScript", { Script = "child.lua", Properties = { Boss = root, At = Vector3(0, 5, 0) } })
	Facet.Despawn(ids[2])
	note(Facet.Has(made, "Gauge"), Facet.Has(root), Facet.Asset("words.txt"), Facet.Setting("/None", 8))
	Facet.After("once", 0.04, function(me) note("once", me == self, select(2, Facet.Time())) end)
	Facet.Every("often", 0.03, function() note("often", Facet.Remaining("once") ~= nil) if not Facet.Remaining("once") then Facet.Cancel("often") end end)`)})
	g.run("a.lua")
	g.Step(10)
	g.expect("2 3 Box 7", "2 true 4", "true 5", "false false hi 8", "often true", "once true 3", "often false")
}

func TestTransformsTagsAndEntities(t *testing.T) {
	g := newGame(t, files{"a.lua": `
local T = {}
function T:OnActivate()
	local id = self.entityId
	TagGlobalNotificationBus.Connect(self, Crc32("Enemy"))
	local other = TagGlobalRequestBus.Event.RequestTaggedEntities(Crc32("enemy"))
	TransformNotificationBus.Connect(self, id)
	TagComponentNotificationsBus.Connect(self, other)
	EntityBus.Connect(self, other)
	TransformBus.Event.SetParent(id, other)
	TransformBus.Event.SetLocalTranslation(id, Vector3(1, 0, 0))
	TransformBus.Event.RotateAroundLocalZ(other, math.pi)
	TagComponentRequestBus.Event.AddTag(other, "Angry")
	note(TransformBus.Event.GetChildren(other)[1] == id, TagComponentRequestBus.Event.HasTag(other, Crc32("angry")), TransformBus.Event.Position(other).x)
	self.OnTransformChanged, self.OnParentChanged = function() end, function() end
	GameEntityContextRequestBus.Broadcast.DeactivateGameEntity(other)
end
function T:OnTransformChanged(_, world) note("at", Math.Round(world:GetTranslation().x)) end
function T:OnParentChanged(from, to) note("parent", from:IsValid(), to:IsValid()) end
function T:OnTagAdded(tag) note("tag", tag == Crc32("angry")) end
function T:OnEntityTagAdded() note("enemy") end
function T:OnEntityTagRemoved() note("no enemy") end
function T:OnEntityActivated() note("active") end
function T:OnEntityDeactivated() note("inactive") end
return T`})
	g.Spawn("other", tag.New("Enemy"), transform.At(geom.V3(5, 0, 0)))
	e := g.run("a.lua")
	g.healthy()
	got := strings.Join(g.notes, ", ")
	if want := "at 6, at 4, tag true, true true 5, inactive, no enemy"; !strings.HasPrefix(got, "enemy, active, ") || !strings.Contains(got, "parent false true") || !strings.HasSuffix(got, want) {
		t.Errorf("got %s", got)
	}
	e.Destroy()
}

func TestCreateHandlerConnectsIfGivenAnAddress(t *testing.T) {
	g := newGame(t, files{"a.lua": script(`note(EntityBus.CreateHandler({}, self.entityId):IsConnected(), EntityBus.CreateHandler({}):IsConnected())`)})
	g.run("a.lua")
	g.expect("true false")
}

func TestAttributesMayBeCapitalized(t *testing.T) {
	g := newGame(t, files{"a.lua": `return { Properties = { N = { default = 1, Max = 5 } }, OnActivate = function(self) note(self.Properties.N) end }`})
	g.run("a.lua", map[string]any{"N": 9})
	g.expect("5")
}

func TestTicketsSpawnAndDespawn(t *testing.T) {
	g := newGame(t, files{"Prefabs/Crate.prefab": cratePrefab, "a.lua": `
local T = { Properties = { Prefab = { default = SpawnableScriptAssetRef() } } }
function T:OnActivate()
	self.mediator = SpawnableScriptMediator()
	self.ticket = self.mediator:CreateSpawnTicket(self.Properties.Prefab)
	note(self.mediator:SpawnAndParentAndTransform(self.ticket, self.entityId, Vector3(0, 0, 5), Vector3(0, 0, 90), 2))
	SpawnableScriptNotificationsBus.Connect(self, self.ticket:GetId())
end
function T:OnSpawn(ticket, list)
	note(ticket == self.ticket, #list, TransformBus.Event.GetWorldZ(list[1]), TransformBus.Event.GetParentId(list[1]) == self.entityId)
	if not self.again then self.mediator:Despawn(ticket) end
end
function T:OnDespawn(ticket) note("gone", #Facet.Query("Gauge")) self.again = self.mediator:SpawnAndParent(ticket, self.entityId) end
return T`})
	e := g.run("a.lua", map[string]any{"Prefab": "prefabs/crate.spawnable"})
	g.run("a.lua")
	g.Step(5)
	g.expect("true", "false", "true 2 5 true", "gone 0", "true 2 0 true")
	if e.Destroy(); g.w.Count(gaugeType) != 0 {
		t.Error("a ticket's entities outlive its script")
	}
}

func TestRequire(t *testing.T) {
	g := newGame(t, files{
		"Lib/Count.lua": `note("loaded") local n = 0 return { next = function() n = n + 1 return n end }`,
		"loop.lua":      `return require("loop")`,
		"a.lua": script(`note(require("Lib.Count").next(), require("lib/count").next(), require("LIB/COUNT.lua").next())
			for _, name in ipairs({ "loop", "os", "../a", "/etc/passwd" }) do note((pcall(require, name))) end`),
	})
	g.run("a.lua")
	g.expect("loaded", "1 2 3", "false", "false", "false", "false")
}

func TestMistakesSayWhere(t *testing.T) {
	for text, want := range map[string]string{
		"\nlocal x = = 1": `a.lua:2: entity "a": syntax error near "="`,
		"if x then\n\n":   `a.lua:1: entity "a": syntax error at the end of the file`,
		"\nx = 1 // 2":    "this is Lua 5.1",
		"local T = {}":    `a.lua: entity "a": the script returns no table`,
		"\xff\xfer\x00":   "save it as UTF-8",
		"x = " + strings.Repeat("-", 1) + strings.Repeat("{", 5000) + strings.Repeat("}", 5000): "nests more than",
		script("\n\nerror('boom')"):                                    `a.lua:3: entity "a": boom`,
		script("\nHelthBus.Event.Hit()"):                               "no global or bus is named HelthBus",
		script("\nGaugeBus.Broadcast.Rase()"):                          `a.lua:2: entity "a": `,
		script("TransformBus.Event.RotateAroundLocalQ(self.entityId)"): "RotateAroundLocalY, RotateAroundLocalZ",
		script("\nVector3(1, 2)"):                                      `a.lua:2: entity "a": bad argument`,
		script("\nself:Opne(1, {})"):                                   `a.lua:2: entity "a": attempt to call Opne, which is not a function`,
		script("require('bad')"):                                       `bad.lua:2: entity "a": deep`,
		script("require('none')"):                                      `a.lua:1: entity "a": none.lua: it is not found`,
		script("local t = {} t.t = t NoteBus.Broadcast.OnNote(t)"):     "holds itself",
	} {
		g := newGame(t, files{"a.lua": text, "bad.lua": "\nerror('deep')"})
		e := g.run("a.lua")
		if faults := lua.Faults(g.w); len(faults) != 1 || !strings.Contains(faults[0].Error(), want) || e.State() != entity.Active {
			t.Errorf("%.60q:\n got %v\nwant %s", text, faults, want)
		}
	}
}

func TestAFileAsPeopleSaveItGivesTheSameWorld(t *testing.T) {
	text := "-- é\n" + ticking("self.s = [[a\nb]]\nself.n = (self.n or 0) + 1") + "\n"
	var want uint64
	for i, variant := range []string{
		text, "\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), "#!/usr/bin/lua\n" + text,
		strings.TrimSpace(text), strings.ReplaceAll(text, "é", "\xe9"), "\n\n-- more\n" + text,
	} {
		g := newGame(t, files{"a.lua": variant})
		g.run("a.lua")
		g.Step(2)
		if g.healthy(); i == 0 {
			want = g.hash()
		} else if g.hash() != want {
			t.Errorf("%q gives another hash", variant)
		}
	}
}
