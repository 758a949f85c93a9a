package level

import (
	"fmt"
	"path"
	"runtime"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
)

// A Kind is a kind of request, named after the func that makes it.
type Kind string

// The kinds of request.
const (
	Loaded    Kind = "Load"
	Switched  Kind = "Switch"
	Added     Kind = "Add"
	Unloaded  Kind = "Unload"
	Saved     Kind = "Save"
	Continued Kind = "Continue"
)

// An Event is a request that has been carried out.
type Event struct {
	Kind Kind
	// Name is the level or the slot, as the request gave it.
	Name string
	// Err says why a save could not be written or continued. The game goes on as it was.
	Err error
}

// Bus tells of each request once it has been carried out.
var Bus = entity.NewWorldBus[func(Event)]("Level")

// saved is what snapshots and checkpoints hold. Requests are data so that they are held too.
type saved struct {
	First    prefab.Ref
	Levels   []loaded // oldest first
	Requests []request
}

type loaded struct {
	Ref      prefab.Ref
	Instance prefab.Instance // never changed, so copies share it
}

type request struct {
	Kind Kind
	Name string

	caller string // the line that made it
	tries  int
}

// A state is the levels of one world.
type state struct {
	saved
	world     *entity.World
	scheduled bool
	refused   map[string]bool // files that Continue could not use
}

var states = entity.DefineSection(entity.Descriptor{Name: "Levels", UUID: "{6E1B52C4-93A7-4D0F-B8E2-47C5A9F3D016}"},
	func(w *entity.World) *state { return &state{world: w, refused: map[string]bool{}} })

func (s *saved) copyFrom(from *saved) {
	s.First, s.Levels, s.Requests = from.First, append(s.Levels[:0], from.Levels...), append(s.Requests[:0], from.Requests...)
}

func (s *state) Save(into *saved) { into.copyFrom(&s.saved) }

func (s *state) Load(from *saved) {
	s.copyFrom(from)
	s.schedule()
}

// ask queues a request for the caller's caller.
func ask(w *entity.World, kind Kind, name string) {
	_, file, line, _ := runtime.Caller(2)
	r := request{Kind: kind, Name: name, caller: fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(file)), path.Base(file), line)}
	if _, ok := enabled.Get(w); !ok {
		w.Handle().Stop(r.failure(ErrNotEnabled))
		return
	}
	if tick.Following(w) { // a client shows the server's levels
		return
	}
	// Two enemies that each end the level in one frame mean it once.
	s := states.Get(w)
	if n := len(s.Requests); n == 0 || s.Requests[n-1].Kind != kind || s.Requests[n-1].Name != name {
		s.Requests = append(s.Requests, r)
	}
	s.schedule()
}

func (r request) failure(err error) error {
	if r.caller == "" { // it has been through a file
		return fmt.Errorf("level.%s(%q): %w", r.Kind, r.Name, err)
	}
	return fmt.Errorf("%s: level.%s(%q): %w", r.caller, r.Kind, r.Name, err)
}

func (s *state) schedule() {
	if !s.scheduled && len(s.Requests) > 0 {
		s.scheduled = true
		tick.AfterStep(s.world, s.run)
	}
}

// maxRounds bounds the requests that lead to others within one frame. The rest
// wait for the next, so two levels that switch to each other cannot hang a world.
const maxRounds = 8

// run carries out the requests. Each batch is taken out of the state first, so
// that a save does not hold the switch to the title that follows it.
func (s *state) run() {
	defer func() {
		s.scheduled = false
		s.schedule()
	}()
	for range maxRounds {
		batch := s.Requests
		s.Requests = nil
		for i := range batch {
			if s.world.Handle().Err() != nil {
				return
			}
			if !s.carryOut(&batch[i]) {
				s.Requests = slices.Concat(batch[i:], s.Requests)
				return
			}
		}
	}
}

// carryOut returns false if the request must wait for the next frame.
func (s *state) carryOut(r *request) bool {
	w, event := s.world, Event{Kind: r.Kind, Name: r.Name}
	switch r.Kind {
	case Saved:
		if event.Err = s.writeSlot(r.Name); r.mustWait(w, event.Err) {
			return false
		}
	case Continued:
		event.Err = s.restoreSlot(r.Name)
	default:
		_ = w.Do(func() { // the world keeps the error
			if err := s.change(r.Kind, r.Name); err != nil {
				w.Handle().Stop(r.failure(err))
			}
		})
	}
	if w.Handle().Err() != nil {
		return true
	}
	if event.Err != nil {
		w.Logger().Error(r.failure(event.Err).Error())
	}
	_ = w.Do(func() { // the world keeps the error
		for handler := range Bus.All(w) {
			handler(event)
		}
	})
	return true
}
