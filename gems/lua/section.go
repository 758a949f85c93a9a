package lua

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/entity/image"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/lua/internal/vm"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/tick"
)

// LostState is the problem of something that a script held and that cannot be brought back.
const LostState problem.Code = "lost_script_state"

var section = entity.DefineSection(entity.Descriptor{Name: "LuaScripts", UUID: "{9A41D7E3-26B8-4C05-8F7A-E1C3B5026D94}"}, newScripts)

// scripts is the Gem's part of one world.
type scripts struct {
	world   *entity.World
	sources *sources
	// Transient components have a machine of their own, so that they cannot reach what is saved.
	// Each is nil until it is needed.
	kept, transient *runtime
	loadErr         error
}

// savedScripts is all that the scripts of saved components hold.
type savedScripts struct {
	Owners []savedOwner
	Heap   string
	// Lost tells what the heap lacks.
	Lost []string

	meter vm.Meter
}

type savedOwner struct {
	Owner image.Owner
	// Edited says that the game has changed the component's values, which wait for its next activation.
	Edited bool
}

// Unsaved has a snapshot refused while it would lack something.
func (s *savedScripts) Unsaved() error {
	if len(s.Lost) == 0 {
		return nil
	}
	return errors.New(s.Lost[0] + "; " + lostCure)
}

const lostCure = "have the script let go of it before the world is saved"

func newScripts(w *entity.World) *scripts {
	return &scripts{world: w, sources: newSources(gem.HostOf(w).Assets)}
}

func runtimeOf(ctx entity.Context) *runtime {
	s := section.Get(ctx.World())
	if _, saved := ctx.Owner(); saved {
		return s.start(&s.kept, ctx.World().Rand())
	}
	return s.start(&s.transient, rand.New(rand.NewPCG(1, 1))) // drawing from the world's would change what is saved
}

func (s *scripts) start(r **runtime, random *rand.Rand) *runtime {
	if *r != nil {
		return *r
	}
	limits, _ := readLimits(gem.HostOf(s.world).Settings) // the Gem would not have loaded
	*r = newRuntime(s.world, s.sources, limits, random)
	return *r
}

func (s *scripts) runtimes() (all []*runtime) {
	for _, r := range []*runtime{s.kept, s.transient} {
		if r != nil {
			all = append(all, r)
		}
	}
	return all
}

// Save implements [entity.Saver].
func (s *scripts) Save(into *savedScripts) {
	into.Owners, into.Lost = into.Owners[:0], into.Lost[:0]
	r := s.kept
	if r == nil || len(r.instances) == 0 && len(r.Files()) == 0 {
		into.Heap = ""
		return
	}
	instances := r.sorted()
	for _, in := range instances {
		script, properties := in.edited()
		into.Owners = append(into.Owners, savedOwner{in.key, script || properties})
	}
	data, lost := r.Save(ownersOf(instances))
	if into.meter = r.Meter; string(data) != into.Heap {
		into.Heap = string(data)
	}
	for _, e := range lost {
		into.Lost = append(into.Lost, e.Error())
	}
}

// Load implements [entity.Saver].
func (s *scripts) Load(from *savedScripts) {
	if s.loadErr = nil; s.kept == nil && from.Heap == "" {
		return
	}
	r := s.start(&s.kept, s.world.Rand())
	states, err := r.Load(from.Heap, len(from.Owners))
	r.Meter, r.waiting, r.frame, r.absent = from.meter, map[image.Owner]*vm.Object{}, frameArguments{}, nil
	for i, state := range states {
		if len(state.Refs) == stateRefs {
			r.waiting[from.Owners[i].Owner] = state
		}
	}
	s.loadErr = errors.Join(err, r.declareAgain())
	for _, in := range r.sorted() { // those that a rewind does not restart
		if state := r.waiting[in.key]; state != nil {
			delete(r.waiting, in.key)
			in.resume(state)
		}
	}
	r.ran = false
}

// Restored brings the scripts up to date with their files, and reports what is lost.
func (s *scripts) Restored(from *savedScripts) (problems problem.List) {
	r := s.kept
	if r == nil {
		return nil
	}
	if r.ran && len(r.waiting)+len(r.instances) == len(from.Owners) { // a component asked a script something as it started
		s.Load(from)
	}
	r.waiting = nil
	lose := func(message, cure string) {
		problems = append(problems, &problem.Problem{Code: LostState, Message: message, Cure: cure})
	}
	if s.loadErr != nil {
		lose(s.loadErr.Error(), "use another copy, or an earlier snapshot")
	}
	for _, err := range r.followEdits(len(from.Lost) > 0) {
		lose(fmt.Sprint("a saved script cannot go on: ", err), "correct the file, or put back what it lacks")
	}
	for _, text := range from.Lost {
		lose(text+", which could not be saved", lostCure)
	}
	for _, in := range r.sorted() {
		i, found := slices.BinarySearchFunc(from.Owners, in.key, func(saved savedOwner, key image.Owner) int { return compareOwners(saved.Owner, key) })
		if found && !from.Owners[i].Edited {
			in.catchUp()
		}
	}
	return problems
}

// followEdits swaps in the files that have been edited since the heap was saved.
func (r *runtime) followEdits(lacking bool) (lost []*vm.Error) {
	edited := slices.DeleteFunc(r.Files(), func(file string) bool {
		p, err := r.program(file)
		return err == nil && !r.Outdated(p)
	})
	// A file's top level may call another's functions, which work only once that is swapped.
	for left, before := slices.Clone(edited), 0; len(left) != before; {
		before, lost = len(left), nil
		left = slices.DeleteFunc(left, func(file string) bool {
			p, err := r.program(file)
			if err == nil {
				err = r.swap(p)
			}
			if err != nil && r.Loaded(file) != nil {
				lost = append(lost, err)
			}
			return err == nil
		})
	}
	if len(edited) > 0 && len(lost) == 0 && !lacking {
		lost = r.Gone()
	}
	for _, in := range r.sorted() { // one whose file was missing or broken
		if in.Fault != nil && !in.started() && !slices.Contains(edited, in.Fault.File) && !slices.Contains(r.Files(), in.Fault.File) {
			if _, err := r.program(in.Fault.File); err == nil {
				edited = append(edited, in.Fault.File)
			}
		}
	}
	for _, file := range edited {
		tick.AfterStep(r.world, func() { r.revive(file) }) // a script that starts may spawn
	}
	return lost
}
