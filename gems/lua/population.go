package lua

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
)

// The entities that one file's components have spawned are counted together, since a script
// that spawns itself spreads them over many. The count is saved, so it keeps only a sample.
const (
	sampleOneIn = 61      // a prime, so as not to keep step with a script's pattern
	entitySize  = 1 << 10 // what each counts for against the limit on memory
	// spawnedBy, with a file, is the key of a record in the machine's shared table. That
	// holds the sample, and the number spawned since it last grew.
	spawnedBy = "spawned by "
)

// checkPopulation stops a script that is about to spawn, if too many of its entities live.
func (in *instance) checkPopulation() {
	most := in.Limits.Memory / entitySize
	if sample := vm.ObjectOf(in.Shared.RawGetString(spawnedBy + in.File)); sample != nil && len(sample.Refs)*sampleOneIn > most {
		if sample.Refs = slices.DeleteFunc(sample.Refs, in.isGone); len(sample.Refs)*sampleOneIn > most {
			in.Overgrown("more than %d entities that this script has spawned are alive; destroy those that it no longer needs", most)
		}
	}
}

func (in *instance) countSpawned(ids ...entity.ID) {
	sample := vm.ObjectOf(in.Shared.RawGetString(spawnedBy + in.File))
	if sample == nil {
		sample = vm.Record.New()
		in.Shared.RawSetString(spawnedBy+in.File, sample.Value())
	}
	for _, id := range ids {
		if sample.N[0]++; sample.N[0] == sampleOneIn {
			sample.N[0], sample.Refs = 0, append(slices.DeleteFunc(sample.Refs, in.isGone), in.id(id))
		}
	}
}

// isGone reports whether v is the id of an entity that has been destroyed.
func (r *runtime) isGone(v lua.LValue) bool {
	id, ok := vm.IDOf(v)
	return ok && !r.world.Entity(entity.ID(id)).Alive()
}
