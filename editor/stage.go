package editor

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/debugdraw"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/transform"
)

// A stage keeps the edit world in step with a level.
type stage struct {
	world    *entity.World
	keys     map[entity.ID]Key
	wrappers map[entity.Type]entity.Type
}

// transformID is the id of each staged entity's transform. The other components
// are numbered after it, by their place among their node's items.
const transformID entity.ComponentID = 1

// show makes the world's entities match nodes, which come parents first.
func (s *stage) show(l *level, nodes []*node) {
	for _, n := range nodes {
		if n.data != nil && !n.staged.Alive() {
			pose := transform.New(n.Parent.staged.ID(), n.stagedLocal())
			pose.ID = transformID
			var err error
			if n.staged, err = s.world.Create(n.data.Name, pose); err != nil {
				s.world.Logger().Error("an entity cannot be shown", "entity", n.label(), "error", err)
			}
			s.keys[n.staged.ID()] = n.key
		}
	}
	for _, n := range nodes {
		if n.data != nil {
			s.restart(l, n)
		}
	}
	for _, n := range slices.Backward(nodes) {
		if n.data == nil {
			s.remove(n)
		}
	}
	s.world.Flush()
}

func (s *stage) remove(n *node) {
	delete(s.keys, n.staged.ID())
	n.staged.Destroy()
}

// restart gives n's entity fresh components. It leaves out those that fail, and
// those that need them.
func (s *stage) restart(l *level, n *node) {
	e := n.staged
	s.pose(n)
	e.Deactivate()
	e.SetName(n.data.Name)
	n.failures, n.flawed = nil, false
	for {
		var old []entity.ComponentID
		for _, c := range e.Components() {
			if c.ID != transformID {
				old = append(old, c.ID)
			}
		}
		err := e.Change(old, s.components(l, n))
		if err == nil {
			err = e.Activate()
		}
		if err == nil {
			break
		}
		s.world.Logger().Error("a component failed in edit mode", "error", err)
		failure, ok := errors.AsType[*entity.ComponentError](err)
		if !ok || !n.fail(failure.Component, failure) {
			return
		}
	}
	s.pose(n) // again, in case it was not active before
	for child := n.First; child != nil; child = child.Next {
		if transform.Parent(child.staged) == e {
			s.pose(child) // deactivating their parent let go of them
		}
	}
}

func (s *stage) pose(n *node) {
	if h, ok := transform.Bus.FirstAt(s.world, n.staged.ID()); ok && n.data != nil {
		if parent := n.Parent.staged.ID(); h.ParentID() != parent {
			_ = h.SetParentRelative(parent) // the ancestors are in place, so there is no cycle
		}
		h.SetLocal(n.stagedLocal())
	}
}

// fail notes the failure of a staged component, and reports whether it is new.
// One that cannot be told is noted under the empty key.
func (n *node) fail(id entity.ComponentID, cause error) bool {
	key := ""
	if it := n.stagedItem(id); it != nil {
		key = it.key
	}
	if n.failures[key] != "" {
		return false
	}
	if n.failures == nil {
		n.failures = map[string]string{}
	}
	n.failures[key] = cause.Error()
	return true
}

// components returns what n's entity holds in edit mode, besides its transform.
func (s *stage) components(l *level, n *node) (components []entity.Component) {
	id := func(key Key) entity.ID {
		if target := l.find(key); target != nil {
			return target.staged.ID()
		}
		return 0
	}
	values := map[*item]reflect.Value{}
	var sound []*item
	for _, it := range n.live() {
		v, problems := decode(n.data, it.Component, id)
		n.flawed = n.flawed || len(problems) > 0
		if it.Type != transform.Type && problems.Err() == nil && n.failures[it.key] == "" {
			values[it], sound = v, append(sound, it)
		}
	}
	pose := &item{Component: &prefabdoc.Component{Type: transform.Type}}
	running, _ := admit([]*item{pose}, sound)
	for _, it := range running[1:] {
		components = append(components, entity.Component{
			Type: s.editType(it.Type), Value: values[it].Addr().Interface(),
			ID: transformID + 1 + entity.ComponentID(slices.Index(n.items, it)),
		})
	}
	return components
}

// editType returns t, or for a standard type a wrapper: one with the same data
// and services, which runs only the hooks of edit mode.
func (s *stage) editType(t entity.Type) entity.Type {
	if t.Descriptor().Kind == entity.Editor {
		return t
	}
	if s.wrappers[t] == nil {
		d := t.Descriptor()
		d.Kind = entity.Editor
		s.wrappers[t] = entity.DefineDynamic(reflect.ValueOf(t.New().Value).Elem(), d, entity.Behavior{Activate: activateHooks})
	}
	return s.wrappers[t]
}

func activateHooks(component any, ctx entity.Context) error {
	if hook, ok := component.(debugdraw.EditActivator); ok {
		return hook.EditActivate(ctx)
	}
	return nil
}

// draw adds what n's components draw. A panic is noted as the failure of the
// component to blame, where that can be told.
func (s *stage) draw(c *debugdraw.Canvas, n *node) {
	if n.staged.State() != entity.Active {
		return
	}
	components := n.staged.Components()
	for _, component := range components {
		// An editor component may inherit the hook from a standard one that it embeds.
		it := n.stagedItem(component.ID)
		if hook, ok := component.Value.(debugdraw.EditDrawer); ok && it != nil && s.wrappers[it.Type] == component.Type {
			s.guard(c, n, component.ID, hook.EditDraw)
		}
	}
	for drawer := range debugdraw.Bus.At(s.world, n.staged.ID()) {
		var id entity.ComponentID
		if i := slices.IndexFunc(components, func(c entity.Component) bool { return isPartOf(drawer, c) }); i >= 0 {
			id = components[i].ID
		}
		s.guard(c, n, id, drawer.Draw)
	}
}

// isPartOf reports whether a handler is a component, or is embedded in it.
func isPartOf(handler any, c entity.Component) bool {
	h, whole := reflect.ValueOf(handler), reflect.ValueOf(c.Value)
	return h.Kind() == reflect.Pointer && h.Pointer()-whole.Pointer() < max(whole.Type().Elem().Size(), 1)
}

// stagedItem returns what a staged component was made from, or nil.
func (n *node) stagedItem(id entity.ComponentID) *item {
	if i := int(id) - int(transformID) - 1; i >= 0 && i < len(n.items) {
		return n.items[i]
	}
	return nil
}

func (s *stage) guard(c *debugdraw.Canvas, n *node, id entity.ComponentID, draw func(*debugdraw.Canvas)) {
	count := len(c.Figures)
	c.Begin(n.staged, n.world)
	if err := entity.Catch(func() { draw(c) }); err != nil {
		c.Figures = c.Figures[:count]
		if err = fmt.Errorf("drawing: %w", err); n.fail(id, err) {
			s.world.Logger().Error("a component failed in edit mode", "entity", n.label(), "error", err)
		}
	}
}
