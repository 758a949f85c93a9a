package prefab

import (
	"fmt"
	"strconv"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

// marshal writes the spawnable as a prefab file.
func (s *Spawnable) marshal() []byte {
	// Aliases are padded, so that sorting them as O3DE does keeps their order.
	width := len(strconv.Itoa(len(s.entities)))
	alias := func(place entity.ID) string {
		if place == 1 {
			return prefabdoc.ContainerMember
		}
		return fmt.Sprintf("Entity_[%0*d]", width, uint64(place))
	}
	root, others := jsondoc.NewObject(), jsondoc.NewObject()
	for i, e := range s.entities {
		id := alias(entity.ID(i + 1))
		stored := jsondoc.NewObject().Set("Id", jsondoc.NewString(id)).Set("Name", jsondoc.NewString(e.template.Name()))
		components := jsondoc.NewObject()
		for _, c := range e.template.Components() {
			components.Set(fmt.Sprintf("Component_[%d]", c.ID), prefabdoc.Encode(c, alias))
		}
		stored.Set(prefabdoc.ComponentsMember, components)
		if e.inactive {
			stored.Set(prefabdoc.ActiveMember, jsondoc.NewBool(false))
		}
		if i == 0 {
			root.Set(id, stored)
		} else {
			others.Set(id, stored)
		}
	}
	if others.Len() > 0 {
		root.Set(prefabdoc.EntitiesMember, others)
	}
	return root.Format()
}
