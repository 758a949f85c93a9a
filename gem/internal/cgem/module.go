package cgem

import (
	"fmt"
	"unsafe"

	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
)

// sizes returns how much of a FacetModule and of a FacetComponent the library has.
func (l *library) sizes() (module, component uintptr) {
	if l.version == 1 {
		return unsafe.Offsetof(cModule{}.buses), unsafe.Offsetof(cComponent{}.timer)
	}
	return unsafe.Sizeof(cModule{}), unsafe.Sizeof(cComponent{})
}

// readModule must be called inside [reading].
func (l *library) readModule(address uintptr, m *gem.Module) error {
	moduleSize, componentSize := l.sizes()
	c := prefix[cModule](address, moduleSize, "the module")
	if c.flags&^moduleSingleton != 0 {
		return fmt.Errorf("the module's flags are %#x; use 0 or FACET_SINGLETON", c.flags)
	}
	m.Singleton = c.flags == moduleSingleton
	if err := each(c.components, "component", func(item uintptr) error {
		t, err := l.define(prefix[cComponent](item, componentSize, "it"))
		if err != nil {
			return err
		}
		m.Components = append(m.Components, t)
		if d := t.Descriptor(); d.Kind != entity.Standard && len(d.Tags) == 0 {
			m.SystemComponents = append(m.SystemComponents, t)
		}
		return nil
	}); err != nil {
		return err
	}
	return each(c.buses, "bus", func(item uintptr) error {
		bus, err := declare(*at[cBus](item, "it"))
		m.Buses = append(m.Buses, bus)
		return err
	})
}

// each reads the items of a list of pointers that ends with NULL.
func each(list uintptr, what string, read func(item uintptr) error) error {
	for n := uintptr(0); list != 0; n++ {
		if err := reading(func() error {
			if item := *at[uintptr](list+n*unsafe.Sizeof(n), "the list"); item != 0 {
				return read(item)
			}
			list = 0
			return nil
		}); err != nil {
			return fmt.Errorf("%s %d of the list, which must end with NULL: %w", what, n+1, err)
		}
	}
	return nil
}

func declare(c cBus) (entity.AnyBus, error) {
	d := behavior.Declaration{Name: text(c.name), Address: c.address.inBehavior(), Single: c.flags == singleHandler}
	if c.flags&^singleHandler != 0 {
		return nil, fmt.Errorf("%s: its flags are %#x; use 0 or FACET_SINGLE_HANDLER", d.Name, c.flags)
	}
	if c.messages != 0 && c.messageCount == 0 {
		return nil, fmt.Errorf("%s: it has messages, but its message_count is zero; set that to their FACET_COUNT", d.Name)
	}
	for _, m := range items[cSignature](c.messages, c.messageCount, "its list of messages") {
		s, err := behavior.ParseSignature(text(m.name), text(m.args), text(m.results))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", d.Name, err)
		}
		d.Messages = append(d.Messages, s)
	}
	return behavior.NewBus(d)
}
