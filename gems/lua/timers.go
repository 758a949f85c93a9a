package lua

import (
	"math"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/gems/lua/internal/maths"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
)

// The names of the timers that the Gem sets for a script.
const (
	ownTimers  = "(lua) "
	spawnTimer = ownTimers + "spawn"
	inputTimer = ownTimers + "input"
)

// A timer is a record of its function. Its numbers are its seconds, and 1 if it repeats.
func (in *instance) setTimer(l *lua.LState, repeats bool) int {
	name, seconds, timer := l.CheckString(1), maths.Number(l, 2), vm.Record.New(l.CheckFunction(3))
	if math.IsNaN(seconds) || strings.HasPrefix(name, ownTimers) {
		l.RaiseError("a timer needs a name of its own, and a number of seconds")
	}
	if timer.N[0] = seconds; repeats {
		timer.N[1] = 1
	}
	in.Spend(sendCost)
	in.Allocate(1 << 10)
	in.startTimer(name, timer)
	return 0
}

func (in *instance) timers() *lua.LTable {
	if in.State.Refs[stateTimers] == lua.LNil {
		in.State.Refs[stateTimers] = vm.SizedTable(0, 1)
	}
	return in.State.Refs[stateTimers].(*lua.LTable)
}

func (in *instance) timerNames() (names []string) {
	if t, ok := in.State.Refs[stateTimers].(*lua.LTable); ok {
		for _, e := range in.Entries(nil, t) {
			names = append(names, e.Key.String())
		}
	}
	return names
}

func (in *instance) startTimer(name string, timer *vm.Object) {
	const longest = 100 * 365 * 24 * 3600
	in.timers().RawSetString(name, timer.Value())
	if set := in.After; in.rehearsal == nil {
		if timer.N[1] != 0 {
			set = in.Every
		}
		set(name, time.Duration(math.Round(max(0, min(timer.N[0], longest))*1e9)), func() error { in.fire(name); return nil })
	}
}

func (in *instance) cancelTimer(name string) {
	if in.Delete(in.timers(), lua.LString(name)); in.rehearsal == nil {
		in.Cancel(name)
	}
}

func (in *instance) fire(name string) {
	in.Tidy()
	switch name {
	case spawnTimer:
		in.call(serveTickets)
	case inputTimer:
		in.hearInput()
	default:
		timer := vm.ObjectOf(in.timers().RawGetString(name))
		if timer == nil {
			return
		}
		if timer.N[1] == 0 {
			in.Delete(in.timers(), lua.LString(name))
		}
		in.call(timer.Refs[0], in.self())
	}
}
