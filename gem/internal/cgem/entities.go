package cgem

import (
	"github.com/facet-engine/facet/behavior"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/geom"
	"github.com/facet-engine/facet/prefab"
)

// onFields runs f, which may read or write the fields of the running component.
func (w *caller) onFields(f func()) error {
	i := w.running
	if i == nil {
		f()
		return nil
	}
	if err := i.readStrings(); err != nil {
		return err
	}
	w.away(f)
	i.lendStrings()
	return nil
}

func (s *scope) get(id entity.ID, typeName, field string, to *cValue) (err error) {
	var value any
	if err := s.caller.onFields(func() { value, err = s.ctx.Get(id, typeName, field) }); err != nil {
		return err
	}
	if err == nil {
		*to = encode(value, nil, &s.caller.lent)
	}
	return err
}

func (s *scope) set(id entity.ID, typeName, field string, value any) (err error) {
	if err := s.caller.onFields(func() { err = s.ctx.Set(id, typeName, field, value) }); err != nil {
		return err
	}
	if err == nil && typeName == "" {
		s.instance.didSave(field)
	}
	return err
}

func decodeParts(address, count uintptr) (parts []behavior.Part) {
	var d decoder
	for _, c := range items[cPart](address, count, "the list of parts") {
		parts = append(parts, behavior.Part{Type: text(c.typeName), Values: d.table(items[cEntry](c.values, c.valueCount, "a part's list of values"), 0)})
	}
	return parts
}

func (s *scope) spawn(c cSpawn, rootAddress uintptr) (err error) {
	path, parts := text(c.prefab), decodeParts(c.parts, c.partCount)
	place := behavior.Placement{Name: text(c.name), Parent: entity.ID(c.parent)}
	if c.position != 0 {
		place.Position = new(*at[geom.Vec3](c.position, "the position"))
	}
	if c.pose != 0 {
		place.Pose = new(*at[geom.Transform](c.pose, "the pose"))
	}
	root := new(entity.ID)
	if rootAddress != 0 {
		root = writable[entity.ID](rootAddress, "the root") // first, so that a bad pointer spawns nothing
	}
	var made prefab.Instance
	s.caller.away(func() {
		if path == "" {
			made.Root, err = s.ctx.Create(place, parts...)
		} else {
			made, err = s.ctx.Spawn(path, place, parts...)
		}
	})
	*root = made.Root
	return err
}

func (s *scope) query(with, without []string, to *cEntities) error {
	ids, err := s.ctx.Query(with, without)
	*to = cEntities{items: lendItems(&s.caller.lent, ids), count: uintptr(len(ids))}
	return err
}
