package lua

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/gems/lua/internal/maths"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
)

// library returns what every script finds in place.
var library = sync.OnceValue(func() *vm.Library {
	lib := vm.NewLibrary()
	for _, open := range []func(*vm.Library){
		maths.Open, openBasics, openFacet, openConnections, openScriptEvents, openLists,
		openEntities, openTicks, openTransforms, openTags, openSpawning, openInput,
	} {
		open(lib)
	}
	return lib
})

// A Global is a class, a namespace or a bus of O3DE's that scripts find in place.
type Global struct {
	Name string
	// Members are its functions and constants, or for a bus the requests of its Event or Broadcast.
	Members []string
	// Fields are the numbers that an object has, such as x and y.
	Fields []string
	// Class says that it can be called to make an object, which has the members as methods.
	Class bool
	Bus   bool
}

// Globals lists, by name, what the Gem adds to Lua's own library. It is for tools.
func Globals() (all []Global) {
	for name, members := range library().Members() {
		all = append(all, Global{Name: name, Members: members, Fields: library().Fields(name), Class: library().IsClass(name)})
	}
	for name, v := range views {
		all = append(all, Global{Name: name, Members: slices.Sorted(maps.Keys(v.requests)), Bus: true})
	}
	slices.SortFunc(all, func(a, b Global) int { return strings.Compare(a.Name, b.Name) })
	return all
}

func openBasics(lib *vm.Library) {
	lib.SetFuncs("_G", vm.Funcs{
		"print":  logger(slog.LevelInfo, false),
		"typeid": typeID,
		"require": func(l *lua.LState) int {
			in := running(l)
			if standard := in.Standard(l.CheckString(1)); standard != nil {
				return vm.Return(l, standard)
			}
			in.Spend(entityCost)
			file := in.module(l.CheckString(1))
			if _, err := in.program(file); err != nil && err.Line == 0 {
				in.Spend(logCost)
				l.RaiseError("%v", err)
			}
			return vm.Return(l, in.Require(file))
		},
	})
	lib.SetFuncs("math", vm.Funcs{
		"random":     random,
		"randomseed": func(*lua.LState) int { return 0 }, // the seed is the world's
	})
	lib.Namespace("Debug", vm.Funcs{
		"Log": logger(slog.LevelInfo, false), "Warning": logger(slog.LevelWarn, true),
		"Error": logger(slog.LevelError, true), "Assert": logger(slog.LevelError, true),
	}, nil)
}

// logger returns a function that logs its arguments. As in O3DE, a conditional one takes a
// condition before the text, and logs if that is false.
func logger(level slog.Level, conditional bool) lua.LGFunction {
	const longest = 16 << 10
	return func(l *lua.LState) int {
		in, args := running(l), vm.Args(l, 1)
		if conditional && len(args) > 1 {
			if lua.LVAsBool(args[0]) {
				return 0
			}
			args = args[1:]
		}
		texts := make([]string, len(args))
		for i, arg := range args {
			texts[i] = vm.Text(l, arg)
			texts[i] = texts[i][:min(len(texts[i]), longest)]
		}
		if in.acts(logCost) {
			file, line := in.Where()
			in.world.Logger().Log(context.Background(), level, strings.Join(texts, "\t"), "entity", in.Entity().Name(), "at", fmt.Sprint(file, ":", line))
		}
		return 0
	}
}

// typeID stands for a type by its name, where O3DE has a UUID.
func typeID(l *lua.LState) int {
	if data, ok := l.Get(1).(*lua.LUserData); ok {
		if class, ok := data.Value.(vm.Namespace); ok {
			return vm.Return(l, lua.LString(class.Name))
		}
	}
	return vm.Return(l, lua.LString(vm.TypeName(l.CheckAny(1))))
}

func random(l *lua.LState) int {
	in := running(l)
	source := in.random
	if in.rehearsal != nil {
		source = in.rehearsal.random
	}
	low, high := 1.0, 0.0
	switch l.GetTop() {
	case 0:
		return vm.Return(l, lua.LNumber(source.Float64()))
	case 1:
		high = math.Floor(maths.Number(l, 1))
	default:
		low, high = math.Floor(maths.Number(l, 1)), math.Floor(maths.Number(l, 2))
	}
	if !(low <= high && high-low <= 1<<54) {
		l.ArgError(l.GetTop(), "the interval is empty, or too large")
	}
	return vm.Return(l, lua.LNumber(low+float64(source.Int64N(int64(high-low)+1))))
}

func (in *instance) asset(name string) ([]byte, error) {
	if in.rehearsal.isOutside() {
		return fs.ReadFile(in.assets, name)
	}
	return in.Asset(name)
}
