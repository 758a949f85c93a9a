package entity

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"
)

// A Registry finds component types by name and by UUID, for files and tools.
// Code that holds a type can use it without registering it.
//
// It is safe for concurrent use. The zero value is empty, and so, for reading,
// is a nil pointer.
type Registry struct {
	mu      sync.RWMutex
	types   []Type
	changes atomic.Uint64
	gems    map[Type]string
	byName  map[string]Type
	byUUID  map[uuid.UUID]Type
	offers  []offer

	removals atomic.Uint64 // calls of Unregister
}

// Register adds the types of the named Gem, all or none. A type that the same
// Gem has already registered is passed over. An invalid type, or one whose name
// or UUID is taken, is an error.
func (r *Registry) Register(gem string, types ...Type) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.gems == nil {
		r.gems, r.byName, r.byUUID = map[Type]string{}, map[string]Type{}, map[uuid.UUID]Type{}
	}
	before := len(r.types)
	for _, t := range types {
		if err := r.add(gem, t); err != nil {
			r.remove(slices.Clone(r.types[before:]))
			return err
		}
	}
	return nil
}

func (r *Registry) add(gem string, t Type) error {
	if t == nil {
		return fmt.Errorf("%w: Gem %s lists a nil type; remove it", ErrInvalidType, gem)
	}
	if t.Err() != nil {
		return fmt.Errorf("in Gem %s: %w", gem, t.Err())
	}
	name, id := strings.ToLower(t.Name()), t.info().uuid
	owner, known := r.gems[t]
	switch {
	case known && owner == gem:
		return nil
	case known:
		return fmt.Errorf("%w: Gems %s and %s both list %s; list it only in the Gem that defines it", ErrDuplicateType, owner, gem, t.Name())
	case r.byUUID[id] != nil:
		return fmt.Errorf("%w: %s and %s both have the UUID %s; give one a new UUID", ErrDuplicateType, r.label(r.byUUID[id]), withGem(t, gem), t.Descriptor().UUID)
	case r.byName[name] != nil:
		return fmt.Errorf("%w: %s and %s have the same name; set another Name in one descriptor", ErrDuplicateType, r.label(r.byName[name]), withGem(t, gem))
	}
	r.types = append(r.types, t)
	r.changes.Add(1)
	r.gems[t], r.byName[name], r.byUUID[id] = gem, t, t
	return nil
}

func (r *Registry) label(t Type) string { return withGem(t, r.gems[t]) }

// Unregister removes types. Those that are not registered are passed over.
func (r *Registry) Unregister(types ...Type) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remove(types)
	r.removals.Add(1)
}

func (r *Registry) remove(types []Type) {
	for _, t := range types {
		if _, known := r.gems[t]; known {
			r.changes.Add(1)
			delete(r.gems, t)
			delete(r.byName, strings.ToLower(t.Name()))
			delete(r.byUUID, t.info().uuid)
		}
	}
	r.types = slices.DeleteFunc(r.types, func(t Type) bool { return slices.Contains(types, t) })
}

func (r *Registry) read(f func()) {
	if r != nil {
		r.mu.RLock()
		defer r.mu.RUnlock()
		f()
	}
}

// Changes counts the types and buses that have come and gone so far, which tells
// a cache when it is out of date.
func (r *Registry) Changes() uint64 {
	if r == nil {
		return 0
	}
	return r.changes.Load()
}

func (r *Registry) removalCount() uint64 {
	if r == nil {
		return 0
	}
	return r.removals.Load()
}

// Types returns the registered types, oldest first.
func (r *Registry) Types() (types []Type) {
	r.read(func() { types = slices.Clone(r.types) })
	return types
}

// ByName returns the type with this name, in any case, or nil.
func (r *Registry) ByName(name string) (t Type) {
	r.read(func() { t = r.byName[strings.ToLower(name)] })
	return t
}

// ByUUID returns the type with this UUID, in any usual spelling, or nil.
func (r *Registry) ByUUID(text string) (t Type) {
	if id, err := uuid.Parse(strings.Trim(text, "{}")); err == nil {
		r.read(func() { t = r.byUUID[id] })
	}
	return t
}

// Gem returns the name of the Gem that registered t, or "".
func (r *Registry) Gem(t Type) (gem string) {
	r.read(func() { gem = r.gems[t] })
	return gem
}

// Providers returns the types that provide a service, oldest first.
func (r *Registry) Providers(s Service) []Type {
	return slices.DeleteFunc(r.Types(), func(t Type) bool { return !slices.Contains(t.info().services.provides, s.key()) })
}

// Advise returns err. If that is the [*ServiceError] of a missing service, as
// [NewTemplate] returns, its message now names the types that would provide it.
func (r *Registry) Advise(err error) error {
	unmet, ok := errors.AsType[*ServiceError](err)
	if !ok || !errors.Is(err, ErrMissingService) {
		return err
	}
	unmet.providers = nil
	for _, t := range r.Providers(unmet.Service) {
		if t.Descriptor().Kind.singleton() == unmet.system {
			unmet.providers = append(unmet.providers, withGem(t, r.Gem(t)))
		}
	}
	return err
}
