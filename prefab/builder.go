package prefab

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/transform"
)

// An Exporter is a component of kind [entity.Editor] that builds runtime
// components when its prefab is exported. An editor component that is not an
// Exporter yields nothing.
//
// Export runs on a copy that holds the stored properties. It is in no world,
// and neither Init nor Activate has been called. An error or a panic fails the
// export. The same properties must give the same result.
type Exporter interface {
	Export(b *Builder) error
}

// A Builder collects what one editor component exports. It is valid only during
// the call to Export.
//
// Its ids, and those in the components' properties, name entities of the prefab
// rather than of a world. They can be stored in what is added, and each spawn
// remaps them.
type Builder struct {
	export *export
	entity *draft
	added  []entity.Component
	at     problem.Position // of the editor component
}

// Add gives the entity standard components. Only their properties are kept.
// The first takes the id of the editor component.
func (b *Builder) Add(components ...entity.Component) {
	b.added = append(b.added, b.export.keep(components)...)
}

// Warn says what the export leaves out, and what to do about it. The prefab still
// loads; the warning is logged, and "facet check" reports it.
func (b *Builder) Warn(message, cure string) {
	b.export.problems = append(b.export.problems, &problem.Problem{
		Position: b.at, Code: prefabdoc.ExportIncomplete, Severity: problem.Warning,
		Message: fmt.Sprintf("entity %q: %s", prefabdoc.Brief(b.entity.name), message), Cure: cure,
	})
}

// AddChild adds an entity under this one, with a transform at the given local
// pose and the given standard components, and returns its id.
func (b *Builder) AddChild(name string, pose geom.Transform, components ...entity.Component) entity.ID {
	if len(b.export.drafts) >= prefabdoc.MaxEntities {
		panic(fmt.Sprintf("the prefab would have over %d entities, which is the limit", prefabdoc.MaxEntities))
	}
	if b.export.named += len(name); b.export.named > prefabdoc.MaxBytes {
		panic(fmt.Sprintf("the prefab would have over %d MiB of names, which is the limit", prefabdoc.MaxBytes>>20))
	}
	child := b.export.add(&draft{
		name: name, source: b.entity.source, parent: b.entity, container: b.entity.container,
		inactive: b.entity.inactive,
	})
	child.components = b.export.keep(components)
	child.needTransform().Place(pose)
	child.world = b.entity.world.Mul(pose)
	return child.id
}

// ID returns the entity's id.
func (b *Builder) ID() entity.ID { return b.entity.id }

// Name returns the entity's name.
func (b *Builder) Name() string { return b.entity.name }

// Local returns the entity's pose relative to its parent.
func (b *Builder) Local() geom.Transform { return b.entity.source.Local }

// World returns the entity's pose in the prefab that is being exported.
func (b *Builder) World() geom.Transform { return b.entity.world }

// Components returns the entity's live components as they are stored, editor
// ones included. Treat their values as read-only.
func (b *Builder) Components() []entity.Component { return slices.Clone(b.entity.stored) }

// Sibling returns the first component of type t among [Builder.Components], or nil.
func Sibling[T any](b *Builder, t *entity.TypeOf[T]) *T {
	for _, c := range b.entity.stored {
		if c.Type == entity.Type(t) {
			return c.Value.(*T)
		}
	}
	return nil
}

// run returns a panic in the exporter as an error.
func (b *Builder) run(exporter Exporter) (err error) {
	panicked := entity.Catch(func() { err = exporter.Export(b) })
	return cmp.Or(panicked, err)
}

// keep returns copies of components that hold only what a file can, so that a
// prefab spawns the same whether or not its export was saved in between.
// It panics on a malformed component, which fails the exporter that added it.
func (x *export) keep(components []entity.Component) []entity.Component {
	kept := make([]entity.Component, len(components))
	for i, c := range components {
		if c.Type == nil {
			panic("a component has no Type; make it with its type's New or With")
		}
		if err := c.Type.Err(); err != nil {
			panic(err)
		}
		kept[i] = c.Type.New()
		if c.Value == nil {
			continue
		}
		if reflect.TypeOf(c.Value) != reflect.TypeOf(kept[i].Value) {
			panic(fmt.Sprintf("the Value of a %s is a %T; make it a %T", c.Type.Name(), c.Value, kept[i].Value))
		}
		values.CompileSome(c.Type.Struct(), func(_ string, f *property.Field) bool { return !f.State }).Copy(addressOf(kept[i]), addressOf(c))
	}
	return kept
}

// needTransform returns the entity's runtime transform, which it adds if need be.
func (d *draft) needTransform() *transform.Component {
	if t := d.transform(); t != nil {
		return t
	}
	d.components = slices.Insert(d.components, 0, transform.Type.New())
	return d.transform()
}

func (d *draft) transform() *transform.Component {
	for _, c := range d.components {
		if t, ok := c.Value.(*transform.Component); ok {
			return t
		}
	}
	return nil
}
