package prefab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/problem"
	"github.com/facet-engine/facet/property"
	"github.com/facet-engine/facet/transform"
)

// survivors drops the editor-only entities and returns the rest: the root, then
// parents before children. It writes the hierarchy into their transforms.
func (x *export) survivors() []*draft {
	kept := []*draft{x.root}
	if x.root.editorOnly { // a spawn needs a root to place, so its transform stays
		x.root.editorOnly, x.root.components = false, []entity.Component{transform.Type.With(*x.root.needTransform())}
	}
	for _, d := range x.drafts {
		if d == x.root {
			continue
		}
		// Parents come first, so a dropped one has already moved to a kept one.
		if dropped := d.parent; dropped.editorOnly {
			d.parent = dropped.parent
			if t := d.transform(); t != nil {
				t.Place(dropped.needTransform().Local().Mul(t.Local()))
			}
		}
		if !d.editorOnly {
			kept = append(kept, d)
		}
	}
	// A file written by hand may leave out the transforms that say nothing.
	for _, d := range slices.Backward(kept[1:]) {
		if d.isContainer() || d.transform() != nil {
			_ = d.needTransform().PlaceUnder(d.parent.id) // it cannot fail before Init
			d.parent.needTransform()
		}
	}
	_ = x.root.needTransform().PlaceUnder(0)
	return kept
}

func (d *draft) isContainer() bool {
	return d.container == nil || d.standIn || d.source.Container && idOf(d.source) == d.id
}

func (x *export) compile(kept []*draft) {
	addMembers(kept)
	x.addOrigins(kept)
	places := make([]entity.ID, len(x.drafts)) // by id; zero for what was dropped
	for i, d := range kept {
		places[d.id-1] = entity.ID(i + 1)
	}
	s := &Spawnable{ref: Ref(x.doc.Source), level: inLevels(x.doc.Source), entities: make([]compiled, len(kept))}
	for i, d := range kept {
		if d.broken {
			continue
		}
		numberComponents(d.components)
		// Their order is in a world's hash, and an exported file lists them in another.
		slices.SortFunc(d.components, func(a, b entity.Component) int { return cmp.Compare(a.ID, b.ID) })
		out := &s.entities[i]
		for _, c := range d.components {
			r := remap{c.ID, x.planOf(c.Type)}
			if x.refers(d, c, places) {
				r.apply(c, places)
				out.remaps = append(out.remaps, r)
			}
			values.Visit(r.plan, addressOf(c), property.PrefabRef, func(ref *Ref) { s.prefabs = append(s.prefabs, *ref) })
		}
		var err error
		out.inactive, out.path = d.inactive, d.path()
		if out.template, err = entity.NewTemplate(d.name, d.components...); err != nil {
			d.broken = true
			x.failComposition(d, err, "")
		}
	}
	slices.Sort(s.prefabs)
	s.prefabs = slices.DeleteFunc(slices.Compact(s.prefabs), func(r Ref) bool { return r == "" })
	x.result = s
}

// numberComponents gives each component an id of its own, keeping those it can.
func numberComponents(components []entity.Component) {
	taken := make(map[entity.ComponentID]bool, len(components))
	for i, c := range components {
		if taken[c.ID] {
			components[i].ID = 0
		}
		taken[c.ID] = true
	}
	next := entity.ComponentID(1)
	for i := range components {
		for ; components[i].ID == 0; next++ {
			if !taken[next] {
				components[i].ID = next
			}
		}
	}
}

// refers reports whether c has references, and all of them reach the runtime.
func (x *export) refers(d *draft, c entity.Component, places []entity.ID) bool {
	some, all := false, true
	values.Visit(x.planOf(c.Type), addressOf(c), property.EntityRef, func(id *uint64) {
		switch n := *id; {
		case n == 0:
		case n > uint64(len(places)):
			all = false
			x.fail(d, d.positionOf(c.Type), prefabdoc.ExportFailed, nil,
				c.Type.Name()+" holds an entity id that is not from this prefab", "use only the ids that the Builder gives")
		case places[n-1] == 0:
			all = false
			x.fail(d, d.positionOf(c.Type), prefabdoc.EditorOnlyRef, nil,
				fmt.Sprintf("%s refers to %q, which is editor-only and so absent at run time", c.Type.Name(), prefabdoc.Brief(x.drafts[n-1].name)),
				"clear the reference, or let that entity start active or inactive")
		default:
			some = true
		}
	})
	return some && all
}

// positionOf returns where a component of type t is stored, or else the entity.
func (d *draft) positionOf(t entity.Type) problem.Position {
	for i, c := range d.stored {
		if c.Type == t {
			return d.origins[i].Position()
		}
	}
	return d.source.Position
}

// failComposition reports the error of making a template.
func (x *export) failComposition(d *draft, err error, when string) {
	p := prefabdoc.CompositionProblem(d.source.Position, x.types.Advise(err))
	if unmet, ok := errors.AsType[*entity.ServiceError](err); ok {
		p.Position = d.positionOf(unmet.Types[0])
		// The advice would be to add an editor component that is there already.
		twin := slices.IndexFunc(d.stored, func(c entity.Component) bool {
			return c.Type.Descriptor().Kind == entity.Editor && unmet.Service.ProvidedBy(c.Type)
		})
		if twin >= 0 && errors.Is(err, entity.ErrMissingService) {
			name := d.stored[twin].Type.Name()
			p.Message = fmt.Sprintf("entity %q: %s requires %s, and its provider, %s, exists only in the editor", d.name, unmet.Types[0].Name(), unmet.Service, name)
			p.Cure = fmt.Sprintf("have the Export method of %s add a component that provides it, or drop the requirement", name)
		}
	}
	p.Message, p.Err = p.Message+when, &prefabdoc.EntityError{Path: d.source.Path, Err: p.Err}
	x.problems = append(x.problems, p)
}
