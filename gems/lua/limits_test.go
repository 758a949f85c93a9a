package lua_test

import (
	"strings"
	"testing"

	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/gemtest"
)

var tight = gemtest.Options{Settings: map[string]any{"/Lua/Instructions": 200_000, "/Lua/MemoryMiB": 2}}

func TestRunawaysAreStoppedAlone(t *testing.T) {
	const loop, deep, large = "instructions", "recursion|stack overflow", "MiB"
	for body, want := range map[string]string{
		"while true do end":                                         loop,
		"::top:: goto top":                                          loop,
		"local function f() return f() end f()":                     loop,
		"while true do pcall(function() while true do end end) end": loop,
		"return xpcall(function() while true do end end, function() while true do end end)": loop,
		"while true do pcall(error) end":                                                       loop,
		"coroutine.resume(coroutine.create(function() while true do end end))":                 loop,
		"coroutine.wrap(function() coroutine.wrap(function() repeat until false end)() end)()": loop,
		"table.sort({ 1, 2 }, function() while true do end end)":                               loop,
		"tostring(setmetatable({}, { __tostring = function() while true do end end }))":        loop,
		`("a"):rep(999):find(".-.-.-.-.-b")`:                                                   loop,
		"local t = { [9000] = 1 } while true do unpack(t) end":                                 loop,
		"local n = 0 while true do n = _G[n .. ''] or n + 1 end":                               loop,
		"while true do Facet.Create('x') end":                                                  loop,
		"while true do AskBus.Broadcast.OnAsk('x') end":                                        loop,

		"local function f() return 1 + f() end f()":                                                                              deep,
		"local function f() pcall(f) end f()":                                                                                    deep,
		"local function f() coroutine.wrap(f)() end f()":                                                                         large + "|" + deep,
		"local t = setmetatable({}, { __index = function(t, k) return t[k].x end }) return t.x":                                  deep,
		"AskBus.Connect({ OnAsk = function() AskBus.Event.OnAsk(self.entityId, '') end }) AskBus.Event.OnAsk(self.entityId, '')": deep,

		`local s = "x" while true do s = s .. s end`:                                                            large,
		`self.s = (self.s or "x"):rep(2)`:                                                                       large,
		`self.s = string.rep("x", 1e12)`:                                                                        large,
		`self.s = (self.s or "x"):gsub("^.*", "%0%0%0%0")`:                                                      large + "|" + loop,
		`self.s = table.concat({ self.s or "x", self.s or "x" })`:                                               large,
		`self.s = ("%s%s"):format(self.s or "x", self.s or "x")`:                                                large,
		`self[#self + 1] = ("x"):rep(100000)`:                                                                   large,
		"for i = 1, 5000 do table.insert(self, i) end":                                                          large,
		`for i = 1, 1000 do self[math.random() .. ""] = true end`:                                               large,
		"for i = 1, 1000 do self.head = { next = self.head } end":                                               large,
		"for i = 1, 1000 do local f = self.f local function g() return f end self.f = g end":                    large,
		"for i = 1, 2 do local i = 900000 self[i] = 1 end":                                                      large,
		"for i = 1, 2 do i = 900000 self[i] = 1 end":                                                            large,
		"self.t = { [1000000] = 1 }":                                                                            large,
		"self.list = self.list or vector_float() self.list:Resize(#self.list + 9000)":                           large,
		"for i = 1, 20 do self[#self + 1] = coroutine.create(print) end":                                        large,
		"Hoard = Hoard or {} for i = 1, 1000 do Hoard[#Hoard + 1] = {} end":                                     large,
		"T.hoard = T.hoard or {} for i = 1, 1000 do table.insert(T.hoard, {}) end":                              large,
		"for i = 1, 100 do Facet.Create('x') end":                                                               "entities",
		"for i = 1, 50 do Facet.Spawn('Crate.prefab') end":                                                      "entities",
		"local m = SpawnableScriptMediator() for i = 1, 50 do m:Spawn(m:CreateSpawnTicket('Crate.prefab')) end": "entities",
		"local t = {} while true do t[#t + 1] = {} end":                                                         large,
	} {
		t.Run(body, func(t *testing.T) {
			t.Parallel()
			g := newGameWith(t, tight, files{
				"wild.lua":     ticking("local _\n" + "do " + body + " end"),
				"Crate.prefab": cratePrefab,
				"tame.lua":     ticking("for i = 1, 300 do local t = { i } end note()"),
			})
			g.run("tame.lua")
			wild := g.run("wild.lua")
			frames := 0
			for ; frames < 100 && len(lua.Faults(g.w)) == 0; frames++ {
				g.Step(1)
			}
			g.Step(20)
			faults := lua.Faults(g.w)
			if len(faults) != 1 || len(g.notes) != frames+20 {
				t.Fatalf("the other script ticked %d times of %d; faults: %v", len(g.notes), frames+20, faults)
			}
			f, named := faults[0], false
			for word := range strings.SplitSeq(want, "|") {
				named = named || strings.Contains(f.Message, word)
			}
			if f.File != "wild.lua" || f.Line != 2 || f.Entity != wild || !named {
				t.Errorf("got %v, want %s at wild.lua:2", f, want)
			}
		})
	}
}

func TestACallerOutlivesAHandlersEndlessLoop(t *testing.T) {
	g := newGameWith(t, tight, files{
		"wild.lua":   script("AskBus.Connect({ OnAsk = function() while true do end end })"),
		"caller.lua": script(`local n = 0 local function count() n = n + 1 end AskBus.Broadcast.OnAsk("") count() note(n)`),
	})
	wild := g.run("wild.lua")
	g.run("caller.lua")
	if faults := lua.Faults(g.w); len(faults) != 1 || faults[0].Entity != wild {
		t.Errorf("faults: %v", faults)
	}
	g.expectNotes("1")
}

func TestScriptsThatSpawnThemselvesAreStopped(t *testing.T) {
	g := newGameWith(t, tight, files{"a.lua": script(`for i = 1, 2 do Facet.Create("a", { LuaScript = { Script = "a.lua" } }) end`)})
	g.run("a.lua")
	if g.Step(1); len(lua.Faults(g.w)) == 0 {
		t.Error("none was stopped")
	}
	for e := range g.w.Entities() {
		e.Destroy()
	}
}

func TestAScriptThatDoublesInEachTickIsStopped(t *testing.T) {
	for body, want := range map[string]string{
		`Facet.Create("a", { LuaScript = { Script = "a.lua" } })`: "entities",
		`TickBus.Connect({ OnTick = T.OnTick })`:                  "connections",
	} {
		g := newGameWith(t, gemtest.Options{Settings: map[string]any{"/Lua/MemoryMiB": 16}}, files{
			"a.lua": ticking(body), "b.lua": ticking(`for i = 1, 1000 do Facet.Destroy(Facet.Create("b")) end`),
		})
		g.run("a.lua")
		g.run("b.lua")
		g.Step(16)
		faults := lua.Faults(g.w)
		if len(faults) == 0 || g.w.Len() > 17000 {
			t.Errorf("%s: %d entities, and %d stopped", body, g.w.Len(), len(faults))
		}
		for _, f := range faults {
			if f.File != "a.lua" || f.Line != 1 || !strings.Contains(f.Message, want) {
				t.Fatal(f)
			}
		}
	}
}

func TestLongListsAreWorkedThroughInOneCall(t *testing.T) {
	g := newGame(t, files{"a.lua": script(`
		local t, n = {}, 0
		local function fill(size) for i = 1, size do t[#t + 1] = i end end
		fill(100000)
		for _ in next, t do n = n + 1 end
		while #t > 0 do t[#t] = nil end
		fill(100000)
		for i = 1, #t do t[i] = nil end
		fill(20000)
		while next(t) do n = n + 1; table.remove(t, 1) end
		note(n)`)})
	g.run("a.lua")
	g.expect("120000")
}

func TestManyScriptsThatEachGrowALittleAreStopped(t *testing.T) {
	g := newGameWith(t, tight, files{"a.lua": ticking(`self[#self + 1] = ("x"):rep(20000)`)})
	for range 40 {
		g.run("a.lua")
	}
	if g.Step(30); len(lua.Faults(g.w)) == 0 { // each is still far below its own limit
		t.Error("none was stopped")
	}
}

func TestAllThatFillASharedTableAreStopped(t *testing.T) {
	g := newGameWith(t, tight, files{"a.lua": ticking(`T[#T + 1] = ("x"):rep(50000)`)})
	for range 3 {
		g.run("a.lua")
	}
	if g.Step(30); len(lua.Faults(g.w)) != 3 {
		t.Errorf("faults: %v", lua.Faults(g.w))
	}
}

func TestWhatAScriptLetsGoOfIsFreed(t *testing.T) {
	g := newGameWith(t, tight, files{"a.lua": ticking(`
		self.n, self.recent, self.big = self.n or 0, self.recent or {}, self.big or ("x"):rep(500000)
		for i = 1, 500 do
			self.n = self.n + 1
			self.recent["key" .. self.n], self.recent["key" .. self.n - 1] = self.big, nil
			self[i], self.last = self.big, { [EntityId(self.n)] = tostring({}) }
		end`)})
	g.run("a.lua")
	g.Step(20)
	before := liveBytes()
	g.Step(100)
	if g.healthy(); liveBytes()-before > 2<<20 {
		t.Error("the heap grew by", liveBytes()-before)
	}
}
