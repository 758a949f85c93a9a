package editor

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"reflect"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/property"
)

// An Inspectable is a component whose properties in the editor are not its fields, as
// a script's are not. Its methods run on a copy that holds the stored properties.
type Inspectable interface {
	// Inspect returns a pointer to a struct, whose fields are shown as a component's
	// would be. It does so after an error too, which is shown beside them.
	Inspect(assets fs.FS) (form any, err error)
	// Assign takes a new value for the form's field of that name.
	Assign(name string, value any) error
}

// A form is what an [Inspectable] shows.
type form struct {
	component reflect.Value
	*property.Type
	value reflect.Value
	keys  keyTable
	err   error
}

func (d *Document) formOf(n *node, c *prefabdoc.Component) *form {
	f := new(form)
	f.component, _ = decode(n.data, c, func(key Key) entity.ID { // its problems are reported with the component
		if !d.level.holds(key) {
			return 0
		}
		return f.keys.id(key)
	})
	shown, err := f.component.Addr().Interface().(Inspectable).Inspect(gem.HostOf(d.app.World()).Assets)
	f.value, f.err = reflect.ValueOf(shown).Elem(), err
	if f.Type, err = property.Describe(f.value.Type()); err != nil {
		f.Type, f.err = &property.Type{Kind: property.Struct, Go: f.value.Type()}, err
	}
	return f
}

func (f *form) values() map[string]json.RawMessage { return shownValues(f.Type, f.value, f.keys.key) }

// describeForm puts the form of an [Inspectable] in place of its fields.
func (d *Document) describeForm(c *Component, n *node, it *item) {
	if _, ok := it.Type.New().Value.(Inspectable); !ok {
		return
	}
	f := d.formOf(n, it.Component)
	if c.Form, c.Values = f.Type, f.values(); f.err != nil {
		c.Problems = append(c.Problems, f.err.Error())
	}
	if len(c.Overridden) == 0 {
		return
	}
	was := d.formOf(n, n.originalOf(it)).values()
	c.Overridden = nil
	for field := range f.Properties() {
		if !bytes.Equal(was[field.Name], c.Values[field.Name]) {
			c.Overridden = append(c.Overridden, field.Name)
		}
	}
}

// assign is [Document.SetProperty] for an [Inspectable]. It stores the fields that change.
func (d *Document) assign(n *node, it *item, name string, value []byte) error {
	l, f := d.level, d.formOf(n, it.Component)
	was := f.values()[name]
	_, v, err := l.parseValue(f.Type, f.value, name, value, &f.keys)
	if err != nil {
		return fmt.Errorf("entity %q: %s: %w", n.label(), it.key, err)
	}
	if bytes.Equal(was, f.values()[name]) {
		return nil
	}
	// With the references to what is gone, which the other properties keep.
	component, problems := decode(n.data, it.Component, f.keys.id)
	if err := problems.Err(); err != nil {
		return fmt.Errorf("entity %q: %s %w: %w", n.label(), it.key, ErrFixed, err)
	}
	if err := component.Addr().Interface().(Inspectable).Assign(name, v.Interface()); err != nil {
		return fmt.Errorf("entity %q: %s: %w: %w", n.label(), it.key, ErrInvalid, err)
	}
	for field := range it.Type.Struct().Properties() {
		if err := l.setField(n, n.item(it.key), field, component.FieldByIndex(field.Index), &f.keys); err != nil {
			return err
		}
		if err := l.read(); err != nil {
			return err
		}
	}
	return nil
}
