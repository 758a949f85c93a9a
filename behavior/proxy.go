package behavior

import (
	"reflect"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/tick"
	"github.com/facet-engine/facet/transform"
)

// Forward hands a call of one of a proxy's methods to a [Handler]. It takes the
// method's arguments, and a pointer to each of its results.
type Forward func(method string, args []any, results ...any)

// WithProxy returns a bus for a module to list in its Buses, which other languages
// can handle although its handler is an interface. Go can make a func at run time but
// not a method, so newProxy must return a value whose methods each call forward.
func WithProxy(bus entity.AnyBus, newProxy func(forward Forward) any) entity.AnyBus {
	return entity.Annotate(bus, newProxy)
}

// proxy returns nil if the bus has none.
func (b *Bus) proxy() func(Forward) any {
	if newProxy, ok := b.dynamic.Note.(func(Forward) any); ok {
		return newProxy
	}
	if t := b.dynamic.Handler; t.Kind() == reflect.Interface && t.NumMethod() > 0 && reflect.TypeFor[*engineProxy]().Implements(t) {
		return func(forward Forward) any { return &engineProxy{forward} }
	}
	return nil
}

// An engineProxy is the proxy of the engine's own notifications.
type engineProxy struct{ forward Forward }

var _ interface {
	tick.Handler
	tick.SystemHandler
	transform.Notifications
	transform.HierarchyNotifications
} = (*engineProxy)(nil)

func (p *engineProxy) OnTick(t tick.Time)          { p.forward("OnTick", []any{t}) }
func (p *engineProxy) OnSystemTick()               { p.forward("OnSystemTick", nil) }
func (p *engineProxy) OnChildAdded(id entity.ID)   { p.forward("OnChildAdded", []any{id}) }
func (p *engineProxy) OnChildRemoved(id entity.ID) { p.forward("OnChildRemoved", []any{id}) }

func (p *engineProxy) OnParentChanged(from, to entity.ID) {
	p.forward("OnParentChanged", []any{from, to})
}

func (p *engineProxy) OnTransformChanged(local, world geom.Transform) {
	p.forward("OnTransformChanged", []any{local, world})
}
