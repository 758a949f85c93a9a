package entity

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// A Service is a name for something that a component does for the others on
// its entity. Names are compared without case, and shown as written.
type Service string

// Is reports whether s and other name the same service.
func (s Service) Is(other Service) bool { return s.key() == other.key() }

func (s Service) key() string { return strings.ToLower(string(s)) }

// serviceSets holds a descriptor's lists as sets of keys.
type serviceSets struct {
	provides, requires, incompatible []string
	needs                            []string // required or dependent
}

func newServiceSets(d Descriptor) serviceSets {
	set := func(lists ...[]Service) (keys []string) {
		for _, s := range slices.Concat(lists...) {
			if !slices.Contains(keys, s.key()) {
				keys = append(keys, s.key())
			}
		}
		return keys
	}
	return serviceSets{
		provides: set(d.Provides), requires: set(d.Requires), incompatible: set(d.Incompatible),
		needs: set(d.Requires, d.Dependent),
	}
}

// ProvidedBy reports whether components of type t provide s.
func (s Service) ProvidedBy(t Type) bool { return t.info().provides(s.key()) }

// The next four methods are the rules. Everything that checks or sorts services
// is made of them.

func (t *typeInfo) provides(key string) bool { return slices.Contains(t.services.provides, key) }

// objection returns the key of a service of other that t is incompatible with, or "".
func (t *typeInfo) objection(other *typeInfo) string {
	return other.firstProvided(t.services.incompatible)
}

// awaits returns the key of a service for which t activates after other, or "".
func (t *typeInfo) awaits(other *typeInfo) string { return other.firstProvided(t.services.needs) }

// missing returns the keys of the services that t requires and none of among provides.
func (t *typeInfo) missing(among []*typeInfo) (keys []string) {
	for _, key := range t.services.requires {
		if !slices.ContainsFunc(among, func(other *typeInfo) bool { return other.provides(key) }) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (t *typeInfo) firstProvided(keys []string) string {
	for _, key := range keys {
		if t.provides(key) {
			return key
		}
	}
	return ""
}

// spelling returns the service with the given key as t's descriptor writes it.
func (t *typeInfo) spelling(key string) Service {
	d := &t.descriptor
	all := slices.Concat(d.Requires, d.Dependent, d.Incompatible)
	return all[slices.IndexFunc(all, func(s Service) bool { return s.key() == key })]
}

// A Violation is a service rule that a component would break by joining others.
type Violation struct {
	// Err is [ErrIncompatibleService], [ErrMissingService] or [ErrServiceCycle].
	Err     error
	Service Service
	// Other is the index of the component that it conflicts with, or that it would
	// have to both precede and follow. It is -1 for a missing service, and for a
	// type that needs a service of its own.
	Other int
}

// Violations lists all that keeps a component of type t from joining components
// of the other types. If those meet the rules and it finds nothing, an entity can
// hold them all.
func Violations(t Type, others ...Type) (found []Violation) {
	joining, present := t.info(), make([]*typeInfo, 0, 16)
	for _, other := range others {
		present = append(present, other.info())
	}
	if key := joining.awaits(joining); key != "" {
		found = append(found, Violation{ErrServiceCycle, joining.spelling(key), -1})
	}
	var earlier []bool
	for i, other := range present {
		if key := joining.objection(other); key != "" {
			found = append(found, Violation{ErrIncompatibleService, joining.spelling(key), i})
		} else if key := other.objection(joining); key != "" {
			found = append(found, Violation{ErrIncompatibleService, other.spelling(key), i})
		} else if key := other.awaits(joining); key != "" {
			if earlier == nil {
				earlier = make([]bool, len(present))
				joining.markAwaited(present, earlier)
			}
			if earlier[i] {
				found = append(found, Violation{ErrServiceCycle, other.spelling(key), i})
			}
		}
	}
	for _, key := range joining.missing(present) {
		found = append(found, Violation{ErrMissingService, joining.spelling(key), -1})
	}
	return found
}

// markAwaited marks those of among that t activates after, directly or through others.
func (t *typeInfo) markAwaited(among []*typeInfo, marked []bool) {
	for i, other := range among {
		if !marked[i] && t.awaits(other) != "" {
			marked[i] = true
			other.markAwaited(among, marked)
		}
	}
}

// precedence breaks ties between components that are ready to activate, as
// O3DE does: providers first, then by type UUID, then by id.
func precedence(a, b part) int {
	idle := func(p part) int { return 1 - min(1, len(p.info.services.provides)) }
	return cmp.Or(cmp.Compare(idle(a), idle(b)), bytes.Compare(a.info.uuid[:], b.info.uuid[:]), cmp.Compare(a.id, b.id))
}

// sortParts puts parts in activation order. The running components provide and
// conflict, but are not sorted. On failure the parts are in order of precedence.
func sortParts(parts []part, running []*typeInfo) *ServiceError {
	slices.SortFunc(parts, precedence)
	all := make([]*typeInfo, len(parts), len(parts)+len(running))
	for i, p := range parts {
		all[i] = p.info
	}
	all = append(all, running...)
	sorted := all[:len(parts)]
	if err := cmp.Or(firstConflict(all), firstMissing(sorted, all)); err != nil {
		return err
	}
	order, err := activationOrder(sorted)
	if err != nil {
		return err
	}
	unsorted := slices.Clone(parts)
	for to, from := range order {
		parts[to] = unsorted[from]
	}
	return nil
}

func firstConflict(types []*typeInfo) *ServiceError {
	for i, t := range types {
		for j, other := range types {
			if key := t.objection(other); key != "" && i != j {
				return &ServiceError{Err: ErrIncompatibleService, Service: t.spelling(key), Types: []Type{t.self, other.self}}
			}
		}
	}
	return nil
}

func firstMissing(types, among []*typeInfo) *ServiceError {
	for _, t := range types {
		keys := t.missing(among)
		if len(keys) == 0 {
			continue
		}
		err := &ServiceError{Err: ErrMissingService, Service: t.spelling(keys[0])}
		for _, needy := range types {
			if slices.Contains(needy.services.requires, keys[0]) && !slices.Contains(err.Types, needy.self) {
				err.Types = append(err.Types, needy.self)
			}
		}
		return err
	}
	return nil
}

// activationOrder places, again and again, the first type that awaits none of the rest.
func activationOrder(types []*typeInfo) ([]int, *ServiceError) {
	const placed = -1
	awaited := make([]int, len(types)) // how many of the rest each awaits
	for i, t := range types {
		for _, other := range types {
			if t.awaits(other) != "" {
				awaited[i]++
			}
		}
	}
	order := make([]int, 0, len(types))
	for range types {
		next := slices.Index(awaited, 0)
		if next < 0 {
			return nil, cycleAmong(types, awaited)
		}
		order, awaited[next] = append(order, next), placed
		for i, t := range types {
			if t.awaits(types[next]) != "" {
				awaited[i]--
			}
		}
	}
	return order, nil
}

// cycleAmong follows needs among the types that still await some, until it meets one twice.
func cycleAmong(types []*typeInfo, awaited []int) *ServiceError {
	var waiting, path []*typeInfo
	for i, t := range types {
		if awaited[i] > 0 {
			waiting = append(waiting, t)
		}
	}
	next := func(t *typeInfo) *typeInfo {
		return waiting[slices.IndexFunc(waiting, func(other *typeInfo) bool { return t.awaits(other) != "" })]
	}
	at := waiting[0]
	for ; !slices.Contains(path, at); at = next(at) {
		path = append(path, at)
	}
	err := &ServiceError{Err: ErrServiceCycle, Service: at.spelling(at.awaits(next(at)))}
	for _, t := range path[slices.Index(path, at):] {
		err.Types = append(err.Types, t.self)
	}
	return err
}
