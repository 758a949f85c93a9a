package lua_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/tick"
)

const door = `
local Door = { Properties = { Speed = 1, Size = 1, Worn = 1 }, Sounds = { open = "creak" }, opened = 0 }
local STEP, calls, lib = 1, 0, require("lib")
Limit, Visits = 5, 0
local function word() return "old" end
function Door:OnActivate()
	note("activate")
	Facet.Create("Hinge", { "Gauge" })
	local own = 0
	self.n, self.Properties.Worn = 0, 7
	self.tick = TickBus.Connect(self)
	Facet.Every("timer", 0, function() own = own + 1 self.said = "first " .. own end)
end
function Door:OnTick()
	self.n, calls, Visits, Door.opened = self.n + STEP, calls + 1, Visits + 1, Door.opened + 1
	local p = self.Properties
	note(word(), self.n, calls, Visits, Door.opened, Limit, self.said, self.Sounds.open, p.Speed, p.Size, p.Worn, lib.name(), self.Extra)
end
function Door:Extra() end
return Door`

func edit(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func newDoor(t *testing.T) *game {
	g := newGame(t, files{"door.lua": edit(door, ", self.Extra)", ", self.Extra ~= nil)"), "lib.lua": `return { name = function() return "a" end }`})
	g.run("door.lua", map[string]any{"Size": 3})
	g.Step(1)
	g.expect("activate", "old 1 1 1 1 5 first 1 creak 1 3 7 a true")
	return g
}

func TestASwapTakesTheEditsAndKeepsTheState(t *testing.T) {
	g := newDoor(t)
	var before entity.Checkpoint
	must(t, g.w.Checkpoint(&before))
	g.swap("door.lua", edit(door, "old", "new", "STEP, calls, lib = 1", "STEP, calls, lib = 10", "= 5, 0", "= 6, 0", "first", "second",
		"creak", "bang", "Speed = 1, Size = 1, Worn = 1", "Speed = 2, Size = 2, Worn = 2", "function Door:Extra() end", ""))
	g.swap("lib.lua", `return { name = function() return "b" end }`)
	const want = "new 11 2 2 2 6 second 2 bang 2 3 7 b nil"
	g.Step(1)
	g.expect(want)
	hash := g.hash()

	must(t, g.w.Rewind(&before))
	g.Step(1)
	if g.expect(want); g.hash() != hash || g.w.Count(gaugeType) != 1 {
		t.Errorf("after a rewind past the swap, the hash differs or there are %d hinges", g.w.Count(gaugeType))
	}
}

func TestASwapAddsWhatIsNewInOnActivate(t *testing.T) {
	g := newGame(t, files{"a.lua": `local T, starts = {}, 0
function T:OnActivate()
	starts, self.n, self.fuse = starts + 1, 0, true
	Facet.Every("old", 0, function() self.n, self.fuse = self.n + 1, nil end)
	AskBus.Connect(self)
end
return T`})
	e := g.run("a.lua")
	g.Step(2)
	g.swap("a.lua", `local T, starts = {}, 0
function T:OnActivate()
	starts, self.n, self.fuse, self.speed = starts + 1, 100, true, TransformBus.Event.GetWorldUniformScale(self.entityId)
	note("again")
	self.tick = TickBus.Connect(self)
	Facet.After("new", 0, function() self.n = self.n + 10 end)
end
function T:OnTick() note(starts, self.n, self.fuse, self.speed) self.tick:Disconnect() end
return T`)
	g.Step(3)
	if g.expect("1 12 nil 1"); askBus.LenAt(g.w, e.ID()) != 0 || len(tick.Timers(g.w)) != 0 {
		t.Errorf("what the edit removed goes on: %v", tick.Timers(g.w))
	}
}

func TestABrokenScriptLeavesTheOldOneRunning(t *testing.T) {
	for _, broken := range []string{
		"", "function (", edit(door, "return Door", ""), edit(door, "return Door", "Limit, lib.name = 0, nil error('no')"),
		edit(door, "return Door", "while true do end"), edit(door, `note("activate")`, "Visits = 50 self.a.b = 1"),
	} {
		g := newDoor(t)
		hash := g.hash()
		g.write("door.lua", broken)
		if err := lua.Swap(g.w, "door.lua"); err == nil || !strings.HasPrefix(err.Error(), "door.lua") || g.hash() != hash {
			t.Errorf("%q gave %v, or changed the state", broken, err)
		}
		g.restore(g.save())
		g.Step(1)
		g.expect("old 2 2 2 2 5 first 2 creak 1 3 7 a true")
	}
}

func TestSavingAScriptStartsWhatItHadStopped(t *testing.T) {
	counting := func(check string) string { return ticking("self.n = (self.n or 0) + 1 " + check + " note(self.n)") }
	g := newGame(t, files{"a.lua": counting("assert(self.n < 2)"), "syntax.lua": "(", "needs.lua": script("note(require('later'))")})
	for _, name := range []string{"a.lua", "syntax.lua", "needs.lua", "missing.lua"} {
		g.run(name)
	}
	g.Step(5)
	for _, file := range [][2]string{
		{"a.lua", counting("")}, {"syntax.lua", script("note('syntax')")}, {"later.lua", "return 'needs'"}, {"missing.lua", script("note('missing')")},
	} {
		g.write(file[0], file[1])
		for h := range gem.AssetBus.All(g.w) {
			h(file[0])
		}
	}
	g.Step(1)
	g.expect("1", "syntax", "needs", "missing", "3")
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAThousandSwapsLeakNothing(t *testing.T) {
	g := newDoor(t)
	swaps := 0
	measure := func(more int) string {
		for range more {
			swaps++
			g.swap("door.lua", edit(door, "first", fmt.Sprint("v", swaps), ", self.Extra)", ")"))
			g.Step(1)
			g.notes = nil
		}
		return fmt.Sprint(g.w.Buses(), tick.Timers(g.w), g.w.Len(), runtime.NumGoroutine())
	}
	before, bytes := measure(50), liveBytes()
	if after, grown := measure(1000), liveBytes()-bytes; after != before || grown > 16<<10 {
		t.Errorf("%s became %s, and the heap grew by %d bytes", before, after, grown)
	}
	g.Step(1)
	g.expect("old 1052 1052 1052 1052 5 v1050 1052 creak 1 3 7 a")
}

func TestASwapEditsTheTableThatTheTextNames(t *testing.T) {
	text := "local states = { idle = { speed = 1 }, run = { speed = 5 } } local current = states.idle " +
		ticking("note(current.speed, states.idle.speed) current = states.run")
	g := newGame(t, files{"a.lua": text})
	g.run("a.lua")
	g.Step(1)
	for _, speeds := range [][2]string{{"2", "6"}, {"3", "7"}} {
		g.swap("a.lua", edit(text, "= 1", "= "+speeds[0], "= 5", "= "+speeds[1]))
		g.Step(1)
	}
	g.expect("1 1", "6 2", "7 3")
}

func TestACoroutineFollowsAConstantThatNowEqualsAnother(t *testing.T) {
	text := ticking(`self.co = self.co or coroutine.wrap(function() local n = 0 while true do n = n + 1 note(n * 5) coroutine.yield() end end) self.co()`)
	g := newGame(t, files{"a.lua": text})
	g.run("a.lua")
	g.Step(1)
	g.swap("a.lua", strings.Replace(text, "* 5", "* 1", 1))
	g.restore(g.save())
	g.Step(1)
	g.expect("5", "2")
}
