package lua_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua"
	"github.com/facet-engine/facet/tick"
)

const spring = `
local Spring = { Properties = { Stiffness = 4 } }
function Spring:OnActivate()
	self.x, self.speed, self.age, self.trail = 1, 0, 0, { 0, 0, 0, 0, 0, 0, 0, 0 }
	self.tick = TickBus and TickBus.Connect(self)
end
function Spring:OnTick(deltaTime)
	%s
end
return Spring`

const swing = `
	self.speed = self.speed - self.Properties.Stiffness * self.x * deltaTime
	self.x = self.x + self.speed * deltaTime
	if math.abs(self.x) > 1 then self.x = 1 end`

// ratio runs the two in turn, and reports their medians. Each does n things.
func ratio(b *testing.B, n int, measured, base func(), baseName string) {
	var times [2][]time.Duration
	for b.Loop() {
		for i, f := range []func(){measured, base} {
			start := time.Now()
			f()
			times[i] = append(times[i], time.Since(start))
		}
	}
	report(b, n, times, baseName)
}

func report(b *testing.B, n int, times [2][]time.Duration, baseName string) {
	median := func(i int) float64 { slices.Sort(times[i]); return float64(times[i][len(times[i])/2]) / float64(n) }
	b.ReportMetric(median(0), "ns/op")
	b.ReportMetric(median(1), baseName+"-ns/op")
	b.ReportMetric(median(0)/median(1), "x-"+baseName)
}

// BenchmarkTick compares a world's tick, for each script, with a protected call of the same function in gopher-lua.
func BenchmarkTick(b *testing.B) {
	const entities = 100
	for _, c := range [][2]string{
		{"count", "self.age = self.age + deltaTime"},
		{"swing", swing},
		{"loop", "local sum = 0 for i = 1, 20 do sum = sum + i * deltaTime end self.x = sum"},
		{"list", "local trail = self.trail for i = 8, 2, -1 do trail[i] = trail[i - 1] end trail[1] = deltaTime"},
		{"pairs", "local sum = 0 for _, x in pairs(self.trail) do sum = sum + x end for _, x in pairs(self.Properties) do sum = sum + x end self.x = sum"},
		{"garbage", `self.last = { at = self.x, name = "spring " .. self.age }`},
	} {
		b.Run(c[0], func(b *testing.B) {
			text := fmt.Sprintf(spring, c[1])
			g, l := newGame(b, files{"a.lua": text}), glua.NewState()
			defer l.Close()
			must(b, l.DoString(text))
			script := l.Get(-1).(*glua.LTable)
			script.RawSetString("__index", script)
			var selves []*glua.LTable
			for range entities {
				g.run("a.lua")
				self, properties := l.CreateTable(0, 6), l.CreateTable(0, 1)
				properties.RawSetString("Stiffness", glua.LNumber(4))
				self.RawSetString("Properties", properties)
				self.Metatable, selves = script, append(selves, self)
				must(b, l.CallByParam(glua.P{Fn: script.RawGetString("OnActivate"), Protect: true}, self))
			}
			onTick, delta := script.RawGetString("OnTick"), glua.LValue(glua.LNumber(1.0/60))
			ratio(b, entities, func() { must(b, tick.Step(g.w, time.Second/60)) }, func() {
				for _, self := range selves {
					l.Push(onTick)
					l.Push(self)
					l.Push(delta)
					if err := l.PCall(2, 0, nil); err != nil {
						b.Fatal(err)
					}
				}
			}, "bare")
			g.healthy()
		})
	}
}

// BenchmarkSwap compares a swap with activating the script's entities in a world that has yet
// to read it. Both read and compile the file once.
func BenchmarkSwap(b *testing.B) {
	for _, entities := range []int{1, 1000} {
		for _, edited := range [][2]string{{"OnTick", "> 1"}, {"OnActivate", "= 1, 0"}} {
			b.Run(fmt.Sprint(entities, "/", edited[0]), func(b *testing.B) {
				text := fmt.Sprintf(spring, swing)
				versions := []string{text, edit(text, edited[1], edited[1]+"2")}
				g, other := newGame(b, files{"a.lua": text}), newGame(b, files{"a.lua": text})
				var sleepers []entity.Entity
				for range entities {
					g.run("a.lua")
					e, err := other.w.Create("a", lua.New("a.lua", nil))
					must(b, err)
					must(b, e.Init())
					sleepers = append(sleepers, e)
				}
				var times [2][]time.Duration
				for i := 1; b.Loop(); i++ {
					g.write("a.lua", versions[i%2])
					for _, e := range sleepers {
						e.Deactivate()
					}
					lua.Forget(other.w)
					start := time.Now()
					must(b, lua.Swap(g.w, "a.lua"))
					swapped := time.Now()
					for _, e := range sleepers {
						must(b, e.Activate())
					}
					times[0], times[1] = append(times[0], swapped.Sub(start)), append(times[1], time.Since(swapped))
				}
				report(b, 1, times, "activation")
				g.healthy()
				other.healthy()
			})
		}
	}
}

// BenchmarkCheckpoint saves and rewinds a thousand scripts, for each of them.
func BenchmarkCheckpoint(b *testing.B) {
	g := newGame(b, files{"a.lua": fmt.Sprintf(spring, swing)})
	for range 1000 {
		g.run("a.lua")
	}
	var c entity.Checkpoint
	ratio(b, 1000, func() { must(b, g.w.Checkpoint(&c)) }, func() { must(b, g.w.Rewind(&c)) }, "rewind")
}
