package lua

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/gems/lua/internal/stored"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/settings"
)

// readLimits reads the setting /Lua.
func readLimits(from *settings.Registry) (vm.Limits, error) {
	c := struct{ Instructions, MemoryMiB int }{10_000_000, 64}
	err := from.Decode("/Lua", &c)
	if err == nil && (c.Instructions < 1000 || c.Instructions > 1e9 || c.MemoryMiB < 1 || c.MemoryMiB > 1024) {
		err = fmt.Errorf("the setting /Lua has Instructions %d and MemoryMiB %d; give 1000 to 1000000000, and 1 to 1024", c.Instructions, c.MemoryMiB)
	}
	return vm.Limits{Instructions: c.Instructions, Memory: c.MemoryMiB << 20}, err
}

// A runtime is a machine, and the components that run in it.
type runtime struct {
	*vm.Machine
	*sources
	world  *entity.World
	random *rand.Rand

	instances map[entity.Context]*instance
	byState   map[*vm.Object]*instance
	// waiting holds the saved states of the components that a restore has yet to activate.
	waiting map[image.Owner]*vm.Object
	// ran says that code has run since the last load.
	ran bool

	rehearsal *rehearsal // if set, scripts do not change the world
	heard     *vm.Object // the connection whose handler is running
	frame     frameArguments
	parsed    map[string]stored.Object // properties that name no entity, by their text
	warned    map[string]bool
	// absent holds the globals that named no bus in one frame, since a failed search is slow.
	absent   map[string]bool
	absentIn uint64
}

func newRuntime(w *entity.World, from *sources, limits vm.Limits, random *rand.Rand) *runtime {
	r := &runtime{
		sources: from, world: w, random: random, instances: map[entity.Context]*instance{}, byState: map[*vm.Object]*instance{},
		parsed: map[string]stored.Object{}, warned: map[string]bool{},
	}
	r.Machine = vm.New(library(), r, limits)
	return r
}

// running returns the component whose code has called a function.
func running(l *lua.LState) *instance { return vm.Of(l).Owner().Host.(*instance) }

// Program implements [vm.Host].
func (r *runtime) Program(file string) (*vm.Program, *vm.Error) { return r.program(file) }

// Owners implements [vm.Host].
func (r *runtime) Owners() []*vm.Owner { return ownersOf(r.sorted()) }

func ownersOf(instances []*instance) []*vm.Owner {
	owners := make([]*vm.Owner, len(instances))
	for i, in := range instances {
		owners[i] = &in.Owner
	}
	return owners
}

func (r *runtime) sorted() []*instance {
	return slices.SortedFunc(maps.Values(r.instances), func(a, b *instance) int { return compareOwners(a.key, b.key) })
}

func compareOwners(a, b image.Owner) int {
	return cmp.Or(cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Context, b.Context))
}

func (r *runtime) activate(ctx entity.Context, c *Component) {
	in := r.newInstance(ctx, c)
	r.instances[ctx] = in
	if state := r.waiting[in.key]; state != nil {
		delete(r.waiting, in.key)
		in.resume(state)
		in.ResumeAll(func(name string) error { in.fire(name); return nil })
	} else {
		in.start()
	}
}

func (r *runtime) deactivate(ctx entity.Context) {
	in := r.instances[ctx]
	if in == nil {
		return
	}
	if !in.saved || !ctx.Restoring() { // a rewind puts back the state, and all that the script has spawned
		in.stop()
	}
	delete(r.instances, ctx)
	delete(r.byState, in.State)
}

// warn logs each message once.
func (r *runtime) warn(in *instance, format string, args ...any) {
	const most = 1000
	if message := fmt.Sprintf(format, args...); !r.warned[message] && len(r.warned) < most {
		r.warned[message] = true
		in.Logger().Warn(message)
	}
}
