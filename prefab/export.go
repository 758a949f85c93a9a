package prefab

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/transform"
)

// An export turns one flattened prefab into a spawnable.
type export struct {
	types  *entity.Registry
	doc    *prefabdoc.Prefab
	drafts []*draft // by id, from 1
	root   *draft

	standIns map[*prefabdoc.Instance]*draft
	plans    map[entity.Type]*values.Plan

	skipped  problem.List // never fail a load
	problems problem.List // fail it, if one is an error
	unknown  map[string]bool
	named    int // bytes in the names of the entities that exporters added
	result   *Spawnable
}

// A draft is an entity on its way to the runtime.
type draft struct {
	id         entity.ID
	name       string
	source     *prefabdoc.Entity // the stored entity, or the one that added this one
	parent     *draft
	container  *draft // of the instance that holds it; for a container, of the one around that
	world      geom.Transform
	inactive   bool
	editorOnly bool
	standIn    bool // a container that the export added
	broken     bool // a component is missing through an error, so services say nothing

	stored     []entity.Component
	origins    []*prefabdoc.Component // of stored
	components []entity.Component     // for the runtime
}

// export takes the results of loading a prefab.
func (l *Library) export(doc *prefabdoc.Prefab, err error) *export {
	x := &export{types: l.types, doc: doc, unknown: map[string]bool{}, standIns: map[*prefabdoc.Instance]*draft{}, plans: map[entity.Type]*values.Plan{}}
	if err != nil {
		x.problems, _ = errors.AsType[problem.List](err)
		return x
	}
	for _, p := range doc.Problems {
		if _, ok := errors.AsType[*prefabdoc.SourceError](p); ok {
			x.skipped = append(x.skipped, p)
		} else {
			x.problems = append(x.problems, p)
		}
	}
	for _, e := range doc.Entities {
		x.decode(x.add(&draft{name: e.Name, source: e, world: e.Local, inactive: !e.Active, editorOnly: e.EditorOnly}))
	}
	x.link()
	for _, d := range x.drafts[:len(doc.Entities)] {
		x.build(d)
	}
	x.compile(x.survivors())
	// A prefab that is placed often has its problems as often.
	seen := map[string]bool{}
	x.problems = slices.DeleteFunc(x.problems, func(p *problem.Problem) bool {
		repeat := seen[p.Error()]
		seen[p.Error()] = true
		return repeat
	})
	return x
}

func (x *export) add(d *draft) *draft {
	x.drafts = append(x.drafts, d)
	d.id = entity.ID(len(x.drafts))
	return d
}

func idOf(e *prefabdoc.Entity) entity.ID { return entity.ID(e.Index + 1) }

func (x *export) decode(d *draft) {
	for _, c := range d.source.Components {
		switch {
		case c.State != prefabdoc.Live || c.Bookkeeping:
		case c.Type == nil:
			if !x.unknown[c.TypeName] {
				x.unknown[c.TypeName] = true
				x.skipped = append(x.skipped, x.doc.UnknownType(d.source, c))
			}
		default:
			component, problems := x.doc.Decode(d.source, c, idOf)
			x.problems = append(x.problems, problems...)
			if problems.Err() != nil {
				d.broken = true
				continue
			}
			d.stored, d.origins = append(d.stored, component), append(d.origins, c)
		}
	}
}

// link gives every entity but the root a parent and a container. A prefab with
// no container gets one, so that there is always a root to place.
func (x *export) link() {
	if container := x.doc.Root.Container; container != nil {
		x.root = x.drafts[container.Index]
	} else {
		source := &prefabdoc.Entity{Name: x.doc.Source, Position: problem.Position{File: x.doc.File}}
		x.root = x.add(&draft{name: source.Name, source: source, world: geom.Identity()})
	}
	for _, e := range x.doc.Entities {
		d := x.drafts[e.Index]
		if d == x.root {
			continue
		}
		if in := e.Instance; in.Container == e {
			d.container = x.containerOf(in.Parent)
		} else {
			d.container = x.containerOf(in)
		}
		d.parent = x.root
		if e.Parent != nil {
			d.parent = x.drafts[e.Parent.Index]
		}
		d.world = d.parent.world.Mul(e.Local)
	}
}

// containerOf returns the container of an instance at run time. One whose own is
// missing or editor-only gets a stand-in, or [Despawn] would take its entities
// for those of the prefab around it.
func (x *export) containerOf(in *prefabdoc.Instance) *draft {
	switch {
	case in.Parent == nil:
		return x.root
	case in.Container != nil && !in.Container.EditorOnly:
		return x.drafts[in.Container.Index]
	case x.standIns[in] == nil:
		source := &prefabdoc.Entity{Name: in.Source, Position: in.Position}
		x.standIns[in] = x.add(&draft{name: source.Name, source: source, parent: x.root, container: x.containerOf(in.Parent), standIn: true})
	}
	return x.standIns[in]
}

// build works out an entity's runtime components.
func (x *export) build(d *draft) {
	for i, c := range d.stored {
		if message, cure := unusedExport(c); message != "" {
			d.broken = true
			x.fail(d, d.origins[i].Position(), prefabdoc.ExportFailed, entity.ErrInvalidType, message, cure)
			continue
		}
		switch c.Type.Descriptor().Kind {
		case entity.Standard:
			d.components = append(d.components, c)
		case entity.Editor:
			if exporter, ok := c.Value.(Exporter); ok {
				x.runExporter(d, exporter, c, d.origins[i].Position())
			}
		default:
			d.broken = true
			x.fail(d, d.origins[i].Position(), prefabdoc.WrongKind, entity.ErrWrongKind,
				c.Type.Name()+" is a system component, which no entity can hold", "remove it; its Gem starts it")
		}
	}
}

// unusedExport describes an Export method that would silently never be called.
func unusedExport(c entity.Component) (message, cure string) {
	_, exports := c.Value.(Exporter)
	switch editor := c.Type.Descriptor().Kind == entity.Editor; {
	case exports && !editor:
		return c.Type.Name() + " has an Export method, but is not an editor component", "set Kind: entity.Editor in its descriptor"
	case editor && !exports && reflect.ValueOf(c.Value).MethodByName("Export").IsValid():
		return "the Export method of " + c.Type.Name() + " has the wrong signature", "write Export(*prefab.Builder) error"
	default:
		return "", ""
	}
}

func (x *export) runExporter(d *draft, exporter Exporter, from entity.Component, at problem.Position) {
	b, before := &Builder{export: x, entity: d, at: at}, len(x.drafts)
	err := b.run(exporter)
	outputs := slices.Clone(b.added)
	for _, child := range x.drafts[before:] {
		outputs = append(outputs, child.components...)
		if d.source.Container && !d.editorOnly {
			child.container = d
		}
	}
	for _, c := range outputs {
		if err == nil {
			err = x.checkOutput(c)
		}
	}
	if err != nil {
		d.broken, x.drafts = true, x.drafts[:before]
		x.fail(d, at, prefabdoc.ExportFailed, err, fmt.Sprintf("%s failed in Export: %v", from.Type.Name(), err), "")
		return
	}
	if len(b.added) > 0 {
		b.added[0].ID = from.ID
	}
	d.components = append(d.components, b.added...)
}

func (x *export) checkOutput(c entity.Component) error {
	if kind := c.Type.Descriptor().Kind; kind != entity.Standard {
		return fmt.Errorf("%w: it added %s, of kind %v; add only standard components", entity.ErrWrongKind, c.Type.Name(), kind)
	}
	if x.types.Gem(c.Type) == "" && c.Type != entity.Type(transform.Type) { // a prefab always knows that one
		return fmt.Errorf("it added %s, which is not registered; list that type in the Components of a runtime module", c.Type.Name())
	}
	if err := c.Type.Struct().Check(valueOf(c)); err != nil {
		return fmt.Errorf("in the %s that it added: %w", c.Type.Name(), err)
	}
	return nil
}

// fail reports an error on an entity.
func (x *export) fail(d *draft, at problem.Position, code problem.Code, cause error, message, cure string) {
	x.problems = append(x.problems, &problem.Problem{
		Position: at, Code: code, Message: fmt.Sprintf("entity %q: %s", prefabdoc.Brief(d.name), message), Cure: cure,
		Err: &prefabdoc.EntityError{Path: d.source.Path, Err: cause},
	})
}
