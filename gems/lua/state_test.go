package lua_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/snapshot"
)

// busy keeps state in every place that a script can.
var busy = files{
	"Prefabs/Crate.prefab": cratePrefab,
	"lib.lua":              `local calls = 0 function string.twice(s) return s .. s end return { count = function() calls = calls + 1 return calls end }`,
	"short.lua":            script(`Facet.After("end", math.random() / 10, function() note("bye", Total) Facet.Destroy(self.entityId) end)`),
	"broken.lua":           ticking(`self.n = (self.n or 0) + 1 note("broken", self.n) assert(self.n < 12)`),
	"busy.lua": `
local lib, send = require("lib"), NoteBus.Broadcast.OnNote
local Busy, ticks = { shared = 0, Own = { n = 0 }, Properties = { Step = 1 } }, 0
local Counter = {} Counter.__index = Counter
function Counter:add(n) self.n = self.n + n return self.n end
Total, rawequal = 0, nil
Facet.DeclareBus("Ping")
function Busy:OnActivate()
	local hidden = 0
	self.bump, self.peek = function() hidden = hidden + 1 end, function() return hidden end
	self.counter, self.at, self.set, self.list = setmetatable({ n = 0 }, Counter), Vector3(0), { a = 1, b = 1, c = 1 }, {}
	self.alias, self.me, self.byObject, self.words = self.at, self, {}, ("a b c d e f g h"):rep(9, " "):gmatch("%a")
	self.mediator = SpawnableScriptMediator()
	self.ticket = self.mediator:CreateSpawnTicket(SpawnableScriptAssetRef("Prefabs/Crate.prefab"))
	self.later, self.random = coroutine.wrap(function() return "late" end), Random(7)
	local function wait(frames) for i = 1, frames do coroutine.yield(i) end end
	local function rest(frames) return wait(frames) end
	self.patrol = coroutine.create(function(laps)
		while true do
			local lap = { number = laps }
			self.skip = function() laps, lap = laps + 100, { number = -laps } end
			for name in pairs({ east = 1, west = 2 }) do
				note(name, lap.number, laps, rest(math.random(3)))
				local extra, none = coroutine.yield()
				laps = laps + extra + (none or 0)
			end
		end
	end)
	self.last = coroutine.wrap(function() return coroutine.yield() end)
	self.last()
	TickBus.Connect(self)
	EntityBus.Connect(self, self.entityId)
	SpawnableScriptNotificationsBus.Connect(self, self.ticket:GetId())
	Facet.Every("often", 0.05, function() self.Own.n = self.Own.n + 1 end)
	note("activated")
end
function Busy:OnEntityActivated() Total = Total + 1000 end
function Busy:OnSpawn(_, list) self.byObject[list[1]] = #list end
function Busy:OnTick()
	local roll = math.random(6)
	ticks, Total, Busy.shared, self.at.x = ticks + 1, Total + roll, Busy.shared + self.Properties.Step, self.at.x + 0.1
	self.bump()
	local key = ({ "a", "b", "c" })[math.random(3)]
	self.set[key] = not self.set[key] or nil
	self.byObject[{}] = ticks
	if roll == 1 then self.list[#self.list] = nil elseif roll == 2 then table.remove(self.list) else table.insert(self.list, roll) end
	if roll == 3 then Facet.Create("short", { LuaScript = { Script = "short.lua" } }) end
	if roll == 4 then self.mediator:Spawn(self.ticket) elseif ticks % 9 == 0 then self.mediator:Despawn(self.ticket) end
	if roll == 5 and self.ping then self.ping = self.ping:Disconnect()
	elseif roll == 5 then self.ping = PingBus.Connect({ Hit = function(_, n) note("hit", n, roll, self.entityId) end }) end
	if roll == 6 then Facet.After("soon", 0.04, function() PingBus.Broadcast.Hit(ticks) end) end
	if select(2, Facet.Time()) == 35 then note(self.later(), self.last("end")) end
	note(assert(coroutine.resume(self.patrol, roll)))
	if roll == 2 then self.skip() end
	local order = ""
	for k, v in pairs(self.set) do order = order .. k end
	for k, v in pairs(self.byObject) do order = order .. v end
	send(order:twice())
	note(ticks, Total, Busy.shared, self.peek(), self.counter:add(2), self.alias.x, self.me.Own.n, lib.count(), #self.list, self.words(), rawequal, {}, self.random:GetRandom())
end
return Busy`,
}

func newBusyGame(t *testing.T) *game {
	g := newGame(t, busy)
	g.run("busy.lua")
	g.run("broken.lua")
	g.run("busy.lua", map[string]any{"Step": 10})
	return g
}

// play returns the notes and the hash after each frame.
func (g *game) play(frames int) (notes []string, hashes []uint64) {
	g.notes = nil
	for range frames {
		g.Step(1)
		hashes = append(hashes, g.hash())
	}
	return g.notes, hashes
}

func (g *game) save() *snapshot.Snapshot {
	g.t.Helper()
	taken, err := snapshot.Take(g.w)
	must(g.t, err)
	var file bytes.Buffer
	must(g.t, snapshot.Write(&file, taken))
	read, err := snapshot.Read(&file)
	must(g.t, err)
	return read[0]
}

func (g *game) restore(saved *snapshot.Snapshot) {
	g.t.Helper()
	warnings, err := saved.Restore(g.w)
	if err != nil || len(warnings) > 0 {
		g.t.Fatal(err, warnings)
	}
}

func TestAReplayARestoreAndARewindGiveTheSameHash(t *testing.T) {
	const frames = 40
	first := newBusyGame(t)
	_, hashes := first.play(frames)
	if faults := lua.Faults(first.w); len(faults) != 1 || faults[0].File != "broken.lua" {
		t.Fatal(faults)
	}
	for at := 0; at < frames; at += 3 {
		g, fresh := newBusyGame(t), newGame(t, busy)
		g.Step(at) // with no checkpoint on the way
		var before entity.Checkpoint
		must(t, g.w.Checkpoint(&before))
		saved := g.save()
		notes, replayed := g.play(frames - at)
		if !slices.Equal(replayed, hashes[at:]) {
			t.Fatalf("a replay differs after frame %d", at)
		}
		for _, way := range []struct {
			name string
			g    *game
			back func()
		}{
			{"rewind", g, func() { must(t, g.w.Rewind(&before)) }},
			{"rewind of one frame", g, func() { must(t, g.w.Rewind(&before)); g.Step(1); must(t, g.w.Rewind(&before)) }},
			{"restore in place", g, func() { g.restore(saved) }},
			{"restore", fresh, func() { fresh.restore(saved) }},
		} {
			if way.back(); way.g.hash() != before.Hash() {
				t.Fatalf("a %s to frame %d changes the hash", way.name, at)
			}
			if again, hashed := way.g.play(frames - at); !slices.Equal(again, notes) || !slices.Equal(hashed, replayed) {
				t.Fatalf("after a %s to frame %d:\n%q\nand at first:\n%q", way.name, at, again, notes)
			}
		}
	}
}

func TestTheHashCoversEachPlace(t *testing.T) {
	for _, change := range []string{"self.n = n", "Global = n", "T.n = n", "hidden = n", "math.n = n", "self.v.x = n", "self.Properties.n = n"} {
		var hashes [2]uint64
		for i := range hashes {
			g := newGame(t, files{"a.lua": "local hidden " + script("self.v = Vector3() AskBus.Connect({ OnAsk = function(_, q) local n = #q "+change+" end })")})
			ask, _ := askBus.FirstAt(g.w, g.run("a.lua").ID())
			ask(strings.Repeat("x", i))
			g.healthy()
			hashes[i] = g.hash()
		}
		if hashes[0] == hashes[1] {
			t.Errorf("%s is not in the hash", change)
		}
	}
}

func TestATransientScriptTouchesNothingThatIsSaved(t *testing.T) {
	g := newGame(t, files{"a.lua": ticking("N = (N or 0) + 1 self.r = math.random() note(N)")})
	g.Spawn("hud", lua.New("a.lua", nil), entity.TransientType.New())
	var before entity.Checkpoint
	must(t, g.w.Checkpoint(&before))
	g.Step(2)
	must(t, g.w.Rewind(&before))
	g.Step(1)
	g.expect("1", "2", "3")
	idle := newGame(t, nil)
	if idle.Step(1); idle.hash() != g.hash() {
		t.Error("it is in the hash")
	}
}

func TestWhatCannotBeKeptIsReported(t *testing.T) {
	g := newGame(t, files{"a.lua": script("self.peer = GaugeBus.Event.Peer(self.entityId)")})
	g.Spawn("a", gaugeType.New(), lua.New("a.lua", nil))
	var before entity.Checkpoint
	must(t, g.w.Checkpoint(&before))
	_, err := snapshot.Take(g.w)
	if incomplete, ok := errors.AsType[*snapshot.IncompleteError](err); !ok || !strings.Contains(err.Error(), "*int") {
		t.Fatalf("Take gave %v", err)
	} else if _, err := incomplete.Partial.Restore(newGame(t, files{"a.lua": string(g.files["a.lua"].Data)}).w); !errors.Is(err, snapshot.ErrLoss) {
		t.Errorf("Restore gave %v", err)
	}
	if err := g.w.Rewind(&before); !errors.Is(err, lua.LostState) {
		t.Errorf("Rewind gave %v", err)
	}
}

func TestASnapshotOpensWithAnEditedScript(t *testing.T) {
	version := func(step, more string) files {
		return files{"a.lua": "local n, STEP = 0, " + step + "\n" + script(`
			self.n = 0 Facet.Every("t", 0, function() n, self.n = n + STEP, self.n + 1 note(n, self.n) end) `+more)}
	}
	g := newGame(t, version("1", "self.old = function() end"))
	g.run("a.lua")
	g.Step(2)
	saved := g.save()

	edited := newGame(t, version("10", "self.old = function() return 1 end"))
	edited.restore(saved)
	edited.Step(1)
	edited.expect("12 3")
	edited.restore(edited.save())

	for _, texts := range []files{version("1", ""), {"a.lua": "broken ("}, nil} {
		if _, err := saved.Restore(newGame(t, texts).w); !errors.Is(err, snapshot.ErrLoss) {
			t.Errorf("with %q: %v", texts, err)
		}
	}
}

func TestASuspendedCoroutineFollowsEditsOfItsConstants(t *testing.T) {
	text := `local T = {}
function T:Patrol() local n = 0 while true do n = n + 1 note("old", n) coroutine.yield() end end
function T:OnActivate() self.go = coroutine.wrap(self.Patrol) Facet.Every("t", 0, function() self:go() end) end
return T`
	g := newGame(t, files{"a.lua": text})
	g.run("a.lua")
	g.Step(1)
	saved, tuned, rewritten := g.save(), edit(text, "old", "new"), edit(text, "n = n + 1", "n = n + 1 n = n * 2")
	g.swap("a.lua", tuned)
	g.restore(g.save())
	g.Step(1)
	g.expect("old 1", "new 2")

	later := newGame(t, files{"a.lua": tuned})
	later.restore(saved)
	later.Step(1)
	later.expect("new 2")

	if _, err := saved.Restore(newGame(t, files{"a.lua": rewritten}).w); !errors.Is(err, snapshot.ErrLoss) || !strings.Contains(err.Error(), "T.Patrol") {
		t.Errorf("a restore into other code gave %v", err)
	}
	g.swap("a.lua", rewritten)
	g.Step(1)
	g.expect("new 3")
	if _, err := snapshot.Take(g.w); !errors.Is(err, snapshot.ErrUnsaved) || !strings.Contains(err.Error(), "a.lua:2") {
		t.Errorf("with a coroutine in the old code, Take gave %v", err)
	}
}

func TestACoroutineThatUsesVarargsIsNotSavedInSilence(t *testing.T) {
	g := newGame(t, files{"a.lua": script("self.go = coroutine.wrap(function(...)\ncoroutine.yield() return ... end) self.go(1)")})
	g.run("a.lua")
	if _, err := snapshot.Take(g.w); !errors.Is(err, snapshot.ErrUnsaved) || !strings.Contains(err.Error(), "a.lua:2") {
		t.Errorf("Take gave %v", err)
	}
}

func TestAnErrorsTextHoldsNoAddress(t *testing.T) {
	g := newGame(t, files{"a.lua": script("note(select(2, pcall(function() self.none[self.entityId] = 1 end)))")})
	g.run("a.lua")
	g.expect("a.lua:1: attempt to index a non-table object(nil) with key 'userdata'")
}

func TestValuesThatTheGameSetsWaitForAnActivationAfterARewindToo(t *testing.T) {
	g := newGame(t, files{"a.lua": edit(ticking("note(self.Properties.N)"), "T = {}", "T = { Properties = { N = 1 } }")})
	e := g.run("a.lua")
	lua.Type.Get(e).Properties.JSON = `{"N": 2}`
	var before entity.Checkpoint
	must(t, g.w.Checkpoint(&before))
	must(t, g.w.Rewind(&before))
	g.Step(1)
	e.Deactivate()
	must(t, e.Activate())
	g.Step(1)
	g.expect("1", "2")
}

func TestASnapshotOfStoppedScriptsOpensWithTheirFilesMended(t *testing.T) {
	g := newGame(t, files{"a.lua": ticking("self.n = 5 error('no')"), "b.lua": "("})
	g.run("a.lua")
	g.run("b.lua")
	g.Step(1)
	mended := newGame(t, files{"a.lua": ticking("note(self.n)"), "b.lua": script("note('b')")})
	mended.restore(g.save())
	mended.Step(2)
	mended.expect("b", "5")
}

func TestASnapshotOpensWithAScriptAndItsModuleBothEdited(t *testing.T) {
	version := func(n string) files {
		return files{"a.lua": "local n = require('z').get() + " + n + " " + ticking("note(n)"), "z.lua": "return { get = function() return " + n + " end }"}
	}
	g, edited := newGame(t, version("1")), newGame(t, version("2"))
	g.run("a.lua")
	edited.restore(g.save())
	edited.Step(1)
	edited.expect("4")
}

func TestConnectionsComeBackAsTheyWere(t *testing.T) {
	g := newGame(t, files{
		"other.lua": ticking("note('other')"),
		"a.lua": script(`
			local early = TickBus.Connect({}, nil, TickOrder.First)
			TickBus.Connect({ OnTick = function() note("a") end }, nil, TickOrder.Last)
			early:Disconnect()
			AskBus.Connect({ OnAsk = function() self.asked = (self.asked or 0) + 1 return self.asked end }, Facet.Query("Gauge")[1])`),
	})
	g.run("other.lua")
	target := g.Spawn("target", gaugeType.New())
	g.run("a.lua")
	// It asks each time that it starts, and so during a restore too.
	g.Spawn("asker", askerType.With(asker{target.ID()}))
	var before entity.Checkpoint
	must(t, g.w.Checkpoint(&before))
	saved := g.save()
	for _, back := range []func(){func() { must(t, g.w.Rewind(&before)) }, func() { g.restore(saved) }} {
		target.Destroy()
		if back(); g.hash() != before.Hash() {
			t.Error("the hash differs")
		}
		g.Step(1)
		g.expect("a", "other")
		if ask, ok := askBus.FirstAt(g.w, target.ID()); !ok || ask("") != 2 {
			t.Error("the handler at the entity that came back is missing, or has other state")
		}
	}
}

func TestACoroutineMayWaitInsideAnExpression(t *testing.T) {
	texts := files{"a.lua": ticking(`
		self.talk = self.talk or coroutine.wrap(function()
			local said, key, ask = {}, "k", coroutine.yield
			said[key] = "<" .. ({ [ask()] = ask() })[2] .. ">"
			note(said.k)
		end)
		self.talk(select(2, Facet.Time()))`)}
	g := newGame(t, texts)
	g.run("a.lua")
	for range 2 {
		g.Step(1)
		fresh := newGame(t, texts)
		if fresh.restore(g.save()); fresh.hash() != g.hash() {
			t.Error("the restored world has another hash")
		}
		g = fresh
	}
	g.Step(1)
	g.expect("<3>")
}
