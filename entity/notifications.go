package entity

// An Event is something that happens to an entity.
type Event uint8

// The events, in the order of an entity's life.
const (
	EventInitialized  Event = iota // its components are initialised
	EventActivated                 // its components are active
	EventRenamed                   // sent only while it is active
	EventDeactivating              // it and its components are still active
	EventDestroying                // it is inactive, and still has its components
	EventDestroyed                 // it is gone
)

func (e Event) String() string {
	return nameOf(e, "initialized", "activated", "renamed", "deactivating", "destroying", "destroyed")
}

// The buses on which the engine tells of entities. An entity destroyed before
// it was initialised is never mentioned. A handler's panic stops the world,
// once the transition is complete.
var (
	// LifecycleBus tells of the events of one entity. A handler that connects
	// late is told at once of EventInitialized and EventActivated, where they
	// still hold.
	LifecycleBus = NewBus[func(Entity, Event)]("Lifecycle").WithHooks(replay, nil)

	// WorldLifecycleBus tells of the events of every entity. It is told after
	// LifecycleBus, except of EventDestroying and EventDestroyed.
	WorldLifecycleBus = NewWorldBus[func(Entity, Event)]("WorldLifecycle").WithHooks(
		func(w *World, _ func(Entity, Event)) { w.listeners++ },
		func(w *World, _ func(Entity, Event)) { w.listeners-- },
	)

	// StateBus tells of each change of one entity's [State].
	StateBus = NewBus[func(e Entity, from, to State)]("State").WithHooks(
		func(w *World, id ID, _ func(Entity, State, State)) { w.flag(id, watched) }, nil,
	)
)

func replay(w *World, id ID, handler func(Entity, Event)) {
	w.flag(id, watched)
	e := w.Entity(id)
	if e.State() > Initializing {
		handler(e, EventInitialized)
	}
	if e.State() == Active {
		handler(e, EventActivated)
	}
}

func (w *World) notify(id ID, r *record, event Event) {
	if w.listeners > 0 || r.flags&watched != 0 {
		w.sendEvent(id, event)
	}
}

func (w *World) sendEvent(id ID, event Event) {
	e := w.Entity(id)
	first := func() {
		for handler := range LifecycleBus.At(w, id) {
			handler(e, event)
		}
	}
	second := func() {
		for handler := range WorldLifecycleBus.All(w) {
			handler(e, event)
		}
	}
	if event >= EventDestroying {
		first, second = second, first
	}
	_ = w.protect(first)
	_ = w.protect(second)
}

func (w *World) setState(id ID, r *record, to State) {
	if r.flags&watched != 0 {
		w.sendState(id, r, to)
	}
	r.state = to
}

// sendState sets the state too, which keeps setState small enough to inline.
func (w *World) sendState(id ID, r *record, to State) {
	from := r.state
	r.state = to
	_ = w.protect(func() {
		for handler := range StateBus.At(w, id) {
			handler(w.Entity(id), from, to)
		}
	})
}
