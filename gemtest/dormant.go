package gemtest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

const (
	// idleFrames is how long inactive components are watched for changes.
	idleFrames = 2 * app.DefaultRate
	// maxRounds bounds entities that activate others as they are deactivated.
	maxRounds = 16
)

// checkDormant takes the world apart, and says how its components fall short.
func (w *World) checkDormant() (faults []string) {
	w.watched(func() { faults = w.checkReactivation() })
	faults = append(faults, w.checkStill()...)

	w.deactivateAll()
	var systems []entity.Type
	for _, e := range w.World().Systems() {
		systems = append(systems, e.Components()[0].Type)
	}
	if err := w.World().StopSystems(systems...); err != nil {
		faults = append(faults, err.Error())
	}
	for _, stack := range w.goroutinesLeft() {
		faults = append(faults, "a goroutine is still running; start it with the Go method of Activate's context, and return when it is cancelled\n"+stack)
	}
	return append(faults, w.checkResources()...)
}

func (w *World) checkReactivation() (faults []string) {
	for _, e := range slices.Collect(w.World().Entities()) {
		if e.State() != entity.Active {
			continue
		}
		if e.Deactivate(); !e.Alive() {
			continue
		}
		if err := e.Activate(); err != nil {
			faults = append(faults, fmt.Sprintf("it cannot be activated again; undo in Deactivate what Activate did: %v", err))
		}
	}
	return faults
}

func (w *World) deactivateAll() {
	for range maxRounds {
		settled := true
		for _, e := range slices.Backward(slices.Collect(w.World().Entities())) {
			switch {
			case slices.ContainsFunc(w.awake, e.Has):
				e.Destroy()
				settled = false
			case e.State() == entity.Active:
				e.Deactivate()
				settled = false
			}
		}
		if settled {
			return
		}
	}
}

// checkStill ticks with the system components running, since one of them may
// have kept a pointer to a component.
func (w *World) checkStill() (faults []string) {
	type watch struct {
		entity.Entity
		id     entity.ComponentID
		fields []string
	}
	w.deactivateAll()
	var watches []watch
	for e := range w.World().Entities() {
		for _, c := range e.Components() {
			if !isTransform(c) {
				watches = append(watches, watch{e, c.ID, fieldsOf(c)})
			}
		}
	}
	activated := map[entity.ID]bool{}
	ctx, end := w.World().NewContext()
	defer end()
	_ = entity.WorldLifecycleBus.Connect(ctx, func(e entity.Entity, event entity.Event) { // it fails only once the world has closed
		activated[e.ID()] = activated[e.ID()] || event == entity.EventActivated
	})
	for range idleFrames {
		if w.app.Tick(app.DefaultStep) != nil {
			return nil // stopping the application reports it
		}
	}
	for _, before := range watches {
		c, ok := before.Component(before.id)
		if !ok || activated[before.ID()] {
			continue
		}
		for i, now := range fieldsOf(c) {
			if now != before.fields[i] {
				faults = append(faults, fmt.Sprintf("%s: %s went from %.60s to %.60s while it was inactive",
					describe(before.Entity, c), reflect.TypeOf(c.Value).Elem().Field(i).Name, before.fields[i], now))
			}
		}
	}
	return faults
}

// isTransform reports whether c is a transform, which follows its parent even when inactive.
func isTransform(c entity.Component) bool { return c.Type == entity.Type(transform.Type) }

func describe(e entity.Entity, c entity.Component) string {
	return fmt.Sprintf("entity %q: %s", e.Name(), c.Type.Name())
}

// fieldsOf prints each field of a component, exported or not. What a pointer
// leads to may belong to something else, so only its address counts.
func fieldsOf(c entity.Component) (fields []string) {
	for _, field := range reflect.ValueOf(c.Value).Elem().Fields() {
		if field.Kind() == reflect.Pointer {
			fields = append(fields, fmt.Sprintf("%#x", field.Pointer()))
		} else {
			fields = append(fields, fmt.Sprintf("%#v", field))
		}
	}
	return fields
}

// resources counts a world's handlers and timers, by how a message names them.
type resources map[string]int

func resourcesOf(w *entity.World) resources {
	h := resources{}
	for _, bus := range w.Buses() {
		h[fmt.Sprintf("a handler on the bus %q", bus.Name)] += bus.Handlers
	}
	for _, name := range tick.Timers(w) {
		h[fmt.Sprintf("the timer %q", name)]++
	}
	return h
}

// beyond returns what h has more of than other.
func (h resources) beyond(other resources) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h)), func(name string) bool { return h[name] <= other[name] })
}

// checkResources removes the inactive components one by one. Whatever goes with
// one is what it had kept, and whatever is left at the end was leaked.
func (w *World) checkResources() (faults []string) {
	held := resourcesOf(w.World())
	if len(held.beyond(w.before)) == 0 {
		return nil
	}
	for _, e := range slices.Collect(w.World().Entities()) {
		for _, c := range slices.Backward(e.Components()) {
			name := describe(e, c)
			if e.Remove(c.ID) != nil {
				e.Destroy()
			}
			left := resourcesOf(w.World())
			for _, kept := range held.beyond(left) {
				faults = append(faults, fmt.Sprintf("%s keeps %s while it is inactive; use the context of Activate, not of Init", name, kept))
			}
			held = left
		}
		e.Destroy()
	}
	for _, leaked := range held.beyond(w.before) {
		faults = append(faults, fmt.Sprintf("%s outlives every component; use the context of Activate, or end the one from NewContext", leaked))
	}
	return faults
}
