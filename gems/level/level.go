package level

import (
	"errors"
	"slices"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/prefab"
	"github.com/facet-engine/facet/tick"
)

// Switch goes to another level. It destroys every entity that is not
// [Persistent], also those spawned while playing, and ends a pause.
func Switch(w *entity.World, level string) { ask(w, Switched, level) }

// Load is [Switch] with nothing kept, as for a new game or the title screen.
// Only system components go on.
func Load(w *entity.World, level string) { ask(w, Loaded, level) }

// Restart is a [Switch] to the [Current] level.
func Restart(w *entity.World) { ask(w, Switched, Current(w)) }

// Add spawns a level beside those that are loaded, such as a menu or a room. It
// does nothing if that level is loaded already.
func Add(w *entity.World, level string) { ask(w, Added, level) }

// Unload destroys a level's entities and their children, except those that are
// [Persistent]. It does nothing if the level is not loaded.
func Unload(w *entity.World, level string) { ask(w, Unloaded, level) }

// Current returns the path of the level that was loaded or switched to last, or
// "". If that has been unloaded, it is the oldest of those that were added.
func Current(w *entity.World) string {
	if levels := states.Get(w).present(); len(levels) > 0 {
		return string(levels[0].Ref)
	}
	return ""
}

// First returns the path of the level that the world began with, or "".
func First(w *entity.World) string { return string(states.Get(w).First) }

// IsLoaded reports whether a level is the current one, or has been added.
func IsLoaded(w *entity.World, level string) bool {
	ref, err := find(w, level)
	return err == nil && states.Get(w).index(ref) >= 0
}

// Pause stops the game's time from the next tick on: no timer fires, and
// [tick.Bus] is left out. Input, requests and [tick.AlwaysBus] go on.
func Pause(w *entity.World) { tick.SetPaused(w, true) }

// Resume ends a pause.
func Resume(w *entity.World) { tick.SetPaused(w, false) }

// TogglePause is [Pause], or in a pause [Resume].
func TogglePause(w *entity.World) { tick.SetPaused(w, !tick.Paused(w)) }

// Paused reports whether the game is paused.
func Paused(w *entity.World) bool { return tick.Paused(w) }

// found holds the prefab of each name, as a HUD may ask on every frame.
var found = entity.NewLocal(func(*entity.World) *map[string]prefab.Ref { return &map[string]prefab.Ref{} })

func find(w *entity.World, name string) (ref prefab.Ref, err error) {
	if name == "" {
		return "", errors.New("the level has no name; give one, such as that of a prefab under Levels")
	}
	known := *found.Get(w)
	if ref = known[name]; ref == "" {
		if ref, err = prefab.FindLevel(gem.HostOf(w).Assets, name); err == nil {
			known[name] = ref
		}
	}
	return ref, err
}

// index ignores case, as the assets do.
func (s *state) index(ref prefab.Ref) int {
	return slices.IndexFunc(s.present(), func(l loaded) bool { return strings.EqualFold(string(l.Ref), string(ref)) })
}

// change carries out a request for a level.
func (s *state) change(kind Kind, name string) error {
	w := s.world
	ref, err := find(w, name)
	if err != nil {
		return err
	}
	at := s.index(ref)
	if kind == Unloaded && at >= 0 {
		entities := withDescendants(w, s.Levels[at].Instance.Entities)
		s.Levels = slices.Delete(s.Levels, at, at+1)
		destroyUnlessKept(entities)
	}
	if kind == Unloaded || kind == Added && at >= 0 {
		return nil
	}
	library, ok := prefab.SharedLibrary.Get(w)
	if !ok {
		return prefab.ErrNoLibrary
	}
	level, err := library.Load(ref) // before anything is destroyed
	if err != nil {
		return err
	}
	if kind != Added {
		s.clear(kind == Switched)
	}
	_, err = level.Spawn(w, prefab.AsLevel())
	return err
}

// maxSweeps bounds the entities that spawn others as they are destroyed.
const maxSweeps = 16

// clear destroys the levels, and then whatever their entities spawned as they went.
func (s *state) clear(keepPersistent bool) {
	for range maxSweeps {
		entities := slices.Collect(s.world.Entities())
		if keepPersistent {
			entities = slices.DeleteFunc(entities, isKept)
		}
		if len(entities) == 0 {
			break
		}
		destroy(entities)
	}
	s.Levels = nil
	Resume(s.world)
}

// arrive notes a level whose entities exist, and have not been initialised.
func (s *state) arrive(ref prefab.Ref, in prefab.Instance) {
	in.Entities = slices.Clone(in.Entities)
	if s.Levels = append(s.present(), loaded{ref, in}); s.First == "" {
		s.First = ref
	}
	if !tick.Following(s.world) {
		replaceByPersistent(s.world, in)
	}
}

// present returns the levels. A client is not told of one's end, and sees its entities go.
func (s *state) present() []loaded {
	if tick.Following(s.world) {
		s.Levels = slices.DeleteFunc(s.Levels, func(l loaded) bool { return !s.world.Entity(l.Instance.Root).Alive() })
	}
	return s.Levels
}
